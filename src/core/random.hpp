// Counter-based random numbers: a stream depends only on its seed, use, step and subject, never on who draws it.
#pragma once

#include <cstdint>

#include "core/philox.hpp"
#include "core/vec3.hpp"

namespace tessera {

enum class RandomUse : std::uint32_t { kInitialVelocities, kThermostat, kLangevin, kBarostat, kExchange };

class RandomStream {
 public:
  // The subject is a global atom number or a group.
  HOST_DEVICE RandomStream(std::uint64_t seed, RandomUse use, std::int64_t step, int subject)
      : key_{{low(seed), high(seed)}},
        counter_{{static_cast<std::uint32_t>(use) << 24U, static_cast<std::uint32_t>(subject), low(step), high(step)}} {
  }

  // In (0, 1).
  HOST_DEVICE double uniform() {
    const PhiloxBlock bits = next();
    return (static_cast<double>((std::uint64_t{bits.v[0]} << 20U) | (bits.v[1] >> 12U)) + 0.5) * 0x1p-52;
  }

  HOST_DEVICE double normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * kPi * uniform());
  }

  // Three normal deviates from one call of the generator, for a loop over all atoms.
  HOST_DEVICE Vec3<float> normal_vector() {
    const PhiloxBlock bits = next();
    const auto angle = [](std::uint32_t word) {
      return static_cast<float>(static_cast<std::int32_t>(word)) * static_cast<float>(kPi * 0x1p-31);
    };
    const float r = radius(bits.v[0]);
    const float phi = angle(bits.v[1]);
#ifdef __CUDA_ARCH__
    // Between -pi and pi, the hardware's sine is good to 4e-7.
    return {r * __cosf(phi), r * __sinf(phi), radius(bits.v[2]) * __cosf(angle(bits.v[3]))};
#else
    return {r * std::cos(phi), r * std::sin(phi), radius(bits.v[2]) * std::cos(angle(bits.v[3]))};
#endif
  }

  // The sum of `degrees` squared normal deviates, by Marsaglia and Tsang's method for the gamma distribution.
  HOST_DEVICE double chi_squared(double degrees) {
    if (degrees <= 0) return 0;
    // The method needs a shape of at least 1; a smaller one is drawn one higher and scaled down.
    const double shape = degrees / 2;
    const double scale = shape < 1 ? std::pow(uniform(), 1 / shape) : 1;
    const double d = (shape < 1 ? shape + 1 : shape) - 1.0 / 3;
    for (;;) {
      const double x = normal();
      const double root = 1 + x / std::sqrt(9 * d);
      const double v = root * root * root;
      if (v > 0 && std::log(uniform()) < x * x / 2 + d * (1 - v + std::log(v))) return 2 * scale * d * v;
    }
  }

 private:
  HOST_DEVICE PhiloxBlock next() {
    const PhiloxBlock bits = philox(counter_, key_);
    ++counter_.v[0];
    return bits;
  }

  // Of the Box-Muller transform.
  HOST_DEVICE static float radius(std::uint32_t word) {
    const float uniform = (static_cast<float>(word) + 0.5F) * 0x1p-32F;
#ifdef __CUDA_ARCH__
    // Near 1, the hardware's logarithm is off by up to 4e-7, which can change its sign.
    const float radius2 = fmaxf(-2 * __logf(uniform), 1e-30F);
    return radius2 * rsqrtf(radius2);
#else
    return std::sqrt(-2 * std::log(uniform));
#endif
  }

  HOST_DEVICE static std::uint32_t low(std::uint64_t word) { return static_cast<std::uint32_t>(word); }
  HOST_DEVICE static std::uint32_t high(std::uint64_t word) { return static_cast<std::uint32_t>(word >> 32U); }

  PhiloxKey key_;
  PhiloxBlock counter_;
};

}  // namespace tessera
