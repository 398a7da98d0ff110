// Sums that do not depend on the order of their terms: a work item adds in floating point in a fixed order,
// converts once, and adds integers.
//
// Each sum has two words. Ordinary contributions go to the fine word, whose scale is fixed. The rare large one goes
// to the wide word, whose scale can be coarsened when atoms overlap. Anything beyond that, or a NaN, is a fault.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/faults.hpp"
#include "core/vec3.hpp"

namespace tessera {

struct WideScale {
  double units_per_value = 0x1p24;
  Faults faults{};

  HOST_DEVICE void add(std::int64_t& sum, double value) const {
    // It takes 2^11 contributions at this limit to wrap the sum.
    constexpr double kLimit = 0x1p52;
    const double units = value * units_per_value;
    if (std::abs(units) < kLimit) {
      atomic_add(sum, round_to<std::int64_t>(units));
    } else {
      faults.raise(Fault::kSumOutOfRange);
    }
  }

  [[nodiscard]] HOST_DEVICE double value(std::int64_t sum) const { return static_cast<double>(sum) / units_per_value; }
};

// The force on each slot. The components are separate arrays, so that a warp's atomics share cache sectors.
template <class P>
struct ForceSums {
  using Real = typename P::Real;
  using Int = typename P::Int;
  static constexpr Real kFineScale = Int{1} << P::kForceFractionBits;
  // A 32-bit word holds 256 contributions of this size; only the few nearest neighbours come anywhere near it.
  static constexpr Real kFineLimit = 4096;

  Vec3<Int*> fine;
  Vec3<std::int64_t>* wide;
  std::uint8_t* has_wide;  // spares the update reading and clearing 24 bytes an atom
  WideScale wide_scale;

  HOST_DEVICE static bool is_fine(Vec3<Real> force) { return norm2(force) < square(kFineLimit); }

  HOST_DEVICE static Vec3<Int> to_fine(Vec3<Real> force) {
    return {round_to<Int>(force.x * kFineScale), round_to<Int>(force.y * kFineScale),
            round_to<Int>(force.z * kFineScale)};
  }

  HOST_DEVICE void add_fine(int slot, Vec3<Int> units) const {
    atomic_add(fine.x[slot], units.x);
    atomic_add(fine.y[slot], units.y);
    atomic_add(fine.z[slot], units.z);
  }

  HOST_DEVICE void add(int slot, Vec3<Real> force) const {
    if (is_fine(force)) {
      add_fine(slot, to_fine(force));
    } else {
      wide_scale.add(wide[slot].x, force.x);
      wide_scale.add(wide[slot].y, force.y);
      wide_scale.add(wide[slot].z, force.z);
      set_flag(has_wide[slot]);
    }
  }

  [[nodiscard]] HOST_DEVICE Vec3<Real> read(int slot) const {
    return has_wide[slot] != 0 ? fine_part(slot) + wide_part(slot) : fine_part(slot);
  }

  // Reads and clears the forces on the first `count` of these slots. The others must be valid too: all loads are
  // issued before the first store, so that their latencies overlap.
  template <std::size_t N>
  [[nodiscard]] HOST_DEVICE std::array<Vec3<Real>, N> take(const std::array<int, N>& slots, int count) const {
    std::array<Vec3<Real>, N> forces;
    std::array<bool, N> large;
    UNROLL for (int i = 0; i < static_cast<int>(N); ++i) {
      forces[i] = fine_part(slots[i]);
      large[i] = has_wide[slots[i]] != 0;
    }
    UNROLL for (int i = 0; i < static_cast<int>(N); ++i) {
      if (i >= count) continue;
      fine.x[slots[i]] = fine.y[slots[i]] = fine.z[slots[i]] = 0;
      if (!large[i]) continue;
      forces[i] += wide_part(slots[i]);
      wide[slots[i]] = {};
      has_wide[slots[i]] = 0;
    }
    return forces;
  }

  [[nodiscard]] HOST_DEVICE Vec3<Real> take(int slot) const { return take(std::array{slot}, 1)[0]; }

 private:
  [[nodiscard]] HOST_DEVICE Vec3<Real> fine_part(int slot) const {
    return (1 / kFineScale) * Vec3<Int>{fine.x[slot], fine.y[slot], fine.z[slot]}.template as<Real>();
  }

  [[nodiscard]] HOST_DEVICE Vec3<Real> wide_part(int slot) const {
    const Vec3<std::int64_t> sum = wide[slot];
    return Vec3d{wide_scale.value(sum.x), wide_scale.value(sum.y), wide_scale.value(sum.z)}.as<Real>();
  }
};

// Sums over the whole system, such as energies. Each has several stripes, so that warps rarely meet on a word.
struct ScalarSums {
  static constexpr int kWords = 2;
  static constexpr int kStripes = 32;
  // The fine word spans 8e9, which is 80 kJ/mol for each of 100 million atoms.
  static constexpr double kFineScale = 0x1p30;
  static constexpr double kFineLimit = 0x1p16;

  std::int64_t* words = nullptr;  // [stripe][quantity][fine, wide]; null on steps that sum nothing
  int quantities = 0;
  WideScale wide_scale;

  HOST_DEVICE explicit operator bool() const { return words != nullptr; }

  // The same sums, numbered from this one.
  [[nodiscard]] ScalarSums from(int quantity) const { return {words + quantity * kWords, quantities, wide_scale}; }

  template <class Real>
  HOST_DEVICE void add(int quantity, Real value, int work_item) const {
    add(quantity, std::array{value}, work_item);
  }

  // To successive quantities, in far fewer instructions than one by one.
  template <class Real, std::size_t N>
  HOST_DEVICE void add(int first, const std::array<Real, N>& values, int work_item) const {
    std::array<std::int64_t, N> units;
    bool are_fine = true;
    UNROLL for (std::size_t i = 0; i < N; ++i) {
      units[i] = fine_units(values[i]);
      are_fine &= is_fine(values[i]);
    }
    std::int64_t* sums = words_of(first, work_item);
    combined_atomic_add<kWords>(sums, units);
    if (are_fine) return;
    UNROLL for (std::size_t i = 0; i < N; ++i) {
      if (!is_fine(values[i])) wide_scale.add(sums[i * kWords + 1], values[i]);
    }
  }

 private:
  [[nodiscard]] HOST_DEVICE std::int64_t* words_of(int quantity, int work_item) const {
    constexpr unsigned kItemsPerWarp = 32;
    return words + (static_cast<int>(work_item / kItemsPerWarp % kStripes) * quantities + quantity) * kWords;
  }

  template <class Real>
  HOST_DEVICE static bool is_fine(Real value) {
    return std::abs(value) < static_cast<Real>(kFineLimit);
  }

  template <class Real>
  HOST_DEVICE static std::int64_t fine_units(Real value) {
    return round_to<std::int64_t>(is_fine(value) ? value * static_cast<Real>(kFineScale) : 0);
  }
};

// The two words of one quantity, added over stripes and ranks.
struct ScalarTotal {
  std::int64_t fine = 0;
  std::int64_t wide = 0;

  [[nodiscard]] HOST_DEVICE double value(const WideScale& wide_scale) const {
    return static_cast<double>(fine) / ScalarSums::kFineScale + wide_scale.value(wide);
  }
};

}  // namespace tessera
