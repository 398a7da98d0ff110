#pragma once

#include "engine/forces/free_energy/change_waves.hpp"
#include "physics/mesh.hpp"

namespace tessera {

// A charge's change times the mesh's potential there is its part of that energy's slope.
template <class P>
struct MeshSlope {
  using Real = typename P::Real;

  int count;
  const ListedCharge<Real>* charges;
  const int* slots;
  const Particle<P>* particles;
  MeshPatch patch;
  const Real* potential;
  Lambda follows;
  LambdaSums reported;

  template <int kOrder>
  HOST_DEVICE void add(int item) const {
    const int slot = slots[charges[item].place];
    if (slot == SlotIndex::kAbsent) return;
    const Position<P> position = particles[slot].position;
    const MeshCoordinate<P> x(position.x, patch.points.x);
    const MeshCoordinate<P> y(position.y, patch.points.y);
    const MeshCoordinate<P> z(position.z, patch.points.z);
    Vec3i first{x.point, y.point, z.point};
    if (!patch.locate(first, kOrder)) return reported.sums.wide_scale.faults.raise(Fault::kAtomTooFast);
    const Spline<Real, kOrder> u(x.fraction);
    const Spline<Real, kOrder> v(y.fraction);
    const Spline<Real, kOrder> w(z.fraction);
    const Vec3i extent = patch.extent;
    Real sum = 0;
    for (int i = 0; i < kOrder; ++i) {
      for (int j = 0; j < kOrder; ++j) {
        const Real* row = potential + index_of({(first.x + i) % extent.x, (first.y + j) % extent.y, 0}, extent);
        Real along = 0;
        UNROLL for (int k = 0; k < kOrder; ++k) along = mad(w.weights[k], row[(first.z + k) % extent.z], along);
        sum = mad(u.weights[i] * v.weights[j], along, sum);
      }
    }
    reported.add_linear(follows, charges[item].change * sum, item);
  }
};

template <class P, int kOrder>
struct MeshSlopeLoop {
  MeshSlope<P> slope;

  HOST_DEVICE void operator()(int item) const { slope.template add<kOrder>(item); }
};

template <class P, class Stream>
void sum_mesh_slope(Stream& stream, int order, const MeshSlope<P>& slope) {
  with_spline_order(order, [&](auto known) {
    stream.for_each_batched(slope.count, MeshSlopeLoop<P, decltype(known)::value>{slope});
  });
}

}  // namespace tessera
