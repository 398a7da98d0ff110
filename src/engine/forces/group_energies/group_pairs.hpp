#pragma once

#include "core/compaction.hpp"
#include "core/graph_watch.hpp"
#include "engine/forces/group_energies/group_sums.hpp"
#include "engine/forces/group_energies/short_range.hpp"
#include "physics/cluster_search.hpp"
#include "physics/lennard_jones.hpp"

namespace tessera {

// Slots that may come within the cut-off of a cluster before the next search.
struct CandidateRun {
  int cluster;
  SlotImage first;
  int count;
};

// The loop body for one atom of a cluster with one of its runs.
template <class P>
struct GroupPairEnergies {
  using Real = typename P::Real;

  const CandidateRun* runs;
  Clusters<P> clusters;
  PrototypeLookup prototypes;
  Real cutoff2;
  Real coulomb_constant;
  ShortRangeCoulomb<Real> coulomb;
  LjForm<Real> lj_form;
  const LennardJones* lj;
  int lj_types;
  GroupSums sums;
  ShortRangeExtra extra;
  const double* extra_coefficients;

  HOST_DEVICE void operator()(int item) const {
    const CandidateRun run = runs[item / kClusterSize];
    if (run.count == 0) return;
    const int slot = run.cluster * kClusterSize + item % kClusterSize;
    const int atom = clusters.atoms[slot];
    if (atom == kFiller) return;
    const Particle<P> own = clusters.particles[slot];
    const Exclusions exclusions = prototypes.exclusions(atom, clusters.prototypes[slot]);

    // Neighbours are mostly of one group, so they are summed here while that lasts.
    int other_group = 0;
    Real coulomb_energy = 0;
    Real lj_energy = 0;
    const auto flush = [&] {
      if (coulomb_energy == 0 && lj_energy == 0) return;
      const int group = sums.group_of_atom[atom];
      sums.add(group, other_group, GroupSums::kCoulomb, coulomb_constant * own.charge * coulomb_energy, item);
      sums.add(group, other_group, GroupSums::kLj, lj_energy, item);
      coulomb_energy = lj_energy = 0;
    };

    const std::uint32_t itself = SlotImage::of(slot, {}).bits;
    for (int i = 0; i < run.count; ++i) {
      const SlotImage image = run.first.next(i);
      const Real r2 = norm2(clusters.lattice->vector(clusters.position(image) - own.position));
      const int other = clusters.atoms[image.slot()];
      const bool comes_earlier = image.bits / kClusterSize == itself / kClusterSize && image.bits < itself;
      if (r2 >= cutoff2 || other == kFiller || comes_earlier) continue;
      if (sums.group_of_atom[other] != other_group) flush();
      other_group = sums.group_of_atom[other];

      const Real charge = clusters.particles[image.slot()].charge;
      const int types = clusters.lj_types[slot] * lj_types + clusters.lj_types[image.slot()];
      const bool is_excluded = other == atom || exclusions.contains(other);
      if (extra.kind != PairExtra::kNone)
        lj_energy +=
            static_cast<Real>((other == atom ? 0.5 : 1) * extra_coefficients[types] * extra.pair(r2, is_excluded));
      if (is_excluded) {
        coulomb_energy += (other == atom ? charge / 2 : charge) * coulomb.excluded_pair(r2);
        continue;
      }
      const Real inverse_r = inverse_sqrt(r2);
      const LennardJones pair = lj[types];
      const auto [dispersion, repulsion] = lj_form.terms(r2, inverse_r);
      coulomb_energy += charge * coulomb.pair(r2, inverse_r);
      lj_energy += static_cast<Real>(pair.c12) * repulsion.energy - static_cast<Real>(pair.c6) * dispersion.energy;
    }
    flush();
  }
};

// The cells' candidates at a search. The force's own list is tuned to its kernel, and differs between the devices.
template <class B>
class CandidateRuns {
 public:
  void rebuild(typename B::Stream& stream, const Clusters<typename B::Precision> clusters, const Vec3i reach) {
    compaction_.plan(stream, 1, clusters.count, [=] HOST_DEVICE(int /*segment*/, int cluster) {
      int count = 0;
      if (clusters.atoms[cluster * kClusterSize] != kFiller)
        for_each_candidate_run(clusters, cluster, reach, [&](SlotImage /*first*/, int /*slots*/) { ++count; });
      return count;
    });
    // Graphs outlive searches, so empty runs fill the list up to a length that seldom changes.
    const int count = compaction_.segment_starts(stream).at(1);
    runs_.resize(capacity_.hold(count));
    CandidateRun* runs = runs_.data();
    stream.zero(runs + count, capacity_.size() - count);
    compaction_.fill(stream, [=] HOST_DEVICE(int /*segment*/, int cluster, int place) {
      for_each_candidate_run(clusters, cluster, reach, [&](SlotImage first, int slots) {
        runs[place++] = {cluster, first, slots};
      });
    });
  }

  [[nodiscard]] int size() const { return static_cast<int>(runs_.size()); }
  [[nodiscard]] const CandidateRun* data() const { return runs_.data(); }

 private:
  Compaction<B> compaction_;
  Capacity capacity_;
  typename B::template Buffer<CandidateRun> runs_;
};

}  // namespace tessera
