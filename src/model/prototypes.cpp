#include "model/prototypes.hpp"

#include <algorithm>

#include "model/connectivity.hpp"

namespace tessera {

int inert_type(const LennardJonesTable& lj) {
  for (int type = 0; type < lj.types; ++type) {
    const auto is_zero = [&](const auto& table, auto zero) {
      return table.empty() || std::count(&table[type * lj.types], &table[type * lj.types] + lj.types, zero) == lj.types;
    };
    if (is_zero(lj.pairs, LennardJones{}) && is_zero(lj.c4, 0.0)) return type;
  }
  return -1;
}

PrototypeTables::PrototypeTables(const System& system) : inert_type(tessera::inert_type(system.lj)) {
  std::vector<int> first_prototypes;
  for (const MoleculeType& type : system.molecule_types) {
    first_prototypes.push_back(static_cast<int>(prototypes.size()));
    const std::vector<int> anchors = bundle_anchors(type);
    for (int atom = 0; atom < std::ssize(type.atoms); ++atom) {
      prototypes.push_back({.charge = type.atoms[atom].charge,
                            .lj_type = type.atoms[atom].lj_type,
                            .to_anchor = anchors[atom] - atom,
                            .first_exclusion = static_cast<int>(exclusion_offsets.size()),
                            .exclusion_count = static_cast<int>(type.exclusions[atom].size())});
      for (const int other : type.exclusions[atom]) exclusion_offsets.push_back(other - atom);
      perturbed.push_back(type.atoms[atom].ends ? 1 : 0);
    }
  }
  if (std::ranges::count(perturbed, 1) == 0) perturbed.clear();

  int start = 0;
  for (const MoleculeBlock& block : system.blocks) {
    const int size = static_cast<int>(system.molecule_types[block.type].atoms.size());
    blocks.push_back({first_prototypes[block.type], size});
    block_starts.push_back(start);
    start += block.count * size;
  }
}

}  // namespace tessera
