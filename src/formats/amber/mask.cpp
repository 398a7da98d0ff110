#include "formats/amber/mask.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "formats/amber/atoms_within.hpp"
#include "formats/amber/units.hpp"
#include "formats/text.hpp"

namespace tessera::amber {
namespace {

constexpr std::size_t kMaxMaskLength = 4096;
constexpr int kMaxNesting = 32;

using Selection = std::vector<bool>;

template <class Operation>
Selection combined(Selection left, const Selection& right, Operation operation) {
  std::transform(left.begin(), left.end(), right.begin(), left.begin(), operation);
  return left;
}

// By recursive descent: '<' and '>' bind tightest, then '!', then '&', then '|'.
class MaskParser {
 public:
  MaskParser(const MaskSource& mask, const Prmtop& prmtop, std::span<const Vec3d> positions)
      : mask_(mask), text_(mask.text), prmtop_(prmtop), positions_(positions) {
    std::erase_if(text_, is_blank);
    rest_ = text_;
  }

  Selection parse() {
    if (rest_.size() > kMaxMaskLength)
      mask_.fail(fmt::format("is over {} characters long; use ranges or groups", kMaxMaskLength));
    Selection selection = either(0);
    if (!rest_.empty()) mask_.fail(fmt::format("has {} left over; join the parts with & or |", excerpt(rest_)));
    return selection;
  }

 private:
  Selection either(int depth) {
    Selection selection = both(depth);
    while (take('|')) selection = combined(std::move(selection), both(depth), std::logical_or());
    return selection;
  }

  Selection both(int depth) {
    Selection selection = negation(depth);
    while (take('&')) selection = combined(std::move(selection), negation(depth), std::logical_and());
    return selection;
  }

  Selection negation(int depth) {
    if (depth > kMaxNesting) mask_.fail(fmt::format("nests over {} deep; simplify it", kMaxNesting));
    if (!take('!')) return by_distance(depth);
    Selection selection = negation(depth + 1);
    selection.flip();
    return selection;
  }

  Selection by_distance(int depth) {
    Selection selection = operand(depth);
    for (bool is_beyond = false; (is_beyond = take('>')) || take('<');) {
      selection = surroundings(selection);
      if (is_beyond) selection.flip();
    }
    return selection;
  }

  Selection surroundings(const Selection& centres) {
    const bool is_by_residue = take(':');
    const auto distance = is_by_residue || take('@') ? parse_fortran_real(take_list()) : std::nullopt;
    if (!distance || *distance < 0) mask_.fail("lacks a distance after < or >; write it as in <@5.0 or <:5.0");
    Selection near = atoms_within(*distance * kAngstrom, centres, positions_);
    if (!is_by_residue) return near;
    Selection residues(prmtop_.residue_names.size());
    for (std::size_t atom = 0; atom < near.size(); ++atom) {
      if (near[atom]) residues[prmtop_.atoms[atom].residue] = true;
    }
    return atoms_of(residues);
  }

  Selection operand(int depth) {
    if (take('(')) {
      Selection selection = either(depth + 1);
      if (!take(')')) mask_.fail("lacks a ')'; add it");
      return selection;
    }
    if (take('*')) return Selection(prmtop_.atoms.size(), true);
    if (take('@')) return atoms();
    if (!take(':')) {
      mask_.fail(fmt::format("lacks a selection before {}; start one with : or @",
                             rest_.empty() ? "its end" : excerpt(rest_)));
    }
    Selection selection = residues();
    return take('@') ? combined(std::move(selection), atoms(), std::logical_and()) : selection;
  }

  Selection residues() {
    const auto name = [&](std::size_t residue) -> std::string_view { return prmtop_.residue_names[residue]; };
    return atoms_of(select_listed(take_list(), {prmtop_.residue_names.size(), name}, mask_));
  }

  Selection atoms() {
    if (rest_.starts_with('/')) mask_.fail("selects by element, which sander's masks cannot; use names, such as @H=");
    const bool by_type = take('%');
    const auto name = [&](std::size_t atom) -> std::string_view {
      return by_type ? prmtop_.atoms[atom].type : prmtop_.atoms[atom].name;
    };
    return select_listed(take_list(), {prmtop_.atoms.size(), name, by_type}, mask_);
  }

  [[nodiscard]] Selection atoms_of(const Selection& residues) const {
    Selection selection(prmtop_.atoms.size());
    std::transform(prmtop_.atoms.begin(), prmtop_.atoms.end(), selection.begin(),
                   [&](const PrmtopAtom& atom) { return residues[atom.residue]; });
    return selection;
  }

  std::string_view take_list() {
    const std::string_view list = rest_.substr(0, rest_.find_first_of(":@&|!()<>"));
    rest_.remove_prefix(list.size());
    return list;
  }

  bool take(char mark) {
    const bool is_next = rest_.starts_with(mark);
    if (is_next) rest_.remove_prefix(1);
    return is_next;
  }

  const MaskSource& mask_;
  std::string text_;
  std::string_view rest_;
  const Prmtop& prmtop_;
  std::span<const Vec3d> positions_;
};

}  // namespace

std::vector<bool> select_atoms(const MaskSource& mask, const Prmtop& prmtop, std::span<const Vec3d> positions) {
  return MaskParser(mask, prmtop, positions).parse();
}

}  // namespace tessera::amber
