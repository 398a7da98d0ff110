#pragma once

#include "core/lattice.hpp"
#include "physics/term.hpp"

namespace tessera {

// How a term finds the vector between two of its atoms.
struct NearbyAtoms {
  template <class P>
  HOST_DEVICE auto operator()(const Lattice<P>& lattice, Position<P> from, Position<P> to) const {
    return lattice.nearest_vector(from, to);
  }
};

struct FarAtoms {
  bool nearest_image;

  template <class P>
  HOST_DEVICE auto operator()(const Lattice<P>& lattice, Position<P> from, Position<P> to) const {
    return nearest_image ? lattice.shortest_vector(from, to) : lattice.vector(to - from);
  }
};

// The loop body for one bonded term of any kind.
template <class P, class List, class Separation = NearbyAtoms>
struct BondedForces {
  using Real = typename P::Real;

  List terms;
  const Particle<P>* particles;
  const Lattice<P>* lattice;
  ForceSums<P> forces;
  ScalarSums sums;
  Separation separation{};

  HOST_DEVICE void operator()(int i) const { (*this)(i, forces); }

  // `sink` stands in for the forces.
  template <class Sink>
  HOST_DEVICE void operator()(int i, const Sink& sink) const {
    terms.visit(i, [&](const auto& term, const auto& slots) { apply(term, slots, sink, i); });
  }

  template <class Kind, std::size_t N, class Sink>
  HOST_DEVICE void apply(const Kind& term, const std::array<int, N>& slots, const Sink& sink, int work_item) const {
    std::array<Particle<P>, N> atoms;
    Vectors<Real, N> x{};
    UNROLL for (int i = 0; i < Kind::kAtoms; ++i) {
      atoms[i] = particles[slots[i]];
      if (i > 0) x[i] = x[i - 1] + separation(*lattice, atoms[i - 1].position, atoms[i].position);
    }

    const Vectors<Real, N> f = term.evaluate(x, [&](EnergyTerm energy, Real value) {
      if (sums) sums.add(quantity::energy(energy), value, work_item);
    });
    UNROLL for (int atom = 0; atom < Kind::kAtoms; ++atom) sink.add(slots[atom], f[atom]);
    if (!sums) return;

    Virial<Real> virial;
    UNROLL for (int atom = 1; atom < Kind::kAtoms; ++atom) virial.add(x[atom], f[atom]);
    add_virial(sums, virial, work_item);
    if constexpr (TurnsSystem<Kind>) {
      UNROLL for (int atom = 1; atom < Kind::kAtoms; ++atom) add_torque(sums, cross(x[atom], f[atom]), work_item);
    }
  }
};

}  // namespace tessera
