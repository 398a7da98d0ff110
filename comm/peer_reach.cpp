#include "comm/peer_reach.hpp"

#include <array>

#include "core/cuda_check.hpp"

namespace tessera {

void require_atomics_between_gpus(const World& world, const Nodes& nodes) {
  // Ranks may number the GPUs differently.
  std::array<char, 32> own_address{};
  int own = 0;
  world.together([&] {
    check(cudaGetDevice(&own), "looking for the GPU");
    check(cudaDeviceGetPCIBusId(own_address.data(), static_cast<int>(own_address.size()), own), "looking for the GPU");
  });
  const auto addresses = world.from_each(own_address);
  world.together([&] {
    for (int rank = 0; rank < world.size(); ++rank) {
      if (addresses[rank] == own_address || !nodes.are_near(rank, world.rank())) continue;
      int other = 0;
      int has_atomics = 0;
      check(cudaDeviceGetByPCIBusId(&other, addresses[rank].data()), "looking for another rank's GPU");
      check(cudaDeviceGetP2PAttribute(&has_atomics, cudaDevP2PAttrNativeAtomicSupported, own, other),
            "asking about the link to another rank's GPU");
      if (has_atomics == 0)
        throw std::runtime_error("the link to the GPU of rank " + std::to_string(rank) + " has no atomic operations");
    }
  });
}

}  // namespace tessera
