#pragma once

#include "physics/cmap.hpp"
#include "physics/distant_exclusion.hpp"
#include "physics/one_four_pair.hpp"
#include "physics/periodic_torsion.hpp"
#include "physics/simple_term.hpp"

namespace tessera {

// The costliest first, so that the kernel does not end on them.
template <class Real, class Lists = BondedInteractions>
using BondedTerms =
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

// Calls visit(list, ...) with the same list of each argument, for every kind of term.
template <class Visit, class... Lists>
void for_each_list(Visit visit, Lists&... lists) {
  const auto visit_one = [&](auto list) { visit(lists.*list...); };
  [&]<class... Kinds>(KindList<Kinds...>) {
    static_assert(sizeof(BondedInteractions) == sizeof...(Kinds) * sizeof(std::vector<int>),
                  "each list of BondedInteractions needs its line in BondedTerms");
    (visit_one(Kinds::kList), ...);
  }(BondedTerms<double>{});
}

}  // namespace tessera
