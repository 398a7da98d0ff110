// What kernels take on an H100, in microseconds, rounded from benchmarks/kernels and benchmarks/replay. The mesh, the
// lists, the layout and the forecast are all chosen with these.
#pragma once

#include <cmath>

namespace tessera::cost {

inline constexpr double kLeastKernel = 4;
inline constexpr double kWaterDensity = 100;  // atoms per nm^3

// Kernels that walk a list go with the volume that they scan around a cluster, which reaches past the radius by the
// extent of the clusters involved.
struct ListedAtoms {
  double atoms;
  double density;

  [[nodiscard]] double pairs(double radius) const { return 3.7e-6 * scanned(radius + 0.2); }
  // The part of that which goes to a splitting polynomial.
  [[nodiscard]] double splitting(double radius, int degree) const { return 1.4e-7 * degree * scanned(radius + 0.2); }
  [[nodiscard]] double pruning(double radius) const { return 1.45e-6 * scanned(radius + 0.37); }
  [[nodiscard]] double search(double radius) const { return 250 + 1e-3 * atoms + 3.5e-6 * scanned(radius + 0.6); }

 private:
  [[nodiscard]] double scanned(double reach) const { return atoms * density * std::pow(reach, 3); }
};

// What a longer list adds by a thicker halo, before the domains' shapes are known.
inline double halo_of(double atoms, double radius) { return 0.01 * std::pow(atoms, 2.0 / 3) * radius; }

inline double bonded(double atoms) { return 1e-4 * atoms; }
inline double update(double atoms) { return 7e-5 * atoms; }

// Spreading and gathering.
inline double interpolation(double atoms, int order) { return 1.8e-6 * std::pow(order, 3) * atoms; }
// Both ways, with the convolution.
inline double transform(double points) { return 3e-5 * points; }
// From a block's points to the coarse level's waves and back, by the multiplications of one way.
inline double level_change(double products) { return 2e-7 * products; }
// On both sides of a transfer.
inline double packing(double bytes) { return 1e-6 * bytes; }

}  // namespace tessera::cost
