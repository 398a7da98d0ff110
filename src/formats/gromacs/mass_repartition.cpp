#include "formats/gromacs/mass_repartition.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <set>

namespace tessera {
namespace {

constexpr std::string_view kKey = "mass-repartition-factor";

double least_mass(const System& system) {
  double least = std::numeric_limits<double>::infinity();
  for (const MoleculeType& molecule : system.molecule_types) {
    for (const Atom& atom : molecule.atoms) {
      if (atom.mass > 0) least = std::min(least, atom.mass);
    }
  }
  return least;
}

void raise_light_atoms(const Mdp& mdp, double floor, MoleculeType& molecule, AtomGraph bonds, Messages& messages) {
  for (const auto& [water, geometry] : molecule.rigid_waters) {
    for (const int hydrogen : {water[1], water[2]}) connect(bonds, water[0], hydrogen);
  }
  for (std::size_t number = 0; number < molecule.atoms.size(); ++number) {
    Atom& atom = molecule.atoms[number];
    if (atom.mass == 0 || atom.mass >= floor) continue;
    const std::string which = fmt::format("atom {} of {}", number + 1, molecule.name);
    const std::set<int> partners(bonds[number].begin(), bonds[number].end());
    if (partners.empty()) {
      mdp.object(Check::kTimeStep, kKey,
                 fmt::format("leaves {} light, since it has no bond; give it more mass in [ atoms ]", which), messages);
      continue;
    }
    if (partners.size() > 1) mdp.fail(kKey, fmt::format("affects {}, which has several bonds; lower it", which));
    Atom& partner = molecule.atoms[*partners.begin()];
    partner.mass -= floor - atom.mass;
    atom.mass = floor;
    if (partner.mass < floor) mdp.fail(kKey, fmt::format("leaves the atom bonded to {} too light; lower it", which));
  }
}

}  // namespace

void repartition_masses(const Mdp& mdp, Topology& topology, Messages& messages) {
  if (mdp.real(kKey) < 1) mdp.fail(kKey, "is out of range; make it 1 or more");
  const double floor = mdp.real(kKey) * least_mass(topology.system);
  for (std::size_t type = 0; type < topology.bonds.size(); ++type) {
    raise_light_atoms(mdp, floor, topology.system.molecule_types[type], topology.bonds[type], messages);
  }
}

}  // namespace tessera
