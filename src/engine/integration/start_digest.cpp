#include "engine/integration/start_digest.hpp"

#include <bit>

#include "core/hash.hpp"

namespace tessera {

std::uint64_t start_digest(const State& state, const std::optional<Snapshot>& snapshot) {
  if (snapshot) {
    if (!snapshot->integers.contains(kStartDigestEntry)) return 0;
    return static_cast<std::uint64_t>(snapshot_entry(snapshot->integers, kStartDigestEntry, 1).front());
  }
  // As floats, whose bits do not depend on how a build has converted the file's units. The sum turns -0 into 0.
  std::uint64_t digest = 0;
  for (const std::vector<Vec3d>* vectors : {&state.positions, &state.velocities}) {
    for (const Vec3d vector : *vectors) {
      for (int axis = 0; axis < 3; ++axis)
        digest = hash_with(digest, std::bit_cast<std::uint32_t>(static_cast<float>(vector[axis]) + 0.0F));
    }
  }
  return digest;
}

}  // namespace tessera
