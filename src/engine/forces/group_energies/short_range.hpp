#pragma once

#include <cmath>
#include <numbers>

#include "physics/pair_potential.hpp"

namespace tessera {

// What GROMACS counts as Coul-SR. Tessera's own split between pairs and mesh differs from Ewald's.
template <class Real>
struct ShortRangeCoulomb {
  Real beta = 0;
  Real k = 0;
  Real c = 0;
  Real shift = 0;

  explicit ShortRangeCoulomb(const NonbondedParameters& nonbonded) {
    if (nonbonded.electrostatics != Electrostatics::kPme) {
      k = static_cast<Real>(nonbonded.reaction_field.k);
      c = static_cast<Real>(nonbonded.reaction_field.c);
      return;
    }
    beta = static_cast<Real>(nonbonded.ewald_beta);
    if (nonbonded.shift_coulomb)
      shift = static_cast<Real>(std::erfc(nonbonded.ewald_beta * nonbonded.cutoff) / nonbonded.cutoff);
  }

  // These are per product of the charges.
  [[nodiscard]] HOST_DEVICE Real pair(Real r2, Real inverse_r) const {
    return std::erfc(beta * r2 * inverse_r) * inverse_r - shift + k * r2 - c;
  }

  [[nodiscard]] HOST_DEVICE Real excluded_pair(Real r2) const {
    const Real r = std::sqrt(r2);
    const Real smooth = r > 0 ? std::erf(beta * r) / r : beta * static_cast<Real>(2 * std::numbers::inv_sqrtpi);
    return k * r2 - c - smooth;
  }
};

// What counts as LJ-SR of a PairExtra, for a coefficient of 1.
struct ShortRangeExtra {
  PairExtra kind;
  double beta = 0;
  double shift = 0;

  explicit ShortRangeExtra(const PairSetup& pairs) : kind(pairs.extra) {
    const NonbondedParameters& nonbonded = pairs.parameters;
    if (!nonbonded.long_dispersion) return;
    beta = nonbonded.long_dispersion->beta;
    if (nonbonded.lj_modifier == LjModifier::kPotentialShift) shift = ewald_dispersion(beta, square(nonbonded.cutoff));
  }

  [[nodiscard]] HOST_DEVICE double pair(double r2, bool is_excluded) const {
    if (kind == PairExtra::kInducedDipole) return is_excluded ? 0 : -1 / square(r2);
    return ewald_dispersion(beta, r2) - (is_excluded ? 0 : shift);
  }
};

}  // namespace tessera
