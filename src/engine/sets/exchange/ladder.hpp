#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/sets/set_request.hpp"

namespace tessera {

// A state, which one simulation keeps.
struct Rung {
  int member = 0;
  int root = 0;  // the simulation's first rank in the job
  std::string name;
  double temperature = 0;
  double pressure = 0;
  std::vector<PullCoordinate> windows{};
  std::optional<int> lambda_state{};
  double mass_lambda = 0;
};

// How a configuration's potential in the other state is found.
enum class ForeignEnergy {
  kSame,          // the states have one Hamiltonian
  kByParameters,  // they differ only in what a Rung has, so each simulation works it out from its own evaluation
  kByTrial,       // the other simulation takes the configuration, and gives it back if the swap is refused
};

// What stays the same throughout replica exchange. Every rank has it.
struct Ladder {
  std::vector<Rung> rungs;
  ForeignEnergy foreign_energy = ForeignEnergy::kByTrial;
  RemKind kind = RemKind::kHamiltonian;
  std::int64_t interval = 1;          // 0 for simulations that only keep in step
  std::int64_t first_attempt = 0;     // no step before it has one
  std::int64_t meeting_interval = 1;  // for stops and checkpoints, if that is shorter
  std::uint64_t random_key = 0;
  bool has_plumed = false;

  [[nodiscard]] int size() const { return static_cast<int>(rungs.size()); }
  [[nodiscard]] bool attempts_at(std::int64_t step) const {
    return interval > 0 && step >= first_attempt && step % interval == 0;
  }

  // The pairs alternate, unless there is only one.
  [[nodiscard]] std::optional<int> partner_of(int rung, std::int64_t step) const {
    const int partner = size() == 2 ? 1 - rung : (rung + step / interval) % 2 == 1 ? rung + 1 : rung - 1;
    return partner >= 0 && partner < size() ? std::optional(partner) : std::nullopt;
  }
};

}  // namespace tessera
