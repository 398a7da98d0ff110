#pragma once

#include "physics/internal_coordinates.hpp"
#include "physics/profiles.hpp"

namespace tessera {

// A term that is a profile along one internal coordinate. kOwnList names its interactions in a molecule type.
template <class Real, template <class> class Coordinate, template <class> class Profile, EnergyTerm kEnergy,
          auto kOwnList>
struct SimpleTerm {
  static constexpr int kAtoms = Coordinate<Real>::kAtoms;
  static constexpr auto kList = kOwnList;
  static constexpr bool kTurnsSystem = kEnergy == EnergyTerm::kTiltRestraint;

  Profile<Real> profile;
  EnergyTerm energy = kEnergy;

  static auto collect(const MoleculeType& type, const TermContext& /*context*/) {
    return convert_interactions(type.*kList, [](const auto& term) {
      return SimpleTerm{Profile<Real>(term.parameters), counted_as(term.parameters)};
    });
  }

  static EnergyTerm counted_as(const Harmonic& parameters) { return parameters.counts_as.value_or(kEnergy); }
  template <class Parameters>
  static EnergyTerm counted_as(const Parameters& /*parameters*/) {
    return kEnergy;
  }

  template <class AddEnergy>
  HOST_DEVICE Vectors<Real, kAtoms> evaluate(const Vectors<Real, kAtoms>& x, AddEnergy add_energy) const {
    const Coordinate<Real> coordinate(x);
    const Sample<Real> sample = profile(coordinate.value_near(profile.centre()));
    add_energy(energy, sample.energy);
    return coordinate.forces(sample.slope);
  }
};

}  // namespace tessera
