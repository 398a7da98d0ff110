// Lanes through NCCL's GPU-initiated networking, GIN.
#pragma once

#include "comm/lane.hpp"
#include "core/error.hpp"

namespace tessera {

// This build or this network cannot have it.
class NoGin : public SharedError {
 public:
  explicit NoGin(const std::string& reason) : SharedError(reason, kBadInput) {}
};

// The network must outlive its lanes.
struct GinNetwork {
  std::unique_ptr<Network> network;
  std::unique_ptr<Lanes> lanes;
};

// As make_nccl_network.
GinNetwork make_gin_network(const World& world, bool ranks_share_gpus, double seconds);

}  // namespace tessera
