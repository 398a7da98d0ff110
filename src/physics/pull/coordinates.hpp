// From the centres to each coordinate's value, energy and force, and from there back to the atoms.
#pragma once

#include "physics/pull/centres.hpp"
#include "physics/pull/formula.hpp"

namespace tessera {

template <class P>
struct PullCoordinates {
  PullCentres<P> centres;
  std::span<const PullCoordinate> coordinates;
  std::span<const PullWeight> weights;
  const PullUse* uses;
  const FormulaNode* nodes;
  NodeWork* node_work;
  CylinderSums* cylinders;  // by coordinate, like the next two
  PullReading* readings;
  int* troubles;
  double cylinder_radius;
  bool is_ambers;

  // Once the centres are summed.
  HOST_DEVICE void add_to_cylinder(PullMember member, Unwrapped<P> place, PullTime now) const {
    const PullCoordinate& coordinate = coordinates[member.centre];
    const Vec3d on_axis = centre_of(coordinate, 1) - middle_of(well_at(coordinate, now)) * coordinate.direction;
    cylinder_part(member, place, on_axis).add_to(cylinders[member.centre]);
  }

  // Once the cylinders are summed too. It passes over a formula.
  HOST_DEVICE void read(int number, PullTime now) const {
    const PullCoordinate& coordinate = coordinates[number];
    if (coordinate.geometry == PullGeometry::kTransformation) return;
    PullReading& reading = readings[number];
    const FlatWell well = well_at(coordinate, now);
    PullVectors vectors{};
    UNROLL for (int i = 0; i < 3; ++i) {
      if (i < vectors_of(coordinate.geometry)) vectors[i] = read_vector(number, i, middle_of(well));
    }
    const PullValue value = value_of(coordinate.geometry, vectors, coordinate.direction);
    reading.vectors = vectors;
    reading.gradients = value.gradients;
    set_value(number, value.value, well, now);
  }

  // After all others, and on one thread.
  HOST_DEVICE void read_formulas(PullTime now) const {
    const int count = static_cast<int>(coordinates.size());
    for (int number = 0; number < count; ++number) {
      const PullCoordinate& coordinate = coordinates[number];
      if (coordinate.geometry != PullGeometry::kTransformation) continue;
      const double value = evaluate_formula(nodes, node_work, coordinate.first_node, coordinate.end_node, now.time,
                                            [&](int other) { return readings[other].value; });
      set_value(number, value, well_at(coordinate, now), now);
    }
    for (int number = count - 1; number >= 0; --number) {
      const PullCoordinate& coordinate = coordinates[number];
      if (!std::isfinite(readings[number].force)) note(number, PullTrouble::kNotFinite);
      if (coordinate.geometry != PullGeometry::kTransformation) continue;
      differentiate_formula(nodes, node_work, coordinate.first_node, coordinate.end_node, readings[number].force,
                            [&](int other, double force) { readings[other].force += force; });
    }
  }

  // These two need nothing but the readings.
  [[nodiscard]] HOST_DEVICE Vec3d force_on_centre(int number) const {
    const PullCentre& centre = centres.centres[number];
    Vec3d force;
    KEEP_ROLLED for (int i = centre.first_use; i < centre.end_use; ++i) {
      const PullUse use = uses[i];
      if (coordinates[use.coordinate].is_passive) continue;
      const PullReading& reading = readings[use.coordinate];
      force += (use.end % 2 == 0 ? -reading.force : reading.force) *
               (reading.gradients[use.end / 2] + reading.radial_gradient);
    }
    return force;
  }

  [[nodiscard]] HOST_DEVICE Vec3d force_in_cylinder(PullMember member, Unwrapped<P> place) const {
    const PullReading& reading = readings[member.centre];
    const Vec3d direction = coordinates[member.centre].direction;
    const CylinderPart part = cylinder_part(member, place, reading.centres[1] - reading.reference * direction);
    return (-reading.force * reading.inverse_weight) *
           (part.weight * direction + (part.height - reading.mean_height) * part.slope);
  }

