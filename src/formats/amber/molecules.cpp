#include "formats/amber/molecules.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <span>
#include <unordered_map>

#include "formats/amber/water.hpp"
#include "formats/lj_table.hpp"

namespace tessera::amber {
namespace {

// Calls visit with the same list of each argument, for every list.
template <class Visit, class... Terms>
void for_each_prmtop_list(Visit visit, Terms&... terms) {
  visit(terms.hydrogen_bonds...);
  visit(terms.heavy_bonds...);
  visit(terms.angles...);
  visit(terms.urey_bradleys...);
  visit(terms.torsions...);
  visit(terms.pairs...);
  visit(terms.impropers...);
  visit(terms.cmaps...);
  visit(terms.exclusions...);
}

// The number of the molecule that each atom is in.
std::vector<int> number_molecules(const Prmtop& prmtop) {
  std::vector<int> furthest_partner(prmtop.atoms.size());
  for_each_prmtop_list(
      [&](const auto& list) {
        for (const auto& term : list) {
          const auto [lowest, highest] = std::ranges::minmax(term.atoms);
          furthest_partner[lowest] = std::max(furthest_partner[lowest], highest);
        }
      },
      prmtop.terms);
  std::vector<int> molecule_of(prmtop.atoms.size());
  for (int atom = 0, molecule = -1, reach = -1; atom < std::ssize(molecule_of); ++atom) {
    if (atom > reach) ++molecule;
    molecule_of[atom] = molecule;
    reach = std::max(reach, furthest_partner[atom]);
  }
  return molecule_of;
}

// A counting sort that puts the first molecule's terms last, from where they can be popped in the file's order.
template <int N>
std::vector<Listed<N>> stacked_by_molecule(const std::vector<Listed<N>>& terms, const std::vector<int>& molecule_of) {
  std::vector<std::size_t> rank(molecule_of.back() + 2);
  for (const Listed<N>& term : terms) ++rank[molecule_of[term.atoms[0]] + 1];
  std::partial_sum(rank.begin(), rank.end(), rank.begin());
  std::vector<Listed<N>> stack(terms.size());
  for (const Listed<N>& term : terms) stack.rbegin()[rank[molecule_of[term.atoms[0]]]++] = term;
  return stack;
}

template <int N>
void pop_molecule(std::vector<Listed<N>>& stack, int first, int end, std::vector<Listed<N>>& terms) {
  for (terms.clear(); !stack.empty() && stack.back().atoms[0] < end; stack.pop_back()) {
    for (int& atom : terms.emplace_back(stack.back()).atoms) atom -= first;
  }
}

// One molecule of the prmtop. Its terms count atoms from its own first.
struct Molecule {
  std::span<const PrmtopAtom> atoms;
  PrmtopTerms terms;
};

template <class... Values>
void append_bytes(std::string& bytes, const Values&... values) {
  (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
}

// Equal for molecules of one type, and only for those.
std::string signature(const Molecule& molecule, const Prmtop& prmtop) {
  std::string bytes;
  append_bytes(bytes, molecule.atoms.size());
  for (const PrmtopAtom& atom : molecule.atoms) {
    append_bytes(bytes, atom.residue - molecule.atoms.front().residue, atom.lj_type, atom.charge, atom.mass);
    bytes.append(atom.name).append(1, '\0').append(prmtop.residue_names[atom.residue]).append(1, '\0');
  }
  for_each_prmtop_list(
      [&](const auto& list) {
        append_bytes(bytes, list.size());
        for (const auto& term : list) append_bytes(bytes, term.atoms, term.parameters);
      },
      molecule.terms);
  return bytes;
}

// As in sander, an extra point's bonds and angles only say where it sits.
template <int N, class Parameters>
void add_terms(const std::vector<Listed<N>>& listed, const std::vector<Parameters>& types, const Molecule& molecule,
               std::vector<Interaction<N, Parameters>>& terms) {
  const auto is_extra_point = [&](int atom) { return molecule.atoms[atom].is_extra_point(); };
  for (const auto& [atoms, type] : listed) {
    if (std::ranges::none_of(atoms, is_extra_point)) terms.push_back({atoms, types[type]});
  }
}

void add_pairs(const Molecule& molecule, const Prmtop& prmtop, MoleculeType& type) {
  for (const auto& [atoms, index] : molecule.terms.pairs) {
    const LennardJones lj = prmtop.lj14(molecule.atoms[atoms[0]].lj_type, molecule.atoms[atoms[1]].lj_type);
    const PairScales scales = prmtop.types.pairs[index];
    type.pairs.push_back({atoms, {{scales.lj * lj.c6, scales.lj * lj.c12}, scales.charge}});
  }
}

void add_exclusions(const Molecule& molecule, MoleculeType& type) {
  type.exclusions.resize(type.atoms.size());
  for (const Listed<2>& pair : molecule.terms.exclusions) {
    type.exclusions[pair.atoms[0]].push_back(pair.atoms[1]);
    type.exclusions[pair.atoms[1]].push_back(pair.atoms[0]);
  }
  for (std::vector<int>& others : type.exclusions) {
    std::ranges::sort(others);
    others.erase(std::unique(others.begin(), others.end()), others.end());
  }
}

void add_constraints(const Molecule& molecule, const Prmtop& prmtop, MoleculeType& type) {
  std::vector<Interaction<2, Harmonic>> bonds;
  add_terms(molecule.terms.hydrogen_bonds, prmtop.types.bonds, molecule, bonds);
  std::set<std::pair<int, int>> constrained;
  for (const auto& [atoms, bond] : bonds) {
    if (bond.rest <= 0) {
      throw InputError(type.defined_at,
                       fmt::format("a bond to hydrogen in {} has no positive length; correct it", type.name));
    }
    if (constrained.insert(std::minmax(atoms[0], atoms[1])).second) type.constraints.push_back({atoms, bond.rest});
  }
}

MoleculeType build_type(const Molecule& molecule, const Prmtop& prmtop, HydrogenBonds hydrogen_bonds) {
  const PrmtopTerms& terms = molecule.terms;
  const int first_residue = molecule.atoms.front().residue;
  const int last_residue = molecule.atoms.back().residue;
  MoleculeType type;
  type.name = first_residue == last_residue ? prmtop.residue_names[first_residue]
                                            : fmt::format("residues {}-{}", first_residue + 1, last_residue + 1);
  type.defined_at = prmtop.bonds_given_at;
  for (const PrmtopAtom& atom : molecule.atoms) {
    type.atoms.push_back(
        {atom.name, prmtop.residue_names[atom.residue], atom.residue + 1, atom.lj_type, atom.charge, atom.mass});
  }
  if (hydrogen_bonds.constrained) add_constraints(molecule, prmtop, type);
  if (hydrogen_bonds.evaluated) add_terms(terms.hydrogen_bonds, prmtop.types.bonds, molecule, type.bonds);
  add_terms(terms.heavy_bonds, prmtop.types.bonds, molecule, type.bonds);
  add_terms(terms.angles, prmtop.types.angles, molecule, type.angles);
  add_terms(terms.urey_bradleys, prmtop.types.urey_bradleys, molecule, type.urey_bradleys);
  add_terms(terms.torsions, prmtop.types.torsions, molecule, type.torsions);
  add_terms(terms.impropers, prmtop.types.impropers, molecule, type.impropers);
  type.cmaps = terms.cmaps;
  add_pairs(molecule, prmtop, type);
  add_exclusions(molecule, type);
  finish_waters(terms, prmtop.types, type);
  return type;
}

}  // namespace

System build_system(const Prmtop& prmtop, HydrogenBonds hydrogen_bonds) {
  const std::vector<int> molecule_of = number_molecules(prmtop);
  PrmtopTerms stacks;
  for_each_prmtop_list([&](const auto& list, auto& stack) { stack = stacked_by_molecule(list, molecule_of); },
                       prmtop.terms, stacks);

  System system;
  std::unordered_map<std::string, int> type_of;
  Molecule molecule;
  for (int first = 0, end = 0; first < std::ssize(molecule_of); first = end) {
    while (end < std::ssize(molecule_of) && molecule_of[end] == molecule_of[first]) ++end;
    molecule.atoms = std::span(prmtop.atoms).subspan(first, end - first);
    for_each_prmtop_list([&](auto& stack, auto& terms) { pop_molecule(stack, first, end, terms); }, stacks,
                         molecule.terms);

    const auto [entry, is_new] = type_of.try_emplace(signature(molecule, prmtop), static_cast<int>(type_of.size()));
    if (is_new) system.molecule_types.push_back(build_type(molecule, prmtop, hydrogen_bonds));
    if (system.blocks.empty() || system.blocks.back().type != entry->second)
      system.blocks.push_back({entry->second, 0});
    ++system.blocks.back().count;
  }
  system.title = prmtop.title;
  system.cmap_grids = prmtop.types.cmaps;
  system.lj = prmtop.lj;
  merge_equal_lj_types(system);
  return system;
}

}  // namespace tessera::amber
