#pragma once

#include <vector>

#include "engine/sets/set_request.hpp"

namespace tessera {

// A simulation for each of these lambda states, or without any for all that the inputs have. Their outputs bear the
// state's number. Throws InputError.
std::vector<MemberRequest> lambda_members(const MemberRequest& common, std::vector<int> states);

}  // namespace tessera
