// What the user asked for on the command line, of several simulations in one job.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/jobs/request.hpp"

namespace tessera {

inline constexpr int kMaxMembers = 10000;

// One simulation of a set.
struct MemberRequest {
  std::string name;  // in messages
  JobRequest job;
  RunRequest run;
};

// AMBER's -rem 1 and -rem 3. It chooses the layout of rem.log; the inputs decide what is exchanged.
enum class RemKind { kTemperature, kHamiltonian };

struct ExchangeRequest {
  std::int64_t interval = 0;  // 0: that of the parameter files
  std::optional<RemKind> kind{};
};

struct SetRequest {
  std::vector<std::string> folders;
  std::optional<std::vector<int>> lambda_states;  // empty: all
  std::vector<MemberRequest> groups;              // from pmemd's group file, each complete in itself
  std::optional<ExchangeRequest> exchange;
  // Called for each simulation, with its number of ranks.
  std::function<void(int ranks, JobRequest&)> fit_to_ranks;

  [[nodiscard]] bool is_wanted() const { return !folders.empty() || lambda_states || !groups.empty(); }
};

}  // namespace tessera
