#include "comm/placement.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sched.h>

#include <algorithm>
#include <map>

namespace tessera {
namespace {

// As in "0-3,8".
std::string as_ranges(const std::vector<int>& numbers) {
  std::vector<std::string> ranges;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    ranges.push_back(first == last ? fmt::to_string(numbers[first])
                                   : fmt::format("{}-{}", numbers[first], numbers[last]));
  }
  return fmt::to_string(fmt::join(ranges, ","));
}

// As nvidia-smi -L begins it.
std::string short_name(const Placement::Uuid& uuid) {
  std::string name = "GPU-";
  for (int i = 0; i < 4; ++i) name += fmt::format("{:02x}", static_cast<unsigned char>(uuid[i]));
  return name;
}

std::map<Placement::Uuid, std::vector<int>> ranks_by_gpu(const std::vector<Placement>& ranks) {
  std::map<Placement::Uuid, std::vector<int>> users;
  for (int rank = 0; rank < std::ssize(ranks); ++rank) {
    if (const auto& gpu = ranks[rank].gpu) users[*gpu].push_back(rank);
  }
  return users;
}

}  // namespace

int device_for(int rank_on_node, const std::vector<std::vector<Placement::Uuid>>& visible) {
  const std::vector<Placement::Uuid>& own = visible[rank_on_node];
  const auto earlier = std::count(visible.begin(), visible.begin() + rank_on_node, own);
  const auto sharers = std::ranges::count(visible, own);
  return static_cast<int>(earlier * std::min(sharers, std::ssize(own)) / sharers);
}

std::vector<int> own_cores() {
  cpu_set_t set{};
  sched_getaffinity(0, sizeof(set), &set);
  std::vector<int> cores;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &set)) cores.push_back(core);
  }
  return cores;
}

int count_gpus(const std::vector<Placement>& ranks) { return static_cast<int>(ranks_by_gpu(ranks).size()); }

std::vector<std::string> list_placements(const std::vector<Placement>& ranks) {
  std::vector<std::string> lines;
  lines.reserve(ranks.size());
  for (const auto& [host, cores, gpu] : ranks)
    lines.push_back(fmt::format("rank {}: host {}, {}, cores {}", lines.size(), host, gpu ? short_name(*gpu) : "no GPU",
                                as_ranges(cores)));
  return lines;
}

std::optional<std::string> describe_sharing(const std::vector<Placement>& ranks) {
  std::vector<std::string> parts;
  for (const auto& [gpu, users] : ranks_by_gpu(ranks)) {
    if (users.size() > 1) parts.push_back(fmt::format("ranks {} share {}", as_ranges(users), short_name(gpu)));
  }
  if (parts.empty()) return std::nullopt;
  return fmt::to_string(fmt::join(parts, "; "));
}

}  // namespace tessera
