// Which rank runs where.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace tessera {

struct Placement {
  using Uuid = std::array<char, 16>;

  std::string host;
  std::vector<int> cores;
  std::optional<Uuid> gpu;
};

// Spreads the ranks that see the same GPUs evenly over them: a scheduler may show a rank all of a node's, the closest,
// or its own. `visible` has the GPUs that each rank of the node sees, and the result counts among this rank's.
int device_for(int rank_on_node, const std::vector<std::vector<Placement::Uuid>>& visible);

// The cores that this process may run on.
std::vector<int> own_cores();

// The following take all ranks' placements.

int count_gpus(const std::vector<Placement>& ranks);
// A line for each rank.
std::vector<std::string> list_placements(const std::vector<Placement>& ranks);
// Empty if each rank has its own GPU, or none.
std::optional<std::string> describe_sharing(const std::vector<Placement>& ranks);

}  // namespace tessera
