// Finds a rank's share of the pairs that have a perturbed atom, by the rule of model/clusters.hpp.
#pragma once

#include "core/compaction.hpp"
#include "core/graph_watch.hpp"
#include "engine/forces/free_energy/joined_loops.hpp"
#include "engine/forces/free_energy/neighbour_pairs.hpp"
#include "engine/planning/plan.hpp"
#include "model/end_states.hpp"

namespace tessera {

// An item takes one perturbed slot, one of the eight places in a cluster, and a share of the columns in reach.
template <class P>
struct NeighbourSearch {
  using Real = typename P::Real;
  static constexpr int kColumnShares = 64;
  static constexpr int kItemsPerSlot = kColumnShares * kClusterSize;

  Clusters<P> clusters;
  PrototypeLookup prototypes;
  const int* perturbed_slots;
  const AtomEnds* ends;  // by prototype
  const LennardJones* lj;
  int lj_types;
  Vec3i reach;
  Real radius2;

  // Counts its pairs, and writes them to `out` unless that is null.
  HOST_DEVICE int find(int item, NeighbourPair<Real>* out) const {
    const int slot = perturbed_slots[item / kItemsPerSlot];
    const Position<P> position = clusters.particles[slot].position;
    const Exclusions exclusions = prototypes.exclusions(clusters.atoms[slot], clusters.prototypes[slot]);
    int count = 0;
    const auto visit = [&](SlotImage first, int slots) {
      for (int i = item % kClusterSize; i < slots; i += kClusterSize) {
        const SlotImage image = first.next(i);
        if (norm2(clusters.lattice->vector(clusters.position(image) - position)) >= radius2) continue;
        if (!takes(slot, image.slot(), exclusions)) continue;
        if (out != nullptr) out[count] = {slot, image, pair_ends(slot, image.slot())};
        ++count;
      }
    };
    visit_columns(slot / kClusterSize, item % kItemsPerSlot / kClusterSize, visit);
    return count;
  }

  template <class Visit>
  HOST_DEVICE void visit_columns(int cluster, int share, Visit& visit) const {
    const CellGrid& grid = clusters.grid;
    const CellWindow window(clusters, cluster, reach);
    for (int zone = 0; zone < grid.zones; ++zone) {
      if ((zone & clusters.zones[cluster]) != 0) continue;
      const int x = grid.in_zone(zone, 0, window.first.x);
      const int y = grid.in_zone(zone, 1, window.first.y);
      const int width = grid.in_zone(zone, 1, window.last.y) - y + 1;
      const int columns = (grid.in_zone(zone, 0, window.last.x) - x + 1) * width;
      for (int column = share; column < columns; column += kColumnShares)
        visit_column(clusters, zone, x + column / width, y + column % width, window, -1, visit);
    }
  }

  // Of two perturbed atoms, the earlier has the pair. Excluded pairs are among the listed ones.
  [[nodiscard]] HOST_DEVICE bool takes(int slot, int other_slot, const Exclusions& exclusions) const {
    const int other = clusters.atoms[other_slot];
    if (other == kFiller || exclusions.contains(other)) return false;
    return other > clusters.atoms[slot] || prototypes.perturbed[clusters.prototypes[other_slot]] == 0;
  }

  [[nodiscard]] HOST_DEVICE PairEnds<Real> pair_ends(int slot, int other_slot) const {
    const AtomEnds& a = ends[clusters.prototypes[slot]];
    const AtomEnds& b = ends[clusters.prototypes[other_slot]];
    PairEnds<Real> pair;
    UNROLL for (int end = 0; end < 2; ++end) {
      const LennardJones powers = lj[a.lj_types[end] * lj_types + b.lj_types[end]];
      pair[end] = {static_cast<Real>(a.charges[end] * b.charges[end]), static_cast<Real>(powers.c6),
                   static_cast<Real>(powers.c12)};
    }
    return pair;
  }
};

template <class B>
class NeighbourList {
 public:
  using P = typename B::Precision;
  using Real = typename P::Real;
  using Stream = typename B::Stream;

  explicit NeighbourList(const System& system)
      : ends_(ends_by_prototype(system)), lj_(system.lj.pairs), lj_types_(system.lj.types) {}

