#include "engine/planning/adaptive_plan.hpp"

#include "model/snapshot_stretch.hpp"

namespace tessera {

bool AdaptivePlan::follow(Stretch stretch) {
  // Well beyond the fluctuations of a liquid, and within the margins of the list's error estimate.
  constexpr double kLargestMisfit = 0.03;
  stretch = world_.from_root(stretch);
  bool outgrown = false;
  for (int axis = 0; axis < 3; ++axis) {
    outgrown |= std::abs(stretch.factors[axis] / fitted_stretch_.factors[axis] - 1) > kLargestMisfit ||
                std::abs(stretch.shear[axis] - fitted_stretch_.shear[axis]) > kLargestMisfit;
  }
  if (outgrown) refit(stretch);

  stretch_ = stretch;
  current_.domains.box = stretch.of(first_.domains.box);
  if (current_.mesh) current_.mesh = current_.mesh->fitted_to(current_.domains.box);
  return outgrown;
}

void AdaptivePlan::refit(const Stretch& stretch) {
  const std::optional<MeshSetup> mesh = current_.mesh;
  current_ = refit_plan(inputs_, first_, stretch.of(first_.domains.box));
  current_.mesh = mesh;
  share_plan(world_, current_);
  fitted_stretch_ = stretch;
}

void AdaptivePlan::save(Snapshot& snapshot) const {
  store_stretch(fitted_stretch_, "plan", snapshot);
  if (const auto& mesh = current_.mesh)
    snapshot.integers["mesh_points"] = {mesh->points.x, mesh->points.y, mesh->points.z};
}

void AdaptivePlan::restore(const Snapshot& snapshot) {
  if (const Stretch stretch = stored_stretch("plan", snapshot); stretch != fitted_stretch_) refit(stretch);
  if (!current_.mesh) return;
  const std::vector<std::int64_t>& points = snapshot_entry(snapshot.integers, "mesh_points", 3);
  current_.mesh->points = Vec3<std::int64_t>{points[0], points[1], points[2]}.as<int>();
}

}  // namespace tessera
