#include "engine/planning/shared_plan.hpp"

#include <type_traits>

namespace tessera {
namespace {

template <class... Values>
void take_roots(const World& world, Values&... values) {
  static_assert((std::is_trivially_copyable_v<Values> && ...));
  ((values = world.from_root(values)), ...);
}

}  // namespace

void share_plan(const World& world, Plan& plan) {
  if (world.size() == 1) return;
  DomainLayout& domains = plan.domains;
  take_roots(world, domains.box, domains.cell_box, domains.grid, domains.list_radius, domains.overhang, domains.density,
             domains.slices.grid, plan.pme, plan.radii, plan.calendar, plan.temperature,
             plan.pairs.parameters.ewald_beta);
  world.broadcast(domains.slices.starts);
  world.broadcast(plan.pairs.smooth_potential);
  if (!plan.mesh) return;
  MeshSetup& mesh = *plan.mesh;
  take_roots(world, mesh.points, mesh.order, mesh.spacing);
  mesh.on_own_rank = plan.has_pme_rank();
  world.broadcast(mesh.splitting.weights);
  if (plan.pme != PmePlacement::kTwoLevels) return;
  CoarseLevel& level = mesh.coarse_level ? *mesh.coarse_level : mesh.coarse_level.emplace();
  take_roots(world, level.ratio, level.order, level.splitting.cutoff);
  world.broadcast(level.splitting.weights);
}

}  // namespace tessera
