// The centres of the pull groups, and how they depend on their atoms.
#pragma once

#include <span>

#include "core/lattice.hpp"
#include "physics/pull/images.hpp"
#include "physics/pull/potential.hpp"
#include "physics/pull/tables.hpp"

namespace tessera {

// Of a box. A vector is refused there, a little before it would jump to another image.
inline constexpr double kLongestPullVector = 0.49;

template <class P>
HOST_DEVICE Vec3d fractions_of(Unwrapped<P> place) {
  constexpr double kBoxesPerUnit = 1.0 / (typename P::Coordinate{1} << kBoxBits<P>);
  return mad(kBoxesPerUnit, place.position.template as<typename P::Int>().template as<double>(),
             place.images.template as<double>());
}

// A centre is the sum of its atoms' offsets from a reference that the previous step has left. So one sum over the ranks
// gives all centres.
template <class P>
struct PullCentres {
  using Real = typename P::Real;

  const Lattice<P>* lattice;
  const PullCentre* centres;
  Vec3d* references;  // in fractions of the box vectors
  PullVectorSum* sums;
  int* troubles;  // by centre

  HOST_DEVICE void add(PullMember member, Unwrapped<P> place, bool checks_width) const {
    const PullCentre centre = centres[member.centre];
    const Box box = lattice->box();
    Vec3d term = place.cartesian(box);
    if (centre.centring == Centring::kCosine) {
      term = phase_of(centre, place);
    } else if (centre.centring != Centring::kAsFollowed) {
      const Images<Real> images(box);
      const Vec3<Real> offset = images.nearest(fractions_of(place) - references[member.centre]);
      // Around an anchor the margin is wider than a bond, so no molecule can reach across it unnoticed.
      const auto limit = static_cast<Real>(centre.centring == Centring::kNearAnchor ? 0.45 : kLongestPullVector);
      if (checks_width && images.is_about_to_jump(offset, centre.axes.as<Real>(), limit))
        set_flag(troubles[member.centre]);
      term = offset.template as<double>();
    }
    sums[member.centre].add(member.weight * term);
  }

  // From the sums of all ranks.
  [[nodiscard]] HOST_DEVICE Vec3d position(int number) const {
    const PullCentre& centre = centres[number];
    const Vec3d sum = sums[number].value();
    if (centre.centring == Centring::kAsFollowed) return sum;
    if (centre.centring != Centring::kCosine) return from_fractions(lattice->box(), references[number]) + sum;
    const double turns = std::atan2(sum.y, sum.x) / (2 * kPi);
    return (turns - std::floor(turns)) * period_of(centre) * unit_vector(centre.cosine_axis);
  }

  // What the next step's reference will be.
  [[nodiscard]] HOST_DEVICE Vec3d next_reference(int number, bool from_anchor) const {
    const PullCentre& centre = centres[number];
    // A cosine's has no need of one, and holds what its atoms' shares of a force follow from.
    if (centre.centring == Centring::kCosine) return sums[number].value();
    const bool follows_itself = centre.centring == Centring::kNearCentre && !from_anchor;
    return fractions_of(lattice->box(), position(follows_itself ? number : centre.anchor));
  }

  // The part of a force on the centre that acts on this atom.
  [[nodiscard]] HOST_DEVICE double share(PullMember member, Unwrapped<P> place, Vec3d next_reference) const {
    const PullCentre& centre = centres[member.centre];
    if (centre.centring != Centring::kCosine) return member.weight;
    return member.weight * dot(next_reference, phase_of(centre, place)) / norm2(next_reference);
  }

 private:
  HOST_DEVICE static Vec3d unit_vector(int axis) { return Vec3<bool>{axis == 0, axis == 1, axis == 2}.as<double>(); }

  [[nodiscard]] HOST_DEVICE double period_of(const PullCentre& centre) const {
    const Vec3d along = unit_vector(centre.cosine_axis);
    const Box box = lattice->box();
    return std::fmax(std::abs(dot(box.vectors[0], along)),
                     std::fmax(std::abs(dot(box.vectors[1], along)), std::abs(dot(box.vectors[2], along))));
  }

  [[nodiscard]] HOST_DEVICE Vec3d phase_of(const PullCentre& centre, Unwrapped<P> place) const {
    const double angle = 2 * kPi * place.cartesian(lattice->box())[centre.cosine_axis] / period_of(centre);
    return {std::cos(angle), std::sin(angle), 0};
  }
};

// An atom's weight in a cylinder falls smoothly to zero at its radius.
struct CylinderPart {
  double weight = 0;
  double height = 0;
  Vec3d slope;  // the gradient of the weight

  template <class P>
  HOST_DEVICE CylinderPart(PullMember member, Unwrapped<P> place, const Box& box, Vec3d on_axis, Vec3d direction,
                           double radius) {
    const Vec3d offset =
        Images<typename P::Real>(box).nearest(fractions_of(place) - fractions_of(box, on_axis)).template as<double>();
    height = dot(offset, direction);
    const Vec3d radial = offset - height * direction;
    const double inside = std::fmax(0, 1 - norm2(radial) / square(radius));
    weight = member.weight * square(inside);
    slope = (-4 * member.weight * inside / square(radius)) * radial;
  }

  HOST_DEVICE void add_to(CylinderSums& sums) const {
    if (weight == 0) return;
    sums.weight.add(weight);
    sums.height.add(weight * height);
    sums.slope.add(slope);
    sums.slope_by_height.add(height * slope);
  }
};

}  // namespace tessera
