#include "cpu/cpu_pairs.hpp"

#include <algorithm>
#include <iterator>

namespace tessera {
namespace {

using P = DoublePrecision;

// The atoms of one cluster, relative to the first.
struct ClusterFrame {
  const Clusters<P>& clusters;
  int base;
  int size = 0;
  std::array<Vec3d, kClusterSize> x;

  ClusterFrame(const Clusters<P>& clusters, int cluster) : clusters(clusters), base(cluster * kClusterSize) {
    for (; size < kClusterSize && clusters.atoms[base + size] != kFiller; ++size) {
      x[size] = locate(SlotImage::of(base + size, {}));
    }
  }

  [[nodiscard]] Vec3d locate(SlotImage image) const {
    return clusters.lattice->vector(clusters.position(image) - clusters.particles[base].position);
  }

  [[nodiscard]] bool reaches(SlotImage image, double radius) const {
    const Vec3d other = locate(image);
    return std::any_of(x.begin(), x.begin() + size, [&](Vec3d own) { return norm2(own - other) < square(radius); });
  }
};

// Clusters differ in their work, and there may be few of them.
template <class Body>
void for_each_cluster(ClusterRange range, Body body) {
#pragma omp parallel for schedule(dynamic, 4)
  for (int cluster = range.first; cluster < range.first + range.count; ++cluster) body(cluster);
}

PairMask mask_of(const Clusters<P>& clusters, const PrototypeLookup& prototypes, const ClusterFrame& frame,
                 const std::array<Exclusions, kClusterSize>& exclusions, int other_slot) {
  const auto is_perturbed = [&](int slot) {
    return prototypes.perturbed != nullptr && prototypes.perturbed[clusters.prototypes[slot]] != 0;
  };
  PairMask mask;
  for (int i = 0; i < frame.size; ++i) {
    if (exclusions[i].contains(clusters.atoms[other_slot])) mask.exclude(i);
    if (is_perturbed(frame.base + i) || is_perturbed(other_slot)) mask.skip(1U << i);
  }
  return mask;
}

}  // namespace

CpuPairs::CpuPairs(const PairSetup& setup, const System& system)
    : potential_(setup), lj_(system.lj), extra_(setup.extra), extra_coefficients_(setup.extra_coefficients) {}

void CpuPairs::start_search(HostStream& /*stream*/, const Clusters<P>& clusters, const PrototypeLookup& prototypes,
                            const Box& box, ListRadii radii) {
  radii_ = radii;
  const Vec3i reach = coarse_reach(box, radii_.outer);
  outer_.resize(clusters.count);
  inner_.resize(clusters.count);
  for_each_cluster({0, clusters.count}, [&](int cluster) { search_cluster(clusters, cluster, prototypes, reach); });
}

void CpuPairs::search_cluster(const Clusters<P>& clusters, int cluster, const PrototypeLookup& prototypes,
                              Vec3i reach) {
  outer_[cluster].clear();
  const ClusterFrame frame(clusters, cluster);
  if (frame.size == 0) return;

  std::array<Exclusions, kClusterSize> exclusions{};
  for (int i = 0; i < frame.size; ++i) {
    exclusions[i] = prototypes.exclusions(clusters.atoms[frame.base + i], clusters.prototypes[frame.base + i]);
  }

  const auto add_cluster = [&](SlotImage first) {
    for (int j = 0; j < kClusterSize && clusters.atoms[first.slot() + j] != kFiller; ++j) {
      PairMask mask = mask_of(clusters, prototypes, frame, exclusions, first.slot() + j);
      if (first.bits == SlotImage::of(frame.base, {}).bits) mask.skip_from(j);
      outer_[cluster].push_back({first.next(j), mask});
    }
  };

  // Like the GPU's, the outer list takes whole clusters; the list buffer counts on that.
  for_each_candidate_run(clusters, cluster, reach, [&](SlotImage first, int count) {
    for (int slot = 0; slot < count; ++slot) {
      if (clusters.atoms[first.slot() + slot] == kFiller || !frame.reaches(first.next(slot), radii_.outer)) continue;
      add_cluster(first.next(slot / kClusterSize * kClusterSize));
      slot |= kClusterSize - 1;
    }
  });
}

void CpuPairs::prune(HostStream& /*stream*/, const Clusters<P>& clusters, ClusterRange range) {
  for_each_cluster(range, [&](int cluster) {
    const ClusterFrame frame(clusters, cluster);
    inner_[cluster].clear();
    std::copy_if(outer_[cluster].begin(), outer_[cluster].end(), std::back_inserter(inner_[cluster]),
                 [&](Neighbour neighbour) { return frame.reaches(neighbour.image, radii_.inner); });
  });
}

void CpuPairs::compute(HostStream& /*stream*/, const Clusters<P>& clusters, ClusterRange range,
                       const ForceSums<P>& forces, const ScalarSums& sums, bool only_virial) const {
  for_each_cluster(range, [&](int cluster) { compute_cluster(clusters, cluster, forces, sums, only_virial); });
}

std::int64_t CpuPairs::count_pairs(HostStream& /*stream*/, const Clusters<P>& clusters) const {
  std::int64_t pairs = 0;
  for (int cluster = 0; cluster < clusters.count; ++cluster)
    pairs += ClusterFrame(clusters, cluster).size * std::ssize(inner_[cluster]);
  return pairs;
}

PowerTerm<double> CpuPairs::extra_term(int type, int other_type, double r2, double inverse_r) const {
  const double coefficient = extra_coefficients_[type * lj_.types + other_type];
  const auto [energy, force] = extra_ == PairExtra::kMeshDispersion
                                   ? potential_.extra<PairExtra::kMeshDispersion>(r2, inverse_r)
                                   : potential_.extra<PairExtra::kInducedDipole>(r2, inverse_r);
  return {coefficient * energy, coefficient * force};
}

void CpuPairs::compute_cluster(const Clusters<P>& clusters, int cluster, const ForceSums<P>& forces,
                               const ScalarSums& sums, bool only_virial) const {
  const ClusterFrame frame(clusters, cluster);
  const double cutoff2 = potential_.within(radii_.inner).cutoff2;
  std::array<Vec3d, kClusterSize> own_forces{};
  double coulomb_energy = 0;
  double lj_energy = 0;
  Virial<double> virial;

  for (const auto& [image, mask] : inner_[cluster]) {
    const int j = image.slot();
    const Vec3d other = frame.locate(image);
    Vec3d other_force;
    for (int i = 0; i < frame.size; ++i) {
      const Vec3d d = frame.x[i] - other;
      const double r2 = norm2(d);
      if (r2 >= cutoff2 || mask.skips(i)) continue;

      const double inverse_r = mask.excludes(i) ? 0 : inverse_sqrt(r2);
      const double charges =
          potential_.coulomb_constant * clusters.particles[frame.base + i].charge * clusters.particles[j].charge;
      const auto [c6, c12] = lj_(clusters.lj_types[frame.base + i], clusters.lj_types[j]);
      const auto [dispersion, repulsion] = mask.excludes(i) ? LjTerms<double>{} : potential_.lj.terms(r2, inverse_r);
      const double coulomb = charges * (inverse_r * square(inverse_r) + potential_.smooth.slope(r2));
      const PowerTerm<double> extra = extra_ == PairExtra::kNone ? PowerTerm<double>{}
                                                                 : extra_term(clusters.lj_types[frame.base + i],
                                                                              clusters.lj_types[j], r2, inverse_r);
      const Vec3d force = (coulomb + 12 * c12 * repulsion.force - 6 * c6 * dispersion.force + extra.force) * d;
      own_forces[i] += force;
      other_force -= force;
      if (!sums) continue;

      coulomb_energy += charges * (inverse_r - potential_.smooth.potential(r2));
      lj_energy += c12 * repulsion.energy - c6 * dispersion.energy + extra.energy;
      virial.add(d, force);
    }
    forces.add(j, other_force);
  }

  for (int i = 0; i < frame.size; ++i) forces.add(frame.base + i, own_forces[i]);
  if (!sums) return;
  add_virial(sums, virial, cluster);
  if (only_virial) return;
  sums.add(quantity::energy(EnergyTerm::kCoulomb), coulomb_energy, cluster);
  sums.add(quantity::energy(EnergyTerm::kLj), lj_energy, cluster);
}

}  // namespace tessera
