#include "comm/gin_lanes.hpp"

namespace tessera {

GinNetwork make_gin_network(const World& /*world*/, bool /*ranks_share_gpus*/, double /*seconds*/) {
  throw NoGin("it needs a build with NCCL 2.30.7 and CUDA 12.2, or later ones");
}

}  // namespace tessera
