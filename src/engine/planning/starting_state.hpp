#pragma once

#include <optional>

#include "formats/inputs.hpp"

namespace tessera {

// The inputs' configuration with its virtual sites built. It is a copy only if something has to change.
class StartingState {
 public:
  // `box` is the plan's.
  StartingState(const Inputs& inputs, const Box& box, bool makes_molecules_whole);

  const State& operator*() const { return changed_ ? *changed_ : given_; }
  const State* operator->() const { return &**this; }

 private:
  const State& given_;
  std::optional<State> changed_;
};

}  // namespace tessera
