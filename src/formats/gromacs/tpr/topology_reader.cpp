#include <fmt/core.h>

#include <algorithm>

#include "formats/gromacs/cmap_types.hpp"
#include "formats/gromacs/exclusions.hpp"
#include "formats/gromacs/term_forms.hpp"
#include "formats/gromacs/tpr/contents.hpp"
#include "formats/lj_table.hpp"
#include "formats/text.hpp"

namespace tessera::tpr {
namespace {

constexpr std::size_t kWord = 4;

std::size_t atoms_of(const Function& function) {
  if (const TermForm* form = find_term_form(plain_spelling(function.directive))) return form->atoms;
  if (function.directive == "settles") return 3;
  if (function.directive == "position_restraints") return 1;
  // A site with any number of parents has an entry for each.
  return is_digit(function.directive.back()) ? 1 + (function.directive.back() - '0') : 2;
}

bool repeats_an_atom(const Function& function, const std::vector<int>& atoms) {
  if (function.directive == "angle_restraints") return atoms[0] == atoms[1] || atoms[2] == atoms[3];
  return std::ranges::any_of(atoms, [&](int atom) { return std::ranges::count(atoms, atom) > 1; });
}

class TopologyReader {
 public:
  TopologyReader(BinaryInput& input, int version) : in_(input), version_(version) {}

  Topology read(int atoms) {
    symbols_.resize(in_.count(2 * kWord));
    for (std::string_view& symbol : symbols_) symbol = in_.packed_text();
    topology_.title = symbol();
    read_parameters();
    for (std::size_t count = in_.count(kWord); count > 0; --count) topology_.molecules.push_back(molecule());
    read_blocks(atoms);
    if (in_.packed_flag()) topology_.between_molecules = terms(atoms);
    if (version_ < kWithoutAtomicNumbers) in_.skip_integers(in_.count(kWord));
    read_cmap_grids();
    read_groups(atoms);
    if (in_.long_integer() != 0) in_.refuse("QM/MM, or any group of atoms that exclude each other,");
    return std::move(topology_);
  }

 private:
  // Names go into files of lines. A few bytes can repeat one for every atom, so its length is bounded.
  std::string symbol() {
    constexpr std::size_t kLongest = 256;
    std::string text(symbols_[in_.index(symbols_.size())].substr(0, kLongest));
    std::ranges::replace_if(
        text, [](unsigned char c) { return c < ' '; }, ' ');
    return text;
  }

  const Function& function_of(int number) {
    const auto* const function = std::ranges::find(kFunctions, number, &Function::number);
    if (function == kFunctions.end()) in_.damaged("an interaction is of no known kind");
    if (function->layout) return *function;
    in_.refuse(fmt::format("function {} of [ {} ]", function->function, function->directive));
  }

  ParameterSet parameter_set(const Function& function) {
    ParameterSet set{&function, {}};
    for (const char letter : function.layout.value_or("")) {
      if (letter == 'r') set.values.push_back(in_.real());
      if (letter == 'i') set.values.push_back(in_.integer());
      if (letter == 'R') in_.skip_reals(1);
      if (letter == 'b' || (letter == 'L' && version_ >= kWithMartiniStateB)) set.in_state_b.push_back(in_.real());
      if (letter == 'i' && !set.in_state_b.empty()) set.in_state_b.push_back(set.values.back());
      if (letter == 'I') in_.skip_integers(1);
    }
    return set;
  }

  void read_parameters() {
    constexpr double kRepulsionPower = 12;
    topology_.lj_types = in_.integer();
    const std::vector<int> numbers = in_.integers(in_.count(kWord));
    if (const double power = in_.real(sizeof(double)); power != kRepulsionPower)
      in_.refuse(fmt::format("a repulsion of power {}", power));
    topology_.pair_charge_scale = in_.real();
    for (const int number : numbers) topology_.parameters.push_back(parameter_set(function_of(number)));
    if (topology_.lj_types > kMaxLennardJonesTypes)
      in_.refuse(fmt::format("a system with over {} atom types", kMaxLennardJonesTypes));
    const auto table_size = std::ranges::find_if(numbers, [](int n) { return n != kLennardJones; }) - numbers.begin();
    if (topology_.lj_types < 1 || table_size != topology_.lj_types * topology_.lj_types)
      in_.damaged("the Lennard-Jones table is not whole");
  }

  std::vector<Term> terms(std::size_t atoms) {
    const int lists = version_ < kWithNeuralPotential ? 94 : 95;
    std::vector<Term> found;
    for (int number = 0; number < lists; ++number) {
      const std::size_t words = in_.count(kWord);
      if (words == 0) continue;
      const std::size_t width = atoms_of(function_of(number));
      if (words % (1 + width) != 0 || number == kLennardJones) in_.damaged("a list of interactions is not whole");
      for (std::size_t count = words / (1 + width); count > 0; --count) {
        Term& term = found.emplace_back(Term{in_.index(topology_.parameters.size()), std::vector<int>(width)});
        if (topology_.parameters[term.parameters].function->number != number)
          in_.damaged("an interaction has the parameters of another kind");
        for (int& atom : term.atoms) atom = in_.index(atoms);
        if (repeats_an_atom(function_of(number), term.atoms)) in_.damaged("an interaction has an atom twice");
      }
    }
    return found;
  }

