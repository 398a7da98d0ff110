#include "formats/amber/position_restraints.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

#include "formats/amber/mask.hpp"
#include "formats/amber/units.hpp"
#include "formats/restraint_centres.hpp"
#include "formats/text.hpp"

namespace tessera::amber {
namespace {

using Words = std::vector<std::string_view>;

Words words_of(const TextLine& line) { return split_words(before('!', line.text)); }

bool is_keyword(const TextLine& line, std::string_view keyword) {
  return equal_ignoring_case(before('!', line.text), keyword);
}

bool is_range_line(const TextLine& line) {
  const Words words = words_of(line);
  return words.size() > 1 && lists_word("RES ATOM", words[0]) && parse_integer(words[1]);
}

void report_match(std::string_view subject, std::size_t atoms, const Location& where, Messages& messages) {
  messages.notes.push_back(fmt::format("{} matches {} atoms", subject, atoms));
  if (atoms == 0) messages.warn(where, fmt::format("{} matches no atom", subject));
}

// A group is a title, a weight, perhaps filters between FIND and SEARCH, ranges, and END. Another END ends the list.
class GroupReader {
 public:
  GroupReader(std::span<const TextLine> lines, const Prmtop& prmtop) : rest_(lines), prmtop_(prmtop) {}

  // An atom in two groups takes the later weight.
  std::vector<double> weights(Messages& messages) {
    std::vector<double> weights(prmtop_.atoms.size());
    for (int group = 1; !rest_.empty() && !is_keyword(rest_.front(), "END"); ++group) {
      start_ = rest_.front().where;
      const double weight = read_weight();
      read_filters();
      const std::vector<int> atoms = read_ranges();
      for (const int atom : atoms) weights[atom] = weight;
      report_match(fmt::format("restraint group {}", group), atoms.size(), start_, messages);
    }
    return weights;
  }

 private:
  const TextLine& peek() const {
    if (rest_.empty())
      throw InputError(start_, "this group is incomplete; write a title, a weight, RES or ATOM lines, and END");
    return rest_.front();
  }

  const TextLine& take() {
    const TextLine& line = peek();
    rest_ = rest_.subspan(1);
    return line;
  }

  // The title may have been blank, so the weight is known by what follows it.
  double read_weight() {
    const auto starts_the_atoms = [](const TextLine& line) { return is_keyword(line, "FIND") || is_range_line(line); };
    const TextLine* line = &take();
    if (!starts_the_atoms(*line) && !starts_the_atoms(peek())) line = &take();
    const auto weight = parse_fortran_real(before(',', words_of(*line).front()));
    if (!weight || *weight < 0) {
      throw InputError(
          line->where,
          fmt::format("{} is not a group's weight; write a title line, then a number, 0 or more", excerpt(line->text)));
    }
    return *weight;
  }

  void read_filters() {
    filters_.clear();
    if (!is_keyword(peek(), "FIND")) return;
    for (take(); !is_keyword(peek(), "SEARCH");) {
      const TextLine& line = take();
      filters_.push_back(words_of(line));
      if (filters_.back().size() != 4) {
        throw InputError(line.where,
                         fmt::format("{} is not a filter; write an atom name, a type, a tree type and a residue "
                                     "name, any of them *, or SEARCH",
                                     excerpt(line.text)));
      }
    }
    take();
  }

  [[nodiscard]] bool passes_filters(const PrmtopAtom& atom) const {
    const std::array<std::string_view, 4> names{atom.name, atom.type, atom.tree, prmtop_.residue_names[atom.residue]};
    const auto fits = [](std::string_view wanted, std::string_view name) { return wanted == "*" || wanted == name; };
    return filters_.empty() ||
           std::ranges::any_of(filters_, [&](const Words& filter) { return std::ranges::equal(filter, names, fits); });
  }

  std::vector<int> read_ranges() {
    std::vector<bool> residues(prmtop_.residue_names.size());
    std::vector<bool> atoms(prmtop_.atoms.size());
    for (const TextLine* line = &take(); !is_keyword(*line, "END"); line = &take()) {
      select_ranges(*line, equal_ignoring_case(words_of(*line).front(), "RES") ? residues : atoms);
    }
    std::vector<int> members;
    for (int i = 0; i < std::ssize(atoms); ++i) {
      const PrmtopAtom& atom = prmtop_.atoms[i];
      if ((atoms[i] || residues[atom.residue]) && passes_filters(atom)) members.push_back(i);
    }
    return members;
  }

