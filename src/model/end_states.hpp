#pragma once

#include "model/system.hpp"

namespace tessera {

// Those of an atom that is not perturbed are equal.
AtomEnds ends_of(const Atom& atom);

bool ends_differ(const Atom& atom);

// Mixes the charges, masses and constrained lengths of the end states.
void set_lambdas(System& system, const Lambdas& lambdas);

// Each perturbed bond, as the harmonic one that is most like it in state A (0) or B (1).
std::vector<Interaction<2, Harmonic>> perturbed_bonds(const PerturbedInteractions& perturbed, int end);

// The perturbed interactions of all molecules and between them, on global atom numbers.
PerturbedInteractions all_perturbed_interactions(const System& system);

}  // namespace tessera
