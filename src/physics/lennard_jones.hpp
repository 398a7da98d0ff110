// How the two powers of the Lennard-Jones potential are brought to zero at the cut-off.
#pragma once

#include "model/run_parameters.hpp"

namespace tessera {

// What stands in for r^-n, and for its force over n r, which is r^-(n + 2).
template <class Real>
struct PowerTerm {
  Real energy;
  Real force;
};

template <class Real, int kPower>
struct ModifiedPower {
  Real shift = 0;
  Real a = 0;  // what these two are depends on the modifier
  Real b = 0;

  explicit ModifiedPower(const NonbondedParameters& parameters) {
    const double off = parameters.lj_cutoff;
    const double on = parameters.lj_switch_start;
    const double width = off - on;
    const double at_cutoff = std::pow(off, -kPower);
    if (parameters.lj_modifier == LjModifier::kPotentialShift) set(at_cutoff, 0, 0);
    if (parameters.lj_modifier == LjModifier::kForceSwitch) {
      const double quadratic = -((kPower + 4) * off - (kPower + 1) * on) * at_cutoff / square(off * width);
      const double cubic = ((kPower + 3) * off - (kPower + 1) * on) * at_cutoff / square(off * width) / width;
      set(at_cutoff - kPower * width * square(width) * (quadratic / 3 + cubic * width / 4), quadratic, cubic);
    }
    if (parameters.lj_modifier == LjModifier::kCharmmForceSwitch) {
      set(std::pow(on * off, -kPower / 2), 1 / (1 - std::pow(on / off, kPower / 2)), std::sqrt(at_cutoff));
    }
  }

  // `past` is how far r is beyond the start of the switch, or zero.
  [[nodiscard]] HOST_DEVICE PowerTerm<Real> force_switched(PowerTerm<Real> plain, Real past, Real inverse_r) const {
    return {plain.energy - shift - kPower * past * square(past) * mad(b * Real{0.25}, past, a * Real(1.0 / 3)),
            mad(switch_factor(past), square(past) * inverse_r, plain.force)};
  }
  [[nodiscard]] HOST_DEVICE Real switch_factor(Real past) const { return mad(b, past, a); }

  // `root` is r^(-n / 2).
  [[nodiscard]] HOST_DEVICE PowerTerm<Real> charmm_switched(Real root, Real inverse_r) const {
    return {a * square(root - b), a * (root - b) * root * square(inverse_r)};
  }

 private:
  void set(double new_shift, double new_a, double new_b) {
    shift = static_cast<Real>(new_shift);
    a = static_cast<Real>(new_a);
    b = static_cast<Real>(new_b);
  }
};

template <class Real>
struct LjTerms {
  PowerTerm<Real> dispersion;
  PowerTerm<Real> repulsion;
};

template <class Real>
class LjForm {
 public:
  explicit LjForm(const NonbondedParameters& parameters)
      : modifier_(parameters.lj_modifier),
        cutoff2_(static_cast<Real>(square(parameters.lj_cutoff))),
        switch_start_(static_cast<Real>(parameters.lj_switch_start)),
        switch_width_(static_cast<Real>(parameters.lj_cutoff - parameters.lj_switch_start)),
        dispersion_(parameters),
        repulsion_(parameters) {}

  // For any modifier and any distance. With inverse_r = 0, as for an excluded pair, no form gives a force.
  // The two below are for pairs within the cut-off.
  [[nodiscard]] HOST_DEVICE LjTerms<Real> terms(Real r2, Real inverse_r) const {
    if (r2 >= cutoff2_) return {};
    const Real past = mad(r2, inverse_r, -switch_start_);
    if (past <= 0) return shifted(inverse_r);
    if (modifier_ == LjModifier::kForceSwitch) return force_switched(r2, inverse_r);
    if (modifier_ == LjModifier::kPotentialSwitch) return potential_switched(past / switch_width_, inverse_r);
    if (modifier_ != LjModifier::kCharmmForceSwitch) return shifted(inverse_r);
    const Real inverse_r3 = inverse_r * square(inverse_r);
    return {dispersion_.charmm_switched(inverse_r3, inverse_r),
            repulsion_.charmm_switched(square(inverse_r3), inverse_r)};
  }

  [[nodiscard]] HOST_DEVICE LjTerms<Real> shifted(Real inverse_r) const {
    LjTerms<Real> terms = plain(inverse_r);
    terms.dispersion.energy -= dispersion_.shift;
    terms.repulsion.energy -= repulsion_.shift;
    return terms;
  }

  [[nodiscard]] HOST_DEVICE LjTerms<Real> force_switched(Real r2, Real inverse_r) const {
    const Real past = past_switch(r2, inverse_r);
    const auto [dispersion, repulsion] = plain(inverse_r);
    return {dispersion_.force_switched(dispersion, past, inverse_r),
            repulsion_.force_switched(repulsion, past, inverse_r)};
  }

  // Adds what that switch does to the force over r, for these factors on the two powers' forces.
  [[nodiscard]] HOST_DEVICE Real add_switch_force(Real force, Real six, Real twelve, Real r2, Real inverse_r) const {
    const Real past = past_switch(r2, inverse_r);
    return mad(mad(twelve, repulsion_.switch_factor(past), six * dispersion_.switch_factor(past)),
               square(past) * inverse_r, force);
  }

 private:
  [[nodiscard]] HOST_DEVICE Real past_switch(Real r2, Real inverse_r) const {
    return std::fmax(mad(r2, inverse_r, -switch_start_), Real{0});
  }

  HOST_DEVICE static LjTerms<Real> plain(Real inverse_r) {
    const Real inverse_r2 = square(inverse_r);
    const Real inverse_r4 = square(inverse_r2);
    const Real inverse_r6 = inverse_r4 * inverse_r2;
    return {{inverse_r6, square(inverse_r4)}, {square(inverse_r6), square(inverse_r4) * inverse_r6}};
  }

  [[nodiscard]] HOST_DEVICE LjTerms<Real> potential_switched(Real u, Real inverse_r) const {
    const Real factor = 1 - u * square(u) * (10 - u * (15 - 6 * u));
    const Real decline = 30 * square(u * (1 - u)) / switch_width_ * inverse_r;
    const auto [dispersion, repulsion] = plain(inverse_r);
    return {{factor * dispersion.energy, factor * dispersion.force + decline * dispersion.energy / 6},
            {factor * repulsion.energy, factor * repulsion.force + decline * repulsion.energy / 12}};
  }

  LjModifier modifier_;
  Real cutoff2_;
  Real switch_start_;
  Real switch_width_;
  ModifiedPower<Real, 6> dispersion_;
  ModifiedPower<Real, 12> repulsion_;
};

}  // namespace tessera
