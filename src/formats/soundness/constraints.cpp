#include <fmt/core.h>

#include <algorithm>

#include "formats/soundness/soundness.hpp"

namespace tessera {

// Each constraint is counted as taking a degree of freedom, so one too many spoils the temperature.
void check_constraints(const System& system, Messages& messages) {
  for (const MoleculeType& molecule : system.molecule_types) {
    const auto atoms = std::ranges::count_if(molecule.atoms, [](const Atom& atom) { return atom.mass > 0; });
    const auto freedoms = atoms > 2 ? 3 * atoms - 6 : 1;
    const auto constraints = std::ssize(molecule.constraints) + 3 * std::ssize(molecule.rigid_waters);
    if (constraints <= freedoms) continue;
    messages.object(Check::kConstraints, molecule.defined_at,
                    fmt::format("{} has {} constraints for {} internal degrees of freedom; remove the redundant ones",
                                molecule.name, constraints, freedoms));
  }
}

}  // namespace tessera
