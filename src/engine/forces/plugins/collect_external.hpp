#pragma once

#include <tessera/plugin.h>

#include <cmath>
#include <utility>

#include "engine/forces/plugins/collect_outputs.hpp"
#include "model/quantities.hpp"

namespace tessera {

// Adds what a plugin has left in its arrays to the engine's sums, and clears them. After the atoms, one item has the
// tally that belongs to none, and the rest are the outputs.
template <class P>
struct CollectExternal {
  int count;
  const int* slots;
  Vec3d* plugin_forces;
  TesseraTally* tallies;  // null unless `sums` is set
  bool counts_last_tally;
  ForceSums<P> forces;
  ScalarSums sums;
  Faults not_finite;
  CollectOutputs outputs;

  HOST_DEVICE void operator()(int i) const {
    if (i > count) return outputs(i - count - 1);
    if (i < count) {
      const auto force = std::exchange(plugin_forces[i], {}).template as<typename P::Real>();
      if (is_finite(norm2(force))) forces.add(slots[i], force);
    }
    if (!sums) return;
    const TesseraTally tally = std::exchange(tallies[i], {});
    const Virial<double> virial{{tally.virial[0], tally.virial[1], tally.virial[2]},
                                {tally.virial[3], tally.virial[4], tally.virial[5]}};
    if (!is_finite(tally.energy + norm2(virial.diagonal) + norm2(virial.off_diagonal)) ||
        (i == count && !counts_last_tally))
      return;
    sums.add(quantity::energy(EnergyTerm::kExternal), tally.energy, i);
    add_virial(sums, virial, i);
  }

  template <class Real>
  [[nodiscard]] HOST_DEVICE bool is_finite(Real value) const {
    if (!std::isfinite(value)) not_finite.raise(Fault::kSumOutOfRange);
    return std::isfinite(value);
  }
};

}  // namespace tessera
