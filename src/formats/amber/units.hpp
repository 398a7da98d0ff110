// AMBER's units, each in ours.
#pragma once

#include <numbers>

namespace tessera::amber {

inline constexpr double kAngstrom = 0.1;
inline constexpr double kKilocalorie = 4.184;
inline constexpr double kForce = kKilocalorie / kAngstrom;
inline constexpr double kDynePerCentimetre = 10;  // in bar nm
inline constexpr double kDegree = std::numbers::pi / 180;

// AMBER writes a spring as k x^2, and the model as k x^2 / 2.
inline constexpr double kAngleStiffness = 2 * kKilocalorie;
inline constexpr double kLengthStiffness = kAngleStiffness / (kAngstrom * kAngstrom);

inline constexpr double kTimeUnitsPerPicosecond = 20.455;
inline constexpr double kVelocity = kAngstrom * kTimeUnitsPerPicosecond;

}  // namespace tessera::amber
