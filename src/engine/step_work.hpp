#pragma once

#include <bit>
#include <compare>
#include <cstdint>
#include <optional>
#include <vector>
#include "model/run_parameters.hpp"

namespace tessera {

// What a step must do besides forces and the update.
struct StepWork {
  int offset = 0;  // from the first step of its sequence
  bool prune = false;
  int slow_weight = 1;  // as in ForceWork
  bool energies = false;
  bool reports = false;          // also sums what only the outputs need, and leaves a record of it all
  bool compares_states = false;  // as in ForceWork
  bool langevin = false;
  // Coupling uses the previous step's sums, so that the update stays one kernel. Each pair is a step and the next.
  bool sum_kinetic = false;
  bool rescale = false;
  bool sum_momentum = false;
  bool remove_motion = false;

  bool scale_box = false;
  bool finish_piston = false;  // Parrinello-Rahman's second half kick, on the step after
  bool try_volume = false;     // a Monte Carlo move, after the update

  [[nodiscard]] HOST_DEVICE bool is_plain() const {
    return !(energies || reports || sum_kinetic || rescale || sum_momentum || remove_motion);
  }
  [[nodiscard]] bool needs_controls() const {
    return langevin || sum_kinetic || scale_box || finish_piston || try_volume;
  }

  auto operator<=>(const StepWork&) const = default;
};

// When each kind of work is due. It depends on the step number alone, never on a clock or on the outputs.
struct Calendar {
  std::int64_t first_step = 0;
  int search_interval = 1;  // a multiple of the prune interval
  int prune_interval = 1;
  int mesh_interval = 1;
  int thermostat_interval = 0;  // 0: never
  int barostat_interval = 0;
  int motion_interval = 0;
  int langevin_interval = 0;
  std::optional<Barostat> barostat;

  [[nodiscard]] bool searches(std::int64_t step) const { return step % search_interval == 0; }
  // Of a step that searches. A start relaxes fast, so the first gaps are short.
  [[nodiscard]] bool balances(std::int64_t step) const {
    constexpr int kLongestGap = 64;
    const auto search = static_cast<std::uint64_t>(step / search_interval - first_step / search_interval);
    return std::has_single_bit(search) || search % kLongestGap == 0;
  }

  [[nodiscard]] StepWork work(std::int64_t step) const {
    const auto due = [&](int interval, std::int64_t at) {
      return interval > 0 && at >= first_step && at % interval == 0;
    };
    const bool monte_carlo = barostat == Barostat::kMonteCarlo;
    const bool scale_box = !monte_carlo && due(barostat_interval, step);
    const bool finish_piston = barostat == Barostat::kParrinelloRahman && due(barostat_interval, step - 1);
    return {.prune = due(prune_interval, step) || (monte_carlo && due(barostat_interval, step)),
            .slow_weight = step % mesh_interval == 0 ? mesh_interval : 0,
            .energies = scale_box || finish_piston,
            .langevin = due(langevin_interval, step + 1),
            .sum_kinetic = due(thermostat_interval, step),
            .rescale = due(thermostat_interval, step - 1),
            .sum_momentum = due(motion_interval, step),
            .remove_motion = due(motion_interval, step - 1),
            .scale_box = scale_box,
            .finish_piston = finish_piston,
            .try_volume = monte_carlo && due(barostat_interval, step + 1)};
  }

  [[nodiscard]] std::vector<StepWork> sequence(std::int64_t begin, std::int64_t end) const {
    std::vector<StepWork> steps;
    for (std::int64_t step = begin; step < end; ++step)
      steps.emplace_back(work(step)).offset = static_cast<int>(step - begin);
    return steps;
  }
};

// The first multiple of `interval` after `step`.
constexpr std::int64_t next_multiple(std::int64_t step, std::int64_t interval) {
  return (step / interval + 1) * interval;
}

}  // namespace tessera
