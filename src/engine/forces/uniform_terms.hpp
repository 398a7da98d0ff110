#pragma once

#include "engine/observables.hpp"
#include "engine/planning/plan.hpp"

namespace tessera {

// The energies that depend on the volume at most, and so give no forces: the meshes' self terms, the background that
// neutralises a net charge, and the dispersion correction.
class UniformTerms {
 public:
  UniformTerms(const System& system, const Plan& plan);

  void add_to(Observables& observables) const;
  // The part of their energy that goes with the inverse volume.
  [[nodiscard]] double energy_times_volume() const { return dispersion_ + background_; }

  // On each diagonal element.
  [[nodiscard]] double virial_times_volume() const { return dispersion_virial_ - background_ / 2; }

 private:
  double self_energy_ = 0;
  double lj_self_energy_ = 0;
  double background_ = 0;  // times the volume, like the next three
  double ewald_background_ = 0;
  double dispersion_ = 0;
  double dispersion_virial_ = 0;
  double dispersion_self_ = 0;
};

}  // namespace tessera
