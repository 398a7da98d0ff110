#pragma once

#include <optional>

#include "formats/gromacs/free_energy/coupling.hpp"
#include "formats/gromacs/mdp.hpp"

namespace tessera {

inline bool perturbs(const Mdp& mdp) {
  return mdp.is("free-energy", "yes") || mdp.is("free-energy", "static") || mdp.is("free-energy", "slow-growth");
}

// These are empty unless the file asks for them.
std::optional<FreeEnergyParameters> free_energy_parameters(const Mdp& mdp);
std::optional<MoleculeCoupling> molecule_coupling(const Mdp& mdp);

}  // namespace tessera
