// A pair of atoms whose energy is mixed from two end states, with a soft core where one of them lacks repulsion.
#pragma once

#include "physics/pair_potential.hpp"

namespace tessera {

template <class Real>
struct PairEnd {
  Real charges;  // their product
  Real c6;
  Real c12;
};

template <class Real>
using PairEnds = std::array<PairEnd<Real>, 2>;

template <class Real>
struct PairSample {
  Real energy = 0;
  Real force = 0;  // minus the derivative by r, over r
  Real slope = 0;  // the derivative by lambda; for one end state, that by its weight's complement

  HOST_DEVICE void add(Real factor, const PairSample& other) {
    energy = mad(factor, other.energy, energy);
    force = mad(factor, other.force, force);
    slope = mad(factor, other.slope, slope);
  }
};

// Where Beutler's soft core evaluates a potential.
template <class Real>
struct SoftDistance {
  Real r2;
  Real inverse_r;
  Real force_factor = 1;
  Real slope_factor = 0;

  // It adds `size` times a power of `absence` to r^6.
  HOST_DEVICE SoftDistance(Real hard_r2, Real size, Real absence, int power) : r2(hard_r2) {
    // Keeps r^-14 within single precision.
    constexpr Real kLeastR2 = 1e-5;
    const Real added = size * (power == 2 ? square(absence) : absence);
    if (added > 0) r2 = std::cbrt(mad(square(hard_r2), hard_r2, added));
    r2 = std::fmax(r2, kLeastR2);
    inverse_r = inverse_sqrt(r2);
    const Real inverse_r4 = square(square(inverse_r));
    force_factor = square(hard_r2) * inverse_r4;
    slope_factor = -size * (power == 2 ? 2 * absence : 1) * inverse_r4 * Real(1.0 / 6);
  }

  [[nodiscard]] HOST_DEVICE PairSample<Real> sample(Real energy, Real force) const {
    return {energy, force * force_factor, force * slope_factor};
  }
};

// Gapsys's parabola for r^-n inside a radius, at which r^-n is `value`. If that `moves`, it goes with absence^(1/6).
template <int kPower, class Real>
HOST_DEVICE PairSample<Real> inside_radius(Real r2, Real radius, Real value, Real absence, bool moves) {
  constexpr Real kSecond = kPower * (kPower + 1);
  const Real r = std::sqrt(r2);
  const Real depth = 1 - r / radius;
  return {value * (1 + depth * (kPower + kSecond / 2 * depth)),
          r > 0 ? value * (kPower + kSecond * depth) / (radius * r) : 0,
          moves ? -kSecond * (kPower + 2) / 12 * value * square(depth) / absence : 0};
}

template <class Real>
class SoftPair {
 public:
  using Ends = PairEnds<Real>;
  using Sample = PairSample<Real>;

  // As between any two atoms within the cut-off.
  SoftPair(const SoftCore& core, const PairSetup& setup)
      : potential_(setup),
        has_mesh_(setup.parameters.electrostatics == Electrostatics::kPme),
        has_dispersion_mesh_(setup.parameters.long_dispersion.has_value()),
        is_gapsys_(core.is_gapsys),
        power_(core.power),
        lj_scale_(static_cast<Real>(core.is_gapsys ? 26.0 / 7 * std::pow(core.lj_scale, 6) : core.lj_scale)),
        coulomb_scale_(static_cast<Real>(core.coulomb_scale)),
        largest_radius_(static_cast<Real>(setup.parameters.cutoff)),
        default_sigma6_(static_cast<Real>(std::pow(core.default_sigma, 6))),
        least_sigma6_(static_cast<Real>(std::pow(core.least_sigma, 6))) {}

  // As in a listed pair: plain 1/r and Lennard-Jones at any distance.
  static SoftPair without_cutoff(const SoftCore& core, const NonbondedParameters& nonbonded) {
    constexpr double kBeyondAnyBox = 1e6;
    PairSetup plain;
    plain.smooth_potential = {0, 0};
    plain.parameters.cutoff = plain.parameters.lj_cutoff = kBeyondAnyBox;
    plain.parameters.coulomb_constant = nonbonded.coulomb_constant;
    plain.parameters.lj_modifier = LjModifier::kNone;
    SoftPair pair(core, plain);
    pair.largest_radius_ = static_cast<Real>(nonbonded.cutoff);
    return pair;
  }

  [[nodiscard]] HOST_DEVICE bool reaches(Real r2) const { return r2 < potential_.cutoff2; }

  // These two are for a pair that it reaches.
  [[nodiscard]] HOST_DEVICE Sample coulomb(const Ends& ends, bool may_soften, Real r2, Real lambda) const {
    const Real scale = may_soften && lacks_repulsion(ends) ? coulomb_scale_ : 0;
    return mix(ends, lambda, [&](const PairEnd<Real>& end, Real absence) {
      Sample sample;
      if (end.charges != 0)
        sample.add(potential_.coulomb_constant * end.charges, unit_coulomb(end, scale, r2, absence));
      return sample;
    });
  }

