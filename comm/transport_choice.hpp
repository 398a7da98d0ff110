#pragma once

#include <functional>
#include <string>

#include "comm/transport.hpp"

namespace tessera {

enum class TransportChoice { kAuto, kNccl, kMpi, kPeer, kCudaMpi, kGin };

const char* name_of(TransportChoice choice);

// Whether the ranks of a node write into each other's memory.
constexpr bool has_mailboxes(TransportChoice choice) {
  return choice == TransportChoice::kPeer || choice == TransportChoice::kGin;
}

struct ChosenTransport {
  TransportChoice choice = TransportChoice::kMpi;
  std::unique_ptr<Transport> transport;
  std::string fallback_reason;  // why `auto` took a slower one than it would have liked, if it did
};

// Gives a transport that has passed its test. Otherwise all ranks throw SharedError, as bad input if this hardware or
// build cannot have it.
using TransportStarter = std::function<std::unique_ptr<Transport>(TransportChoice)>;

// `auto` takes the first of `preferred` that starts, or else MPI. Any other failure is an error.
ChosenTransport choose_transport(TransportChoice wanted, const std::vector<TransportChoice>& preferred,
                                 const TransportStarter& start);

}  // namespace tessera
