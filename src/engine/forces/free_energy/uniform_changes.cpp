#include "engine/forces/free_energy/uniform_changes.hpp"

#include "engine/forces/uniform_terms.hpp"
#include "model/end_states.hpp"

namespace tessera {
namespace {

UniformChange::Excess parts_of(const UniformTerms& terms, EnergyTerm term) {
  Observables without_volume;
  Observables unit_volume;
  unit_volume.volume = 1;
  terms.add_to(without_volume);
  terms.add_to(unit_volume);
  UniformChange::Excess parts{without_volume.part(term), unit_volume.part(term) - without_volume.part(term), 0, 0};
  if (term == EnergyTerm::kDispersionCorrection) parts.virial = unit_volume.dispersion_virial;
  if (term == EnergyTerm::kCoulomb) {
    parts.virial = terms.virial_times_volume() - unit_volume.dispersion_virial;
    parts.reciprocal = unit_volume.reciprocal;
  }
  return parts;
}

}  // namespace

std::vector<UniformChange> uniform_changes(const System& system, const Plan& plan) {
  std::vector<UniformChange> changes{{EnergyTerm::kCoulomb, Lambda::kCoul, {}},
                                     {EnergyTerm::kLj, Lambda::kVdw, {}},
                                     {EnergyTerm::kDispersionCorrection, Lambda::kVdw, {}}};
  const UniformTerms as_started(system, plan);
  System end_state = system;
  for (const int end : {0, 1}) {
    set_lambdas(end_state, Lambdas::all(end));
    const UniformTerms terms(end_state, plan);
    for (UniformChange& change : changes) {
      const UniformChange::Excess own = parts_of(terms, change.term);
      const UniformChange::Excess added = parts_of(as_started, change.term);
      change.ends[end] = {own.energy - added.energy, own.diluted_energy - added.diluted_energy,
                          own.virial - added.virial, own.reciprocal - added.reciprocal};
    }
  }
  return changes;
}

}  // namespace tessera
