// Where the sums of free energy lie in the Report, counted from the first of them.
#pragma once

#include "model/lambdas.hpp"

namespace tessera::lambda_place {

// By lambda: dH/dlambda as it is printed, with those that have no list under kFep.
inline constexpr int kDerivatives = 0;
HOST_DEVICE inline int derivative(Lambda which, const std::array<bool, kLambdaCount>& has_own) {
  return kDerivatives + (has_own[static_cast<int>(which)] ? static_cast<int>(which) : 0);
}

// By lambda: the slope of the terms that are linear in it, from which their differences follow.
inline constexpr int kLinear = kDerivatives + kLambdaCount;
// By state: the other terms' energy there, less that here. A second sum, in a larger unit, takes overlapping atoms.
HOST_DEVICE constexpr int difference(int state) { return kLinear + kLambdaCount + 2 * state; }
inline constexpr double kLargeUnit = 0x1p32;

}  // namespace tessera::lambda_place
