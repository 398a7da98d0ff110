#include "engine/sets/exchange/walk_history.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace tessera {
namespace {

constexpr const char* kCountsEntry = "exchange_counts";
constexpr const char* kSumsEntry = "exchange_log_sums";

// ln(exp(a) + exp(b))
double log_sum(double a, double b) { return std::max(a, b) + std::log1p(std::exp(-std::abs(a - b))); }

}  // namespace

WalkHistory::WalkHistory(const Ladder& ladder)
    : ladder_(ladder),
      counts_(kCounts * ladder.size() + 1),
      log_sums_(2 * ladder.rungs.size(), std::numeric_limits<double>::lowest()) {
  for (int rung = 0; rung < ladder.size(); ++rung) count(kWalker, rung) = ladder.rungs[rung].member;
  counts_.back() = static_cast<std::int64_t>(ladder.random_key);
  note_ends();
}

std::vector<std::int64_t> WalkHistory::counts_in(const Snapshot& snapshot) {
  const auto entry = snapshot.integers.find(kCountsEntry);
  return entry != snapshot.integers.end() ? entry->second : std::vector<std::int64_t>{};
}

bool WalkHistory::restore(const Snapshot& snapshot) {
  if (!snapshot.integers.contains(kCountsEntry)) return false;
  counts_ = snapshot_entry(snapshot.integers, kCountsEntry, counts_.size());
  log_sums_ = snapshot_entry(snapshot.reals, kSumsEntry, log_sums_.size());
  return true;
}

void WalkHistory::save(Snapshot& snapshot) const {
  snapshot.integers[kCountsEntry] = counts_;
  snapshot.reals[kSumsEntry] = log_sums_;
}

void WalkHistory::add(const Attempt& attempt) {
  for (int rung = 0; rung < ladder_.size(); ++rung) {
    const auto& [own, kinetic_temperature, partner, is_accepted] = attempt.parts[rung];
    if (!partner) continue;
    const bool is_lower = *partner > rung;
    double& sum = log_sums_[2 * rung + (is_lower ? 1 : 0)];
    const double exponent = (own.potential - own.foreign_potential) / (kBoltzmann * own.temperature);
    if (std::isfinite(exponent)) sum = log_sum(sum, exponent);
    if (!is_lower) continue;
    ++count(kAttempts, rung);
    if (!is_accepted) continue;
    ++count(kAccepted, rung);
    std::swap(count(kWalker, rung), count(kWalker, *partner));
  }
  note_ends();
}

// A round trip leads from the first rung to the last and back.
void WalkHistory::note_ends() {
  const int lowest = walker_at(0);
  if (std::exchange(count(kHeading, lowest), kUp) == kDown) ++count(kRoundTrips, lowest);
  if (std::int64_t& heading = count(kHeading, walker_at(ladder_.size() - 1)); heading == kUp) heading = kDown;
}

double WalkHistory::acceptance(int rung) const {
  return static_cast<double>(count(kAccepted, rung)) /
         static_cast<double>(std::max<std::int64_t>(count(kAttempts, rung), 1));
}

double WalkHistory::perturbation_estimate(int rung, int neighbour) const {
  const auto samples = static_cast<double>(count(kAttempts, std::min(rung, neighbour)));
  return kBoltzmann * ladder_.rungs[rung].temperature *
         (log_sums_[2 * rung + (neighbour > rung ? 1 : 0)] - std::log(samples));
}

std::vector<std::string> WalkHistory::statistics() const {
  if (ladder_.interval == 0) return {};
  std::vector<std::string> lines{"Exchanges accepted:"};
  std::int64_t round_trips = 0;
  std::string by_walker;
  for (int i = 0; i < ladder_.size(); ++i) {
    round_trips += count(kRoundTrips, i);
    by_walker += fmt::format(" {}", count(kRoundTrips, i));
    if (i + 1 == ladder_.size()) continue;
    lines.push_back(fmt::format("  {} with {}: {} of {}, a ratio of {:.3f}", ladder_.rungs[i].name,
                                ladder_.rungs[i + 1].name, count(kAccepted, i), count(kAttempts, i), acceptance(i)));
  }
  lines.push_back(fmt::format("Round trips: {}; by walker:{}", round_trips, by_walker));
  return lines;
}

}  // namespace tessera
