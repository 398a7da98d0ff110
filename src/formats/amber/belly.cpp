#include "formats/amber/belly.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/amber/groups.hpp"
#include "formats/amber/mask.hpp"
#include "model/freezing.hpp"

namespace tessera::amber {
namespace {

std::vector<bool> belly(const Mdin& mdin, const Prmtop& prmtop, std::span<const Vec3d> positions, Messages& messages) {
  if (!mdin.text("bellymask").empty())
    return select_atoms({mdin.text("bellymask"), mdin.where("bellymask"), messages}, prmtop, positions);
  const bool restraints_have_groups = mdin.integer("ntr") == 1 && mdin.text("restraintmask").empty();
  const auto groups = read_belly_groups(mdin.tail().group_lines, prmtop, restraints_have_groups);
  if (groups.empty()) mdin.fail("ibelly", "names no atoms; give bellymask, or groups after the namelists");
  std::vector<bool> moves(prmtop.atoms.size());
  for (const RestraintGroup& group : groups) {
    for (const int atom : group.atoms) moves[atom] = true;
  }
  return moves;
}

}  // namespace

void freeze_around_belly(const Mdin& mdin, const Prmtop& prmtop, Inputs& inputs, Messages& messages) {
  if (mdin.purpose() != Purpose::kRun || mdin.integer("ibelly") == 0) return;
  const std::vector<bool> moves = belly(mdin, prmtop, inputs.state.positions, messages);
  const auto count = std::ranges::count(moves, true);
  messages.notes.push_back(fmt::format("the belly has {} atoms", count));
  if (count == 0) messages.object(Check::kEmptySelection, mdin.where("ibelly"), "the belly has no atom, so none moves");
  std::vector<std::uint8_t> axes(moves.size());
  std::ranges::transform(moves, axes.begin(), [](bool is_free) { return is_free ? 0 : kAllAxes; });
  freeze_atoms(axes, inputs.system, inputs.state);
}

}  // namespace tessera::amber
