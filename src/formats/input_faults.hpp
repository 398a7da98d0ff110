#pragma once

#include <set>
#include <string>
#include <vector>

#include "core/error.hpp"

namespace tessera {

// Collects the faults of input, so that one message has them all. Of those that differ only in place, it keeps the
// first.
class InputFaults {
 public:
  void add(const InputError& error);

  // Calls each step, also after one has thrown InputError.
  template <class... Steps>
  void attempt(Steps&&... steps) {
    (attempt_one(steps), ...);
  }

  void throw_if_any() const {
    if (!faults_.empty()) throw InputError(faults_);
  }

 private:
  template <class Step>
  void attempt_one(Step& step) {
    try {
      step();
    } catch (const InputError& error) {
      add(error);
    }
  }

  std::vector<std::string> faults_;
  std::set<std::string, std::less<>> complaints_;
};

}  // namespace tessera
