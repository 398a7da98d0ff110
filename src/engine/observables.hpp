#pragma once

#include <array>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "core/box.hpp"
#include "core/units.hpp"
#include "model/quantities.hpp"

namespace tessera {

// What a step sums over the system.
struct Observables {
  std::array<double, kEnergyTermCount> energies{};  // each with all its parts
  std::array<double, kEnergyPartCount> parts{};     // these do not overlap
  double reciprocal = 0;                            // the part of Coulomb that the input's Ewald sum has on the mesh
  double lj_reciprocal = 0;                         // the same of Lennard-Jones
  Virial<double> virial;                            // in dynamics and minimisation, with the constraints'
  Vec3d torque;                                     // twice what the virial lacks in its elements zy, xz and yx
  double dispersion_virial = 0;                     // the correction's part of each diagonal element
  double constraint_error = 0;                      // the sum of the squared relative errors, without rigid water's
  double volume = 0;                                // zero in vacuum
  Vec3d box_lengths;                                // the diagonal of the box
  Vec3d box_tilts;                                  // the second vector's x, and the third's x and y
  std::vector<double> reported;                     // the quantities of the inputs' Report
  std::vector<std::vector<double>> recorded;        // of an evaluation: a row for each of its tables

  // The rest is of dynamics. Kinetic energies are the mean of the half steps before and after. With
  // Stepping::kVerlet only the tensor is, which the pressure is made of.
  double kinetic = 0;
  Virial<double> kinetic_tensor;
  std::vector<double> group_kinetic;  // by temperature group, or one for the system
  double coupling_work = 0;           // what thermostat, barostat and motion removal have added since the start
  Vec3d strain_per_period;            // Parrinello-Rahman's
  Vec3d shear_per_period;
  std::vector<double> scales;     // by heat bath: the factor that this step applied to the velocities
  std::vector<double> frictions;  // by heat bath: Nose-Hoover's, per coupling period

  void add(EnergyTerm term, double energy) {
    parts[quantity::energy(term)] += energy;
    energies[quantity::energy(column_of(term))] += energy;
  }

  [[nodiscard]] double part(EnergyTerm term) const { return parts[quantity::energy(term)]; }
  // Of a column.
  [[nodiscard]] double energy(EnergyTerm term) const { return energies[quantity::energy(term)]; }
  // -1/2 sum r_i F_j
  [[nodiscard]] double virial_at(int i, int j) const {
    return virial(i, j) + (i == (j + 1) % 3 ? torque[3 - i - j] / 2 : 0);
  }
  // In bar.
  [[nodiscard]] double pressure(int i, int j) const {
    return 2 * (kinetic_tensor(i, j) - virial_at(i, j)) / volume * kBarPerEnergyDensity;
  }
  [[nodiscard]] double potential() const { return std::accumulate(energies.begin(), energies.end(), 0.0); }
};

struct EnergySample {
  std::int64_t step;
  Observables observables;
};

// Consecutive rows of one of the Report's tables.
struct RecordedRows {
  int table;
  std::int64_t first_step;
  std::vector<double> values;
};

// These take the totals of model/quantities.hpp: those that come with the energies, or all.
Observables observables_from(std::span<const double> totals, const Box& box);
void add_constraint_sums(std::span<const double> totals, Observables& observables);
void add_kinetic_sums(std::span<const double> totals, int groups, bool whole_steps, Observables& observables);

}  // namespace tessera
