#pragma once

#include <array>
#include <vector>

#include "model/system.hpp"
#include "physics/pair_potential.hpp"

namespace tessera {

struct ListError {
  double energy = 0;    // kJ/mol per atom
  double pressure = 0;  // bar
};

// Estimates the effect of the pairs that start outside a list's radius and are within the cut-off some time later.
// Atoms are taken to be spread evenly and to have Gaussian displacements: free flight at first, and diffusion later;
// constrained atoms swing around their fragment's centre of mass. The error terms are added without their signs. After
// Pall and Hess (2013).
class ListErrorModel {
 public:
  ListErrorModel(const System& system, const PairSetup& pairs, double temperature);

  // For a list of atom pairs.
  [[nodiscard]] ListError error(double buffer, double age, double density) const;

  // How an atom moves.
  struct Mobility {
    double group_mass;
    double inverse_swing_mass;
    double arm;  // its distance from the fragment's centre of mass

    auto operator<=>(const Mobility&) const = default;
  };

 private:
  // Sums over all pairs of atoms with two given mobilities: the sizes of the potential's first three derivatives, just
  // inside the cut-off.
  struct Coupling {
    Mobility first;
    Mobility second;
    std::array<double, 3> coulomb{};
    std::array<double, 3> lj{};
  };

  void measure_beads(const System& system);
  // The time in which an atom forgets its velocity.
  [[nodiscard]] double velocity_memory(double density) const;
  [[nodiscard]] double variance(const Mobility& mobility, double age, double memory) const;

  std::vector<Coupling> couplings_;
  double cutoff_;
  double lj_cutoff_;
  double thermal_energy_;
  double mean_mass_ = 0;
  double mean_diameter_ = 0;  // by Lennard-Jones
};

}  // namespace tessera
