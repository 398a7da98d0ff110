#include "engine/integration/initial_velocities.hpp"

#include <cmath>

#include "core/random.hpp"
#include "core/units.hpp"

namespace tessera {

double kinetic_energy(const System& system, const std::vector<Vec3d>& velocities) {
  double energy = 0;
  if (!velocities.empty()) {
    system.for_each_atom([&](const Atom& atom, int i) { energy += atom.mass * norm2(velocities[i]) / 2; });
  }
  return energy;
}

std::vector<Vec3d> generate_velocities(const System& system, double temperature, std::uint64_t seed) {
  std::vector<Vec3d> velocities(system.atom_count());
  Vec3d momentum;
  Vec3d masses;  // of the atoms that move along each axis
  Vec3d counts;
  system.for_each_atom([&](const Atom& atom, int i) {
    if (atom.mass == 0) return;
    RandomStream random(seed, RandomUse::kInitialVelocities, 0, i);
    const Vec3d deviates{random.normal(), random.normal(), random.normal()};
    const Vec3d moves = without_axes(Vec3d{1, 1, 1}, atom.frozen);
    velocities[i] = inverse_sqrt(atom.mass) * scaled(deviates, moves);
    momentum += atom.mass * velocities[i];
    masses += atom.mass * moves;
    counts += moves;
  });
  Vec3d drift;
  double degrees = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (counts[axis] == 0) continue;
    drift[axis] = (1 / masses[axis]) * momentum[axis];
    degrees += counts[axis] - 1;
  }
  system.for_each_atom([&](const Atom& atom, int i) {
    if (atom.mass > 0) velocities[i] -= without_axes(drift, atom.frozen);
  });

  const double target = degrees / 2 * kBoltzmann * temperature;
  const double scale = target > 0 ? std::sqrt(target / kinetic_energy(system, velocities)) : 0;
  for (Vec3d& velocity : velocities) velocity = scale * velocity;
  return velocities;
}

}  // namespace tessera
