#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/report.hpp"
#include "model/snapshot.hpp"

namespace tessera {

// What providers ask of the engine when they are made. Every rank must declare the same.
template <class B>
class Declarations {
 public:
  using Stream = typename B::Stream;
  using Values = typename B::template Buffer<double>;

  bool reads_clock = false;
  bool needs_host = false;             // at every step, which rules out graphs
  bool needs_whole_molecules = false;  // at the start, from where the atoms move continuously

  explicit Declarations(int first_sum) : first_sum_(first_sum) {}

  // Returns the place of the first in the sums; the others follow. Add to them only if the request `reports`.
  int quantities(const std::vector<Quantity>& quantities) {
    const int first = end_of_sums();
    report_.quantities.insert(report_.quantities.end(), quantities.begin(), quantities.end());
    return first;
  }

  // The same, for a file of their own with a line every `interval` steps.
  int plot(std::string suffix, std::string title, std::int64_t interval, const std::vector<Quantity>& curves) {
    Plot& plot = report_.plots.emplace_back(Plot{std::move(suffix), std::move(title), interval, {}});
    const int first = quantities(curves);
    for (int sum = first; sum < end_of_sums(); ++sum) plot.quantities.push_back(sum - first_sum_);
    return first;
  }

  // Values that start at zero, and that checkpoints keep under this name. Change them only if the request `advances`,
  // and in the same way on every rank.
  Values& state(const std::string& name, int size) { return states_.try_emplace(name, size).first->second.live; }

  // The rest is the engine's.
  [[nodiscard]] const Report& report() const { return report_; }
  [[nodiscard]] int first_sum() const { return first_sum_; }
  [[nodiscard]] int end_of_sums() const { return first_sum_ + static_cast<int>(report_.quantities.size()); }

  void keep_for_snapshot(Stream& stream) {
    for (auto& [name, state] : states_) {
      if (!state.kept.empty()) state.kept = stream.download(state.live.data(), state.kept.size());
    }
  }

  void save(Snapshot& snapshot) const {
    for (const auto& [name, state] : states_) {
      if (!state.kept.empty()) snapshot.reals[name] = state.kept;
    }
  }

  void restore(Stream& stream, const Snapshot& snapshot) {
    for (auto& [name, state] : states_) {
      if (!state.kept.empty()) stream.upload(snapshot_entry(snapshot.reals, name, state.kept.size()), state.live);
    }
  }

 private:
  struct DeclaredState {
    Values live;
    std::vector<double> kept;  // as of the last search

    explicit DeclaredState(int size) : live(size), kept(size) {}
  };

  int first_sum_;
  Report report_;
  std::map<std::string, DeclaredState> states_;
};

}  // namespace tessera
