#pragma once

#include "physics/dispersion_splitting.hpp"
#include "physics/lennard_jones.hpp"
#include "physics/splitting.hpp"

namespace tessera {

// A third term beside the two of Lennard-Jones, with a coefficient for each pair of types.
enum class PairExtra {
  kNone,
  kMeshDispersion,  // gives back what the mesh of LJ-PME has within the cut-off
  kInducedDipole,   // -1 / r^4
};

// The non-bonded interactions as the engine computes them: what was asked for, and how Coulomb's is split.
struct PairSetup {
  NonbondedParameters parameters;
  // Taken off 1/r within the cut-off, in powers of r^2. Excluded pairs and each atom with itself feel this part too.
  std::vector<double> smooth_potential;
  PairExtra extra = PairExtra::kNone;
  std::vector<double> extra_coefficients{};
  std::vector<double> smooth_dispersion{};  // as the smooth potential, for LJ-PME
};

template <class Real>
struct PairPotential {
  Real cutoff2;
  Real coulomb_constant;
  SmoothPart<Real> smooth;
  LjForm<Real> lj;
  SmoothPart<Real> smooth_dispersion;
  Real dispersion_shift;

  explicit PairPotential(const PairSetup& setup)
      : cutoff2(static_cast<Real>(square(setup.parameters.cutoff))),
        coulomb_constant(static_cast<Real>(setup.parameters.coulomb_constant)),
        smooth(setup.smooth_potential, setup.parameters.cutoff),
        lj(setup.parameters),
        smooth_dispersion(setup.smooth_dispersion, setup.parameters.cutoff),
        dispersion_shift(
            setup.parameters.lj_modifier == LjModifier::kPotentialShift ? smooth_dispersion.potential(cutoff2) : 0) {}

  // For a coefficient of 1: the energy, and the force over r. An excluded pair has inverse_r = 0.
  template <PairExtra kKind, int kDegree = kHighestSplitDegree>
  [[nodiscard]] HOST_DEVICE PowerTerm<Real> extra(Real r2, Real inverse_r) const {
    if constexpr (kKind == PairExtra::kMeshDispersion) {
      return {smooth_dispersion.template potential<kDegree>(r2) - (inverse_r == 0 ? 0 : dispersion_shift),
              -smooth_dispersion.template slope<kDegree>(r2)};
    } else {
      const Real inverse_r2 = square(inverse_r);
      return {-square(inverse_r2), -4 * inverse_r2 * square(inverse_r2)};
    }
  }

  // In vacuum the list may be shorter than the cut-off, since it holds all pairs. Beyond it lie only images.
  [[nodiscard]] PairPotential within(double radius) const {
    PairPotential limited = *this;
    if (square(radius) < cutoff2) limited.cutoff2 = static_cast<Real>(square(radius));
    return limited;
  }
};

// Which pairs of one atom with the eight of a cluster are special.
struct PairMask {
  std::uint16_t bits = 0;

  // An excluded pair has neither 1/r nor Lennard-Jones.
  HOST_DEVICE void exclude(int i) { bits |= 1U << i; }
  [[nodiscard]] HOST_DEVICE bool excludes(int i) const { return (bits & (1U << i)) != 0; }
  // Within a cluster, half of the pairs and each atom with itself are not computed at all.
  HOST_DEVICE void skip_from(int i) { bits |= 0xFF00U << i; }
  // Nor are those of perturbed atoms. This takes a bit for each of the eight.
  HOST_DEVICE void skip(unsigned atoms) { bits |= atoms << 8U; }
  [[nodiscard]] HOST_DEVICE bool skips(int i) const { return (bits & (0x100U << i)) != 0; }
};

}  // namespace tessera
