#include "formats/gromacs/mdp_freezing.hpp"

#include <fmt/core.h>

#include "formats/gromacs/mdp_coupling.hpp"
#include "formats/gromacs/mdp_inert_keys.hpp"
#include "formats/text.hpp"
#include "model/freezing.hpp"

namespace tessera {

void freeze_groups(const Mdp& mdp, IndexGroups& groups, System& system, State& state) {
  const GroupNames named = named_groups(mdp, "freezegrps");
  if (mdp.purpose() != Purpose::kRun || named.names.empty() || is_inert(mdp, "freezegrps")) return;
  const std::vector<std::string_view> words = split_words(mdp.text("freezedim"));
  if (words.size() != 3 * named.names.size()) {
    mdp.fail("freezegrps", fmt::format("needs {} values in freezedim, not {}; give Y or N for x, y and z of each group",
                                       3 * named.names.size(), words.size()));
  }

  // The last is for the atoms in no group.
  std::vector<std::uint8_t> axes_of_group(named.names.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (!lists_word("Y N yes no", words[i])) mdp.fail("freezedim", "is not valid; write Y or N for each axis");
    if (lists_word("Y yes", words[i])) axes_of_group[i / 3] |= 1U << (i % 3);
  }
  std::vector<std::uint8_t> axes = groups.partition(named, Leftovers::kFormRestGroup).of_atom;
  for (std::uint8_t& entry : axes) entry = axes_of_group[entry];
  freeze_atoms(axes, system, state);
}

}  // namespace tessera
