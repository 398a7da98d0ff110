#include "formats/lj_table.hpp"

#include <map>
#include <utility>
#include <vector>

namespace tessera {
namespace {

template <class T>
std::vector<T> row_of(const std::vector<T>& table, int type, int types) {
  if (table.empty()) return {};
  return {table.begin() + type * types, table.begin() + (type + 1) * types};
}

}  // namespace

void merge_equal_lj_types(System& system) {
  const LennardJonesTable& table = system.lj;
  std::map<std::pair<std::vector<LennardJones>, std::vector<double>>, int> type_of_row;
  std::vector<int> new_type;
  std::vector<int> kept;
  for (int type = 0; type < table.types; ++type) {
    const auto [entry, is_new] = type_of_row.try_emplace(
        {row_of(table.pairs, type, table.types), row_of(table.c4, type, table.types)}, static_cast<int>(kept.size()));
    if (is_new) kept.push_back(type);
    new_type.push_back(entry->second);
  }

  LennardJonesTable merged{static_cast<int>(kept.size()), {}};
  for (const int a : kept) {
    for (const int b : kept) {
      merged.pairs.push_back(table(a, b));
      if (!table.c4.empty()) merged.c4.push_back(table.c4[a * table.types + b]);
    }
  }
  system.lj = std::move(merged);
  for (int& type : system.wall_types) type = new_type[type];
  for (MoleculeType& molecule : system.molecule_types) {
    for (Atom& atom : molecule.atoms) {
      atom.lj_type = new_type[atom.lj_type];
      if (atom.ends) atom.ends->lj_types = {atom.lj_type, new_type[atom.ends->lj_types[1]]};
    }
  }
}

}  // namespace tessera
