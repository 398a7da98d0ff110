#include "engine/snapshot_sharing.hpp"

namespace tessera {
namespace {

template <class T>
void share_entries(const World& world, std::map<std::string, std::vector<T>>& entries) {
  if (!world.is_root()) entries.clear();
  const std::size_t count = world.from_root(entries.size());
  for (std::size_t i = 0; i < count; ++i) {
    std::string name = world.is_root() ? std::next(entries.begin(), static_cast<std::ptrdiff_t>(i))->first : "";
    world.broadcast(name);
    world.broadcast(entries[name]);
  }
}

}  // namespace

void share_snapshot(const World& world, Snapshot& snapshot) {
  snapshot.step = world.from_root(snapshot.step);
  world.broadcast(snapshot.positions);
  world.broadcast(snapshot.velocities);
  share_entries(world, snapshot.reals);
  share_entries(world, snapshot.integers);
}

}  // namespace tessera
