// How each barostat changes the box. A strain is the logarithm of the factor along each Cartesian axis.
#pragma once

#include <algorithm>

#include "core/box.hpp"
#include "core/random.hpp"
#include "core/units.hpp"
#include "model/run_parameters.hpp"

namespace tessera {

// What a barostat knows of the system.
struct BoxConditions {
  Vec3d stretch;     // since the start
  Vec3d push;        // the diagonal of the pressure, times the volume
  Vec3d shear_push;  // its yz, zx and xy
  double temperature;
};

class BoxCoupling {
 public:
  BoxCoupling(const BarostatParameters& parameters, const Box& start, double time_step)
      : kind_(parameters.kind),
        set_count_(static_cast<int>(parameters.axes.size())),
        strength_(parameters.interval * time_step / parameters.time_constant),
        first_volume_(start.volume()),
        first_area_(start.volume() / start.height(parameters.surface_normal)),
        tension_(parameters.surface_tension),
        normal_(parameters.surface_normal),
        tension_follows_normal_(parameters.tension_follows_normal),
        shear_pressure_(parameters.shear_pressure),
        shear_compressibility_(parameters.shear_compressibility) {
    std::ranges::copy(parameters.axes, sets_.begin());
  }

  [[nodiscard]] HOST_DEVICE Barostat kind() const { return kind_; }
  [[nodiscard]] HOST_DEVICE int set_count() const { return set_count_; }
  [[nodiscard]] HOST_DEVICE double volume(Vec3d stretch) const { return first_volume_ * product(stretch); }

  // Stochastic cell rescaling (Bernetti and Bussi 2020). Without its noise it is weak coupling.
  [[nodiscard]] HOST_DEVICE Vec3d relaxation(const BoxConditions& now, RandomStream random) const {
    const double noise = kind_ == Barostat::kCellRescaling ? thermal_pressure(now) : 0;
    Vec3d strain;
    for (int set = 0; set < set_count_; ++set) {
      const double mobility = strength_ * sets_[set].compressibility * norm2(sets_[set].members) / 3;
      strain += shared_out(
          set, mobility * excess_pressure(sets_[set], now) + std::sqrt(2 * noise * mobility) * random.normal());
    }
    return strain;
  }

  // The same for the shear. Each of its components stands for two of a symmetric strain.
  [[nodiscard]] HOST_DEVICE Vec3d shear_relaxation(const BoxConditions& now, RandomStream random) const {
    const double noise = kind_ == Barostat::kCellRescaling ? thermal_pressure(now) : 0;
    Vec3d shear;
    for (int i = 0; i < 3; ++i) {
      const double mobility = 2 * strength_ * shear_compressibility_[i] / 3;
      if (mobility > 0) shear[i] = mobility * excess_shear(now)[i] + std::sqrt(2 * noise * mobility) * random.normal();
    }
    return shear;
  }

  // Parrinello-Rahman: what half a coupling period adds to the strain per period. The thermal pressure turns a
  // distribution over strains into one over volumes.
  [[nodiscard]] HOST_DEVICE Vec3d half_kick(const BoxConditions& now) const {
    Vec3d kick;
    for (int set = 0; set < set_count_; ++set) {
      const double excess = excess_pressure(sets_[set], now) + thermal_pressure(now);
      kick += inverse_mass(now) * sets_[set].compressibility * excess / 2 * sets_[set].members;
    }
    return kick;
  }

  [[nodiscard]] HOST_DEVICE Vec3d shear_half_kick(const BoxConditions& now) const {
    return inverse_mass(now) * scaled(shear_compressibility_, excess_shear(now));
  }

  // The strain by which one set of axes changes the logarithm of the volume by this much.
  [[nodiscard]] HOST_DEVICE Vec3d shared_out(int set, double log_volume) const {
    return log_volume / norm2(sets_[set].members) * sets_[set].members;
  }

  // Monte Carlo: the work that one set of axes does on the surroundings.
  [[nodiscard]] HOST_DEVICE double work(int set, Vec3d from, Vec3d to) const {
    return (sets_[set].pressure * (volume(to) - volume(from)) - tension_ * (area(to) - area(from))) /
           kBarPerEnergyDensity;
  }

  [[nodiscard]] HOST_DEVICE double thermal_pressure(const BoxConditions& now) const {
    return kBoltzmann * now.temperature / volume(now.stretch) * kBarPerEnergyDensity;
  }

 private:
  // Over the compressibility.
  [[nodiscard]] HOST_DEVICE double inverse_mass(const BoxConditions& now) const {
    return square(2 * kPi * strength_) * product(now.stretch) / 3;
  }

  [[nodiscard]] HOST_DEVICE Vec3d excess_shear(const BoxConditions& now) const {
    return kBarPerEnergyDensity / volume(now.stretch) * now.shear_push - shear_pressure_;
  }

  [[nodiscard]] HOST_DEVICE double area(Vec3d stretch) const {
    return first_area_ * product(stretch) / stretch[normal_];
  }

  [[nodiscard]] HOST_DEVICE double excess_pressure(const CoupledAxes& set, const BoxConditions& now) const {
    const double pull = set.members[normal_] == 0 ? tension_ * area(now.stretch) : 0;
    return (dot(set.members, now.push) / norm2(set.members) * kBarPerEnergyDensity + pull) / volume(now.stretch) -
           (tension_follows_normal_ ? now.push[normal_] * kBarPerEnergyDensity / volume(now.stretch) : set.pressure);
  }

  Barostat kind_;
  std::array<CoupledAxes, 3> sets_;
  int set_count_;
  double strength_;  // the coupling period over the time constant
  double first_volume_;
  double first_area_;
  double tension_;
  int normal_;
  bool tension_follows_normal_;
  Vec3d shear_pressure_;
  Vec3d shear_compressibility_;
};

}  // namespace tessera
