#pragma once

#include <vector>

#include "comm/network.hpp"
#include "core/graph_watch.hpp"
#include "core/math.hpp"

namespace tessera {

// The atoms of several parcels, each of which has room to spare.
struct PaddedList {
  static constexpr int kSpare = -1;

  const int* starts;  // of the parcels' room, and then of their atoms, each with its end
  int parcels;

  // The number of the atom at a place.
  [[nodiscard]] HOST_DEVICE int atom_at(int place) const {
    const int parcel = lower_bound_index(starts, parcels, place + 1) - 1;
    const int* atoms = starts + parcels + 1;
    const int atom = atoms[parcel] + place - starts[parcel];
    return atom < atoms[parcel + 1] ? atom : kSpare;
  }
};

// One direction of a halo's parcels. They outlast a search unless the atoms outgrow them. A parcel's two ends see the
// same counts, and so give it the same room.
template <class B>
class HaloParcels {
 public:
  // Returns whether the room has changed.
  bool hold(typename B::Stream& stream, const std::vector<Parcel>& atoms) {
    capacities_.resize(atoms.size());
    const std::vector<Parcel> before = std::exchange(room_, atoms);
    std::vector<int> starts{0};
    for (std::size_t i = 0; i < atoms.size(); ++i) {
      room_[i].size = capacities_[i].hold(static_cast<int>(atoms[i].size));
      starts.push_back(starts.back() + capacities_[i].size());
    }
    starts.push_back(0);
    for (const Parcel& parcel : atoms) starts.push_back(starts.back() + static_cast<int>(parcel.size));
    stream.upload(starts, starts_);
    return room_ != before;
  }

  // For when the neighbours change.
  void forget() { capacities_.clear(); }

  [[nodiscard]] const std::vector<Parcel>& room() const { return room_; }
  [[nodiscard]] PaddedList list() const { return {starts_.data(), static_cast<int>(room_.size())}; }

 private:
  std::vector<Capacity> capacities_;
  std::vector<Parcel> room_;
  typename B::template Buffer<int> starts_;
};

}  // namespace tessera
