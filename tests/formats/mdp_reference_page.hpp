// Writes docs/mdp-keys.md from the table of keys.
#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <vector>

#include "formats/gromacs/mdp_keys.hpp"
#include "formats/text.hpp"

namespace tessera {

inline std::string values_of(const MdpKey& key) {
  switch (key.type) {
    case MdpType::kInteger:
      return "integer";
    case MdpType::kReal:
      return "number";
    case MdpType::kReals:
      return "numbers";
    case MdpType::kChoice:
      return fmt::to_string(fmt::join(split_words(key.choices), ", "));
    case MdpType::kText:
      break;
  }
  return "text";
}

inline std::string table_of_used_keys(MdpScope scope) {
  std::string table = "| Key | Default | Values | Meaning |\n|---|---|---|---|\n";
  for (const MdpKey& key : mdp_keys()) {
    if (key.action != MdpAction::kUse || key.scope != scope) continue;
    table += fmt::format("| `{}` | {} | {} | {} |\n", key.name, key.default_value, values_of(key), key.meaning);
  }
  return table;
}

// A paragraph, wrapped at 120 columns.
inline std::string list_of_keys(MdpAction action, MdpScope scope) {
  std::string text;
  for (const MdpKey& key : mdp_keys()) {
    if (key.action != action || key.scope != scope) continue;
    std::string entry = fmt::format("`{}`", key.name);
    if (action == MdpAction::kRefuse)
      entry += fmt::format(" ({})", key.default_value.empty() ? "empty" : key.default_value);
    const std::size_t column = text.size() - text.rfind('\n');
    if (!text.empty()) text += column + entry.size() + 2 > 120 ? ",\n" : ", ";
    text += entry;
  }
  return text;
}

inline std::string mdp_reference_page() {
  std::string old_names;
  for (const auto& [old_name, current] : old_mdp_names())
    old_names += fmt::format("| `{}` | `{}` |\n", old_name, current);
  return fmt::format(
      R"(<!-- Written from src/formats/gromacs/mdp_keys.cpp by the format tests, with TESSERA_UPDATE_DOCS=1. -->
# mdp keys

Defaults are those of GROMACS 2026. A named value that is not listed is refused. [GROMACS input](gromacs-input.md)
has the syntax.

## Forces

{}
## Dynamics and output

`tessera energy` neither checks nor uses these.

{}
## Old names

| Old | Current |
|---|---|
{}
## Refused

These are accepted only with the value in brackets, which turns their feature off.

{}

`tessera run` also refuses these:

{}

A key is passed over, whatever its value, where other keys leave it without effect:

| With | Passed over |
|---|---|
| a minimiser | `tcoupl`, `pcoupl`, `comm-mode`, `simulated-tempering`, `mts`, `accelerate`, `cos-acceleration`, `deform`, `swapcoords` |
| `integrator = sd` | `tcoupl` |
| `nstcomm = 0` | `comm-mode` |
| leap-frog, or no Nose-Hoover | `nh-chain-length` |
| only `N` in `freezedim` | `freezegrps` |
| a cut-off or a reaction field | `ewald-geometry`, `epsilon-surface` |

## Ignored

These are settings of features that are off, choices that Tessera makes for itself, and obsolete keys. The log lists
those that a file has; `energygrps` also gets a warning. A `*` stands for any ending.

{}
)",
      table_of_used_keys(MdpScope::kForces), table_of_used_keys(MdpScope::kDynamics), old_names,
      list_of_keys(MdpAction::kRefuse, MdpScope::kForces), list_of_keys(MdpAction::kRefuse, MdpScope::kDynamics),
      list_of_keys(MdpAction::kIgnore, MdpScope::kForces));
}

}  // namespace tessera
