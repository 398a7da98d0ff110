// Kernels cannot throw. They raise flags, which the host reads at each search and before any output.
#pragma once

#include "core/atomics.hpp"

namespace tessera {

enum class Fault {
  kSumOutOfRange,
  kChargeGridOutOfRange,
  kConstraintFailed,
  kAtomTooFast,
  kBundleStretched,
  kBoxTooFast
};
inline constexpr int kFaultCount = 6;

struct Faults {
  int* flags;

  HOST_DEVICE void raise(Fault fault) const { set_flag(flags[static_cast<int>(fault)]); }
};

}  // namespace tessera
