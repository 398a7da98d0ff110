#include "formats/gromacs/mdp_inert_keys.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "formats/text.hpp"

namespace tessera {
namespace {

constexpr std::string_view kKeysOfMotion =
    "tcoupl pcoupl comm-mode simulated-tempering mts accelerate cos-acceleration deform swapcoords";

constexpr auto kSwitchOfFamily = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"pull-*", "pull"}, {"awh-*", "awh"}, {"rot-*", "rotation"}});

bool freezes_an_axis(const Mdp& mdp) {
  return std::ranges::any_of(split_words(mdp.text("freezedim")), [](auto word) { return to_lower(word[0]) != 'n'; });
}

}  // namespace

bool minimises(const Mdp& mdp) {
  return mdp.is("integrator", "steep") || mdp.is("integrator", "cg") || mdp.is("integrator", "l-bfgs");
}

bool has_ewald_sum(const Mdp& mdp) {
  return std::ranges::any_of(split_words("PME PME-Switch P3M-AD Ewald"),
                             [&](std::string_view method) { return mdp.is("coulombtype", method); });
}

Stepping stepping(const Mdp& mdp) {
  if (mdp.is("integrator", "md-vv")) return Stepping::kVerlet;
  return mdp.is("integrator", "md-vv-avek") ? Stepping::kVerletAveraged : Stepping::kLeapFrog;
}

bool is_inert(const Mdp& mdp, std::string_view name) {
  if (minimises(mdp) && lists_word(kKeysOfMotion, name)) return true;
  if (name == "tcoupl") return mdp.is("integrator", "sd");
  if (name == "comm-mode") return parse_integer(mdp.text("nstcomm")) == 0;
  if (name == "freezegrps") return mdp.is_given("freezedim") && !freezes_an_axis(mdp);
  if (name == "ewald-geometry" || name == "epsilon-surface") return !has_ewald_sum(mdp);
  if (name == "ewald-rtol-lj" || name == "lj-pme-comb-rule") return !mdp.is("vdwtype", "PME");
  if (name.starts_with("wall-")) return mdp.is("nwall", "0");
  if (name == "nh-chain-length") return stepping(mdp) == Stepping::kLeapFrog || !mdp.is("tcoupl", "Nose-Hoover");
  return false;
}

void check_forgotten_switches(const Mdp& mdp, Messages& messages) {
  for (const auto& [family, key] : kSwitchOfFamily) {
    const std::optional<std::string_view> setting = mdp.given_in_family(family);
    if (!setting || mdp.is_given(key)) continue;
    mdp.object(Check::kIgnoredInput, *setting, fmt::format("has no effect, since the file does not set {}", key),
               messages);
  }
  if (mdp.purpose() == Purpose::kRun && freezes_an_axis(mdp) && !mdp.is_given("freezegrps"))
    mdp.object(Check::kEmptySelection, "freezedim", "freezes no atom, since freezegrps is empty", messages);
}

}  // namespace tessera
