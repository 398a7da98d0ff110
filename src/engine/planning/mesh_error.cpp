#include "engine/planning/mesh_error.hpp"

#include <algorithm>
#include <numeric>

#include "physics/mesh_convolution.hpp"

namespace tessera {
namespace {

constexpr int kNodesPerTurn = 200;
constexpr double kStep = 0.25;  // of k times the cut-off
constexpr int kSteps = 1000;

// Cloud 0 has an edge, which would put a kink in the force at the cut-off and so call for a longer pair list.
constexpr int kFirstCloud = 1;

enum class Deconvolution { kInterpolating, kOptimal };

WaveError spline_error(Vec3d turns, int order, Deconvolution kind) {
  constexpr int kAliases = 4;
  double gain = 1;
  double power = 1;
  double deconvolution = 1;
  double aliased_k2 = 0;
  for (int axis = 0; axis < 3; ++axis) {
    double axis_power = 0;
    double moment = 0;
    double at_nodes = 0;
    for (int alias = -kAliases; alias <= kAliases; ++alias) {
      const double u = spline_transform(order, turns[axis] + alias);
      axis_power += square(u);
      moment += square(u * (turns[axis] + alias));
      at_nodes += std::abs(u);
    }
    const double direct = square(spline_transform(order, turns[axis]));
    deconvolution *= kind == Deconvolution::kOptimal ? direct / square(axis_power) : 1 / square(at_nodes);
    gain *= direct;
    power *= axis_power;
    aliased_k2 += moment / axis_power;
  }
  const double response = square(deconvolution) * power * aliased_k2 / norm2(turns);
  return {std::max(0.0, 1 - 2 * deconvolution * gain + response * gain), std::max(0.0, response * (power - gain))};
}

WaveError wave_error(Vec3d turns, std::optional<int> order, Deconvolution kind) {
  if (std::max({turns.x, turns.y, turns.z}) >= 0.5) return {1, 0};
  return order ? spline_error(turns, *order, kind) : WaveError{};
}

std::vector<WaveError> wave_errors(std::optional<int> order, Deconvolution kind) {
  // A Fibonacci spiral over one octant, out to beyond the corner of the grid's range.
  constexpr int kDirections = 21;
  std::vector<WaveError> errors(kNodesPerTurn * 7 / 8);
  for (std::size_t node = 1; node < errors.size(); ++node) {
    for (int i = 0; i < kDirections; ++i) {
      const double z = (i + 0.5) / kDirections;
      const double phi = kPi / 2 * std::fmod((i + 0.5) * std::numbers::phi, 1.0);
      const Vec3d direction{std::sqrt(1 - z * z) * std::cos(phi), std::sqrt(1 - z * z) * std::sin(phi), z};
      const WaveError error = wave_error(static_cast<double>(node) / kNodesPerTurn * direction, order, kind);
      errors[node].own += error.own / kDirections;
      errors[node].aliased += error.aliased / kDirections;
    }
  }
  return errors;
}

// The structure factor of the charge in water, roughly, at k in 1/nm.
double polar_structure(double k) { return std::min(0.002 + k * square(square(k / 27)) / 27, 1.0); }

// What the squared damping at each step counts for in the squared errors.
std::vector<MeshError> error_weights(const std::vector<WaveError>& errors, double cutoff, double spacing) {
  std::vector<MeshError> weights(kSteps);
  for (int step = 0; step < kSteps; ++step) {
    const double k = step * kStep / cutoff;
    const double at = std::min(k * spacing / (2 * kPi) * kNodesPerTurn, static_cast<double>(errors.size() - 2));
    const auto node = static_cast<std::size_t>(at);
    const double own = std::lerp(errors[node].own, errors[node + 1].own, at - std::floor(at));
    const double aliased = std::lerp(errors[node].aliased, errors[node + 1].aliased, at - std::floor(at));
    weights[step] = {8 * kStep / cutoff * (polar_structure(k) * own + aliased), 8 * kStep / cutoff * (own + aliased)};
  }
  return weights;
}

template <class Damping>
MeshError total_error(const std::vector<MeshError>& weights, double truncation, Damping damping) {
  MeshError sum{square(truncation), square(truncation)};
  for (int step = 0; step < kSteps; ++step) {
    const double squared = square(damping(step));
    sum = {sum.polar + weights[step].polar * squared, sum.uncorrelated + weights[step].uncorrelated * squared};
  }
  return {std::sqrt(sum.polar), std::sqrt(sum.uncorrelated)};
}

// The weights that add up to 1 and give the least weighted sum of squares. Orthogonalising the columns keeps the digits
// that the normal equations would lose.
std::vector<double> least_combination(std::vector<std::vector<double>> columns) {
  const std::size_t count = columns.size();
  std::vector<double> best(count);
  std::vector<std::vector<double>> recipes(count, std::vector<double>(count));
  const auto inner = [](const auto& a, const auto& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  };
  const auto add = [](auto& to, double factor, const auto& from) {
    for (std::size_t i = 0; i < to.size(); ++i) to[i] += factor * from[i];
  };
  for (std::size_t n = 0; n < count; ++n) {
    recipes[n][n] = 1;
    for (std::size_t earlier = 0; earlier < n; ++earlier) {
      const double overlap = inner(columns[n], columns[earlier]) / inner(columns[earlier], columns[earlier]);
      add(columns[n], -overlap, columns[earlier]);
      add(recipes[n], -overlap, recipes[earlier]);
    }
    add(best, std::reduce(recipes[n].begin(), recipes[n].end()) / inner(columns[n], columns[n]), recipes[n]);
  }
  const double total = std::reduce(best.begin(), best.end());
  for (double& weight : best) weight /= total;
  return best;
}

}  // namespace

MeshError conventional_pme_error(const NonbondedParameters& nonbonded, int order, double spacing) {
  const double reach = nonbonded.ewald_beta * nonbonded.cutoff;
  const double truncation = 2 * std::exp(-square(reach)) / std::sqrt(nonbonded.cutoff);  // Kolafa and Perram
  return total_error(error_weights(wave_errors(order, Deconvolution::kInterpolating), nonbonded.cutoff, spacing),
                     truncation, [&](int step) { return std::exp(-square(step * kStep / (2 * reach))); });
}

PotentialError::PotentialError(double cutoff, int order, bool is_conventional)
    : cutoff_(cutoff),
      wave_errors_(wave_errors(order, is_conventional ? Deconvolution::kInterpolating : Deconvolution::kOptimal)) {}

PotentialError::Samples PotentialError::sample(const std::function<double(double)>& damping) {
  Samples samples(kSteps);
  for (int step = 0; step < kSteps; ++step) samples[step] = damping(step * kStep);
  return samples;
}

double PotentialError::at(double spacing, const Samples& damping) const {
  return total_error(error_weights(wave_errors_, cutoff_, spacing), 0, [&](int step) { return damping[step]; })
      .uncorrelated;
}

SplittingTuner::SplittingTuner(double cutoff, std::optional<int> order, int degree)
    : cutoff_(cutoff), wave_errors_(wave_errors(order, Deconvolution::kOptimal)) {
  for (int n = kFirstCloud; n <= degree; ++n) {
    std::vector<double>& cloud = clouds_.emplace_back();
    for (int step = 0; step < kSteps; ++step) cloud.push_back(cloud_transform(n, step * kStep));
  }
}

TunedSplitting SplittingTuner::tune(double spacing, double MeshError::*kind) const {
  const std::vector<MeshError> weights = error_weights(wave_errors_, cutoff_, spacing);
  std::vector<std::vector<double>> columns = clouds_;
  for (std::vector<double>& column : columns) {
    for (int step = 0; step < kSteps; ++step) column[step] *= std::sqrt(weights[step].*kind);
  }

  std::vector<double> mix = least_combination(columns);
  const MeshError error = total_error(weights, 0, [&](int step) {
    double damping = 0;
    for (std::size_t n = 0; n < mix.size(); ++n) damping += mix[n] * clouds_[n][step];
    return damping;
  });
  mix.insert(mix.begin(), kFirstCloud, 0.0);
  return {{cutoff_, mix}, error};
}

}  // namespace tessera
