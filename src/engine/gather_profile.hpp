#pragma once

#include "engine/local_system.hpp"
#include "engine/profile.hpp"

namespace tessera {

// All ranks call this.
template <class Platform>
Profile gather_profile(const World& world, LocalSystem<Platform>& system) {
  const std::vector<PhaseTimes> times = world.from_each(system.timer().per_step(system.stream()));
  auto traces = world.all_gather(system.timer().trace());
  const std::vector<std::int64_t>& pairs = system.domain().balancer().pairs();

  Profile profile;
  for (int rank = 0; rank < world.size(); ++rank)
    profile.ranks.push_back({times[rank], pairs.empty() ? 0 : pairs[rank], std::move(traces[rank])});
  for (const auto& provider : system.providers()) provider->describe(profile);
  return profile;
}

}  // namespace tessera
