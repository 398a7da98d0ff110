#pragma once

#include <functional>

#include "engine/sets/members.hpp"

namespace tessera {

// A kill may have left some simulations a checkpoint ahead. They find their runs again, from the one before. Throws
// SharedError if the checkpoints still do not belong together. All ranks call it.
void go_back_to_common_step(Members& members, const std::function<void(Member&)>& find_run);

}  // namespace tessera
