#pragma once

#include "engine/sets/members.hpp"

namespace tessera {

// Throws SharedError if one simulation would write a file that another writes or reads. All ranks call it.
void refuse_shared_files(Members& members);

}  // namespace tessera
