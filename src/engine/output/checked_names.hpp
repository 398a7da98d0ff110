#pragma once

#include "engine/jobs/request.hpp"
#include "engine/output/output_names.hpp"

namespace tessera {

// The names that the request gives a job. Throws InputError for one that lacks its folder, or is that of an input or of
// another output.
OutputNames checked_names(const RunRequest& request, const Inputs& inputs, std::optional<std::int64_t> part = {});

}  // namespace tessera
