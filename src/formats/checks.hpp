// Checks that refuse input which would make a run unsound, or other than what was meant. --allow names them.
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace tessera {

enum class Check {
  kAtomNames,
  kUnusedDefine,
  kEmptySelection,
  kTimeStep,
  kContinuation,
  kCoupling,
  kChangedPlugin,
  kIgnoredInput,
  kConstraints,
  kNonbonded,
  kRedefinition,
};

inline constexpr auto kCheckNames = std::to_array<std::string_view>({
    "atom-names",
    "unused-define",
    "empty-selection",
    "time-step",
    "continuation",
    "coupling",
    "changed-plugin",
    "ignored-input",
    "constraints",
    "nonbonded",
    "redefinition",
});

constexpr std::string_view name_of(Check check) { return kCheckNames.at(static_cast<std::size_t>(check)); }

// A check that has failed.
struct Objection {
  Check check;
  std::string message;  // with its location
};

}  // namespace tessera
