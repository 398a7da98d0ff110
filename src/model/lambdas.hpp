// An alchemical change from state A to state B, as a parameter file asks for it.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/portability.hpp"

namespace tessera {

// Each kind of interaction has a lambda of its own: 0 in state A, and 1 in state B. Those without a list follow kFep.
enum class Lambda { kFep, kMass, kCoul, kVdw, kBonded, kRestraint };
inline constexpr int kLambdaCount = 6;
inline constexpr std::array<std::string_view, kLambdaCount> kLambdaNames{"fep", "mass",   "coul",
                                                                         "vdw", "bonded", "restraint"};

constexpr std::string_view name_of(Lambda which) { return kLambdaNames.at(static_cast<int>(which)); }

struct Lambdas {
  std::array<double, kLambdaCount> values{};

  HOST_DEVICE double operator[](Lambda which) const { return values[static_cast<int>(which)]; }
  static Lambdas all(double value) { return {{value, value, value, value, value, value}}; }
};

// The lambdas at each step.
struct LambdaPath {
  Lambdas fixed;  // if the rate is zero
  // Otherwise they move evenly through these states, or without any from 0 to 1, and stop at either end.
  const Lambdas* states;
  int state_count;
  double start;  // the share of the way at step 0
  double rate;

  [[nodiscard]] HOST_DEVICE double at(Lambda which, std::int64_t step) const {
    if (rate == 0) return fixed[which];
    const double share = std::fmin(std::fmax(start + rate * static_cast<double>(step), 0.0), 1.0);
    if (state_count == 0) return share;
    const double place = share * (state_count - 1);
    const int before = static_cast<int>(place);
    const double from = states[before][which];
    return before + 1 < state_count ? from + (place - before) * (states[before + 1][which] - from) : from;
  }
};

// What keeps a pair's energy finite while one of its atoms vanishes. docs/free-energy.md has the formulas.
struct SoftCore {
  bool is_gapsys = false;  // if not, Beutler's
  double lj_scale = 0;     // Beutler's alpha, or what multiplies Gapsys's radius. 0 leaves the potential hard
  double coulomb_scale = 0;
  int power = 1;
  double default_sigma = 0.3;  // for a pair without C6 or C12
  double least_sigma = 0;
};

enum class PrintedEnergy { kNone, kPotential, kTotal };

struct FreeEnergyParameters {
  std::vector<Lambdas> states;
  std::array<bool, kLambdaCount> has_derivative{};  // of its own. The others count with that of kFep
  std::optional<int> state;                         // the one to start in
  double start = 0;                                 // without that, the value of all lambdas
  double rate = 0;                                  // for each step
  SoftCore soft_core;
  // Of the file of derivatives and differences.
  std::int64_t interval = 0;
  std::optional<int> neighbours;  // on either side; empty for all states
  bool prints_derivatives = true;
  PrintedEnergy printed_energy = PrintedEnergy::kNone;

  [[nodiscard]] LambdaPath path() const {
    const int count = static_cast<int>(states.size());
    if (!state) return {Lambdas::all(start), states.data(), count, start, rate};
    return {states.at(*state), states.data(), count, count > 1 ? *state / (count - 1.0) : 0, rate};
  }

  [[nodiscard]] Lambdas at(std::int64_t step) const {
    Lambdas lambdas;
    for (int which = 0; which < kLambdaCount; ++which)
      lambdas.values[which] = path().at(static_cast<Lambda>(which), step);
    return lambdas;
  }
};

}  // namespace tessera
