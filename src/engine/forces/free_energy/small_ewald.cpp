#include "engine/forces/free_energy/small_ewald.hpp"

#include "core/math.hpp"

namespace tessera {

SmallEwald::SmallEwald(const Box& box, double sharpness) : beta(2 * sharpness / box.shortest_lattice_vector()) {
  const double longest = sharpness * beta / kPi;  // in turns per nm
  Vec3i most;
  for (int axis = 0; axis < 3; ++axis) most[axis] = static_cast<int>(longest * norm(box.vectors[axis]));
  for (int x = 0; x <= most.x; ++x) {
    for (int y = x == 0 ? 0 : -most.y; y <= most.y; ++y) {
      for (int z = x == 0 && y == 0 ? 1 : -most.z; z <= most.z; ++z) {
        const Vec3d m = Vec3i{x, y, z}.as<double>();
        if (norm(m.x * box.reciprocal(0) + m.y * box.reciprocal(1) + m.z * box.reciprocal(2)) <= longest)
          waves.push_back({x, y, z});
      }
    }
  }
}

}  // namespace tessera
