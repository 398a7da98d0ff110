#include "formats/gromacs/atom_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "formats/text.hpp"

namespace tessera {
namespace {

// That of a PDB file. A shorter name has not been cut: C is not CL.
constexpr std::size_t kNarrowestField = 4;

bool agree_but_for_truncation(std::string_view a, std::string_view b) {
  const std::size_t length = std::max(kNarrowestField, std::min(a.size(), b.size()));
  return equal_ignoring_case(a.substr(0, length), b.substr(0, length));
}

// 1HD2 becomes HD21.
std::string with_digits_last(std::string_view name) {
  std::string turned(name);
  std::rotate(turned.begin(), std::ranges::find_if_not(turned, is_digit), turned.end());
  return turned;
}

}  // namespace

bool are_alike_atom_names(std::string_view a, std::string_view b) {
  return agree_but_for_truncation(a, b) || agree_but_for_truncation(with_digits_last(a), with_digits_last(b));
}

void NameCheck::compare(std::string_view name, const Location& where) {
  if (block_ == system_.blocks.size()) return;
  const auto [type, count] = system_.blocks[block_];
  const std::vector<Atom>& atoms = system_.molecule_types[type].atoms;
  const std::string& expected = atoms[within_block_ % atoms.size()].name;
  ++compared_;
  if (!are_alike_atom_names(name, expected) && misnamed_++ == 0) {
    first_ = where;
    detail_ = fmt::format("atom {} is {} here and {} in the topology", compared_, name, expected);
  }
  if (++within_block_ < count * atoms.size()) return;
  within_block_ = 0;
  ++block_;
}

void NameCheck::report(Messages& messages) const {
  if (misnamed_ == 0) return;
  messages.object(Check::kAtomNames, first_,
                  fmt::format("{} (names that differ: {}); check the order of [ molecules ]", detail_, misnamed_));
}

}  // namespace tessera
