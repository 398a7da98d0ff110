// A minimiser's loop bodies, one fragment each. The fragments have unit masses, and work in double precision.
#pragma once

#include "core/fixed_point.hpp"
#include "engine/integration/moving_atoms.hpp"

namespace tessera {

// A base point keeps its positions as a vector of doubles, so that it migrates like the others.
template <class P>
HOST_DEVICE Vec3d as_vector(Position<P> position) {
  return wrapped<P>(position).template as<double>();
}

template <class P, std::size_t N>
HOST_DEVICE Vectors<double, N> relative_positions(const Lattice<P>& lattice,
                                                  const std::array<Position<P>, N>& positions) {
  Vectors<double, N> x;
  UNROLL for (int i = 1; i < static_cast<int>(N); ++i) x[i] =
      lattice.nearest_vector(positions[0], positions[i]).template as<double>();
  return x;
}

template <class P, class List>
struct MoveFromBase {
  List fragments;
  const Lattice<P>* lattice;
  const int* record_of_slot;
  const Vec3d* base;
  const Vec3d* direction;
  double length;
  Particle<P>* particles;
  Faults faults;

  HOST_DEVICE void operator()(int i) const {
    fragments.visit(i, [&](const auto& fragment, const auto& slots) { apply(fragment, slots); });
  }

  template <class Fragment, std::size_t N>
  HOST_DEVICE void apply(const Fragment& fragment, const std::array<int, N>& slots) const {
    std::array<Position<P>, N> starts;
    Vectors<double, N> moves;
    UNROLL for (int i = 0; i < Fragment::kAtoms; ++i) {
      starts[i] = base[record_of_slot[slots[i]]].template as<typename P::Coordinate>();
      moves[i] = length * direction[record_of_slot[slots[i]]];
    }
    const Vectors<double, N> corrections = fragment.corrections(relative_positions(*lattice, starts), moves);
    if (!std::isfinite(norm2(corrections[0]))) return faults.raise(Fault::kConstraintFailed);

    UNROLL for (int i = 0; i < Fragment::kAtoms; ++i) {
      if (i >= fragment.size()) continue;
      // The atom stays in the image that the pair list knows it by.
      Position<P>& position = particles[slots[i]].position;
      const Position<P> move = lattice->difference((moves[i] + corrections[i]).template as<typename P::Real>());
      position += nearest_image<P>(starts[i] + move - position);
    }
  }
};

// Takes from the forces what the constraints bear, and sums the virial of that.
template <class P, class List>
struct ProjectForces {
  List fragments;
  const Lattice<P>* lattice;
  const int* record_of_slot;
  const Particle<P>* particles;
  ForceSums<P> forces;
  Vec3d* projected;
  ScalarSums sums;

  HOST_DEVICE void operator()(int i) const {
    fragments.visit(i, [&](const auto& fragment, const auto& slots) { apply(fragment, slots, i); });
  }

  template <class Fragment, std::size_t N>
  HOST_DEVICE void apply(const Fragment& fragment, const std::array<int, N>& slots, int work_item) const {
    std::array<Position<P>, N> positions;
    Vectors<double, N> f;
    double size = 1;
    UNROLL for (int i = 0; i < Fragment::kAtoms; ++i) {
      positions[i] = particles[slots[i]].position;
      f[i] = forces.read(slots[i]).template as<double>();
      size += norm(f[i]);
    }

    // The central difference of the constraints' response to a small move along the forces, good to about 1e-8.
    constexpr double kMove = 1e-5;
    const Vectors<double, N> x = relative_positions(*lattice, positions);
    const auto response = [&](double scale) {
      Vectors<double, N> moves;
      UNROLL for (int i = 0; i < Fragment::kAtoms; ++i) moves[i] = scale * f[i];
      return fragment.corrections(x, moves);
    };
    const Vectors<double, N> ahead = response(kMove / size);
    const Vectors<double, N> behind = response(-kMove / size);
    Virial<double> virial;
    UNROLL for (int i = 0; i < Fragment::kAtoms; ++i) {
      if (i >= fragment.size()) continue;
      const Vec3d reaction = size / (2 * kMove) * (ahead[i] - behind[i]);
      projected[record_of_slot[slots[i]]] = f[i] + reaction;
      virial.add(x[i], reaction);
    }
    // Atoms that overlap have no pressure worth reporting, and a sum that overflowed would fail the next probe.
    constexpr double kLargestVirial = 1e8;
    if (norm2(virial.diagonal) + norm2(virial.off_diagonal) < square(kLargestVirial))
      add_tensor(sums, quantity::kConstraintVirial, virial, work_item);
  }
};

}  // namespace tessera
