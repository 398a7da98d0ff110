#include "formats/gromacs/cmap_types.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "formats/text.hpp"

namespace tessera {
namespace {

constexpr int kMaxTypes = 1000;

CmapGrid read_grid(const Fields& fields, std::size_t column) {
  CmapGrid grid{fields.integer(column++, "the grid size", kMinCmapSize, kMaxCmapSize), {}};
  if (fields.integer(column++, "the grid size", kMinCmapSize, kMaxCmapSize) != grid.size) {
    fields.fail("the grid is not square; give the same size for both angles");
  }
  if (const std::size_t values = fields.size() - column; std::cmp_not_equal(values, grid.size * grid.size)) {
    fields.fail(fmt::format("the grid has {} values instead of {}; end each of its lines but the last with a backslash",
                            values, grid.size * grid.size));
  }
  while (column < fields.size()) grid.energies.push_back(fields.real(column++, "the energy"));
  return grid;
}

}  // namespace

void CmapTypes::define(const Fields& fields, Messages& messages) {
  const auto names = fields.first_words(kAtoms, "atom types");
  if (fields.function(kAtoms) != 1) fields.fail("[ cmaptypes ] has only function 1; correct column 6");
  Type type{{}, {}, read_grid(fields, kAtoms + 1), &fields.line()};
  for (std::size_t i = 0; i < kAtoms; ++i) {
    type.atom_types[i] = before('-', names[i]);
    if (const std::string_view residue = after('-', names[i]); residue != "*") type.residues[i] = residue;
  }

  const auto earlier = std::ranges::find_if(types_, [&](const Type& other) {
    return other.atom_types == type.atom_types && other.residues == type.residues;
  });
  if (earlier != types_.end() && earlier->grid.energies != type.grid.energies) {
    messages.object(Check::kRedefinition, fields.line().where(),
                    fmt::format("the different grid at {} is used for these types; remove one of them",
                                earlier->line->where().text()));
  }
  if (count() == kMaxTypes) fields.fail(fmt::format("there are over {} CMAP types; remove unused ones", kMaxTypes));
  types_.push_back(std::move(type));
}

std::optional<int> CmapTypes::find(const Names& atom_types, const Names& residues) const {
  const auto admits = [](std::string_view wanted, std::string_view residue) {
    return wanted.empty() || wanted == residue;
  };
  for (int number = 0; number < count(); ++number) {
    const Type& type = types_[number];
    if (type.atom_types == atom_types && std::ranges::equal(type.residues, residues, admits)) return number;
  }
  return std::nullopt;
}

void keep_used_cmap_grids(System& system, const std::function<CmapGrid(int)>& grid_of) {
  std::map<int, int> new_number;
  const auto renumber = [&](BondedInteractions& terms) {
    for (auto& [atoms, grid] : terms.cmaps) {
      const auto [entry, is_new] = new_number.try_emplace(grid, system.cmap_grids.size());
      if (is_new) system.cmap_grids.push_back(grid_of(grid));
      grid = entry->second;
    }
  };
  std::ranges::for_each(system.molecule_types, renumber);
  renumber(system.between_molecules);
}

}  // namespace tessera
