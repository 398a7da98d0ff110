#include "physics/pull/tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace tessera {
namespace {

std::vector<std::vector<PullUse>> uses_by_group(const Pull& pull) {
  std::vector<std::vector<PullUse>> uses(pull.groups.size());
  for (int number = 0; number < std::ssize(pull.coordinates); ++number) {
    const PullCoordinate& coordinate = pull.coordinates[number];
    // A cylinder has a centre of its own in place of its first group's.
    const int first = coordinate.geometry == PullGeometry::kCylinder ? 1 : 0;
    for (int end = first; end < 2 * vectors_of(coordinate.geometry); ++end) {
      if (coordinate.groups[end] != PullCoordinate::kOrigin) uses[coordinate.groups[end]].push_back({number, end});
    }
  }
  return uses;
}

// A cylinder's axis goes through its second centre.
Vec3d axes_of(const std::vector<PullUse>& uses, const Pull& pull) {
  Vec3d axes;
  for (const PullUse use : uses) {
    const PullCoordinate& coordinate = pull.coordinates[use.coordinate];
    const Vec3d own = coordinate.geometry == PullGeometry::kCylinder ? Vec3d{1, 1, 1} : axes_that_count(coordinate);
    for (int axis = 0; axis < 3; ++axis) axes[axis] = std::max(axes[axis], own[axis]);
  }
  return axes;
}

}  // namespace

PullTables::PullTables(const Pull& pull) : centres(pull.groups.size()) {
  const auto add_members = [&](const PullGroup& group, int centre, double unit) {
    atoms.insert(atoms.end(), group.atoms.begin(), group.atoms.end());
    for (const double weight : group.weights) members.push_back({centre, weight / unit});
  };
  int number = 0;
  for (const std::vector<PullUse>& own : uses_by_group(pull)) {
    const PullGroup& group = pull.groups[number];
    const int first_use = static_cast<int>(uses.size());
    uses.insert(uses.end(), own.begin(), own.end());
    const Centring centring = own.empty() ? Centring::kAsFollowed : group.centring;
    centres[number] = {centring, group.anchor, number, axes_of(own, pull), first_use, static_cast<int>(uses.size())};
    if (!own.empty()) add_members(group, number, std::accumulate(group.weights.begin(), group.weights.end(), 0.0));
    if (centring == Centring::kNearAnchor || centring == Centring::kNearCentre) {
      const int anchor = centres[number].anchor = static_cast<int>(centres.size());
      centres.push_back({Centring::kAsFollowed, 0, anchor, {}, 0, 0});
      add_members({"", {group.anchor}, {1}}, anchor, 1);
    }
    ++number;
  }

  members_of_centres = static_cast<int>(members.size());
  for (number = 0; number < std::ssize(pull.coordinates); ++number) {
    if (pull.coordinates[number].geometry != PullGeometry::kCylinder) continue;
    const PullGroup& group = pull.groups[pull.coordinates[number].groups[0]];
    add_members(group, number, std::ranges::max(group.weights));
  }
}

std::string describe(PullTrouble trouble, int index, const Pull& pull) {
  const int number = index + 1;
  if (trouble == PullTrouble::kGroupTooWide) {
    const int group = number - static_cast<int>(pull.coordinates.size());
    const bool has_centre = pull.groups[group - 1].centring == Centring::kNearCentre;
    return fmt::format(
        "pull group {0} ({1}) is too wide for the box to have a centre: an atom is nearly half a box from {2}", group,
        pull.groups[group - 1].name,
        has_centre ? "it. Use a smaller group or a larger box, or leave the wide directions out of pull-coord*-dim"
                   : fmt::format("its reference atom {}. Name a central atom as pull-group{}-pbcatom and set "
                                 "pull-pbc-ref-prev-step-com = yes, or use a smaller group or a larger box",
                                 pull.groups[group - 1].anchor + 1, group));
  }
  if (trouble == PullTrouble::kVectorTooLong) {
    return fmt::format(
        "the distance between the groups of pull coordinate {0} reaches half the box, where it would jump to another "
        "image. Use a larger box, pull less far, or set pull-coord{0}-geometry = direction-periodic",
        number);
  }
  if (trouble == PullTrouble::kEmptyCylinder) {
    return fmt::format(
        "the cylinder of pull coordinate {0} holds no atom. Name the layer first in pull-coord{0}-groups, or raise "
        "pull-cylinder-r",
        number);
  }
  if (trouble == PullTrouble::kReferenceOutOfRange) {
    return fmt::format(
        "the reference of pull coordinate {0} is {1}. Change pull-coord{0}-init or pull-coord{0}-rate{2}", number,
        is_angle(pull.coordinates[index].geometry) ? "outside 0 to 180 degrees" : "negative",
        is_angle(pull.coordinates[index].geometry) ? "" : ", or use the geometry direction");
  }
  return fmt::format("the value or the force of {} {} is not a finite number. {}",
                     pull.is_ambers ? "restraint" : "pull coordinate", number,
                     pull.formulas.empty() ? "Check that its groups differ" : "Check the expressions that involve it");
}

}  // namespace tessera
