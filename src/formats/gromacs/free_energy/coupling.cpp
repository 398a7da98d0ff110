#include "formats/gromacs/free_energy/coupling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "formats/gromacs/exclusions.hpp"
#include "formats/text.hpp"
#include "model/end_states.hpp"

namespace tessera {
namespace {

constexpr AtomType kDecoupled{"(decoupled)", "(decoupled)", 'a', 0, 0, {0, 0}};

void keep_pair(std::array<int, 2> atoms, PerturbedPair::Kind kind, double charge_scale, LennardJones lj,
               MoleculeType& molecule) {
  const double charges = molecule.atoms[atoms[0]].charge * molecule.atoms[atoms[1]].charge;
  molecule.perturbed.pairs.push_back({atoms, kind, charge_scale * charges, {lj.c6, lj.c6}, {lj.c12, lj.c12}});
}

void keep_one_four_pairs(const ForceField& force_field, std::vector<TermLine>& terms, MoleculeType& molecule) {
  for (const TermLine& term : terms) {
    if (term.kind != TermKind::kPair) continue;
    keep_pair({term.atoms[0], term.atoms[1]}, PerturbedPair::Kind::kKeptOneFour, force_field.pair_charge_scale(),
              {term.parameters.values[0], term.parameters.values[1]}, molecule);
  }
  std::erase_if(terms, [](const TermLine& term) { return term.kind == TermKind::kPair; });
}

void keep_other_pairs(const ForceField& force_field, AtomTypes types, MoleculeType& molecule) {
  const int count = static_cast<int>(types.size());
  if (count - 1 > kMaxExclusionsPerAtom) {
    throw InputError(molecule.defined_at,
                     fmt::format("couple-intramol = no takes molecules of up to {} atoms, and this has {}; make it yes",
                                 kMaxExclusionsPerAtom + 1, count));
  }
  for (int atom = 0; atom < count; ++atom) {
    std::vector<int>& excluded = molecule.exclusions[atom];
    for (int other = atom + 1; other < count; ++other) {
      if (std::ranges::binary_search(excluded, other)) continue;
      keep_pair({atom, other}, PerturbedPair::Kind::kKept, 1, force_field.lennard_jones(*types[atom], *types[other]),
                molecule);
    }
    excluded.resize(count);
    std::iota(excluded.begin(), excluded.end(), 0);
    excluded.erase(excluded.begin() + atom);
  }
}

}  // namespace

bool MoleculeCoupling::applies_to(const std::string& name) const {
  return name == molecule || equal_ignoring_case(molecule, "system");
}

void couple_molecule(const MoleculeCoupling& coupling, const ForceField& force_field, std::vector<TermLine>& terms,
                     EndTypes& types, MoleculeType& molecule) {
  keep_one_four_pairs(force_field, terms, molecule);
  if (!coupling.scales_own_pairs) keep_other_pairs(force_field, types[0], molecule);
  for (std::size_t number = 0; number < molecule.atoms.size(); ++number) {
    Atom& atom = molecule.atoms[number];
    AtomEnds& ends = atom.ends.emplace(ends_of(atom));
    if (ends.charges[0] != ends.charges[1] || types[0][number] != types[1][number]) {
      throw InputError(
          molecule.defined_at,
          fmt::format("atom {} has a state B, and couple-moltype gives it another; use one of the two", number + 1));
    }
    for (const int end : {0, 1}) {
      if (!coupling.ends[end].has_charges) ends.charges[end] = 0;
      if (!coupling.ends[end].has_lj) types[end][number] = &kDecoupled;
    }
  }
}

}  // namespace tessera
