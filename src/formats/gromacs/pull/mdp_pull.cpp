#include "formats/gromacs/pull/mdp_pull.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "formats/gromacs/pull/coordinate_keys.hpp"
#include "formats/pull_start.hpp"
#include "formats/text.hpp"

namespace tessera {
namespace {

void read_weights(const Mdp& mdp, const NumberedKeys& keys, const std::vector<double>& masses, PullGroup& group) {
  group.weights = keys.has("weights") ? mdp.reals(keys.key("weights")) : std::vector(group.atoms.size(), 1.0);
  if (group.weights.size() != group.atoms.size())
    keys.fail("weights", fmt::format("must have a number for each of the group's {} atoms", group.atoms.size()));
  if (std::ranges::min(group.weights) < 0) keys.fail("weights", "has a negative weight; make each 0 or more");
  // One atom is its own centre, even a virtual site.
  if (group.atoms.size() == 1) return group.weights.assign(1, 1);
  for (std::size_t i = 0; i < group.atoms.size(); ++i) group.weights[i] *= masses[group.atoms[i]];
  if (std::ranges::max(group.weights) == 0)
    keys.fail(keys.has("weights") ? "weights" : "name", "leaves the group without mass; include an atom that has some");
}

PullGroup read_group(const Mdp& mdp, int number, const std::vector<double>& masses, IndexGroups& groups) {
  const NumberedKeys keys(mdp, "group", number);
  if (!keys.has("name")) keys.fail("name", "must name an index group; set it, or lower pull-ngroups");
  const std::string key = keys.key("name");
  PullGroup group{std::string(mdp.text(key)), groups.atoms_of({key, {mdp.text(key)}, mdp.where(key)}), {}};
  if (group.atoms.empty()) keys.fail("name", "has no atoms; name a group that has some");
  if (std::ranges::max(group.atoms) >= std::ssize(masses)) keys.fail("name", "has atoms that the system lacks");
  read_weights(mdp, keys, masses, group);

  const std::int64_t anchor = keys.has("pbcatom") ? mdp.integer(keys.key("pbcatom")) : 0;
  if (anchor > std::ssize(masses)) keys.fail("pbcatom", fmt::format("is past the system's {} atoms", masses.size()));
  if (group.atoms.size() == 1) return group;
  group.centring = mdp.is("pull-pbc-ref-prev-step-com", "yes") ? Centring::kNearCentre : Centring::kNearAnchor;
  if (anchor < 0) group.centring = Centring::kCosine;
  group.anchor = anchor > 0 ? static_cast<int>(anchor) - 1 : group.atoms[(group.atoms.size() - 1) / 2];
  return group;
}

// Such a centre is known along one axis, which only one box vector may cross.
void choose_cosine_axes(const Mdp& mdp, const Box& box, const RunParameters& run, Pull& pull) {
  std::vector<Vec3d> axes(pull.groups.size());
  for (const PullCoordinate& coordinate : pull.coordinates) {
    for (int end = 0; end < 2 * vectors_of(coordinate.geometry); ++end) {
      if (coordinate.groups[end] != PullCoordinate::kOrigin) axes[coordinate.groups[end]] += coordinate.axes;
    }
  }
  for (int number = 0; number < std::ssize(pull.groups); ++number) {
    if (pull.groups[number].centring != Centring::kCosine) continue;
    const Vec3d used = axes[number];
    const int axis = pull.groups[number].anchor = used.x > 0 ? 0 : used.y > 0 ? 1 : 2;
    const NumberedKeys keys(mdp, "group", number + 1);
    if (used[axis] != 0 && (run.shears() || (run.walls && axis == 2)))
      keys.fail("pbcatom", "asks for cosine weighting, which cannot go across walls or with shear; name an atom");
    if (norm2(used) == square(used[axis]) &&
        (used[axis] == 0 || std::ranges::count_if(box.vectors, [&](Vec3d v) { return v[axis] != 0; }) == 1))
      continue;
    keys.fail("pbcatom", "asks for cosine weighting, which needs one Y in dim, on an axis that is not skewed");
  }
}

void check_against_run(const Mdp& mdp, const Pull& pull, const RunParameters& run, Messages& messages) {
  for (int number = 1; number <= std::ssize(pull.coordinates); ++number) {
    const PullCoordinate& coordinate = pull.coordinates[number - 1];
    const NumberedKeys keys(mdp, "coord", number);
    const auto moves_along = [&](const CoupledAxes& axes) {
      return axes.compressibility > 0 && scaled(axes.members, coordinate.direction) != Vec3d{};
    };
    if (coordinate.geometry == PullGeometry::kPeriodicDirection && run.barostat &&
        std::ranges::any_of(run.barostat->axes, moves_along))
      keys.fail("geometry", "needs a box that is fixed along its vector; set that compressibility to 0");
    if (coordinate.geometry == PullGeometry::kPeriodicDirection && run.shears())
      keys.fail("geometry", "needs a box that does not shear; make the last three compressibilities 0");
    if (coordinate.groups[0] == PullCoordinate::kOrigin && run.motion_removal) {
      mdp.warn(keys.key("groups"), "pulls from a fixed point, which comm-mode works against; set that to None",
               messages);
    }
  }
}

// Adds the first values to the references that ask for it, and refuses a start at which pulling has no meaning.
void apply_start(const Mdp& mdp, const State& start, const RunParameters& run, Pull& pull) {
  Pull unmoved = pull;
  std::vector<bool> is_relative;
  for (PullCoordinate& coordinate : unmoved.coordinates) {
    const int number = static_cast<int>(is_relative.size()) + 1;
    is_relative.push_back(NumberedKeys(mdp, "coord", number).choice("start", "no yes") == 1);
    if (is_relative.back()) coordinate.rate = coordinate.well.low = coordinate.well.high = 0;
    coordinate.last_well = coordinate.well;
  }
  const auto values_of = [&](const Pull& one) {
    return pull_values(one, run.periodic_cell(start.box), start.positions, run.first_step, run.time_at(run.first_step),
                       mdp.where("pull"));
  };
  const std::vector<double> values = values_of(unmoved);
  for (std::size_t i = 0; i < values.size(); ++i) {
    PullCoordinate& coordinate = pull.coordinates[i];
    if (is_relative[i]) coordinate.well.low = coordinate.well.high += values[i];
    coordinate.last_well = coordinate.well;
  }
  static_cast<void>(values_of(pull));
}

PullOutput pull_output(const Mdp& mdp) {
  return {.values = mdp.count("pull-nstxout"),
          .forces = mdp.count("pull-nstfout"),
          .averages_values = mdp.is("pull-xout-average", "yes"),
          .averages_forces = mdp.is("pull-fout-average", "yes"),
          .has_references = mdp.is("pull-print-ref-value", "yes"),
          .has_components = mdp.is("pull-print-components", "yes"),
          .has_centres = mdp.is("pull-print-com", "yes")};
}

}  // namespace

void add_pull(const Mdp& mdp, const System& system, const State& start, IndexGroups& groups, RunParameters& run,
              Messages& messages) {
  if (!mdp.is("pull", "yes")) return;
  constexpr int kMost = 1 << 16;
  const int group_count = mdp.integer_between("pull-ngroups", 1, kMost);
  const int coordinate_count = mdp.integer_between("pull-ncoords", 1, kMost);
  check_numbered_keys(mdp, group_count, coordinate_count, messages);

  std::vector<double> masses;
  system.for_each_atom([&](const Atom& atom, int /*number*/) { masses.push_back(atom.mass); });
  Pull pull;
  pull.cylinder_radius = mdp.positive("pull-cylinder-r");
  pull.output = pull_output(mdp);
  for (int number = 1; number <= group_count; ++number) pull.groups.push_back(read_group(mdp, number, masses, groups));
  for (int number = 1; number <= coordinate_count; ++number)
    pull.coordinates.push_back(read_coordinate(mdp, number, pull, messages));
  choose_cosine_axes(mdp, start.box, run, pull);
  check_against_run(mdp, pull, run, messages);
  apply_start(mdp, start, run, pull);
  run.biases.pull = std::move(pull);
}

}  // namespace tessera