 private:
  HOST_DEVICE void note(int number, PullTrouble trouble) const {
    if (troubles[number] == 0) troubles[number] = static_cast<int>(trouble);
  }

  [[nodiscard]] HOST_DEVICE Vec3d centre_of(const PullCoordinate& coordinate, int end) const {
    const int group = coordinate.groups[end];
    return group == PullCoordinate::kOrigin ? coordinate.origin : centres.position(group);
  }

  [[nodiscard]] HOST_DEVICE CylinderPart cylinder_part(PullMember member, Unwrapped<P> place, Vec3d on_axis) const {
    return {member, place, centres.lattice->box(), on_axis, coordinates[member.centre].direction, cylinder_radius};
  }

  // Returns its centre's height above the point that the atoms were summed around.
  [[nodiscard]] HOST_DEVICE double read_cylinder(int number) const {
    const CylinderSums& sums = cylinders[number];
    PullReading& reading = readings[number];
    if (sums.weight.units == 0) note(number, PullTrouble::kEmptyCylinder);
    const double inverse_weight = sums.weight.units == 0 ? 0 : 1 / sums.weight.value();
    const double height = inverse_weight * sums.height.value();
    reading.inverse_weight = inverse_weight;
    reading.radial_gradient = inverse_weight * (sums.slope_by_height.value() - height * sums.slope.value());
    return reading.mean_height = height;
  }

  [[nodiscard]] HOST_DEVICE Vec3d read_vector(int number, int which, double reference) const {
    const PullCoordinate& coordinate = coordinates[number];
    const Vec3d to = centre_of(coordinate, 2 * which + 1);
    const Vec3d from = coordinate.geometry == PullGeometry::kCylinder
                           ? to + (read_cylinder(number) - reference) * coordinate.direction
                           : centre_of(coordinate, 2 * which);
    readings[number].centres[2 * which] = from;
    readings[number].centres[2 * which + 1] = to;
    if (is_ambers) return scaled(to - from, coordinate.axes);

    const Box box = centres.lattice->box();
    const Images<double> images(box);
    const bool is_periodic = coordinate.geometry == PullGeometry::kPeriodicDirection;
    const Vec3d expected = (is_periodic ? reference : 0) * coordinate.direction;
    const Vec3d rest = images.nearest(fractions_of(box, to - from - expected));
    const Vec3d axes = axes_that_count(coordinate);
    if (!is_periodic && (images.is_about_to_jump(rest, axes, kLongestPullVector) ||
                         images.is_longer_than(rest, axes, kLongestPullVector)))
      note(number, PullTrouble::kVectorTooLong);
    return scaled(rest, coordinate.axes) + expected;
  }

  HOST_DEVICE void set_value(int number, double value, const FlatWell& well, PullTime now) const {
    const PullCoordinate& coordinate = coordinates[number];
    const double reference = middle_of(well);
    const bool turns = coordinate.geometry == PullGeometry::kDihedral && coordinate.shape != PullShape::kSlope;
    const double turned = turns ? in_turn_nearest(value, reference) : value;
    const Sample<double> potential = pull_energy(coordinate.shape, well, turned);
    const double weight = weight_at(weights, now.step);
    PullReading& reading = readings[number];
    reading.value = value;
    reading.turned_value = turned;
    reading.reference = turns && !is_ambers ? in_turn_nearest(reference, 0) : reference;
    reading.acts = acts(coordinate, now.step) ? 1 : 0;
    reading.energy = weight * potential.energy;
    reading.force = reading.own_force = 0 - weight * potential.slope;

    if (!std::isfinite(value + potential.slope)) note(number, PullTrouble::kNotFinite);
    const bool is_bend = is_angle(coordinate.geometry) && coordinate.geometry != PullGeometry::kDihedral;
    constexpr double kRounding = 1e-6;
    if (!is_ambers && (is_bend || coordinate.geometry == PullGeometry::kDistance) &&
        (reference < -kRounding || (is_bend && reference > kPi + kRounding)))
      note(number, PullTrouble::kReferenceOutOfRange);
  }
};

}  // namespace tessera
