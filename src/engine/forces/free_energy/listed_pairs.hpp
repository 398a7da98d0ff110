// The 1-4 and excluded pairs of perturbed atoms, at any distance.
#pragma once

#include "engine/forces/free_energy/listed_atoms.hpp"
#include "engine/forces/free_energy/listed_system.hpp"
#include "engine/forces/free_energy/pair_sums.hpp"

namespace tessera {

template <class Real>
struct ListedPair {
  std::array<int, 2> places;
  PairEnds<Real> ends;
  PairColumns columns{};
  bool is_excluded = false;
  bool may_soften = false;
};

template <class Real>
std::vector<ListedPair<Real>> listed_pairs(const ListedSystem& system) {
  const auto charges = [&](std::array<int, 2> places, int end) {
    return system.ends[places[0]].charges[end] * system.ends[places[1]].charges[end];
  };
  std::vector<ListedPair<Real>> all;
  for (const PerturbedPair& pair : system.pairs) {
    ListedPair<Real>& listed = all.emplace_back(ListedPair<Real>{pair.atoms, {}});
    listed.may_soften = pair.kind == PerturbedPair::Kind::kOneFour;
    if (pair.kind != PerturbedPair::Kind::kKept) listed.columns = {EnergyTerm::kCoulomb14, EnergyTerm::kLj14};
    for (int end = 0; end < 2; ++end) {
      listed.ends[end] = {static_cast<Real>(pair.charge_scale * (listed.may_soften ? charges(pair.atoms, end) : 1)),
                          static_cast<Real>(pair.c6[end]), static_cast<Real>(pair.c12[end])};
    }
  }
  for (const std::array<int, 2> places : system.exclusions) {
    ListedPair<Real>& listed = all.emplace_back(ListedPair<Real>{.places = places, .ends = {}, .is_excluded = true});
    for (int end = 0; end < 2; ++end) listed.ends[end].charges = static_cast<Real>(charges(places, end));
  }
  return all;
}

// The loop body for one of them.
template <class P>
struct ListedPairForces {
  using Real = typename P::Real;

  int count;
  const ListedPair<Real>* pairs;
  ListedAtoms<P> atoms;
  SoftPair<Real> plain;
  SoftPair<Real> nonbonded;
  LambdaStep<P> step;

  HOST_DEVICE void operator()(int i) const {
    const ListedPair<Real> pair = pairs[i];
    const Vec3<Real> apart = atoms.vector(*step.lattice, pair.places[0], pair.places[1]);
    const Vec3<Real> force = pair.is_excluded
                                 ? add_exclusion(pair.ends, apart, i)
                                 : add_pair(step, plain, pair.ends, pair.may_soften, pair.columns, apart, i);
    atoms.add_force(step, pair.places[0], -force);
    atoms.add_force(step, pair.places[1], force);
  }

  [[nodiscard]] HOST_DEVICE Vec3<Real> add_exclusion(const PairEnds<Real>& ends, Vec3<Real> apart, int item) const {
    const PairSample<Real> sample = nonbonded.excluded(ends, norm2(apart), step.lambda(Lambda::kCoul));
    const Vec3<Real> force = sample.force * apart;
    step.add_energy(EnergyTerm::kCoulomb, sample.energy, apart, force, item);
    if (step.reported) step.reported.add_linear(Lambda::kCoul, sample.slope, item);
    return force;
  }
};

}  // namespace tessera
