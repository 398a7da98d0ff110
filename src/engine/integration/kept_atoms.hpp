#pragma once

#include "decomposition/local_atoms.hpp"

namespace tessera {

// A copy of the home atoms' positions and velocities, with which a move is taken back.
template <class B>
class KeptAtoms {
 public:
  using Stream = typename B::Stream;

  // Outside any graph.
  void make_room(const LocalAtoms<B>& atoms) {
    particles_.resize(atoms.home_slots());
    velocities_.resize(atoms.home_slots());
  }

  void save(Stream& stream, LocalAtoms<B>& atoms) { copy(stream, atoms.home_slots(), own(atoms), kept()); }
  void restore(Stream& stream, LocalAtoms<B>& atoms) { copy(stream, atoms.home_slots(), kept(), own(atoms)); }

  struct View {
    Particle<typename B::Precision>* particles;
    typename LocalAtoms<B>::Velocity* velocities;
  };

  // nvcc allows a kernel's lambda only in a public function.
  static void copy(Stream& stream, int slots, const View from, const View to) {
    stream.for_each(slots, [=] HOST_DEVICE(int slot) {
      to.particles[slot] = from.particles[slot];
      to.velocities[slot] = from.velocities[slot];
    });
  }

 private:
  static View own(LocalAtoms<B>& atoms) { return {atoms.particles(), atoms.velocities()}; }
  View kept() { return {particles_.data(), velocities_.data()}; }

  typename B::template Buffer<Particle<typename B::Precision>> particles_;
  typename B::template Buffer<typename LocalAtoms<B>::Velocity> velocities_;
};

}  // namespace tessera
