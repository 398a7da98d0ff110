// From the sections of one [ moleculetype ] to the model.
#pragma once

#include <string_view>
#include <vector>

#include "formats/gromacs/exclusions.hpp"
#include "formats/gromacs/free_energy/coupling.hpp"
#include "formats/gromacs/position_restraints.hpp"
#include "formats/gromacs/terms.hpp"
#include "model/system.hpp"

namespace tessera {

// What the parameter file says about molecules.
struct MoleculeOptions {
  bool constrain_hydrogen_bonds = false;
  bool constrain_all_bonds = false;
  bool pass_over_distance_restraints = true;
  bool pass_over_orientation_restraints = true;
  bool perturbs = false;  // if not, state B is passed over
  std::optional<MoleculeCoupling> coupling{};
};

struct TypedMolecule {
  MoleculeType molecule;  // its atoms' lj_type is yet to be set
  EndTypes atom_types;
  std::vector<RestraintLine> restraints;
  AtomGraph bonds;  // those that make exclusions
};

// Supported or not.
bool is_molecule_directive(std::string_view directive);

// `sections` start with the [ moleculetype ], which has one line.
TypedMolecule build_molecule(Sections sections, const TopologyContext& context, const MoleculeOptions& options);

}  // namespace tessera
