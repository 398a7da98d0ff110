#pragma once

#include "engine/minimisation/curvature.hpp"
#include "engine/minimisation/line_search.hpp"

namespace tessera {

struct MinimiserStatus {
  std::int64_t steps = 0;
  std::int64_t force_calls = 0;
  double max_force = 0;
  double rms_force = 0;
  bool converged = false;
  Observables observables;
};

// Each step is one move downhill.
class Minimiser {
 public:
  // It does not communicate.
  Minimiser(Landscape& landscape, const MinimisationParameters& parameters, int atoms);

  // False if the start has no finite forces, or cannot be put on its constraints.
  bool start();

  // In place of that. On the same layout and device, the steps that follow are those that followed the snapshot.
  bool resume(const Snapshot& snapshot);

  // False if the arithmetic resolves no further way down. The atoms are then where they were.
  bool step();

  [[nodiscard]] const MinimiserStatus& status() const { return status_; }
  [[nodiscard]] std::vector<Vec3d> forces() { return space_.gather(forces_); }
  [[nodiscard]] Snapshot snapshot();

 private:
  std::optional<double> follow_curvature();
  std::optional<double> follow_forces();
  std::optional<LinePoint> probe(double length, double first_slope);
  void learn(double length);
  void settle();

  Landscape& landscape_;
  VectorSpace& space_;
  MinimisationParameters parameters_;
  int atoms_;
  std::unique_ptr<Curvature> curvature_;
  Vector forces_;
  Vector probed_forces_;
  Vector direction_;
  Observables probed_;
  MinimiserStatus status_;

  double steepest_move_;
  double least_energy_ = 0;
  double least_force_ = 0;
  std::int64_t last_progress_ = 0;
};

}  // namespace tessera