  // Pairs of a first and a last number, clipped at the end. A minus sign on the first only splits the group in sander.
  static void select_ranges(const TextLine& line, std::vector<bool>& selected) {
    const Words words = words_of(line);
    const auto fail = [&] {
      throw InputError(line.where,
                       fmt::format("{} is not a list of ranges; write RES or ATOM and pairs of a first and a "
                                   "last number, or END",
                                   excerpt(line.text)));
    };
    const auto number = [&](std::size_t index) {
      const auto value = index < words.size() ? parse_integer(words[index]) : 0;
      if (!value || *value < -kMaxAtoms) fail();
      return std::abs(value.value_or(0));
    };
    if (!is_range_line(line)) fail();
    for (std::size_t index = 1; index < words.size(); index += 2) {
      const std::int64_t first = number(index);
      const std::int64_t last = number(index + 1) == 0 ? first : number(index + 1);
      if (last == 0) continue;
      if (first == 0 || last < first) fail();
      for (std::int64_t i = first; i <= std::min<std::int64_t>(last, std::ssize(selected)); ++i) selected[i - 1] = true;
    }
  }

  std::span<const TextLine> rest_;
  const Prmtop& prmtop_;
  Location start_;
  std::vector<Words> filters_;
};

std::vector<double> mask_weights(const Mdin& mdin, const Prmtop& prmtop, Messages& messages) {
  const std::string_view mask = mdin.text("restraintmask");
  const std::vector<bool> selected = select_atoms(mask, prmtop, mdin.where("restraintmask"));
  report_match(fmt::format("restraintmask {}", excerpt(mask)), std::ranges::count(selected, true),
               mdin.where("restraintmask"), messages);
  const double weight = mdin.not_negative("restraint_wt");
  if (weight == 0) messages.warn(mdin.where("restraint_wt"), "restraint_wt is 0, so nothing is restrained");
  std::vector<double> weights(selected.size());
  std::ranges::transform(selected, weights.begin(), [&](bool is_selected) { return is_selected ? weight : 0; });
  return weights;
}

}  // namespace

std::vector<PositionRestraint> position_restraints(const Mdin& mdin, const Prmtop& prmtop, const System& system,
                                                   const std::optional<std::filesystem::path>& reference,
                                                   Messages& messages) {
  const std::vector<TextLine>& lines = mdin.tail().group_lines;
  const bool is_restrained = mdin.integer("ntr") == 1;
  const bool has_groups = is_restrained && mdin.text("restraintmask").empty();
  if (const auto unused = std::ranges::find_if(lines, [](const TextLine& line) { return !is_keyword(line, "END"); });
      !has_groups && unused != lines.end()) {
    messages.warn(unused->where, fmt::format("{} is outside the namelists, and has no effect", excerpt(unused->text)));
  }
  if (!is_restrained) {
    if (reference) messages.notes.emplace_back("-r is not used, since ntr = 0");
    return {};
  }
  if (has_groups && (lines.empty() || is_keyword(lines.front(), "END"))) {
    mdin.fail("ntr", "names no atoms; give restraintmask, or groups after the namelists");
  }
  const std::vector<double> weights =
      has_groups ? GroupReader(lines, prmtop).weights(messages) : mask_weights(mdin, prmtop, messages);
  if (!reference) mdin.fail("ntr", "needs reference positions; give them with -r, which may name the same file as -c");

  const int atoms = static_cast<int>(weights.size());
  const std::vector<Vec3d> positions = read_restart(*reference, atoms, prmtop.box_shape).state.positions;
  std::vector<PositionRestraint> restraints;
  for (int atom = 0; atom < atoms; ++atom) {
    const double stiffness = weights[atom] * kLengthStiffness;
    if (stiffness > 0) restraints.push_back({atom, positions[atom], {stiffness, stiffness, stiffness}});
  }
  centre_restraints(
      system, positions, [](int /*atom*/, int molecule) { return molecule; }, restraints);
  return restraints;
}

}  // namespace tessera::amber
