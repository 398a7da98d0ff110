#pragma once

#include <vector>

#include "engine/sets/set_request.hpp"

namespace tessera {

// A request for each simulation, with a folder and a random stream of its own. Throws InputError.
std::vector<MemberRequest> member_requests(const SetRequest& set, const JobRequest& job, const RunRequest& run);

}  // namespace tessera
