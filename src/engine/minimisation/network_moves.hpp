#pragma once

#include "engine/integration/networks/network_solver.hpp"

namespace tessera {

// What fragment_moves.hpp does, for the atoms of networks. The vectors are by record.
template <class B>
class NetworkMoves {
 public:
  using P = typename B::Precision;
  using Stream = typename B::Stream;

  NetworkMoves(const Job& job, const NetworkTables& tables, Domain<B>& domain, Stream& stream)
      : domain_(domain), stream_(stream), solver_(job, tables), frozen_(tables.frozen) {}

  // After each search.
  void rebuild(const int* record_of_slot) {
    solver_.sets().locate(stream_, domain_.atoms());
    record_of_slot_ = record_of_slot;
  }

  void move_from_base(const Vec3d* base, const Vec3d* direction, double length, Faults faults) {
    const int* records = record_of_slot_;
    const int* frozen = frozen_.data();
    FreeMove<P, double>* moves = solver_.sets().questions();
    solver_.sets().for_each_member(stream_, [=] HOST_DEVICE(SetMember member, int /*item*/) {
      const int record = records[member.slot];
      moves[member.place] = {base[record].template as<typename P::Coordinate>(), frozen[member.place],
                             without_axes(length * direction[record], frozen[member.place]), 1};
    });
    const Lattice<P>* lattice = domain_.lattice();
    solver_.solve(stream_, lattice, ShakeGoal::kLengths, faults);

    const PaddedVec3<double>* shifts = solver_.sets().answers();
    Particle<P>* particles = domain_.atoms().particles();
    solver_.sets().for_each_member(stream_, [=] HOST_DEVICE(SetMember member, int /*item*/) {
      const Vec3d move = moves[member.place].move + shifts[member.place];
      if (!std::isfinite(norm2(move))) return;
      // The atom stays in the image that the pair list knows it by.
      Position<P>& position = particles[member.slot].position;
      position += nearest_image<P>(moves[member.place].position +
                                   lattice->difference(move.template as<typename P::Real>()) - position);
    });
  }

  // `largest` is that of all the forces.
  void project(const ForceSums<P> forces, double largest, Vec3d* projected, const ScalarSums& sums) {
    constexpr double kLongestMove = 0.1;
    const double force_per_move = (largest + 1) / kLongestMove;
    const int* frozen = frozen_.data();
    const Particle<P>* particles = domain_.atoms().particles();
    FreeMove<P, double>* moves = solver_.sets().questions();
    solver_.sets().for_each_member(stream_, [=] HOST_DEVICE(SetMember member, int /*item*/) {
      const Vec3d force = without_axes(forces.read(member.slot).template as<double>(), frozen[member.place]);
      moves[member.place] = {particles[member.slot].position, frozen[member.place], 1 / force_per_move * force, 1};
    });
    solver_.solve(stream_, domain_.lattice(), ShakeGoal::kTangent, sums.wide_scale.faults,
                  {sums, quantity::kConstraintVirial, force_per_move, true});

    const int* records = record_of_slot_;
    const PaddedVec3<double>* shifts = solver_.sets().answers();
    solver_.sets().for_each_member(stream_, [=] HOST_DEVICE(SetMember member, int /*item*/) {
      projected[records[member.slot]] = force_per_move * (moves[member.place].move + shifts[member.place]);
    });
  }

 private:
  Domain<B>& domain_;
  Stream& stream_;
  NetworkSolver<B, double> solver_;
  typename B::template Buffer<int> frozen_;
  const int* record_of_slot_ = nullptr;
};

}  // namespace tessera
