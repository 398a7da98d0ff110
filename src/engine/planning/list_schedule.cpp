#include "engine/planning/list_schedule.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "engine/planning/density.hpp"
#include "engine/planning/kernel_costs.hpp"
#include "engine/planning/list_error.hpp"

namespace tessera {
namespace {

constexpr int kMaxSearchInterval = 200;
constexpr double kBufferStep = 0.002;
constexpr double kLargestBufferInVacuum = 10;

// The bound on the unsigned drift estimate, whatever more the parameters would allow. In water, the inner list's real
// drift is about a quarter of its estimate, and the outer list's far less.
constexpr double kMaxDrift = 0.0003;

// A pair just beyond the radius is still listed if another atom of its cluster is within it. These are the shares of
// such pairs that each list does miss.
constexpr double kMissedByInnerList = 0.25;
constexpr double kMissedByOuterList = 0.125;

class BufferSizer {
 public:
  BufferSizer(const System& system, const RunParameters& parameters, const PairSetup& pairs,
              const ListConditions& conditions)
      : parameters_(parameters),
        cutoff_(pairs.parameters.cutoff),
        model_(system, pairs, conditions.temperature),
        densities_(possible_densities(system, conditions.box, conditions.density)),
        largest_radius_(kMaxRadiusPerHeight * conditions.box.least_height()) {
    // The box may shrink a little before the lists are chosen again.
    if (parameters.barostat) largest_radius_ = std::max(0.9 * largest_radius_, cutoff_);
    if (pairs.parameters.electrostatics == Electrostatics::kVacuum) largest_radius_ = cutoff_ + kLargestBufferInVacuum;
  }

  // For a list that lives `steps` steps and may use half of each tolerance. Empty if the box has no room for it.
  [[nodiscard]] std::optional<double> radius(int steps, double missed_share) const {
    const double dt = parameters_.time_step;
    const auto enough = [&](double buffer) {
      return std::ranges::all_of(densities_, [&](double density) {
        const ListError error = model_.error(buffer, (steps - 1) * dt, density);
        return missed_share * error.energy / (steps * dt) <= std::min(parameters_.list.drift, kMaxDrift) / 2 &&
               missed_share * error.pressure <= parameters_.list.pressure / 2;
      });
    };

    double too_small = -kBufferStep;
    double large_enough = largest_radius_ - cutoff_;
    if (!enough(large_enough)) return std::nullopt;
    while (large_enough - too_small > kBufferStep) {
      const double middle = std::max(0.0, (too_small + large_enough) / 2);
      (enough(middle) ? large_enough : too_small) = middle;
    }
    return std::max(cutoff_ + large_enough, std::min(parameters_.list.min_radius, largest_radius_));
  }

 private:
  const RunParameters& parameters_;
  double cutoff_;
  ListErrorModel model_;
  std::vector<double> densities_;
  double largest_radius_;
};

// Of the parts of a step that the schedule affects.
double step_cost(const ListSchedule& schedule, const ListConditions& conditions, int atoms) {
  const cost::ListedAtoms home{static_cast<double>(atoms) / conditions.particle_ranks, conditions.density};
  const auto [inner, outer] = schedule.radii;
  return home.pairs(inner) + home.pruning(outer) / schedule.prune_interval +
         home.search(outer) / schedule.search_interval +
         (conditions.particle_ranks > 1 ? cost::halo_of(home.atoms, outer) : 0);
}

}  // namespace

ListSchedule choose_list_schedule(const System& system, const RunParameters& parameters, const PairSetup& pairs,
                                  const ListConditions& conditions) {
  const BufferSizer sizer(system, parameters, pairs, conditions);
  const int atoms = system.atom_count();
  ListSchedule best{{pairs.parameters.cutoff, pairs.parameters.cutoff}};
  std::map<int, std::optional<double>> inner_radii;
  for (const int interval : {1, 2, 4, 5, 10, 20, 25, 50})
    inner_radii[interval] = sizer.radius(interval, kMissedByInnerList);
  // Round intervals line up with those of coupling and output, so that few kinds of step sequence occur.
  for (const int search_interval : {2, 4, 10, 20, 40, 50, 100, kMaxSearchInterval}) {
    const std::optional<double> outer = sizer.radius(search_interval, kMissedByOuterList);
    for (const auto& [prune_interval, inner] : inner_radii) {
      if (!outer || !inner || search_interval % prune_interval != 0) continue;
      const ListSchedule candidate{{*inner, std::max(*inner, *outer)}, prune_interval, search_interval};
      if (step_cost(candidate, conditions, atoms) < step_cost(best, conditions, atoms)) best = candidate;
    }
  }
  return best;
}

}  // namespace tessera
