#pragma once

#include <algorithm>

#include "model/quantities.hpp"

namespace tessera {

// The reported energies of each pair of groups, in GROMACS's order.
struct GroupSums {
  enum Part { kCoulomb, kLj, kCoulomb14, kLj14, kParts };

  ScalarSums sums;
  int groups;
  const std::uint8_t* group_of_atom;

  template <class Real>
  HOST_DEVICE void add(int group, int other_group, Part part, Real energy, int work_item) const {
    const int low = std::min(group, other_group);
    const int pair = low * groups - low * (low + 1) / 2 + std::max(group, other_group);
    sums.add(pair * kParts + part, energy, work_item);
  }
};

}  // namespace tessera
