#pragma once

#include "decomposition/slot_index.hpp"
#include "engine/forces/free_energy/lambda_step.hpp"
#include "physics/position_restraint.hpp"

namespace tessera {

// The loop body for one position restraint whose stiffness changes. Its own provider has state A, and this adds lambda
// times a restraint that has the change for its stiffness.
template <class P>
struct TetherChangeForces {
  using Real = typename P::Real;

  int count;
  const Tether<P>* changes;
  const int* slots;
  const Particle<P>* particles;
  LambdaStep<P> step;

  HOST_DEVICE void operator()(int i) const {
    if (slots[i] == SlotIndex::kAbsent) return;
    const Lattice<P>& lattice = *step.lattice;
    const Real lambda = step.lambda(Lambda::kRestraint);
    const Vec3<Real> displacement =
        lattice.shortest_vector(changes[i].reference(lattice), particles[slots[i]].position);
    Real energy = 0;
    Virial<Real> virial;
    step.forces.add(slots[i], lambda * changes[i].force(displacement, energy, virial));
    if (step.reported) step.reported.add_linear(Lambda::kRestraint, energy, i);
    if (!step.sums) return;
    step.sums.add(quantity::energy(changes[i].counts_as()), lambda * energy, i);
    add_virial(step.sums, Virial<Real>{lambda * virial.diagonal, {}}, i);
  }
};

}  // namespace tessera
