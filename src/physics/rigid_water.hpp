#pragma once

#include "model/connectivity.hpp"
#include "physics/term.hpp"

namespace tessera {

// SETTLE (Miyamoto and Kollman 1992), on coordinates relative to the oxygen.
template <class Real>
struct RigidWater {
  static constexpr int kAtoms = 3;

  std::array<Real, kAtoms> masses;
  std::array<Real, kAtoms> inverse_masses;
  Real hydrogen_share;  // of the mass, for one hydrogen
  // The molecule in its own plane: the heights of the oxygen above and the hydrogens below the centre of mass.
  Real oxygen_height;
  Real hydrogen_depth;
  Real half_width;

  static auto collect(const MoleculeType& type, const TermContext& /*context*/) {
    return convert_interactions(moving_waters(type), [&](const auto& water) {
      const double oxygen = type.atoms[water.atoms[0]].mass;
      const double hydrogen = type.atoms[water.atoms[1]].mass;
      if (hydrogen != type.atoms[water.atoms[2]].mass) {
        throw InputError(type.defined_at, "the two hydrogens of a rigid water differ in mass; make them equal");
      }
      const double share = hydrogen / (oxygen + 2 * hydrogen);
      const double half = water.parameters.hydrogen_hydrogen / 2;
      const double height = std::sqrt(square(water.parameters.oxygen_hydrogen) - square(half));
      const auto real = [](double value) { return static_cast<Real>(value); };
      return RigidWater{{real(oxygen), real(hydrogen), real(hydrogen)},
                        {real(1 / oxygen), real(1 / hydrogen), real(1 / hydrogen)},
                        real(share),
                        real(2 * share * height),
                        real((1 - 2 * share) * height),
                        real(half)};
    });
  }

  [[nodiscard]] HOST_DEVICE int size() const { return kAtoms; }

  // What to add to the moves of atoms at x for them to end up rigid. NaN if they moved too far.
  [[nodiscard]] HOST_DEVICE Vectors<Real, kAtoms> corrections(const Vectors<Real, kAtoms>& x,
                                                              const Vectors<Real, kAtoms>& moves) const {
    const Vec3<Real> bond_b = x[1] + (moves[1] - moves[0]);
    const Vec3<Real> bond_c = x[2] + (moves[2] - moves[0]);
    const Vec3<Real> oxygen = -hydrogen_share * (bond_b + bond_c);

    // Axes in which the old molecule lies flat and the moved oxygen has no x.
    const Vec3<Real> ez = normalized(cross(x[1], x[2]));
    const Vec3<Real> ex = normalized(cross(oxygen, ez));
    const Vec3<Real> ey = cross(ez, ex);
    const auto in_axes = [&](Vec3<Real> v) { return Vec3<Real>{dot(ex, v), dot(ey, v), dot(ez, v)}; };
    const Vec3<Real> old_b = in_axes(x[1]);
    const Vec3<Real> old_c = in_axes(x[2]);
    const Vec3<Real> b = in_axes(oxygen + bond_b);
    const Vec3<Real> c = in_axes(oxygen + bond_c);

    // Constraint forces act in the old plane, so the heights above it fix the two tilts.
    const Real sin_phi = quotient(dot(ez, oxygen), oxygen_height);
    const Real cos_phi = std::sqrt(mad(-sin_phi, sin_phi, Real{1}));
    const Real sin_psi = quotient(b.z - c.z, 2 * half_width * cos_phi);
    const Real cos_psi = std::sqrt(mad(-sin_psi, sin_psi, Real{1}));
    const Real width = half_width * cos_psi;
    const Real skew = half_width * sin_psi * sin_phi;
    const Real y_b = -hydrogen_depth * cos_phi - skew;
    const Real y_c = -hydrogen_depth * cos_phi + skew;

    // They exert no torque, which fixes the turn within the plane.
    const Real alpha = width * (old_c.x - old_b.x) + old_b.y * y_b + old_c.y * y_c;
    const Real beta = width * (old_b.y - old_c.y) + old_b.x * y_b + old_c.x * y_c;
    const Real gamma = old_b.x * b.y - b.x * old_b.y + old_c.x * c.y - c.x * old_c.y;
    const Real length2 = square(alpha) + square(beta);
    const Real sin_theta = quotient(alpha * gamma - beta * std::sqrt(length2 - square(gamma)), length2);
    const Real cos_theta = std::sqrt(mad(-sin_theta, sin_theta, Real{1}));

    const auto shift_to = [&](Real to_x, Real to_y, Vec3<Real> from) {
      return mad(mad(to_x, cos_theta, mad(-to_y, sin_theta, -from.x)), ex,
                 mad(to_x, sin_theta, mad(to_y, cos_theta, -from.y)) * ey);
    };
    const Vec3<Real> shift_b = shift_to(-width, y_b, b);
    const Vec3<Real> shift_c = shift_to(width, y_c, c);
    // Taking the oxygen's shift from the balance of momentum keeps rounding from pushing the molecule along.
    return {(-masses[1] * inverse_masses[0]) * (shift_b + shift_c), shift_b, shift_c};
  }
};

}  // namespace tessera
