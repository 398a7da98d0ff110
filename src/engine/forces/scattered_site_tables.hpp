#pragma once

#include "model/atom_sets.hpp"
#include "model/system.hpp"

namespace tessera {

bool has_scattered_sites(const System& system);

// The sets of virtual sites that are too large to live on one rank, with their sites on the sets' places.
struct ScatteredSiteTables {
  AtomSets sets;
  System gathered;  // one molecule, of all those atoms
  System rest;      // the given system without these sites

  explicit ScatteredSiteTables(const System& system);
};

}  // namespace tessera