  // Its residue's number is yet to be looked up.
  Atom atom(std::size_t residues) {
    enum Particle { kAtom = 0, kSite = 4 };
    Atom atom;
    atom.mass = in_.real();
    atom.charge = in_.real();
    const double mass_in_b = in_.real();
    const double charge_in_b = in_.real();
    atom.lj_type = static_cast<int>(in_.whole(2));
    const auto type_in_b = static_cast<int>(in_.whole(2));
    atom.ends = AtomEnds{{atom.lj_type, type_in_b}, {atom.charge, charge_in_b}, {atom.mass, mass_in_b}};
    if (atom.mass < 0 || atom.lj_type >= topology_.lj_types) in_.damaged("an atom's mass or type is out of range");
    if (const int particle = in_.integer(); particle != kAtom && particle != kSite)
      in_.refuse("a particle type other than A, V and D");
    atom.residue_number = in_.index(residues);
    in_.skip_integers(1);  // the element
    return atom;
  }

  std::vector<Atom> atoms() {
    constexpr std::size_t kLeastAtomBytes = 11 * kWord;
    std::vector<Atom> atoms(in_.count(kLeastAtomBytes));
    std::vector<std::pair<std::string, int>> residues(in_.count(2 * kWord));
    for (Atom& each : atoms) each = atom(residues.size());
    for (Atom& each : atoms) each.name = symbol();
    in_.skip_integers(2 * atoms.size());  // the names of both states' types
    for (auto& [name, number] : residues) {
      name = symbol();
      number = in_.integer();
      in_.bytes(1);  // the insertion code
    }
    for (Atom& each : atoms) {
      const auto& [name, number] = residues[each.residue_number];
      each.residue_name = name;
      each.residue_number = number;
    }
    return atoms;
  }

  AtomGraph exclusions(std::size_t atoms) {
    const std::size_t lists = in_.count(kWord);
    const std::size_t entries = in_.count(kWord);
    const std::vector<int> starts = in_.integers(lists + 1);
    if (lists != atoms || starts.front() != 0 || !std::ranges::is_sorted(starts) ||
        static_cast<std::size_t>(starts.back()) != entries)
      in_.damaged("the exclusions do not fit the atoms");
    AtomGraph graph(atoms);
    for (int atom = 0; atom < std::ssize(graph); ++atom) {
      for (int entry = starts[atom]; entry < starts[atom + 1]; ++entry) connect(graph, atom, in_.index(atoms));
    }
    return graph;
  }

  Molecule molecule() {
    Molecule molecule{symbol(), atoms(), {}, {}};
    if (molecule.atoms.empty()) in_.damaged("a molecule has no atoms");
    molecule.terms = terms(molecule.atoms.size());
    in_.skip_integers(in_.count(kWord) + 1);  // charge groups
    molecule.exclusions = exclusions(molecule.atoms.size());
    return molecule;
  }

  void read_blocks(int atoms) {
    std::size_t total = 0;
    for (std::size_t count = in_.count(kWord); count > 0 && total <= kMaxAtoms; --count) {
      Block& block = topology_.blocks.emplace_back();
      block.molecules = {in_.index(topology_.molecules.size()), in_.index(kMaxAtoms + 1)};
      const std::size_t own = block.molecules.count * topology_.molecules[block.molecules.type].atoms.size();
      total += own;
      in_.skip_integers(1);  // the atoms of a molecule
      block.references = in_.vectors(in_.count(kWord));
      if (!block.references.empty() && block.references.size() != own)
        in_.damaged("the restraints' references do not fit the atoms");
      block.references_in_b = in_.vectors(in_.count(kWord));
    }
    if (in_.integer() != atoms || total != static_cast<std::size_t>(atoms))
      in_.damaged("the molecules do not add up to the atoms");
  }

  void read_cmap_grids() {
    topology_.cmap_grids.resize(in_.count(4 * kWord));
    const int size = in_.integer();
    for (CmapGrid& grid : topology_.cmap_grids) {
      if (size < kMinCmapSize || size > kMaxCmapSize) in_.damaged("a CMAP grid's size is out of range");
      grid.size = size;
      for (int point = 0; point < size * size; ++point) {
        grid.energies.push_back(in_.real());
        in_.skip_reals(3);  // its derivatives
      }
    }
    for (const auto& [function, values, in_state_b] : topology_.parameters) {
      if (function->directive == "cmap" && (values[0] < 0 || values[0] >= std::ssize(topology_.cmap_grids)))
        in_.damaged("a CMAP grid is missing");
    }
  }

  void read_groups(std::size_t atoms) {
    constexpr std::size_t kMostGroups = 256;
    std::array<std::vector<int>, kKinds> numbers;
    for (std::vector<int>& list : numbers) list = in_.integers(in_.index(kMostGroups + 1));
    std::vector<std::string> names(in_.count(kWord));
    for (std::string& name : names) name = symbol();
    for (int kind = 0; kind < kKinds; ++kind) {
      Groups& groups = topology_.groups[kind];
      for (const int number : numbers[kind]) {
        if (number < 0 || number >= std::ssize(names) || split_words(names[number]).size() != 1)
          in_.damaged("a group has no name");
        groups.names.push_back(names[number]);
      }
      groups.numbers = in_.bytes(in_.count(1));
      if (!groups.numbers.empty() && groups.numbers.size() != atoms) in_.damaged("the groups do not fit the atoms");
    }
  }

  BinaryInput& in_;
  int version_;
  std::vector<std::string_view> symbols_;
  Topology topology_;
};

}  // namespace

Topology read_topology(BinaryInput& input, int version, int atoms) {
  return TopologyReader(input, version).read(atoms);
}

}  // namespace tessera::tpr
