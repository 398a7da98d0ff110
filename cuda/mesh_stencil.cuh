#pragma once

#include "cuda/warp.cuh"
#include "physics/mesh.hpp"

namespace tessera {

// For an index below twice the size.
__device__ inline int wrap_once(int index, int size) {
  return static_cast<int>(min(static_cast<unsigned>(index), static_cast<unsigned>(index - size)));
}

__device__ inline int wrap_twice(int index, int size) { return wrap_once(wrap_once(index, size), size); }

// The grid points that an atom touches, and its weights on them.
template <int kOrder>
struct Stencil {
  using Coordinate = MeshCoordinate<SinglePrecision>;

  Vec3i first;  // in the patch
  bool is_inside;
  Spline<float, kOrder> x, y, z;

  __device__ Stencil(Position<SinglePrecision> position, const MeshPatch& patch)
      : Stencil({position.x, patch.points.x}, {position.y, patch.points.y}, {position.z, patch.points.z}, patch) {}

 private:
  __device__ Stencil(Coordinate a, Coordinate b, Coordinate c, const MeshPatch& patch)
      : first{a.point, b.point, c.point},
        is_inside(patch.locate(first, kOrder)),
        x(a.fraction),
        y(b.fraction),
        z(c.fraction) {}
};

}  // namespace tessera
