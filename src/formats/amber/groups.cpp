#include "formats/amber/groups.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "formats/amber/mdin_tail.hpp"
#include "formats/text.hpp"

namespace tessera::amber {
namespace {

using Words = std::vector<std::string_view>;

Words words_of(const TextLine& line) { return split_words(before('!', line.text)); }

bool is_keyword(const TextLine& line, std::string_view keyword) {
  return equal_ignoring_case(before('!', line.text), keyword);
}

bool starts_the_atoms(const TextLine& line) { return is_keyword(line, "FIND") || is_range_line(line); }

bool changes_filters(const TextLine& line) { return is_keyword(line, "FIND") || is_keyword(line, "NFIND"); }

// A group is a title, a weight, perhaps filters between FIND and SEARCH, ranges, and END. Another END ends the list.
class GroupReader {
 public:
  GroupReader(std::span<const TextLine> lines, const Prmtop& prmtop) : rest_(lines), prmtop_(prmtop) {}

  std::vector<RestraintGroup> read(bool with_weights) {
    std::vector<RestraintGroup> groups;
    while (!rest_.empty() && !is_keyword(rest_.front(), "END")) {
      start_ = rest_.front().where;
      if (!with_weights && !starts_the_atoms(peek())) take();
      const double weight = with_weights ? read_weight() : 0;
      groups.push_back({weight, read_members(), start_});
    }
    if (!rest_.empty()) take();
    return groups;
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
    while (!is_keyword(peek(), "SEARCH")) {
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

  // Filters hold for the ranges that follow them, up to the next FIND or NFIND.
  std::vector<int> read_members() {
    std::vector<bool> is_member(prmtop_.atoms.size());
    filters_.clear();
    while (!is_keyword(peek(), "END")) {
      if (!changes_filters(peek())) {
        read_ranges(is_member);
        continue;
      }
      filters_.clear();
      if (is_keyword(take(), "FIND")) read_filters();
    }
    take();
    std::vector<int> members;
    for (int i = 0; i < std::ssize(is_member); ++i) {
      if (is_member[i]) members.push_back(i);
    }
    return members;
  }

  void read_ranges(std::vector<bool>& is_member) {
    std::vector<bool> residues(prmtop_.residue_names.size());
    std::vector<bool> atoms(prmtop_.atoms.size());
    while (!is_keyword(peek(), "END") && !changes_filters(peek())) {
      const TextLine& line = take();
      select_ranges(line, equal_ignoring_case(words_of(line).front(), "RES") ? residues : atoms);
    }
    for (std::size_t i = 0; i < atoms.size(); ++i) {
      const PrmtopAtom& atom = prmtop_.atoms[i];
      if ((atoms[i] || residues[atom.residue]) && passes_filters(atom)) is_member[i] = true;
    }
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

}  // namespace

std::vector<RestraintGroup> read_groups(std::span<const TextLine> lines, const Prmtop& prmtop) {
  return GroupReader(lines, prmtop).read(true);
}

std::vector<RestraintGroup> read_belly_groups(std::span<const TextLine> lines, const Prmtop& prmtop,
                                              bool follow_restraints) {
  GroupReader reader(lines, prmtop);
  if (follow_restraints) reader.read(true);
  return reader.read(false);
}

}  // namespace tessera::amber
