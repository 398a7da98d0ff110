#include "comm/world.hpp"

#include <algorithm>
#include <string>

#include "core/error.hpp"

namespace tessera {

bool World::is_on_one_node() const { return std::ranges::count(from_each(node_.number), node_.number) == size_; }

void World::together(const std::function<void()>& task) const {
  int status = 0;
  std::string message;
  try {
    task();
  } catch (const InputError& error) {
    status = SharedError::kBadInput;
    message = error.what();
  } catch (const std::exception& error) {
    status = SharedError::kFailure;
    message = error.what();
  }

  const std::vector<int> statuses = from_each(status);
  const auto messages = all_gather(std::vector(message.begin(), message.end()));
  for (int rank = 0; rank < size_; ++rank) {
    if (statuses[rank] == 0) continue;
    const std::string where = rank == 0 ? "" : " (on rank " + std::to_string(rank) + ")";
    throw SharedError(std::string(messages[rank].begin(), messages[rank].end()) + where, statuses[rank]);
  }
}

}  // namespace tessera
