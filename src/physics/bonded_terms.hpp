#pragma once

#include "physics/anharmonic_profiles.hpp"
#include "physics/bending_torsion.hpp"
#include "physics/cmap.hpp"
#include "physics/cross_term.hpp"
#include "physics/distant_dispersion.hpp"
#include "physics/distant_exclusion.hpp"
#include "physics/one_four_pair.hpp"
#include "physics/periodic_torsion.hpp"
#include "physics/simple_term.hpp"
#include "physics/vector_angles.hpp"

namespace tessera {

// The costliest first, so that the kernel does not end on them.
template <class Real, class Lists = BondedInteractions>
using CommonTerms =
    KindList<Cmap<Real>, PeriodicTorsion<Real>,
             SimpleTerm<Real, DihedralAngle, Spring, EnergyTerm::kHarmonicImproper, &Lists::impropers>,
             SimpleTerm<Real, DihedralAngle, Well, EnergyTerm::kTorsionRestraint, &Lists::torsion_restraints>,
             SimpleTerm<Real, BendAngle, Spring, EnergyTerm::kAngle, &Lists::angles>,
             SimpleTerm<Real, BendAngle, CosineSpring, EnergyTerm::kCosineAngle, &Lists::cosine_angles>,
             SimpleTerm<Real, BendAngle, Well, EnergyTerm::kAngleRestraint, &Lists::angle_restraints>,
             SimpleTerm<Real, Distance, Spring, EnergyTerm::kUreyBradley, &Lists::urey_bradleys>,
             SimpleTerm<Real, Distance, Spring, EnergyTerm::kBond, &Lists::bonds>,
             SimpleTerm<Real, Distance, QuarticSpring, EnergyTerm::kQuarticBond, &Lists::quartic_bonds>,
             SimpleTerm<Real, Distance, Well, EnergyTerm::kDistanceRestraint, &Lists::distance_restraints>,
             OneFourPair<Real>, DistantExclusion<Real>>;

// These have a kernel of their own, which most systems never launch.
template <class Real, class Lists = BondedInteractions>
using RareTerms = KindList<
    BendingTorsion<Real>,
    SimpleTerm<Real, DihedralAngle, RestrictedSpring, EnergyTerm::kRestrictedDihedral, &Lists::restricted_torsions>,
    SimpleTerm<Real, VectorAngle, Wave, EnergyTerm::kAngleRestraint, &Lists::vector_restraints>,
    SimpleTerm<Real, TiltAngle, Wave, EnergyTerm::kTiltRestraint, &Lists::tilt_restraints>,
    SimpleTerm<Real, BendAngle, RestrictedSpring, EnergyTerm::kRestrictedAngle, &Lists::restricted_angles>,
    SimpleTerm<Real, BendAngle, Polynomial, EnergyTerm::kQuarticAngle, &Lists::quartic_angles>,
    CrossTerm<Real, EnergyTerm::kBondAngleCross, &Lists::bond_angle_crosses>,
    CrossTerm<Real, EnergyTerm::kBondCross, &Lists::bond_crosses>,
    SimpleTerm<Real, Distance, MorseWell, EnergyTerm::kMorseBond, &Lists::morse_bonds>,
    SimpleTerm<Real, Distance, FeneSpring, EnergyTerm::kFeneBond, &Lists::fene_bonds>,
    SimpleTerm<Real, Distance, Polynomial, EnergyTerm::kCubicBond, &Lists::cubic_bonds>, DistantDispersion<Real>>;

template <class Real>
using BondedTerms = decltype(CommonTerms<Real>{} + RareTerms<Real>{});

// Calls visit(list, ...) with the same list of each argument, for every kind of term. That is all lists but the
// restrained pairs, several of which can make one term.
template <class Visit, class... Lists>
void for_each_list(Visit visit, Lists&... lists) {
  const auto visit_one = [&](auto list) { visit(lists.*list...); };
  [&]<class... Kinds>(KindList<Kinds...>) {
    static_assert(sizeof(BondedInteractions) == (sizeof...(Kinds) + 1) * sizeof(std::vector<int>),
                  "each list of BondedInteractions needs its line in BondedTerms");
    (visit_one(Kinds::kList), ...);
  }(BondedTerms<double>{});
}

}  // namespace tessera