  [[nodiscard]] HOST_DEVICE Sample lennard_jones(const Ends& ends, bool may_soften, Real r2, Real lambda) const {
    const Real scale = may_soften && lacks_repulsion(ends) ? lj_scale_ : 0;
    return mix(ends, lambda, [&](const PairEnd<Real>& end, Real absence) {
      return end.c6 != 0 || end.c12 != 0 ? lennard_jones_of(end, scale * sigma6(end), r2, absence) : Sample{};
    });
  }

  // Of an excluded pair at any distance, which undoes the mesh or feels the reaction field.
  [[nodiscard]] HOST_DEVICE Sample excluded(const Ends& ends, Real r2, Real lambda) const {
    Sample unit;
    if (reaches(r2)) {
      unit = less_smooth_part(r2);
    } else if (has_mesh_) {
      const Real inverse_r = inverse_sqrt(r2);
      unit = {-inverse_r, -inverse_r * square(inverse_r)};
    }
    return mix(ends, lambda, [&](const PairEnd<Real>& end, Real /*absence*/) {
      Sample sample;
      sample.add(potential_.coulomb_constant * end.charges, unit);
      return sample;
    });
  }

 private:
  HOST_DEVICE static bool lacks_repulsion(const Ends& ends) { return ends[0].c12 <= 0 || ends[1].c12 <= 0; }

  template <class OfEnd>
  HOST_DEVICE static Sample mix(const Ends& ends, Real lambda, OfEnd of_end) {
    const Real rest = 1 - lambda;
    const Sample a = of_end(ends[0], lambda);
    const Sample b = of_end(ends[1], rest);
    return {mad(rest, a.energy, lambda * b.energy), mad(rest, a.force, lambda * b.force),
            b.energy - a.energy + (rest * a.slope - lambda * b.slope)};
  }

  [[nodiscard]] HOST_DEVICE Real sigma6(const PairEnd<Real>& end) const {
    return end.c6 > 0 && end.c12 > 0 ? std::fmax(quotient(end.c12, end.c6), least_sigma6_) : default_sigma6_;
  }

  [[nodiscard]] HOST_DEVICE Sample less_smooth_part(Real r2) const {
    return {-potential_.smooth.potential(r2), potential_.smooth.slope(r2)};
  }

  [[nodiscard]] HOST_DEVICE Sample unit_coulomb(const PairEnd<Real>& end, Real scale, Real r2, Real absence) const {
    const SoftDistance<Real> soft(r2, is_gapsys_ ? 0 : scale * sigma6(end), absence, power_);
    const Real bare_force = soft.inverse_r * square(soft.inverse_r);
    // A reaction field moves with Beutler's distance, cut-off and all.
    if (!has_mesh_ && !is_gapsys_) {
      const Sample field = less_smooth_part(soft.r2);
      return reaches(soft.r2) ? soft.sample(soft.inverse_r + field.energy, bare_force + field.force) : Sample{};
    }
    Sample sample = soft.sample(soft.inverse_r, bare_force);
    if (const Real widest = scale * (1 + std::abs(end.charges)); is_gapsys_ && r2 < square(widest) && absence > 0) {
      const Real wanted = widest * std::sqrt(std::cbrt(absence));
      const Real radius = std::fmin(wanted, largest_radius_);
      if (r2 < square(radius)) sample = inside_radius<1>(r2, radius, 1 / radius, absence, radius == wanted);
    }
    sample.add(1, less_smooth_part(r2));
    return sample;
  }

  [[nodiscard]] HOST_DEVICE Sample lennard_jones_of(const PairEnd<Real>& end, Real size, Real r2, Real absence) const {
    if (const Real radius6 = size * absence; is_gapsys_ && r2 * square(r2) < radius6) {
      const Real radius = std::sqrt(std::cbrt(radius6));
      const LjTerms<Real> shifts = potential_.lj.shifted(0);
      Sample sample{end.c12 * shifts.repulsion.energy - end.c6 * shifts.dispersion.energy};
      sample.add(end.c12, inside_radius<12>(r2, radius, 1 / square(radius6), absence, true));
      sample.add(-end.c6, inside_radius<6>(r2, radius, 1 / radius6, absence, true));
      return sample;
    }
    const SoftDistance<Real> soft(r2, is_gapsys_ ? 0 : size, absence, power_);
    // LJ-PME's mesh takes over at the true distance, so the soft one is not cut off.
    const auto [dispersion, repulsion] =
        has_dispersion_mesh_ ? potential_.lj.shifted(soft.inverse_r) : potential_.lj.terms(soft.r2, soft.inverse_r);
    return soft.sample(end.c12 * repulsion.energy - end.c6 * dispersion.energy,
                       12 * end.c12 * repulsion.force - 6 * end.c6 * dispersion.force);
  }

  PairPotential<Real> potential_;
  bool has_mesh_;
  bool has_dispersion_mesh_;
  bool is_gapsys_;
  int power_;
  Real lj_scale_;  // of sigma^6
  Real coulomb_scale_;
  Real largest_radius_;
  Real default_sigma6_;
  Real least_sigma6_;
};

}  // namespace tessera
