#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/portability.hpp"
#include "model/snapshot.hpp"

namespace tessera {

struct MeshPatch;

// What providers ask of the engine when they are made. Every rank must declare the same.
template <class B>
class Declarations {
 public:
  using Stream = typename B::Stream;
  using Values = typename B::template Buffer<double>;

  bool reads_clock = false;
  bool needs_host = false;             // at every step, which rules out graphs
  bool needs_whole_molecules = false;  // at the start, from where the atoms move continuously
  // Called with the potential on the mesh's patch around the home atoms, once that is on the mesh's stream.
  std::function<void(const MeshPatch&, const typename B::Precision::Real*)> reads_potential;

  std::vector<std::string> notes;  // these two are for the log of a run that starts from its first step
  std::vector<std::string> warnings;

  // These two change during a run, alike on all ranks.
  bool ends_run = false;              // a provider has no use for more steps
  std::int64_t next_checkpoint = -1;  // the engine's word that one will hold the state before this step

  // Values that start at zero, and that checkpoints keep under this name. Change them only if the request `advances`,
  // and in the same way on every rank.
  Values& state(const std::string& name, int size) { return states_.try_emplace(name, size).first->second.live; }

  // The rest is the engine's.
  void keep_for_snapshot(Stream& stream) {
    for (auto& entry : states_) {
      const double* live = entry.second.live.data();
      double* kept = entry.second.kept.data();
      stream.for_each(static_cast<int>(entry.second.kept.size()), [=] HOST_DEVICE(int i) { kept[i] = live[i]; });
    }
  }

  void save(Stream& stream, Snapshot& snapshot) const {
    for (const auto& [name, state] : states_) {
      if (state.kept.size() > 0) snapshot.reals[name] = stream.download(state.kept.data(), state.kept.size());
    }
  }

  void restore(Stream& stream, const Snapshot& snapshot) {
    for (auto& [name, state] : states_) {
      if (state.kept.size() > 0) stream.upload(snapshot_entry(snapshot.reals, name, state.kept.size()), state.live);
    }
  }

  // As of now.
  [[nodiscard]] NamedValues live(Stream& stream) const {
    NamedValues values;
    for (const auto& [name, state] : states_) {
      if (state.live.size() > 0) values[name] = stream.download(state.live.data(), state.live.size());
    }
    return values;
  }

 private:
  struct DeclaredState {
    Values live;
    Values kept;  // as of the last search

    explicit DeclaredState(int size) : live(size), kept(size) {}
  };

  std::map<std::string, DeclaredState> states_;
};

}  // namespace tessera
