// The failures of a running simulation, in the user's terms.
#pragma once

#include <cstdint>
#include <vector>

#include "comm/world.hpp"
#include "core/box.hpp"
#include "core/error.hpp"
#include "core/faults.hpp"

namespace tessera {

// The host learns of a fault some steps after it was raised.
struct BlowUp : SharedError {
  static constexpr const char* kAdvice = "Minimise or equilibrate the system first, or shorten the time step";

  BlowUp(Fault fault, std::int64_t last_good_step, std::int64_t step);

  Fault fault;
  std::int64_t last_good_step;
  std::int64_t step;
};

// The simulation is still sound, and has not begun the step.
struct BoxTooSmall : SharedError {
  using SharedError::SharedError;
};

const char* cause_of(Fault fault);

// Throws BoxTooSmall.
void check_box(const Box& box, double cutoff, std::int64_t step);

// For a vacuum that has outgrown the precision of the positions.
BoxTooSmall too_far_apart(double distance, bool on_gpu, std::int64_t step);

// For dense BFGS. Throws InputError.
void check_matrix_fits(double order, std::size_t free_bytes);

struct Census {
  const char* things;
  int on_this_rank;
  std::int64_t in_system;
};

template <class Terms>
Census census_of(const char* things, const Terms& terms) {
  return {things, terms.count(), terms.size_in_system()};
}

// Checks that the ranks together have each thing once.
void check_census(const World& world, std::int64_t step, const std::vector<Census>& counts);

}  // namespace tessera
