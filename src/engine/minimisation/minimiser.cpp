#include "engine/minimisation/minimiser.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/minimisation/snapshot_entries.hpp"

namespace tessera {
namespace {

// There is no temperature to set a scale, so moves are measured by the atom that goes farthest, in nm.
constexpr double kLongestMove = 0.05;
constexpr double kShortestMove = 1e-10;

// Above this, atoms overlap, and the curvature at one point says nothing about the next.
constexpr double kClashForce = 1e5;

// Steps without a new low in energy or force.
constexpr int kPatience = 200;

// What single precision and unshifted cut-offs leave uncertain in a difference of energies.
double energy_noise(const Observables& observables) {
  double size = 0;
  for (const double energy : observables.energies) size += std::abs(energy);
  return 1e-6 * size;
}

}  // namespace

Minimiser::Minimiser(Landscape& landscape, const MinimisationParameters& parameters, int atoms)
    : landscape_(landscape),
      space_(landscape.vectors()),
      parameters_(parameters),
      atoms_(atoms),
      curvature_(make_curvature(parameters.kind, space_)),
      forces_(space_.new_vector()),
      probed_forces_(space_.new_vector()),
      direction_(space_.new_vector()),
      steepest_move_(std::min(parameters.first_move, kLongestMove)) {}

bool Minimiser::start() {
  if (!probe(0, 0)) return false;
  settle();
  least_energy_ = probed_.potential();
  least_force_ = status_.rms_force;
  return true;
}

Snapshot Minimiser::snapshot() {
  using namespace minimiser_entry;
  Snapshot snapshot = landscape_.snapshot();
  snapshot.step = status_.steps;
  snapshot.integers[kForceCalls] = {status_.force_calls};
  snapshot.integers[kLastProgress] = {last_progress_};
  snapshot.reals[kLows] = {least_energy_, least_force_};
  snapshot.reals[kSteepestMove] = {steepest_move_};
  if (curvature_) curvature_->save(snapshot);
  return snapshot;
}

bool Minimiser::resume(const Snapshot& snapshot) {
  using namespace minimiser_entry;
  const std::optional<Observables> observables = landscape_.resume(snapshot, probed_forces_);
  if (!observables) return false;
  probed_ = *observables;
  settle();

  status_.steps = snapshot.step;
  status_.force_calls = snapshot_entry(snapshot.integers, kForceCalls, 1).front();
  last_progress_ = snapshot_entry(snapshot.integers, kLastProgress, 1).front();
  const std::vector<double>& lows = snapshot_entry(snapshot.reals, kLows, 2);
  least_energy_ = lows[0];
  least_force_ = lows[1];
  steepest_move_ = std::min(snapshot_entry(snapshot.reals, kSteepestMove, 1).front(), kLongestMove);
  if (curvature_) curvature_->restore(snapshot);
  return true;
}

bool Minimiser::step() {
  if (status_.max_force == 0 || status_.steps - last_progress_ > kPatience) return false;
  std::optional<double> length;
  if (curvature_ && status_.steps >= parameters_.steepest_steps) length = follow_curvature();
  if (!length) {
    if (curvature_) curvature_->forget();
    length = follow_forces();
  }
  if (!length) {
    probe(0, 0);
    return false;
  }
  if (curvature_ && status_.steps + 1 >= parameters_.steepest_steps) learn(*length);
  settle();

  ++status_.steps;
  if (probed_.potential() < least_energy_ || status_.rms_force < least_force_) last_progress_ = status_.steps;
  least_energy_ = std::min(least_energy_, probed_.potential());
  least_force_ = std::min(least_force_, status_.rms_force);
  return true;
}

std::optional<double> Minimiser::follow_curvature() {
  if (status_.max_force > kClashForce || !curvature_->propose(forces_, direction_)) return std::nullopt;
  const double slope = -space_.dot(forces_, direction_);
  if (!(slope < 0)) return std::nullopt;
  return search_line([&](double length) { return probe(length, slope); }, slope,
                     kLongestMove / space_.largest_norm(direction_), curvature_->slope_tolerance());
}

// As in GROMACS, the move grows by a fifth after each success, and shrinks to a fifth after each failure.
std::optional<double> Minimiser::follow_forces() {
  space_.scale(direction_, 1 / status_.max_force, forces_);
  const double slope = -space_.dot(forces_, direction_);
  for (; steepest_move_ > kShortestMove; steepest_move_ /= 5) {
    const std::optional<LinePoint> point = probe(steepest_move_, slope);
    if (point && point->rise < 0) return std::exchange(steepest_move_, std::min(1.2 * steepest_move_, kLongestMove));
  }
  return std::nullopt;
}

std::optional<LinePoint> Minimiser::probe(double length, double first_slope) {
  ++status_.force_calls;
  const std::optional<Observables> observables = landscape_.probe(length, direction_, probed_forces_);
  if (!observables) return std::nullopt;
  probed_ = *observables;

  // Near the minimum the slopes tell the rise long after the energies have ceased to (Hager and Zhang 2005).
  const double slope = -space_.dot(probed_forces_, direction_);
  const double rise = probed_.potential() - status_.observables.potential();
  return LinePoint{length, std::abs(rise) > energy_noise(probed_) ? rise : length * (first_slope + slope) / 2, slope};
}

// It uses up the direction and the old forces.
void Minimiser::learn(double length) {
  if (status_.max_force > kClashForce) return;
  const Vector step = direction_;
  const Vector change = forces_;
  space_.scale(step, length, direction_);
  space_.combine(change, 1, forces_, -1, probed_forces_);
  if (const double product = space_.dot(step, change); product > 0) curvature_->learn(step, change, product);
}

void Minimiser::settle() {
  landscape_.settle();
  std::swap(forces_, probed_forces_);
  status_.observables = probed_;
  status_.max_force = space_.largest_norm(forces_);
  status_.rms_force = std::sqrt(space_.dot(forces_, forces_) / (3.0 * atoms_));
  status_.converged = status_.max_force < parameters_.max_force || status_.rms_force < parameters_.rms_force;
}

}  // namespace tessera
