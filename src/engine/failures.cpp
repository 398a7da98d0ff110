#include "engine/failures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace tessera {

const char* cause_of(Fault fault) {
  constexpr std::array<const char*, kFaultCount> kCauses = {
      "a force, velocity or energy was too large or not a number",
      "the charge on a PME grid point was too large",
      "a constraint could not be met",
      "an atom moved too fast",
      "atoms that constraints or virtual sites connect moved too far apart",
      "the barostat changed the box by a tenth in one step"};
  return kCauses[static_cast<int>(fault)];
}

BlowUp::BlowUp(Fault fault, std::int64_t last_good_step, std::int64_t step)
    : SharedError(fmt::format("the system blew up between steps {} and {}: {}. {}", last_good_step, step,
                              cause_of(fault), kAdvice)),
      fault(fault),
      last_good_step(last_good_step),
      step(step) {}

void check_box(const Box& box, double cutoff, std::int64_t step) {
  // A box on its shortest vectors is never this flat.
  constexpr double kLeastHeightPerCutoff = 1.3;
  if (box.shortest_lattice_vector() > 2 * cutoff) {
    if (box.least_height() > kLeastHeightPerCutoff * cutoff) return;
    throw BoxTooSmall(fmt::format(
        "at step {} the box has sheared until it is {:.3f} nm thick; a liquid needs a shear compressibility of 0", step,
        box.least_height()));
  }
  throw BoxTooSmall(
      fmt::format("at step {} the box has shrunk to {:.3f} nm, less than twice the cut-off; use a larger system or a "
                  "shorter cut-off",
                  step, box.shortest_lattice_vector()));
}

BoxTooSmall too_far_apart(double distance, bool on_gpu, std::int64_t step) {
  return BoxTooSmall(fmt::format("at step {} atoms are {:.0f} nm apart in vacuum, too far for precise positions; {}",
                                 step, distance, on_gpu ? "use --device cpu, or restrain them" : "restrain them"));
}

void check_matrix_fits(double order, std::size_t free_bytes) {
  const double bytes = sizeof(double) * order * (order + 1) / 2;
  if (bytes <= static_cast<double>(free_bytes)) return;
  throw InputError(
      {"--minimizer bfgs"},
      fmt::format("the matrix for {:.0f} coordinates takes {:.1f} GB, but only {:.1f} GB are free; use l-bfgs", order,
                  bytes / 1e9, static_cast<double>(free_bytes) / 1e9));
}

void check_census(const World& world, std::int64_t step, const std::vector<Census>& counts) {
  std::vector<int> own(counts.size());
  std::ranges::transform(counts, own.begin(), &Census::on_this_rank);
  const std::vector<std::vector<int>> all = world.all_gather_alike(own);
  for (std::size_t i = 0; i < counts.size(); ++i) {
    std::int64_t found = 0;
    for (const std::vector<int>& rank : all) found += rank[i];
    if (found == counts[i].in_system) continue;
    throw SharedError(
        fmt::format("at step {} the ranks hold {} of the {} {}: the atoms of one are further apart than "
                    "the pair-list radius. Check the structure, or run on one particle rank",
                    step, found, counts[i].in_system, counts[i].things));
  }
}

}  // namespace tessera
