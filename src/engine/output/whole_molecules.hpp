#pragma once

#include "model/run_parameters.hpp"
#include "model/state.hpp"
#include "model/system.hpp"

namespace tessera {

// Moves atoms by lattice vectors so that no bond crosses the boundary, and perhaps each molecule into the box. A
// molecule that is bonded to its own image cannot be made whole, and each of its atoms is treated as a molecule.
class WholeMolecules {
 public:
  // Without `wraps`, each molecule stays where its first atom is.
  WholeMolecules(const System& system, bool wraps, std::optional<CentreWrapping> by_centre = {});

  void apply(State& state) const;

  struct Placement {
    int atom;
    int beside;  // an atom that is placed earlier
  };

  // A piece is a set of atoms that bonds connect.
  struct Pieces {
    int count = 0;
    std::vector<int> of_atom;
    std::vector<Placement> order;     // of all atoms but the first of each piece
    std::vector<Placement> closures;  // the other bonds, which close rings
  };

 private:
  const System& system_;
  std::vector<Pieces> pieces_;  // by molecule type
  bool wraps_first_atoms_;
  std::optional<CentreWrapping> by_centre_;
};

}  // namespace tessera
