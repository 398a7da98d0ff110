// The energy of a pull coordinate, which may depend on the step and the time.
#pragma once

#include <span>

#include "model/pull.hpp"
#include "physics/profiles.hpp"

namespace tessera {

struct PullTime {
  std::int64_t step;
  double time;
};

HOST_DEVICE inline bool covers(const StepRange& range, std::int64_t step) {
  return step >= range.first && (range.last == 0 || step <= range.last);
}

HOST_DEVICE inline double interpolated(const StepRange& range, std::int64_t step, double first, double last,
                                       bool is_geometric) {
  if (range.last <= range.first || step <= range.first || first == last) return first;
  const std::int64_t length = range.last - range.first;
  const std::int64_t strides = (step < range.last ? step - range.first : length) / range.stride;
  if (!is_geometric)
    return first + (last - first) * static_cast<double>(strides * range.stride) / static_cast<double>(length);
  const std::int64_t all_strides = length / range.stride;
  return first * std::pow(last / first, static_cast<double>(strides) / std::fmax(1, static_cast<double>(all_strides)));
}

HOST_DEVICE inline double weight_at(std::span<const PullWeight> weights, std::int64_t step) {
  double factor = 1;
  KEEP_ROLLED for (const PullWeight& weight : weights) {
    if (covers(weight.steps, step))
      factor = interpolated(weight.steps, step, weight.first, weight.last, weight.steps.is_geometric);
  }
  return factor;
}

HOST_DEVICE inline bool acts(const PullCoordinate& coordinate, std::int64_t step) {
  return covers(coordinate.steps, step) || (coordinate.is_steered && step >= coordinate.steps.first);
}

HOST_DEVICE inline FlatWell interpolated(const StepRange& steps, std::int64_t step, const FlatWell& a,
                                         const FlatWell& b) {
  if (steps.last <= steps.first) return a;
  return {interpolated(steps, step, a.outer_low, b.outer_low, false),
          interpolated(steps, step, a.low, b.low, false),
          interpolated(steps, step, a.high, b.high, false),
          interpolated(steps, step, a.outer_high, b.outer_high, false),
          interpolated(steps, step, a.low_stiffness, b.low_stiffness, steps.is_geometric),
          interpolated(steps, step, a.high_stiffness, b.high_stiffness, steps.is_geometric)};
}

HOST_DEVICE inline FlatWell well_at(const PullCoordinate& coordinate, PullTime now) {
  const FlatWell well = interpolated(coordinate.steps, now.step, coordinate.well, coordinate.last_well);
  const double moved = coordinate.rate * now.time;
  const bool is_on = acts(coordinate, now.step);
  return {well.outer_low + moved,
          well.low + moved,
          well.high + moved,
          well.outer_high + moved,
          is_on ? well.low_stiffness : 0,
          is_on ? well.high_stiffness : 0};
}

HOST_DEVICE inline double middle_of(const FlatWell& well) { return (well.low + well.high) / 2; }

HOST_DEVICE inline Sample<double> pull_energy(PullShape shape, const FlatWell& well, double x) {
  if (shape == PullShape::kSlope) return {well.high_stiffness * x, well.high_stiffness};
  if (shape == PullShape::kSoftWell && x < well.low) {
    constexpr double kSquareAngstroms =
        100;  // in nm^2, since the one constant is that of a square and of a fourth power
    const double d = x - well.low;
    const double stiffness = kSquareAngstroms * well.low_stiffness * square(d);
    return {stiffness * square(d) / 2, 2 * stiffness * d};
  }
  if (shape == PullShape::kSoftWell && x > well.outer_high) {
    const double width = well.outer_high - well.high;
    const double ratio = width / (x - well.high);
    return {well.high_stiffness * square(width) * (1.5 - ratio), well.high_stiffness * width * square(ratio)};
  }
  return Well<double>(well)(x);
}

}  // namespace tessera
