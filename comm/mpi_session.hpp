#pragma once

#include <memory>

#include "comm/world.hpp"

namespace tessera {

// Starts MPI and ends it. A process has one, which outlives every World.
class MpiSession {
 public:
  MpiSession();
  MpiSession(const MpiSession&) = delete;
  MpiSession& operator=(const MpiSession&) = delete;
  ~MpiSession();

  // All ranks of the job.
  [[nodiscard]] const World& world() const { return *world_; }

  // Ends all ranks at once, for a failure that the others cannot be told of.
  [[noreturn]] static void abort(int status);

 private:
  std::unique_ptr<World> world_;
};

}  // namespace tessera