  void rebuild(Stream& stream, const Clusters<P>& clusters, const PrototypeLookup& prototypes, const Plan& plan) {
    if (prototypes.perturbed == nullptr) return;
    const int slots = find_perturbed_slots(stream, clusters, prototypes, plan.domains.grid.size() == 1);
    const double radius = radius_for(plan, plan.radii.outer);
    set_captured(near_radius_, radius_for(plan, plan.radii.inner));
    const NeighbourSearch<P> search{clusters,
                                    prototypes,
                                    slots_.data(),
                                    ends_.data(),
                                    lj_.data(),
                                    lj_types_,
                                    coarse_reach(plan.domains.box, radius),
                                    static_cast<Real>(square(radius))};
    compaction_.plan(stream, 1, slots * NeighbourSearch<P>::kItemsPerSlot,
                     [=] HOST_DEVICE(int /*segment*/, int item) { return search.find(item, nullptr); });
    const int count = slots > 0 ? compaction_.segment_starts(stream).at(1) : 0;
    pairs_.resize(capacity_.hold(count));
    near_pairs_.resize(capacity_.size());
    near_counts_.resize(chunks());
    NeighbourPair<Real>* pairs = pairs_.data();
    stream.zero(pairs + count, capacity_.size() - count);
    compaction_.fill(stream,
                     [=] HOST_DEVICE(int /*segment*/, int item, int first) { search.find(item, pairs + first); });
  }

  // Whenever the main list is pruned.
  void prune(Stream& stream, const Clusters<P>& clusters) {
    run_loops(stream, ClearChunks{chunks(), near_counts_.data()});
    run_loops(stream, PruneNeighbours<P>{capacity_.size(), pairs_.data(), clusters.particles, clusters.lattice,
                                         static_cast<Real>(square(near_radius_)), near()});
  }

  [[nodiscard]] int items() const { return chunks() * NearPairs<Real>::kItemsPerChunk; }
  [[nodiscard]] NearPairs<Real> near() { return {near_pairs_.data(), near_counts_.data()}; }
  [[nodiscard]] const AtomEnds* ends() const { return ends_.data(); }  // by prototype

  // A stage of rebuild. nvcc allows a kernel's lambda only in a public function.
  int find_perturbed_slots(Stream& stream, const Clusters<P> clusters, const PrototypeLookup prototypes,
                           bool holds_all) {
    slot_compaction_.plan(stream, 1, clusters.count * kClusterSize, [=] HOST_DEVICE(int /*segment*/, int slot) {
      return clusters.atoms[slot] == kFiller ? 0 : static_cast<int>(prototypes.perturbed[clusters.prototypes[slot]]);
    });
    // A rank that holds all atoms keeps its count, and need not wait for it.
    if (!holds_all || slots_.size() == 0)
      slots_.resize(clusters.count > 0 ? slot_compaction_.segment_starts(stream).at(1) : 0);
    int* slots = slots_.data();
    slot_compaction_.fill(stream, [=] HOST_DEVICE(int /*segment*/, int slot, int place) { slots[place] = slot; });
    return static_cast<int>(slots_.size());
  }

 private:
  template <class T>
  using Buffer = typename B::template Buffer<T>;

  [[nodiscard]] int chunks() const { return divide_up(capacity_.size(), +NearPairs<Real>::kChunk); }

  static std::vector<AtomEnds> ends_by_prototype(const System& system) {
    std::vector<AtomEnds> all;
    for (const MoleculeType& type : system.molecule_types) {
      for (const Atom& atom : type.atoms) all.push_back(ends_of(atom));
    }
    return all;
  }

  // The main list takes whole clusters, and its buffer counts on that. This much more misses as few pairs.
  static double radius_for(const Plan& plan, double of_main_list) {
    constexpr double kMoreBuffer = 0.2;
    return std::min(of_main_list + kMoreBuffer * (of_main_list - plan.pairs.parameters.cutoff),
                    std::max(plan.radii.outer, kMaxRadiusPerHeight * plan.domains.box.least_height()));
  }

  Buffer<AtomEnds> ends_;
  Buffer<LennardJones> lj_;
  int lj_types_;
  Compaction<B> slot_compaction_, compaction_;
  Buffer<int> slots_;
  Capacity capacity_;
  Buffer<NeighbourPair<Real>> pairs_, near_pairs_;
  Buffer<int> near_counts_;
  double near_radius_ = 0;
};

}  // namespace tessera
