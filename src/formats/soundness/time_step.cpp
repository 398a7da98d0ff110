#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <utility>

#include "core/math.hpp"
#include "formats/soundness/soundness.hpp"
#include "model/end_states.hpp"

namespace tessera {
namespace {

constexpr int kLeastStepsPerPeriod = 5;

using AtomPairs = std::set<std::pair<int, int>>;

struct Oscillation {
  double period = std::numeric_limits<double>::infinity();
  std::string bond;
};

// AMBER keeps the bonds that it constrains.
AtomPairs rigid_pairs(const MoleculeType& molecule) {
  AtomPairs pairs;
  for (const auto& [atoms, length] : molecule.constraints) pairs.insert(std::minmax(atoms[0], atoms[1]));
  for (const auto& [atoms, geometry] : molecule.rigid_waters) {
    for (int i = 0; i < 3; ++i) pairs.insert(std::minmax(atoms[i], atoms[(i + 1) % 3]));
  }
  return pairs;
}

template <class AtomAt>
void find_faster(const BondedInteractions& terms, const AtomPairs& rigid, AtomAt atom_at, std::string_view owner,
                 Oscillation& fastest) {
  const auto consider = [&](std::array<int, 2> atoms, double stiffness) {
    const Atom& a = atom_at(atoms[0]);
    const Atom& b = atom_at(atoms[1]);
    if (stiffness <= 0 || a.mass == 0 || b.mass == 0) return;
    const double period = 2 * kPi / std::sqrt(stiffness * (1 / a.mass + 1 / b.mass));
    if (period >= fastest.period || rigid.contains(std::minmax(atoms[0], atoms[1]))) return;
    fastest = {period,
               fmt::format("atoms {} ({}) and {} ({}) of {}", atoms[0] + 1, a.name, atoms[1] + 1, b.name, owner)};
  };
  for (const auto& [atoms, bond] : terms.bonds) consider(atoms, bond.stiffness);
  for (const auto& [atoms, bond] : terms.quartic_bonds) consider(atoms, 2 * bond.stiffness * square(bond.rest));
  for (const auto& [atoms, bond] : terms.morse_bonds) consider(atoms, 2 * bond.depth * square(bond.steepness));
  for (const auto& [atoms, bond] : terms.cubic_bonds) consider(atoms, 2 * bond.coefficients[2]);
  for (const auto& [atoms, bond] : terms.fene_bonds) consider(atoms, bond.stiffness);
}

Oscillation fastest_free_bond(const System& system) {
  Oscillation fastest;
  for (const MoleculeType& molecule : system.molecule_types) {
    const auto atom_at = [&](int atom) -> const Atom& { return molecule.atoms[atom]; };
    find_faster(molecule, rigid_pairs(molecule), atom_at, molecule.name, fastest);
    BondedInteractions perturbed;
    perturbed.bonds = perturbed_bonds(molecule.perturbed, 0);
    find_faster(perturbed, rigid_pairs(molecule), atom_at, molecule.name, fastest);
  }
  if (system.between_molecules.bonds.empty()) return fastest;
  std::vector<const Atom*> atoms;
  system.for_each_atom([&](const Atom& atom, int /*number*/) { atoms.push_back(&atom); });
  find_faster(
      system.between_molecules, {}, [&](int atom) -> const Atom& { return *atoms[atom]; }, "the system", fastest);
  return fastest;
}

}  // namespace

void check_time_step(const System& system, double time_step, const Location& where, Messages& messages) {
  const auto [period, bond] = fastest_free_bond(system);
  if (period >= kLeastStepsPerPeriod * time_step) return;
  messages.object(Check::kTimeStep, where,
                  fmt::format("the bond between {} oscillates in {:.3g} ps, which is under {} steps of dt = {}; "
                              "constrain it, or shorten dt to below {:.3g}",
                              bond, period, kLeastStepsPerPeriod, time_step, period / kLeastStepsPerPeriod));
}

}  // namespace tessera
