#pragma once

#include <cmath>

#include "tessera/plugin.hpp"

// The dihedral angle of three successive bonds, and its gradient by each.
struct Torsion {
  using Vector = tessera::plugin::Vector;

  double angle;
  Vector gradients[3];

  // From the nine components of the bonds.
  TESSERA_ANYWHERE explicit Torsion(const double* bonds) {
    const Vector first = Vector::at(bonds);
    const Vector axis = Vector::at(bonds + 3);
    const Vector last = Vector::at(bonds + 6);
    const Vector m = cross(first, axis);
    const Vector n = cross(axis, last);
    const double length = std::sqrt(dot(axis, axis));
    angle = std::atan2(length * dot(first, n), dot(m, n));
    gradients[0] = length / dot(m, m) * m;
    gradients[2] = length / dot(n, n) * n;
    gradients[1] = -1 / dot(axis, axis) * (dot(first, axis) * gradients[0] + dot(last, axis) * gradients[2]);
  }

  TESSERA_ANYWHERE static Vector cross(Vector a, Vector b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }
};
