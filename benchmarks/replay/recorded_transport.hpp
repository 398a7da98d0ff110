// A replayed transport is the real one, over a network, mailboxes and lanes that hand over each recorded message after
// its link's delay, counted from this rank's matching send.
#pragma once

#include "benchmarks/replay/recording.hpp"
#include "comm/lane.hpp"
#include "comm/mailbox.hpp"

namespace tessera {

std::unique_ptr<Network> recording_network(std::unique_ptr<Network> real, Recording& recording);
std::unique_ptr<Network> replayed_network(Playing& playing);

std::unique_ptr<Mailboxes> recording_mailboxes(std::unique_ptr<Mailboxes> real, Recording& recording);
std::unique_ptr<Mailboxes> replayed_mailboxes(Playing& playing);

// MPI stands in for the adapter.
std::unique_ptr<Lanes> recording_lanes(const World& world, Recording& recording);
std::unique_ptr<Lanes> replayed_lanes(Playing& playing);

}  // namespace tessera
