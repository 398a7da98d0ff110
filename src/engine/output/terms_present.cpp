#include "engine/output/terms_present.hpp"

#include "physics/bonded_terms.hpp"

namespace tessera {
namespace {

template <class Kind>
void note(const BondedInteractions& lists, std::set<EnergyTerm>& found) {
  if constexpr (requires { &Kind::energy; }) {
    for (const auto& term : lists.*Kind::kList) found.insert(Kind::counted_as(term.parameters));
  } else if constexpr (requires { Kind::kEnergy; }) {
    if (!(lists.*Kind::kList).empty()) found.insert(Kind::kEnergy);
  }
}

void note_all(const BondedInteractions& lists, std::set<EnergyTerm>& found) {
  [&]<class... Kinds>(KindList<Kinds...>) { (note<Kinds>(lists, found), ...); }(BondedTerms<double>{});
  for (const auto& torsion : lists.torsions) found.insert(torsion.parameters.counts_as);
  if (!lists.restrained_pairs.empty()) found.insert(EnergyTerm::kNmrRestraint);
  if (!lists.cmaps.empty()) found.insert(EnergyTerm::kCmap);
  if (!lists.pairs.empty()) found.insert({EnergyTerm::kLj14, EnergyTerm::kCoulomb14});
}

void note_perturbed(const PerturbedInteractions& perturbed, std::set<EnergyTerm>& found) {
  for (const PerturbedTerm& term : perturbed.terms) found.insert(term.counts_as);
  for (const PerturbedPair& pair : perturbed.pairs) {
    if (pair.kind != PerturbedPair::Kind::kKept) found.insert({EnergyTerm::kLj14, EnergyTerm::kCoulomb14});
  }
}

}  // namespace

std::set<EnergyTerm> terms_present(const System& system) {
  std::set<EnergyTerm> found;
  for (const MoleculeType& type : system.molecule_types) note_all(type, found);
  note_all(system.between_molecules, found);
  for (const MoleculeType& type : system.molecule_types) note_perturbed(type.perturbed, found);
  note_perturbed(system.perturbed_between_molecules, found);
  for (const PositionRestraint& restraint : system.position_restraints) {
    const bool is_harmonic = restraint.shape == PositionRestraint::Shape::kHarmonic;
    found.insert(is_harmonic ? EnergyTerm::kRestraint : EnergyTerm::kFlatBottomedRestraint);
  }
  return found;
}

}  // namespace tessera
