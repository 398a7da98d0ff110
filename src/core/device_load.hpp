// A system that leaves the GPU partly idle waits for its kernels' latency, and any other for room.
#pragma once

#include "core/turns.hpp"

namespace tessera {

inline constexpr int kAtomsThatFillGpu = 16000;

// Whether a kernel's blocks may claim their room early. Beside large simulations, they would take it from those.
inline bool may_idle_in_room(int atoms) { return atoms < kAtomsThatFillGpu || !turns::share_device(); }

}  // namespace tessera
