#include "engine/planning/adaptive_plan.hpp"

namespace tessera {

bool AdaptivePlan::follow(Vec3d stretch) {
  // Well beyond the fluctuations of a liquid, and within the margins of the list's error estimate.
  constexpr double kLargestMisfit = 0.03;
  stretch = world_.from_root(stretch);
  bool outgrown = false;
  for (int axis = 0; axis < 3; ++axis) outgrown |= std::abs(stretch[axis] / fitted_stretch_[axis] - 1) > kLargestMisfit;
  if (outgrown) refit(stretch);

  stretch_ = stretch;
  current_.domains.box = first_.domains.box.stretched(stretch);
  if (current_.mesh) current_.mesh = current_.mesh->fitted_to(current_.domains.box);
  return outgrown;
}

void AdaptivePlan::refit(Vec3d stretch) {
  const std::optional<MeshSetup> mesh = current_.mesh;
  current_ = refit_plan(inputs_, first_, first_.domains.box.stretched(stretch));
  current_.mesh = mesh;
  share_plan(world_, current_);
  fitted_stretch_ = stretch;
}

void AdaptivePlan::save(Snapshot& snapshot) const {
  snapshot.reals["plan_stretch"] = {fitted_stretch_.x, fitted_stretch_.y, fitted_stretch_.z};
  if (const auto& mesh = current_.mesh)
    snapshot.integers["mesh_points"] = {mesh->points.x, mesh->points.y, mesh->points.z};
}

void AdaptivePlan::restore(const Snapshot& snapshot) {
  const std::vector<double>& values = snapshot_entry(snapshot.reals, "plan_stretch", 3);
  if (const Vec3d stretch{values[0], values[1], values[2]}; stretch != fitted_stretch_) refit(stretch);
  if (!current_.mesh) return;
  const std::vector<std::int64_t>& points = snapshot_entry(snapshot.integers, "mesh_points", 3);
  current_.mesh->points = Vec3<std::int64_t>{points[0], points[1], points[2]}.as<int>();
}

}  // namespace tessera
