// The one way from the user's files to the model.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "formats/checks.hpp"
#include "formats/fingerprint_parts.hpp"
#include "model/run_parameters.hpp"
#include "model/state.hpp"
#include "model/system.hpp"

namespace tessera {

// A single point has no use for integrator, coupling or output keys, so it does not refuse them.
// The frames of a trajectory are single points that also have energies by group.
enum class Purpose { kSinglePoint, kFrames, kRun };

struct InputFiles {
  std::filesystem::path topology;
  std::filesystem::path coordinates;
  std::filesystem::path parameters;
  std::optional<std::filesystem::path> index;
  std::optional<std::filesystem::path> restraint_coordinates;
  std::vector<std::string> overrides;  // KEY=VALUE, in the parameter file's spelling
  // The end of an earlier run, in place of the positions, velocities and box of `coordinates`.
  std::optional<std::filesystem::path> start{};
  bool by_pmemds_options = false;  // then they are AMBER's, and the restraints' is needed only with ntr = 1

  // Only a .tpr can be all three.
  [[nodiscard]] bool are_one_file() const { return topology == coordinates && topology == parameters; }
};

// The last configuration goes out in the family that came in.
enum class ConfigurationFormat { kGro, kAmberText, kAmberNetcdf };

struct Inputs {
  ConfigurationFormat configuration_format = ConfigurationFormat::kGro;
  System system;
  State state;
  RunParameters parameters;
  std::vector<std::string> echo;      // "key = value" for each key in effect
  std::vector<std::string> notes;     // for the log
  std::vector<std::string> warnings;  // for the log and standard error
  std::vector<Objection> objections;  // the job decides whether they refuse it
  std::vector<Correction> corrections;
  std::vector<std::filesystem::path> files_read;  // with those that others include or name
};

// Throws InputError.
Inputs read_inputs(const InputFiles& files, Purpose purpose);

}  // namespace tessera
