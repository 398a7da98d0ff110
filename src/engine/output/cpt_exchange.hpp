// How a run hands over through a .cpt, and goes on from one.
#pragma once

#include "engine/jobs/request.hpp"
#include "engine/output/output_names.hpp"

namespace tessera {

inline bool writes_cpt(const Inputs& inputs) {
  return inputs.configuration_format == ConfigurationFormat::kGro && !inputs.parameters.minimisation;
}

// It precedes the checkpoint of the same step, so a checkpoint that is ahead of it shows that the user has gone back.
void save_cpt(const OutputNames& names, std::int64_t step, double time, std::int64_t part, State state,
              const FileMarks& marks);

struct Continuation {
  std::optional<Checkpoint> checkpoint;  // empty: start afresh
  // The checkpoint is made up from the .cpt: it has a configuration in place of a snapshot, and no fingerprint.
  bool takes_over = false;
};

// For a request with a .cpt. Tessera's checkpoint beside it is preferred if it is of the same run, since that keeps the
// bits. `own` is where this job saves. It adds to the inputs' notes and warnings, and throws InputError.
Continuation continuation_from_cpt(const RunRequest& request, const OutputNames& names, CheckpointStore& own,
                                   Inputs& inputs);

}  // namespace tessera
