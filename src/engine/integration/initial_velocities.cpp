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
  double mass = 0;
  int moving = 0;
  system.for_each_atom([&](const Atom& atom, int i) {
    if (atom.mass == 0) return;
    ++moving;
    RandomStream random(seed, RandomUse::kInitialVelocities, 0, i);
    velocities[i] = inverse_sqrt(atom.mass) * Vec3d{random.normal(), random.normal(), random.normal()};
    momentum += atom.mass * velocities[i];
    mass += atom.mass;
  });
  system.for_each_atom([&](const Atom& atom, int i) {
    if (atom.mass > 0) velocities[i] -= (1 / mass) * momentum;
  });

  const double target = 1.5 * (moving - 1) * kBoltzmann * temperature;
  const double scale = target > 0 ? std::sqrt(target / kinetic_energy(system, velocities)) : 0;
  for (Vec3d& velocity : velocities) velocity = scale * velocity;
  return velocities;
}

}  // namespace tessera
