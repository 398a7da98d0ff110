// The RMS force error of a mesh method, after Hockney and Eastwood, averaged over the directions of the wave vector. It
// is the integral over k of the squared damping times the share that the mesh gets wrong. Only ratios are used.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "model/run_parameters.hpp"
#include "physics/splitting.hpp"

namespace tessera {

// The squared relative errors in the force of a plane wave: those that the wave itself causes, and those from the
// shorter waves that the grid mistakes for it.
struct WaveError {
  double own = 0;
  double aliased = 0;
};

// In a liquid of neutral molecules, long waves of charge are far weaker than among uncorrelated charges.
struct MeshError {
  double polar;
  double uncorrelated;
};

// Of smooth PME as the parameter files' own engines do it: Ewald's Gaussian, truncated at the cut-off.
MeshError conventional_pme_error(const NonbondedParameters& nonbonded, int order, double spacing);

// The error among uncorrelated atoms for any potential, which is given by its damping at k times the cut-off.
class PotentialError {
 public:
  using Samples = std::vector<double>;

  // A conventional mesh undoes its splines as the parameter files' own engines do.
  PotentialError(double cutoff, int order, bool is_conventional);

  static Samples sample(const std::function<double(double)>& damping);
  [[nodiscard]] double at(double spacing, const Samples& damping) const;

 private:
  double cutoff_;
  std::vector<WaveError> wave_errors_;
};

struct TunedSplitting {
  Splitting splitting;
  MeshError error;
};

class SplittingTuner {
 public:
  // Without an order, the waves that the grid resolves are summed exactly.
  SplittingTuner(double cutoff, std::optional<int> order, int degree);

  // The splitting with the least error of one kind at this spacing.
  [[nodiscard]] TunedSplitting tune(double spacing, double MeshError::*kind = &MeshError::polar) const;

 private:
  double cutoff_;
  std::vector<WaveError> wave_errors_;       // by wave number, in turns per grid step
  std::vector<std::vector<double>> clouds_;  // the transform of each, by k times the cut-off
};

}  // namespace tessera
