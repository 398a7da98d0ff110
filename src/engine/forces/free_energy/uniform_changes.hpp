// The engine adds the terms of uniform_terms.hpp for the system as it starts. This makes them a mix of the end states'.
#pragma once

#include "engine/forces/free_energy/lambda_step.hpp"
#include "engine/planning/plan.hpp"

namespace tessera {

// One of those terms, in state A and in state B, less what the engine adds.
struct UniformChange {
  struct Excess {
    double energy;
    // These three are times the volume.
    double diluted_energy;
    double virial;
    double reciprocal;
  };

  EnergyTerm term;
  Lambda follows;
  std::array<Excess, 2> ends;
};

std::vector<UniformChange> uniform_changes(const System& system, const Plan& plan);

// The loop body for one of them.
template <class P>
struct UniformChangeSums {
  int count;
  const UniformChange* changes;
  LambdaStep<P> step;

  HOST_DEVICE void operator()(int item) const {
    const UniformChange& change = changes[item];
    const auto& [a, b] = change.ends;
    const double lambda = step.lambda(change.follows);
    const double dilution = step.lattice->inverse_volume();
    const auto mix = [&](double from, double to) { return from + lambda * (to - from); };
    const double start = a.energy + dilution * a.diluted_energy;
    const double end = b.energy + dilution * b.diluted_energy;
    if (step.reported) step.reported.add_linear(change.follows, end - start, item);
    if (!step.sums) return;
    step.sums.add(quantity::energy(change.term), mix(start, end), item);
    step.sums.add(quantity::kReciprocal, dilution * mix(a.reciprocal, b.reciprocal), item);
    add_virial(step.sums, Virial<double>{dilution * mix(a.virial, b.virial) * Vec3d{1, 1, 1}, {}}, item);
  }
};

}  // namespace tessera
