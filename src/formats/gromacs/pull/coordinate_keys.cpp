#include "formats/gromacs/pull/coordinate_keys.hpp"

#include <fmt/core.h>

#include <limits>

#include "formats/gromacs/pull/formula_parser.hpp"
#include "formats/text.hpp"

namespace tessera {
namespace {

using enum PullGeometry;

void read_groups(const NumberedKeys& keys, int group_count, PullCoordinate& coordinate) {
  const std::vector<std::string_view> words = split_words(keys.text("groups"));
  const int count = 2 * vectors_of(coordinate.geometry);
  if (std::ssize(words) != count) keys.fail("groups", fmt::format("must list {} groups for this geometry", count));
  for (int end = 0; end < count; ++end) {
    const std::int64_t number = parse_integer(words[end]).value_or(-1);
    if (number < 0 || number > group_count)
      keys.fail("groups", fmt::format("is out of range; use 1 to pull-ngroups = {}, or 0 for the origin", group_count));
    coordinate.groups[end] = static_cast<int>(number) - 1;
    if (end % 2 == 1 && coordinate.groups[end] == coordinate.groups[end - 1])
      keys.fail("groups", "has a vector from a group to itself; name two different groups");
  }
  const bool starts_at_origin = coordinate.groups[0] == PullCoordinate::kOrigin;
  if (coordinate.geometry == kCylinder && starts_at_origin)
    keys.fail("groups", "starts at the origin, but a cylinder needs atoms; name a group first");
  coordinate.origin = keys.vector("origin");
  if (count > 0 && !starts_at_origin && coordinate.origin != Vec3d{})
    keys.fail("origin", "needs 0 as the first of the groups; change them, or leave it out");
}

void read_axes(const NumberedKeys& keys, PullCoordinate& coordinate) {
  const std::vector<std::string_view> words = split_words(keys.text("dim", "Y Y Y"));
  for (int axis = 0; axis < 3; ++axis) {
    const char answer = words.size() == 3 ? to_lower(words[axis][0]) : ' ';
    if (answer != 'y' && answer != 'n') keys.fail("dim", "is not valid; write Y or N for each of x, y and z");
    coordinate.axes[axis] = answer == 'y' ? 1 : 0;
  }
  const int least = coordinate.geometry == kDihedral ? 3 : is_angle(coordinate.geometry) ? 2 : 1;
  if (norm2(coordinate.axes) < least) keys.fail("dim", fmt::format("needs at least {} Y for this geometry", least));
}

void read_direction(const Mdp& mdp, const NumberedKeys& keys, PullCoordinate& coordinate, Messages& messages) {
  const Vec3d vector = keys.vector("vec");
  const PullGeometry geometry = coordinate.geometry;
  if (geometry != kDirection && geometry != kCylinder && geometry != kPeriodicDirection && geometry != kAngleToAxis) {
    if (vector != Vec3d{})
      mdp.object(Check::kIgnoredInput, keys.key("vec"), "has no effect with this geometry; remove it", messages);
    return;
  }
  if (norm2(vector) == 0) keys.fail("vec", "gives no direction; write three numbers that are not all 0");
  if (scaled(vector, coordinate.axes) != vector)
    keys.fail("vec", fmt::format("points along an axis that {} leaves out; change one of them", keys.key("dim")));
  coordinate.direction = (1 / norm(vector)) * vector;
}

void read_potential(const Mdp& mdp, const NumberedKeys& keys, PullCoordinate& coordinate) {
  const std::string_view type = split_words(kPullTypes)[keys.choice("type", kPullTypes)];
  if (type == "constraint" || type == "external-potential")
    keys.fail("type",
              "is not supported by this version, which has umbrella, constant-force and the flat-bottomed ones");
  const double stiffness = keys.real("k");
  if (!mdp.is("free-energy", "no") && keys.real("kb", stiffness) != stiffness)
    keys.fail("kb", "makes pulling depend on lambda, which is not supported by this version");
  const double unit = is_angle(coordinate.geometry) ? kPi / 180 : 1;
  const double reference = unit * keys.real("init");
  constexpr double kNoBound = std::numeric_limits<double>::infinity();
  coordinate.shape = type == "constant-force" ? PullShape::kSlope : PullShape::kWell;
  coordinate.last_well = coordinate.well = {-kNoBound,
                                            reference,
                                            reference,
                                            kNoBound,
                                            type == "flat-bottom" ? 0 : stiffness,
                                            type == "flat-bottom-high" ? 0 : stiffness};
  coordinate.rate = unit * keys.real("rate");
}

}  // namespace

PullCoordinate read_coordinate(const Mdp& mdp, int number, Pull& pull, Messages& messages) {
  const NumberedKeys keys(mdp, "coord", number);
  PullCoordinate coordinate{.geometry = static_cast<PullGeometry>(keys.choice("geometry", kPullGeometries))};
  read_potential(mdp, keys, coordinate);
  read_groups(keys, static_cast<int>(pull.groups.size()), coordinate);
  read_axes(keys, coordinate);
  read_direction(mdp, keys, coordinate, messages);
  if (coordinate.geometry != kTransformation) return coordinate;
  if (!keys.has("expression")) keys.fail("expression", "is needed for a transformation; write one such as x1 - x2");
  coordinate.first_node = static_cast<int>(pull.formulas.size());
  parse_formula(keys.text("expression"), number - 1, mdp.where(keys.key("expression")), pull.formulas);
  coordinate.end_node = static_cast<int>(pull.formulas.size());
  return coordinate;
}

}  // namespace tessera
