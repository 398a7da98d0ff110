#pragma once

#include "cuda/mesh_stencil.cuh"

namespace tessera {

inline constexpr int kGatherAtoms = 128;

template <int kOrder>
struct GatherForces {
  static constexpr int kMostThreads = kGatherAtoms;
  static constexpr int kLeastBlocks = 0;

  MeshAtoms<SinglePrecision> atoms;
  const float* potential;
  const Lattice<SinglePrecision>* lattice;
  ForceSums<SinglePrecision> forces;

  __device__ void operator()() const {
    const auto& [particles, count, patch] = atoms;
    await_earlier_kernels();
    const int slot = static_cast<int>(blockIdx.x * kGatherAtoms + threadIdx.x);
    if (slot >= count) return;
    const Particle<SinglePrecision> particle = particles[slot];
    if (particle.charge == 0) return;
    const Stencil<kOrder> stencil(particle.position, patch);
    const Vec3i points = patch.extent;

    Vec3f gradient;
    UNROLL for (int k = 0; k < kOrder; ++k) {
      const int z = wrap_once(stencil.first.z + k, points.z);
      Vec3f in_plane;  // the two slopes within the plane, and the value
      UNROLL for (int i = 0; i < kOrder; ++i) {
        const int plane = wrap_once(stencil.first.x + i, points.x) * points.y * points.z + z;
        float value = 0;
        float slope = 0;
        UNROLL for (int j = 0; j < kOrder; ++j) {
          const float sample = __ldg(&potential[plane + wrap_once(stencil.first.y + j, points.y) * points.z]);
          value = mad(stencil.y.weights[j], sample, value);
          slope = mad(stencil.y.slopes[j], sample, slope);
        }
        in_plane = {mad(stencil.x.slopes[i], value, in_plane.x), mad(stencil.x.weights[i], slope, in_plane.y),
                    mad(stencil.x.weights[i], value, in_plane.z)};
      }
      const float weight = stencil.z.weights[k];
      gradient = {mad(weight, in_plane.x, gradient.x), mad(weight, in_plane.y, gradient.y),
                  mad(stencil.z.slopes[k], in_plane.z, gradient.z)};
    }

    forces.add(slot, mesh_force(*lattice, patch.points, particle.charge, gradient));
  }
};

}  // namespace tessera
