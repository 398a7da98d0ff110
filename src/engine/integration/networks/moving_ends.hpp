#pragma once

#include "engine/forces/clock.hpp"
#include "engine/integration/networks/network_stages.hpp"
#include "engine/integration/networks/network_tables.hpp"

namespace tessera {

// Keeps the networks' masses and lengths in step with lambdas that move.
template <class B>
class MovingEnds {
 public:
  using Real = typename B::Precision::Real;

  MovingEnds(const FreeEnergyParameters& parameters, const NetworkTables& tables)
      : path_(parameters.path()),
        states_(parameters.states),
        masses_(tables.mass_changes),
        lengths_(tables.length_changes) {
    path_.states = states_.data();
  }

  // For the update that leads to the step `next`, whose lengths the atoms must then have.
  void set(typename B::Stream& stream, const Moment next, NetworkAtom<Real>* atoms, PatchLink* links) const {
    const LambdaPath path = path_;
    const NetworkChange* masses = masses_.data();
    const NetworkChange* lengths = lengths_.data();
    const int mass_count = static_cast<int>(masses_.size());
    stream.for_each(mass_count + static_cast<int>(lengths_.size()), [=] HOST_DEVICE(int i) {
      const bool is_mass = i < mass_count;
      const NetworkChange change = is_mass ? masses[i] : lengths[i - mass_count];
      const double lambda = is_mass ? path.at(Lambda::kMass, next.step() - 1) : path.at(Lambda::kBonded, next.step());
      const double value = change.ends[0] + lambda * (change.ends[1] - change.ends[0]);
      if (is_mass) {
        atoms[change.index].masses[0] = static_cast<Real>(value);
        atoms[change.index].inverse_mass = static_cast<Real>(1 / value);
      } else {
        links[change.index].squared_length = square(value);
      }
    });
  }

 private:
  LambdaPath path_;
  typename B::template Buffer<Lambdas> states_;
  typename B::template Buffer<NetworkChange> masses_, lengths_;
};

}  // namespace tessera
