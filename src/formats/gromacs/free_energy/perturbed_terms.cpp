#include "formats/gromacs/free_energy/perturbed_terms.hpp"

#include <algorithm>
#include <cmath>

namespace tessera {
namespace {

using enum PerturbedTerm::Coordinate;
using enum PerturbedTerm::Profile;
using Values = std::array<double, kMaxTermParameters>;
using Parameters = std::array<double, 4>;

Parameters as_given(const Values& v) { return {v[0], v[1], v[2], v[3]}; }
Parameters from_angle(const Values& v) { return {radians(v[0]), v[1], v[2]}; }

class TermAdder {
 public:
  TermAdder(const TermLine& term, const Values& in_b, std::vector<PerturbedTerm>& terms)
      : term_(term), ends_{term.parameters.values, in_b}, terms_(terms) {}

  void add_all() {
    switch (term_.kind) {
      case TermKind::kBond:
        return add(kDistance, kHarmonic, EnergyTerm::kBond, as_given);
      case TermKind::kSpring:
        return add(kDistance, kHarmonic, EnergyTerm::kSpring, as_given);
      case TermKind::kQuarticBond:
        return add(kDistance, kQuartic, EnergyTerm::kQuarticBond, [](const Values& v) {
          return Parameters{square(v[0]), v[1]};
        });
      case TermKind::kMorseBond:
        return add(kDistance, kMorse, EnergyTerm::kMorseBond, as_given);
      case TermKind::kAngle:
        return add(kAngle, kHarmonic, EnergyTerm::kAngle, from_angle);
      case TermKind::kCosineAngle:
        return add(kAngle, kInCosine, EnergyTerm::kCosineAngle, [](const Values& v) {
          return Parameters{std::cos(radians(v[0])), v[1]};
        });
      case TermKind::kUreyBradley:
        return add_urey_bradley();
      case TermKind::kHarmonicImproper:
        return add(kDihedral, kHarmonic, EnergyTerm::kHarmonicImproper, from_angle);
      case TermKind::kProper:
        return add_periodic(kDihedral, EnergyTerm::kDihedral, from_angle);
      case TermKind::kPeriodicImproper:
        return add_periodic(kDihedral, EnergyTerm::kPeriodicImproper, from_angle);
      case TermKind::kRyckaertBellemans:
        return add_powers();
      case TermKind::kFourier:
        return add_fourier_series();
      case TermKind::kDistanceRestraint:
        return add_well(kDistance, EnergyTerm::kDistanceRestraint, as_given);
      case TermKind::kVectorRestraint:
        return add_periodic(kAngleOfVectors, EnergyTerm::kAngleRestraint, [](const Values& v) {
          return Parameters{v[2] * radians(v[0]) + kPi, v[1], v[2]};
        });
      case TermKind::kTorsionRestraint:
        return add_well(kDihedral, EnergyTerm::kTorsionRestraint, [](const Values& v) {
          return Parameters{radians(v[0] - v[1]), radians(v[0] + v[1]), radians(v[0] + v[1]) + 2 * kPi, v[2]};
        });
      default:
        term_.line->fail("a state B of this function is not supported by this version; make the two states equal");
    }
  }

 private:
  // `convert` makes the profile's parameters from one state's on the line.
  template <class Convert>
  void add(PerturbedTerm::Coordinate coordinate, PerturbedTerm::Profile profile, EnergyTerm energy, Convert convert) {
    std::array<int, 4> atoms{};
    for (std::size_t i = 0; i < atoms.size(); ++i) atoms[i] = term_.atoms[std::min(i, term_.atoms.size() - 1)];
    const Lambda follows = column_of(energy) == EnergyTerm::kRestraint ? Lambda::kRestraint : Lambda::kBonded;
    terms_.push_back({atoms, coordinate, profile, follows, energy, {convert(ends_[0]), convert(ends_[1])}});
  }

  template <class Convert>
  void add_periodic(PerturbedTerm::Coordinate coordinate, EnergyTerm energy, Convert convert) {
    if (ends_[0][2] != ends_[1][2] || ends_[0][2] != std::round(ends_[0][2]))
      term_.line->fail("the multiplicity must be one integer in both states; give each multiplicity a line of its own");
    add(coordinate, kPeriodic, energy, convert);
  }

  template <class Convert>
  void add_well(PerturbedTerm::Coordinate coordinate, EnergyTerm energy, Convert convert) {
    add(coordinate, kFlatWell, energy, convert);
    for (const auto& [low, high, outer, stiffness] : terms_.back().parameters) {
      if (low > high || high > outer) term_.line->fail("the restraint's bounds are out of order in one of the states");
    }
  }

  void add_urey_bradley() {
    add(kAngle, kHarmonic, EnergyTerm::kUreyBradley, from_angle);
    add(kDistance, kHarmonic, EnergyTerm::kUreyBradley, [](const Values& v) { return Parameters{v[2], v[3]}; });
    terms_.back().atoms[1] = term_.atoms[2];
  }

  void add_powers() {
    for (int n = 0; n < 6; ++n) {
      add(kDihedral, kCosinePower, EnergyTerm::kRyckaertBellemans, [n](const Values& v) {
        return Parameters{0, v[n], static_cast<double>(n)};
      });
    }
  }

  void add_fourier_series() {
    for (int n = 1; n <= 4; ++n) {
      add(kDihedral, kPeriodic, EnergyTerm::kFourierDihedral, [n](const Values& v) {
        return Parameters{n % 2 == 0 ? kPi : 0, v[n - 1] / 2, static_cast<double>(n)};
      });
    }
  }

  const TermLine& term_;
  std::array<Values, 2> ends_;
  std::vector<PerturbedTerm>& terms_;
};

}  // namespace

bool add_perturbed_term(const TermLine& term, double pair_charge_scale,
                        const std::function<bool(int atom)>& is_perturbed, PerturbedInteractions& perturbed) {
  const Values& a = term.parameters.values;
  const Values b = term.parameters.state_b.value_or(a);
  if (term.kind == TermKind::kPair) {
    if (a == b && std::ranges::none_of(term.atoms, is_perturbed)) return false;
    perturbed.pairs.push_back(
        {{term.atoms[0], term.atoms[1]}, PerturbedPair::Kind::kOneFour, pair_charge_scale, {a[0], b[0]}, {a[1], b[1]}});
  } else if (is_constraint(term.kind) && a[0] != b[0]) {
    if (b[0] <= 0) term.line->fail("the constraint has no length in state B; make it positive");
    perturbed.constraints.push_back({{term.atoms[0], term.atoms[1]}, {a[0], b[0]}});
  } else if (a != b && !is_constraint(term.kind)) {
    TermAdder(term, b, perturbed.terms).add_all();
  } else {
    return false;
  }
  return true;
}

}  // namespace tessera
