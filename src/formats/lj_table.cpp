#include "formats/lj_table.hpp"

#include <map>
#include <utility>
#include <vector>

namespace tessera {

void merge_equal_lj_types(System& system) {
  const LennardJonesTable& table = system.lj;
  std::map<std::vector<LennardJones>, int> type_of_row;
  std::vector<int> new_type;
  std::vector<int> kept;
  for (int type = 0; type < table.types; ++type) {
    const LennardJones* const row = &table(type, 0);
    const auto [entry, is_new] = type_of_row.try_emplace({row, row + table.types}, static_cast<int>(kept.size()));
    if (is_new) kept.push_back(type);
    new_type.push_back(entry->second);
  }

  LennardJonesTable merged{static_cast<int>(kept.size()), {}};
  for (const int a : kept) {
    for (const int b : kept) merged.pairs.push_back(table(a, b));
  }
  system.lj = std::move(merged);
  for (MoleculeType& molecule : system.molecule_types) {
    for (Atom& atom : molecule.atoms) {
      atom.lj_type = new_type[atom.lj_type];
      if (atom.ends) atom.ends->lj_types = {atom.lj_type, new_type[atom.ends->lj_types[1]]};
    }
  }
}

}  // namespace tessera
