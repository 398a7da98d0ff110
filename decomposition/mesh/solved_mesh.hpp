#pragma once

#include <span>

#include "physics/mesh_convolution.hpp"

namespace tessera {

// A whole mesh, which one rank turns from charges into the potential.
template <class Platform>
class SolvedMesh {
 public:
  using B = typename Platform::Backend;
  using P = typename B::Precision;

  SolvedMesh(const MeshSetup& setup, const InfluenceSetup& influence, const Lattice<P>* lattice)
      : grid_(setup), influence_(influence, lattice) {}
  SolvedMesh(const MeshSetup& setup, const Lattice<P>* lattice) : SolvedMesh(setup, influence_of(setup), lattice) {}

  [[nodiscard]] std::span<typename P::Int> charge_grid() { return grid_.charge_grid(); }
  // It clears the charges.
  void solve(typename B::Stream& stream, const ScalarSums& sums, Faults faults) {
    grid_.solve(stream, influence_.adding_to(sums), faults);
  }
  [[nodiscard]] typename P::Real* potential() { return grid_.potential(); }

 private:
  typename Platform::Mesh grid_;
  InfluenceTables<B> influence_;
};

}  // namespace tessera
