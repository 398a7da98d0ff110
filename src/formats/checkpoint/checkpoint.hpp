// The checkpoint file. docs/restarts.md describes its layout; a change that an earlier version would misread needs a
// new format version.
#pragma once

#include <map>
#include <optional>
#include <stdexcept>

#include "formats/files/output_file.hpp"
#include "model/snapshot.hpp"
#include "model/state.hpp"

namespace tessera {

using NamedTexts = std::map<std::string, std::string>;
using FileMarks = std::map<std::string, FileMark>;  // by the file's suffix

// The file holds these numbers.
enum class Ending {
  kNone = 0,
  kLastStep = 1,
  kAtMinimum = 2,  // converged or stalled, so more steps would change nothing
};

struct Checkpoint {
  std::string program;  // "Tessera" and the version, of one that has been read
  NamedTexts fingerprint;
  std::uint64_t drawn_seed = 0;  // for each seed that the inputs leave open
  NamedTexts chosen;             // the layout and the engine's parameters, for the reader's information

  // The outputs hold what is due before this step, up to their marks.
  std::int64_t step = 0;
  FileMarks outputs;
  // The last configuration, if there is one, and once the run has finished, the outputs with their last step.
  FileMarks results;
  // What the outputs held before the run, if it adds to those of another.
  FileMarks beginnings;
  Ending ending = Ending::kNone;
  std::int64_t part = 1;  // which job of the run wrote this
  bool in_parts = false;  // whether that job's files bear this number
  // At or before `step`. Without one, the run starts from its inputs.
  std::optional<Snapshot> snapshot;
  // At `step`, for another run to start from. Only a finished run's file has it.
  std::optional<State> configuration;
  NamedValues final_states{};  // of the forces, likewise
};

// The file has been cut short or altered. The message says how that shows.
class DamagedCheckpoint : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

void write_checkpoint(const std::filesystem::path& path, const Checkpoint& checkpoint);

// Throws DamagedCheckpoint, or InputError if the file cannot be read or is of a later format.
Checkpoint read_checkpoint(const std::filesystem::path& path);

}  // namespace tessera
