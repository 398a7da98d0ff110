#pragma once

#include "core/stretch.hpp"
#include "engine/sharing.hpp"
#include "model/snapshot.hpp"

namespace tessera {

// The plan of a run whose box changes. The lists, cells and mesh are kept while they fit, and then chosen anew.
// All ranks follow and restore it together.
class AdaptivePlan {
 public:
  AdaptivePlan(const World& world, const Inputs& inputs, const Plan& first)
      : world_(world), inputs_(inputs), first_(first), current_(first) {}

  [[nodiscard]] const Plan& current() const { return current_; }

  // At a search, given the box's stretch since the start. True if more has changed than the box and the mesh.
  bool follow(Stretch stretch);

  // That of the last call.
  [[nodiscard]] const Stretch& stretch() const { return stretch_; }

  void save(Snapshot& snapshot) const;
  void restore(const Snapshot& snapshot);

 private:
  void refit(const Stretch& stretch);

  const World& world_;
  const Inputs& inputs_;
  const Plan& first_;
  Plan current_;
  Stretch stretch_;
  Stretch fitted_stretch_;
};

}  // namespace tessera
