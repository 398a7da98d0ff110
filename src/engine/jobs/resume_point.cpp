#include "engine/jobs/resume_point.hpp"

#include <iterator>

#include "engine/sharing.hpp"

namespace tessera {

void ResumePoint::share(const World& world) {
  step = world.from_root(step);
  if (world.from_root(snapshot ? 1 : 0) == 0) return snapshot.reset();
  share_snapshot(world, snapshot ? *snapshot : snapshot.emplace());
}

}  // namespace tessera
