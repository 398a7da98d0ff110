#include "formats/gromacs/default_groups.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <set>
#include <unordered_map>

#include "formats/text.hpp"

namespace tessera {
namespace {

// An atom, with the type of its residue.
struct SortedAtom {
  std::string_view name;
  std::string_view residue;
  std::string_view type;

  [[nodiscard]] bool is(std::string_view other_type) const { return equal_ignoring_case(type, other_type); }
};

bool is_protein(const SortedAtom& atom) { return atom.is("Protein"); }
bool is_water(const SortedAtom& atom) { return atom.is("Water"); }
bool has_residue_group(const SortedAtom& atom) { return !lists_word("Protein DNA RNA Water", atom.type); }

// Old PDB names put a digit first, as in 1HB.
std::string_view bare_name(const SortedAtom& atom) {
  return {std::ranges::find_if_not(atom.name, is_digit), atom.name.end()};
}

bool is_protein_atom(const SortedAtom& atom, std::string_view names) {
  return is_protein(atom) && lists_word(names, bare_name(atom));
}

bool is_heavy(const SortedAtom& atom) { return !equal_ignoring_case(bare_name(atom).substr(0, 1), "H"); }
bool is_main_chain(const SortedAtom& atom) { return is_protein_atom(atom, "N CA C O O1 O2 OC1 OC2 OT OXT"); }
bool is_main_chain_or_its_h(const SortedAtom& atom) {
  return is_main_chain(atom) || is_protein_atom(atom, "H H1 H2 H3 HN");
}
bool is_side_chain(const SortedAtom& atom) { return is_protein(atom) && !is_main_chain_or_its_h(atom); }

bool is_dummy_mass(const SortedAtom& atom) {
  return is_protein_atom(atom, "MN1 MN2 MCB1 MCB2 MCG1 MCG2 MCD1 MCD2 MCE1 MCE2 MNZ1 MNZ2");
}

struct StandardGroup {
  std::string_view name;
  bool (*contains)(const SortedAtom&);
};

constexpr auto kStandardGroups = std::to_array<StandardGroup>({
    {"System", [](const SortedAtom&) { return true; }},
    {"Protein", is_protein},
    {"Protein-H", [](const SortedAtom& atom) { return is_protein(atom) && is_heavy(atom); }},
    {"C-alpha", [](const SortedAtom& atom) { return is_protein_atom(atom, "CA"); }},
    {"Backbone", [](const SortedAtom& atom) { return is_protein_atom(atom, "N CA C"); }},
    {"MainChain", is_main_chain},
    {"MainChain+Cb", [](const SortedAtom& atom) { return is_main_chain(atom) || is_protein_atom(atom, "CB"); }},
    {"MainChain+H", is_main_chain_or_its_h},
    {"SideChain", is_side_chain},
    {"SideChain-H", [](const SortedAtom& atom) { return is_side_chain(atom) && is_heavy(atom); }},
    {"Prot-Masses", [](const SortedAtom& atom) { return is_protein(atom) && !is_dummy_mass(atom); }},
    {"non-Protein", [](const SortedAtom& atom) { return !is_protein(atom); }},
    {"DNA", [](const SortedAtom& atom) { return atom.is("DNA"); }},
    {"RNA", [](const SortedAtom& atom) { return atom.is("RNA"); }},
    {"Water", is_water},
    {"SOL", is_water},
    {"non-Water", [](const SortedAtom& atom) { return !is_water(atom); }},
    {"Ion", [](const SortedAtom& atom) { return atom.is("Ion"); }},
    {"Water_and_ions", [](const SortedAtom& atom) { return is_water(atom) || atom.is("Ion"); }},
    {"Other", [](const SortedAtom& atom) { return atom.is("Other"); }},
});

SortedAtom sorted(const Atom& atom, const ResidueTypes& types) {
  return {atom.name, atom.residue_name, types.of(atom.residue_name)};
}

// Asks about each molecule type's atoms once, however many copies there are.
std::vector<int> select_atoms(const System& system, const ResidueTypes& types,
                              const std::function<bool(const SortedAtom&)>& contains) {
  std::unordered_map<const MoleculeType*, std::vector<int>> members;
  for (const MoleculeType& molecule : system.molecule_types) {
    for (int atom = 0; atom < std::ssize(molecule.atoms); ++atom) {
      if (contains(sorted(molecule.atoms[atom], types))) members[&molecule].push_back(atom);
    }
  }
  std::vector<int> atoms;
  system.for_each_molecule([&](const MoleculeType& molecule, int first) {
    for (const int atom : members[&molecule]) atoms.push_back(first + atom);
  });
  return atoms;
}

}  // namespace

std::vector<int> default_group(const System& system, std::string_view name, const ResidueTypes& types) {
  for (const StandardGroup& group : kStandardGroups) {
    if (!equal_ignoring_case(group.name, name)) continue;
    if (std::vector<int> atoms = select_atoms(system, types, group.contains); !atoms.empty()) return atoms;
  }
  const auto is_of_type = [&](const SortedAtom& atom) { return atom.is(name); };
  if (std::vector<int> atoms = select_atoms(system, types, is_of_type); !atoms.empty()) return atoms;
  return select_atoms(system, types, [&](const SortedAtom& atom) {
    return equal_ignoring_case(atom.residue, name) && has_residue_group(atom);
  });
}

std::string_view default_group_spelling(const System& system, std::string_view name) {
  for (const StandardGroup& group : kStandardGroups) {
    if (equal_ignoring_case(group.name, name)) return group.name;
  }
  for (const MoleculeType& molecule : system.molecule_types) {
    for (const Atom& atom : molecule.atoms) {
      if (equal_ignoring_case(atom.residue_name, name)) return atom.residue_name;
    }
  }
  return name;
}

std::vector<std::string> default_group_names(const System& system, const ResidueTypes& types) {
  std::vector<std::string> names;
  for (const StandardGroup& group : kStandardGroups) {
    if (!select_atoms(system, types, group.contains).empty()) names.emplace_back(group.name);
  }
  std::set<std::string_view> others;
  for (const MoleculeType& molecule : system.molecule_types) {
    for (const Atom& atom : molecule.atoms) {
      if (const SortedAtom other = sorted(atom, types); has_residue_group(other))
        others.insert({other.residue, other.type});
    }
  }
  for (const std::string& name : names) others.erase(name);
  names.insert(names.end(), others.begin(), others.end());
  return names;
}

}  // namespace tessera
