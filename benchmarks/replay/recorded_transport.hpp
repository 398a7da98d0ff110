#pragma once

#include "benchmarks/replay/recording.hpp"
#include "comm/transport.hpp"

namespace tessera {

std::unique_ptr<Transport> recording_transport(const World& real, Recording& recording);

// It hands over each message after its link's delay, counted from this rank's matching send.
std::unique_ptr<Transport> replayed_transport(Playing& playing);

}  // namespace tessera
