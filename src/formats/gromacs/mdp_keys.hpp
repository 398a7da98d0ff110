// The table of .mdp keys, from which parsing, overrides, refusals, the echo and docs/mdp-keys.md all follow.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace tessera {

enum class MdpType { kInteger, kReal, kReals, kChoice, kText };

enum class MdpAction {
  kUse,     // a choice is refused unless it is among the key's choices
  kIgnore,  // has no effect on the results, or belongs to a feature that another key must leave off
  kRefuse,  // unless it is left at its default, which is "off"
};

// A single point neither checks nor uses the keys for dynamics.
enum class MdpScope { kForces, kDynamics };

struct MdpKey {
  std::string_view name;  // with a last '*', every key that starts so
  MdpType type;
  std::string_view default_value;
  MdpAction action;
  MdpScope scope;
  std::string_view choices{};  // those that are supported
  std::string_view meaning{};  // for the reference page
  std::string_view needs{};    // a key that leaves this one without effect while it is "no"
};

std::span<const MdpKey> mdp_keys();

// Each with its current name.
std::span<const std::pair<std::string_view, std::string_view>> old_mdp_names();

// In lower case, and with '-' for '_'. The keys of a family go by that.
std::string dashed_spelling(std::string_view name);

// Ignores case, '-' and '_', and knows the old names of keys. Null if there is no such key.
const MdpKey* find_mdp_key(std::string_view name);

}  // namespace tessera
