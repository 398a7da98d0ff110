#pragma once

#include <limits>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "core/error.hpp"

namespace tessera::amber {

// Gathers what is wrong with an mdin, to report it all at once.
class MdinFaults {
 public:
  void add(const InputError& error, long line = std::numeric_limits<long>::max()) {
    if (seen_.insert(error.what()).second) by_line_.emplace(line, error.what());
  }

  void spoil(std::string_view key) { spoilt_keys_.emplace(key); }

  // Ends the attempt in hand if the key has a fault, since what follows from its value would only mislead.
  void rely_on(std::string_view key) const {
    if (spoilt_keys_.contains(key)) throw Abandoned();
  }

  // Runs `work`, and keeps any InputError for later.
  template <class Work>
  void attempt(Work work, long line = std::numeric_limits<long>::max()) {
    try {
      work();
    } catch (const InputError& error) {
      add(error, line);
    } catch (const Abandoned&) {
      return;
    }
  }

  void throw_if_any() const {
    std::vector<std::string> faults;
    for (const auto& [line, fault] : by_line_) faults.push_back(fault);
    if (!faults.empty()) throw InputError(faults);
  }

 private:
  struct Abandoned : std::exception {};

  std::multimap<long, std::string> by_line_;
  std::set<std::string> seen_;
  std::set<std::string, std::less<>> spoilt_keys_;
};

}  // namespace tessera::amber
