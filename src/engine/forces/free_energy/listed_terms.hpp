// The bonded terms whose parameters differ between the end states.
#pragma once

#include "engine/forces/free_energy/listed_atoms.hpp"
#include "physics/free_energy/mixed_profile.hpp"
#include "physics/vector_angles.hpp"

namespace tessera {

template <class Real>
struct ListedTerm {
  std::array<int, 4> places;
  PerturbedTerm::Coordinate coordinate;
  Lambda follows;
  EnergyTerm counts_as;
  MixedProfile<Real> profile;

  explicit ListedTerm(const PerturbedTerm& term)
      : places(term.atoms),
        coordinate(term.coordinate),
        follows(term.follows),
        counts_as(term.counts_as),
        profile(term) {}
};

// The loop body for one term.
template <class P>
struct ListedTermForces {
  using Real = typename P::Real;

  int count;
  const ListedTerm<Real>* terms;
  ListedAtoms<P> atoms;
  LambdaStep<P> step;

  HOST_DEVICE void operator()(int i) const {
    using Kind = PerturbedTerm::Coordinate;
    const ListedTerm<Real> term = terms[i];
    if (term.coordinate == Kind::kDistance) apply<Distance<Real>>(term, i);
    if (term.coordinate == Kind::kAngle) apply<BendAngle<Real>>(term, i);
    if (term.coordinate == Kind::kDihedral) apply<DihedralAngle<Real>>(term, i);
    if (term.coordinate == Kind::kAngleOfVectors) apply<VectorAngle<Real>>(term, i);
  }

  template <class Coordinate>
  HOST_DEVICE void apply(const ListedTerm<Real>& term, int item) const {
    Vectors<Real, Coordinate::kAtoms> x{};
    UNROLL for (int i = 1; i < Coordinate::kAtoms; ++i) x[i] =
        x[i - 1] + atoms.vector(*step.lattice, term.places[i - 1], term.places[i]);
    const Coordinate coordinate(x);
    const Dual<Real> energy = term.profile(coordinate, step.lambda(term.follows));
    const auto forces = coordinate.forces(energy.by_x);
    Virial<Real> virial;
    UNROLL for (int i = 0; i < Coordinate::kAtoms; ++i) {
      atoms.add_force(step, term.places[i], forces[i]);
      virial.add(x[i], forces[i]);
    }

    if (step.sums) {
      step.sums.add(quantity::energy(term.counts_as), energy.value, item);
      add_virial(step.sums, virial, item);
    }
    if (!step.reported) return;
    step.reported.add_derivative(term.follows, energy.by_lambda, item);
    step.reported.add_differences(item, [&](const Lambdas& state) {
      return term.profile(coordinate, static_cast<Real>(state[term.follows])).value - energy.value;
    });
  }
};

}  // namespace tessera
