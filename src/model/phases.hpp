// The parts of a step, as the timing table and the trace name them.
#pragma once

#include <array>

namespace tessera {

enum class Phase {
  kPairsLocal,
  kPairsNonlocal,
  kPairsTotal,  // the sum of those two
  kBonded,
  kSearch,
  kMigration,
  kHaloPositions,
  kHaloForces,
  kPmeSpread,
  kPmeFft,
  kPmeGather,
  kPmeWait,
  kUpdate,
  kExternal,
  kOutput,
  kStep,  // all of it; the others overlap
};

inline constexpr std::array kPhaseNames{
    "pairs_local", "pairs_nonlocal", "pairs_total", "bonded",   "search", "migration", "halo_x", "halo_f",
    "pme_spread",  "pme_fft",        "pme_gather",  "pme_wait", "update", "external",  "output", "step"};

// In microseconds.
struct PhaseTimes {
  std::array<double, kPhaseNames.size()> values{};

  double& operator[](Phase phase) { return values[static_cast<int>(phase)]; }
  double operator[](Phase phase) const { return values[static_cast<int>(phase)]; }
};

// One occurrence of a phase, in microseconds since the timing began.
struct PhaseSpan {
  Phase phase;
  int stream;
  double start;
  double duration;
};

// A sketch is what several ranks take unasked.
enum class TimingLevel { kOff, kSketch, kTable, kTrace };

}  // namespace tessera
