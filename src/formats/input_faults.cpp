#include "formats/input_faults.hpp"

#include <string_view>

#include "formats/text.hpp"

namespace tessera {
namespace {

// A file with more is of the wrong kind.
constexpr std::size_t kMostFaults = 50;

}  // namespace

void InputFaults::add(const InputError& error) {
  for (std::string_view lines = error.what(); !lines.empty() && faults_.size() < kMostFaults;) {
    const std::string_view fault = take_until('\n', lines);
    if (complaints_.emplace(fault.substr(fault.find(": ") + 1)).second) faults_.emplace_back(fault);
  }
}

}  // namespace tessera
