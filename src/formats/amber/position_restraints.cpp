#include "formats/amber/position_restraints.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/amber/groups.hpp"
#include "formats/amber/mask.hpp"
#include "formats/amber/units.hpp"
#include "formats/restraint_centres.hpp"
#include "formats/text.hpp"

namespace tessera::amber {
namespace {

void report_match(std::string_view subject, std::size_t atoms, const Location& where, Messages& messages) {
  messages.notes.push_back(fmt::format("{} matches {} atoms", subject, atoms));
  if (atoms == 0) messages.object(Check::kEmptySelection, where, fmt::format("{} matches no atom", subject));
}

// An atom in two groups takes the later weight.
std::vector<double> group_weights(const Mdin& mdin, const Prmtop& prmtop, Messages& messages) {
  const std::vector<RestraintGroup> groups = read_groups(mdin.tail().group_lines, prmtop);
  if (groups.empty()) mdin.fail("ntr", "names no atoms; give restraintmask, or groups after the namelists");
  std::vector<double> weights(prmtop.atoms.size());
  for (int number = 0; const RestraintGroup& group : groups) {
    for (const int atom : group.atoms) weights[atom] = group.weight;
    report_match(fmt::format("restraint group {}", ++number), group.atoms.size(), group.where, messages);
  }
  return weights;
}

std::vector<double> mask_weights(const Mdin& mdin, const Prmtop& prmtop, std::span<const Vec3d> positions,
                                 Messages& messages) {
  const double weight = mdin.not_negative("restraint_wt");
  if (!mdin.is_given("restraint_wt")) {
    messages.object(Check::kIgnoredInput, mdin.where("restraintmask"),
                    "restraintmask has no effect without restraint_wt; set that, to 0 if that is meant");
  } else if (weight == 0) {
    messages.warn(mdin.where("restraint_wt"), "restraint_wt is 0, so nothing is restrained");
  }
  const MaskSource mask{mdin.text("restraintmask"), mdin.where("restraintmask"), messages};
  const std::vector<bool> selected = select_atoms(mask, prmtop, positions);
  report_match(fmt::format("restraintmask {}", excerpt(mask.text)), std::ranges::count(selected, true), mask.where,
               messages);
  std::vector<double> weights(selected.size());
  std::ranges::transform(selected, weights.begin(), [&](bool is_selected) { return is_selected ? weight : 0; });
  return weights;
}

}  // namespace

std::vector<PositionRestraint> position_restraints(const Mdin& mdin, const Prmtop& prmtop, const System& system,
                                                   std::span<const Vec3d> start,
                                                   const std::optional<std::filesystem::path>& reference,
                                                   Messages& messages) {
  if (mdin.integer("ntr") == 0) {
    if (reference) messages.notes.emplace_back("-r is not used, since ntr = 0");
    return {};
  }
  const int atoms = static_cast<int>(prmtop.atoms.size());
  const std::vector<Vec3d> positions =
      reference ? read_restart(*reference, atoms, prmtop.box_shape).state.positions : std::vector<Vec3d>();
  const std::span<const Vec3d> for_mask = reference && mdin.integer("mask_from_ref") == 1 ? positions : start;
  std::vector<double> weights(atoms);
  mdin.attempt([&] {
    weights = mdin.text("restraintmask").empty() ? group_weights(mdin, prmtop, messages)
                                                 : mask_weights(mdin, prmtop, for_mask, messages);
  });
  if (!reference) mdin.fail("ntr", "needs reference positions; give them with -r, which may name the same file as -c");

  std::vector<PositionRestraint> restraints;
  for (int atom = 0; atom < atoms; ++atom) {
    const double stiffness = weights[atom] * kLengthStiffness;
    if (stiffness > 0) restraints.push_back({atom, positions[atom], {stiffness, stiffness, stiffness}});
  }
  centre_restraints(
      system, positions, [](int /*atom*/, int molecule) { return molecule; }, restraints);
  return restraints;
}

}  // namespace tessera::amber
