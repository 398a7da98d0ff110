#include "model/end_states.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace tessera {
namespace {

double mixed(std::array<double, 2> ends, double lambda) { return std::lerp(ends[0], ends[1], lambda); }

void set_lengths(MoleculeType& type, double lambda) {
  std::map<std::pair<int, int>, double> lengths;
  for (const auto& [atoms, ends] : type.perturbed.constraints)
    lengths[std::minmax(atoms[0], atoms[1])] = mixed(ends, lambda);
  for (auto& [atoms, length] : type.constraints) {
    if (const auto found = lengths.find(std::minmax(atoms[0], atoms[1])); found != lengths.end())
      length = found->second;
  }
}

template <class Term>
void append_shifted(const std::vector<Term>& own, int first_atom, std::vector<Term>& all) {
  for (const Term& term : own) {
    for (int& atom : all.emplace_back(term).atoms) atom += first_atom;
  }
}

}  // namespace

AtomEnds ends_of(const Atom& atom) {
  return atom.ends.value_or(AtomEnds{{atom.lj_type, atom.lj_type}, {atom.charge, atom.charge}, {atom.mass, atom.mass}});
}

bool ends_differ(const Atom& atom) {
  const auto [types, charges, masses] = ends_of(atom);
  return types[0] != types[1] || charges[0] != charges[1] || masses[0] != masses[1];
}

void set_lambdas(System& system, const Lambdas& lambdas) {
  system.vdw_lambda = lambdas[Lambda::kVdw];
  for (MoleculeType& type : system.molecule_types) {
    for (Atom& atom : type.atoms) {
      if (!atom.ends) continue;
      atom.charge = mixed(atom.ends->charges, lambdas[Lambda::kCoul]);
      // A mass that does not change may have been repartitioned.
      if (const auto masses = atom.ends->masses; masses[0] != masses[1])
        atom.mass = mixed(masses, lambdas[Lambda::kMass]);
    }
    set_lengths(type, lambdas[Lambda::kBonded]);
  }
}

std::vector<Interaction<2, Harmonic>> perturbed_bonds(const PerturbedInteractions& perturbed, int end) {
  using enum PerturbedTerm::Profile;
  std::vector<Interaction<2, Harmonic>> bonds;
  for (const PerturbedTerm& term : perturbed.terms) {
    if (column_of(term.counts_as) != EnergyTerm::kBond) continue;
    const std::array atoms{term.atoms[0], term.atoms[1]};
    const auto& [a, b, c, d] = term.parameters.at(end);
    if (term.profile == kHarmonic) bonds.push_back({atoms, {a, b}});
    if (term.profile == kQuartic) bonds.push_back({atoms, {std::sqrt(a), 2 * a * b}});
    if (term.profile == kMorse) bonds.push_back({atoms, {a, 2 * b * c * c}});
  }
  return bonds;
}

PerturbedInteractions all_perturbed_interactions(const System& system) {
  PerturbedInteractions all = system.perturbed_between_molecules;
  system.for_each_molecule([&](const MoleculeType& type, int first) {
    append_shifted(type.perturbed.terms, first, all.terms);
    append_shifted(type.perturbed.pairs, first, all.pairs);
    append_shifted(type.perturbed.constraints, first, all.constraints);
  });
  return all;
}

}  // namespace tessera
