#include "formats/amber/atoms_within.hpp"

#include <algorithm>

namespace tessera::amber {
namespace {

// A k-d tree: the middle point of each range divides the others along one axis, and the axes take turns.
void arrange(std::span<Vec3d> points, int axis) {
  if (points.size() < 2) return;
  const std::size_t middle = points.size() / 2;
  std::ranges::nth_element(points, points.begin() + std::ssize(points) / 2, {}, [&](Vec3d x) { return x[axis]; });
  arrange(points.first(middle), (axis + 1) % 3);
  arrange(points.subspan(middle + 1), (axis + 1) % 3);
}

// No point is nearer to `x`, along each axis, than `gap`.
bool reaches(std::span<const Vec3d> points, int axis, Vec3d x, Vec3d gap, double squared_distance) {
  if (points.empty() || norm2(gap) >= squared_distance) return false;
  const std::size_t middle = points.size() / 2;
  const Vec3d offset = x - points[middle];
  if (norm2(offset) < squared_distance) return true;
  std::span<const Vec3d> near = points.first(middle);
  std::span<const Vec3d> far = points.subspan(middle + 1);
  if (offset[axis] > 0) std::swap(near, far);
  if (reaches(near, (axis + 1) % 3, x, gap, squared_distance)) return true;
  gap[axis] = offset[axis];
  return reaches(far, (axis + 1) % 3, x, gap, squared_distance);
}

}  // namespace

std::vector<bool> atoms_within(double distance, const std::vector<bool>& selected, std::span<const Vec3d> positions) {
  std::vector<Vec3d> points;
  for (std::size_t atom = 0; atom < positions.size(); ++atom) {
    if (selected[atom]) points.push_back(positions[atom]);
  }
  arrange(points, 0);
  std::vector<bool> within(positions.size());
  std::transform(positions.begin(), positions.end(), within.begin(),
                 [&](Vec3d x) { return reaches(points, 0, x, {}, distance * distance); });
  return within;
}

}  // namespace tessera::amber
