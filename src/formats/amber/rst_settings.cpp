#include "formats/amber/rst_settings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/amber/nmr_records.hpp"
#include "formats/amber/units.hpp"
#include "formats/text.hpp"

namespace tessera::amber {
namespace {

void read_well(const Namelist& record, const std::string& ending, FlatWell& well) {
  well = {number(record, "r1" + ending, well.outer_low),      number(record, "r2" + ending, well.low),
          number(record, "r3" + ending, well.high),           number(record, "r4" + ending, well.outer_high),
          number(record, "rk2" + ending, well.low_stiffness), number(record, "rk3" + ending, well.high_stiffness)};
}

FlatWell in_our_units(const Namelist& record, const FlatWell& well, int points, const char* ending) {
  if (!std::ranges::is_sorted(std::array{well.outer_low, well.low, well.high, well.outer_high}))
    throw InputError(record.where,
                     fmt::format("the bounds are out of order; make r1{0} <= r2{0} <= r3{0} <= r4{0}", ending));
  const double unit = points == 2 ? kAngstrom : kDegree;
  const double stiffness = points == 2 ? kLengthStiffness : kAngleStiffness;
  return {well.outer_low * unit,
          well.low * unit,
          well.high * unit,
          well.outer_high * unit,
          well.low_stiffness * stiffness,
          well.high_stiffness * stiffness};
}

// Either may be left at 0.
void make_equal(const Namelist& record, const char* keys, double& a, double& b) {
  if (a != b && a != 0 && b != 0)
    throw InputError(record.where, fmt::format("with jar = 1, {} must be equal; give only the first", keys));
  a = b = a != 0 ? a : b;
}

}  // namespace

// A spring whose rest value moves.
void RstSettings::steer(const Namelist& record) {
  constexpr double kHarmonicReach = 100;
  make_equal(record, "r2 and r3", first_.low, first_.high);
  make_equal(record, "r2a and r3a", last_.low, last_.high);
  make_equal(record, "rk2 and rk3", first_.low_stiffness, first_.high_stiffness);
  make_equal(record, "rk2 and rk2a", first_.low_stiffness, last_.low_stiffness);
  make_equal(record, "rk2 and rk3a", first_.low_stiffness, last_.high_stiffness);
  first_.high_stiffness = first_.low_stiffness;
  if (first_.low_stiffness == 0) throw InputError(record.where, "with jar = 1, this restraint steers; give it rk2");
  if (last_assignment(record, "r2a") == nullptr && last_assignment(record, "r3a") == nullptr)
    throw InputError(record.where, "with jar = 1, this restraint steers; give its last target as r2a");
  for (FlatWell* well : {&first_, &last_}) {
    well->outer_low = well->low - kHarmonicReach;
    well->outer_high = well->high + kHarmonicReach;
  }
}

void RstSettings::read_axes(const Namelist& record, PullCoordinate& coordinate) {
  for (const auto& [index, entry] : list_entries(record, "fxyz")) {
    if (index > 3 || !lists_word("0 1", entry.text))
      throw InputError(entry.where, "fxyz is not valid; write 0 or 1 for each of x, y and z");
    axes_[static_cast<int>(index) - 1] = entry.text == "1" ? 1 : 0;
  }
  lists_components_ = whole_number(record, "outxyz", lists_components_);
  if (norm2(axes_) == 0) throw InputError(record.where, "fxyz leaves out every axis; make one of them 1");
  if (coordinate.geometry != PullGeometry::kDistance && (norm2(axes_) < 3 || lists_components_ != 0)) {
    throw InputError(record.where,
                     "fxyz and outxyz, which carry over, are for distances; set fxyz = 1,1,1 and outxyz = 0 here");
  }
  coordinate.axes = axes_;
  coordinate.lists_components = lists_components_ == 1;
  if (norm2(axes_) > 1) return;
  // Along one axis it has a sign: the first point less the second.
  coordinate.geometry = PullGeometry::kDirection;
  coordinate.direction = -axes_;
}

PullCoordinate RstSettings::read(const Namelist& record, int points, bool has_groups, std::int64_t steered_steps) {
  using enum PullGeometry;
  PullCoordinate coordinate{.geometry = points == 2 ? kDistance : points == 3 ? kAngle : kDihedral};
  read_well(record, "", first_);
  read_well(record, "a", last_);
  stride_ = whole_number(record, "ninc", stride_);
  is_geometric_ = whole_number(record, "imult", is_geometric_);
  is_soft_ = whole_number(record, "ialtd", is_soft_);
  averages_distances_ = whole_number(record, "ir6", averages_distances_);
  if (averages_distances_ != 0 && has_groups && points == 2)
    throw InputError(record.where, "ir6 = 1 is not supported by this version, whose groups are centres of mass");
  if (is_soft_ == 1 && points == 2) coordinate.shape = PullShape::kSoftWell;
  read_axes(record, coordinate);

  StepRange& steps = coordinate.steps;
  steps = {whole_number(record, "nstep1"), whole_number(record, "nstep2"), std::max<std::int64_t>(stride_, 1),
           is_geometric_ > 0};
  coordinate.is_steered = steered_steps >= 0;
  if (coordinate.is_steered) {
    steer(record);
    steps.last = steered_steps;
  }
  if (steps.last != 0 && steps.last < steps.first)
    throw InputError(record.where, "this restraint ends before it starts; make nstep1 <= nstep2");
  const bool varies = (coordinate.is_steered || whole_number(record, "ifvari") > 0) && steps.last > steps.first;
  coordinate.well = in_our_units(record, first_, points, "");
  coordinate.last_well = varies ? in_our_units(record, last_, points, "a") : coordinate.well;
  if (varies && steps.is_geometric &&
      std::min({first_.low_stiffness, first_.high_stiffness, last_.low_stiffness, last_.high_stiffness}) <= 0)
    throw InputError(record.where, "imult cannot go from or to 0; make rk2, rk3, rk2a and rk3a positive");
  return coordinate;
}

}  // namespace tessera::amber
