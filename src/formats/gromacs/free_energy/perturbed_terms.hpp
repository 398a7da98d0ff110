#pragma once

#include <functional>

#include "formats/gromacs/terms.hpp"

namespace tessera {

// Adds a term that depends on lambda. Returns false for any other, which add_term must take. A constraint is only
// noted here.
bool add_perturbed_term(const TermLine& term, double pair_charge_scale,
                        const std::function<bool(int atom)>& is_perturbed, PerturbedInteractions& perturbed);

}  // namespace tessera
