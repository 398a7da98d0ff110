#include "engine/sharing.hpp"

#include "comm/share.hpp"
#include "engine/minimisation/snapshot_entries.hpp"

namespace tessera {

// Packet finds these by their arguments' namespace.

static auto fields_of(MoleculeType& type) {
  static_assert(count_fields<MoleculeType>() == 10);
  return std::tie(static_cast<BondedInteractions&>(type), type.name, type.defined_at, type.atoms, type.constraints,
                  type.rigid_waters, type.virtual_sites, type.exclusions, type.has_connections, type.perturbed);
}

static auto fields_of(Slices& slices) {
  auto& [grid, starts] = slices;
  return std::tie(grid, starts);
}

static auto fields_of(State& state) { return std::tie(state.box); }

static auto fields_of(std::shared_ptr<const System>& /*system*/) { return std::tie(); }

void share_inputs(const World& world, Inputs& inputs) { share(world, inputs); }

void share_snapshot(const World& world, Snapshot& snapshot) {
  auto images = snapshot.integers.extract(kImagesEntry);
  auto moves = snapshot.integers.extract(minimiser_entry::kMoves);
  share(world, snapshot.step, snapshot.reals, snapshot.integers);
  snapshot.integers.insert(std::move(images));
  snapshot.integers.insert(std::move(moves));
}

Plan make_shared_plan(const World& world, const Inputs& inputs, const RankLayout& layout, Purpose purpose,
                      TimingLevel timing) {
  Plan plan;
  world.together([&] {
    if (world.is_root()) plan = make_plan(inputs, layout, purpose, timing);
  });
  if (world.size() == 1) return plan;
  System system = world.is_root() ? *plan.system_by_reach : System{};
  share(world, plan, system);
  plan.system_by_reach = std::make_shared<System>(std::move(system));
  return plan;
}

void share_plan(const World& world, Plan& plan) { share(world, plan); }

}  // namespace tessera
