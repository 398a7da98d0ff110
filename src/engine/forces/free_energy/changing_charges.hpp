#pragma once

#include "core/graph_watch.hpp"
#include "engine/forces/free_energy/change_pairs.hpp"
#include "engine/forces/free_energy/listed_system.hpp"
#include "engine/forces/free_energy/mesh_slope.hpp"
#include "engine/forces/free_energy/small_ewald.hpp"
#include "engine/planning/plan.hpp"

namespace tessera {

// What the mesh needs for charges that differ between the end states: the memory, and the loops on it.
template <class B>
class ChangingCharges {
 public:
  using P = typename B::Precision;
  using Real = typename P::Real;
  using Stream = typename B::Stream;

  ChangingCharges(const std::vector<ChargeChange>& changes, const Plan& plan)
      : charges_(plan.mesh ? converted(changes) : std::vector<ListedCharge<Real>>{}),
        potential_(plan.pairs),
        nonbonded_(plan.pairs.parameters),
        mesh_(plan.mesh.value_or(MeshSetup{})) {}

  [[nodiscard]] int size() const { return static_cast<int>(charges_.size()); }

  void fit_to(Stream& stream, const Box& box) {
    // That of ewald-rtol = 1e-5. The sum is cheap, so it is never less accurate.
    constexpr double kLeastSharpness = 3.1;
    if (size() == 0 || std::exchange(box_, box) == box) return;
    const SmallEwald sum(box, std::max(nonbonded_.ewald_beta * nonbonded_.cutoff, kLeastSharpness));
    outdate_graphs();
    beta_ = sum.beta;
    stream.upload(sum.waves, waves_);
    sums_.resize(waves_.size() * parts());
  }

  // For lambdas that move.
  void set_charges(Stream& stream, const int* slots, Particle<P>* particles, const LambdaStep<P> step) const {
    const ListedCharge<Real>* charges = charges_.data();
    stream.for_each(size(), [=] HOST_DEVICE(int i) {
      if (const int slot = slots[charges[i].place]; slot != SlotIndex::kAbsent)
        particles[slot].charge = mad(step.lambda(Lambda::kCoul), charges[i].change, charges[i].start);
    });
  }

  void add_mesh_slope(Stream& stream, const int* slots, const MeshAtoms<P>& atoms, const Real* potential,
                      const LambdaSums& reported) const {
    sum_mesh_slope<P>(
        stream, mesh_.order,
        {size(), charges_.data(), slots, atoms.particles, atoms.patch, potential, Lambda::kCoul, reported});
  }

  // The three loops of small_ewald.hpp. The last must follow the first. The first runs in end states too,
  // so that a set's states have the same kernels and can be launched as one.
  [[nodiscard]] SumWaves<P> wave_sums(const ListedAtoms<P>& atoms) {
    return {static_cast<int>(sums_.size()), changes(atoms), factors()};
  }

  [[nodiscard]] ChangePairForces<P> pair_forces(const ListedAtoms<P>& atoms, const LambdaStep<P>& step) const {
    return {if_needed(step, square(size())),
            changes(atoms),
            potential_,
            static_cast<Real>(nonbonded_.ewald_beta),
            static_cast<Real>(mesh_.splitting.short_range_integral()),
            step};
  }

  [[nodiscard]] WaveForces<P> wave_forces(const ListedAtoms<P>& atoms, const LambdaStep<P>& step, bool counts) {
    return {if_needed(step, size() * WaveForces<P>::kShares), changes(atoms), factors(), step.counted_if(counts)};
  }

 private:
  template <class T>
  using Buffer = typename B::template Buffer<T>;

  static std::vector<ListedCharge<Real>> converted(const std::vector<ChargeChange>& changes) {
    std::vector<ListedCharge<Real>> charges;
    charges.reserve(changes.size());
    for (const auto& [place, start, change] : changes)
      charges.push_back({place, static_cast<Real>(start), static_cast<Real>(change)});
    return charges;
  }

  // In an end state the sum has no weight, but it has a slope.
  static int if_needed(const LambdaStep<P>& step, int count) {
    return step.reported || step.can_be_partial(Lambda::kCoul) ? count : 0;
  }

  [[nodiscard]] int parts() const {
    constexpr int kAtomsPerPart = 8;
    constexpr int kMostParts = 32;
    return std::min(divide_up(size(), kAtomsPerPart), kMostParts);
  }

  [[nodiscard]] ChargeChanges<P> changes(const ListedAtoms<P>& atoms) const {
    return {size(), charges_.data(), atoms, potential_.coulomb_constant, static_cast<Real>(beta_)};
  }

  [[nodiscard]] WaveSums<Real> factors() {
    return {waves_.data(), static_cast<int>(waves_.size()), parts(), sums_.data()};
  }

  Buffer<ListedCharge<Real>> charges_;
  PairPotential<Real> potential_;
  NonbondedParameters nonbonded_;
  MeshSetup mesh_;
  Box box_;
  double beta_ = 0;
  Buffer<Vec3i> waves_;
  Buffer<Complex<Real>> sums_;
};

}  // namespace tessera
