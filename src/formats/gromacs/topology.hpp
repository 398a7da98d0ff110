#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "formats/gromacs/exclusions.hpp"
#include "formats/gromacs/molecule.hpp"
#include "formats/gromacs/position_restraints.hpp"
#include "formats/gromacs/preprocessor.hpp"
#include "formats/messages.hpp"
#include "model/system.hpp"

namespace tessera {

// What the parameter file says about the topology.
struct TopologyOptions {
  PreprocessorOptions preprocessor;
  std::optional<TopologyLine> wall_types{};
  MoleculeOptions molecules;
};

// With what the model does not keep, for each of the system's molecule types.
struct Topology {
  System system;
  std::vector<std::vector<RestraintLine>> restraints;
  std::vector<AtomGraph> bonds;  // those that make exclusions
};

// Reads a .top file. Molecule types that the system does not use are not interpreted. Throws InputError.
Topology read_topology(const std::filesystem::path& path, const TopologyOptions& options, Messages& messages);

}  // namespace tessera
