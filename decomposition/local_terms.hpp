#pragma once

#include "core/compaction.hpp"
#include "core/graph_watch.hpp"
#include "decomposition/slot_index.hpp"
#include "decomposition/term_library.hpp"

namespace tessera {

// Turns templates into terms on slots.
template <class P>
struct TermBinder {
  Clusters<P> clusters;
  SlotIndex index;
  const Term* templates;
  const int* starts;
  int prototype_count;

  // Counts this rank's terms of one segment that start at `slot`, and writes them to `out` unless that is null.
  HOST_DEVICE int bind(int segment, int slot, Term* out) const {
    if (clusters.atoms[slot] == kFiller) return 0;
    const int* range = starts + (segment * prototype_count + clusters.prototypes[slot]);
    if (out == nullptr && clusters.grid.zones == 1) return range[1] - range[0];

    int count = 0;
    for (int i = range[0]; i < range[1]; ++i) {
      Term term = templates[i];
      if (!find_slots(slot, term)) continue;
      if (out != nullptr) out[count] = term;
      ++count;
    }
    return count;
  }

 private:
  // False if the term is another rank's.
  HOST_DEVICE bool find_slots(int first, Term& term) const {
    int common_zone = kZoneCount - 1;
    UNROLL for (int& atom : term.atoms) {
      atom = atom == 0 ? first : index.find(clusters, clusters.atoms[first] + atom, clusters.particles[first].position);
      if (atom == SlotIndex::kAbsent) return false;
      common_zone &= clusters.zones[atom / kClusterSize];
    }
    return common_zone == 0;
  }
};

// The terms that are this rank's to compute, rebuilt from global atom numbers.
template <class B, class Kinds>
class LocalTerms {
 public:
  using P = typename B::Precision;
  using List = typename TermLibrary<B, Kinds>::List;

  explicit LocalTerms(const TermContext& context)
      : library_(context.system, context),
        templates_(library_.templates().terms),
        starts_(library_.templates().starts) {}

  void rebuild(typename B::Stream& stream, const Clusters<P>& clusters, SlotIndex index) {
    const TermTemplates& all = library_.templates();
    if (all.segments() == 0) return;
    const TermBinder<P> binder{clusters, index, templates_.data(), starts_.data(), all.prototypes()};
    compaction_.plan(stream, all.segments(), clusters.count * kClusterSize,
                     [=] HOST_DEVICE(int segment, int slot) { return binder.bind(segment, slot, nullptr); });
    // An undivided system keeps its counts, and not reading them lets the host run ahead.
    const bool is_divided = clusters.grid.zones > 1;
    if (is_divided || segment_starts_.size() == 1) make_room(stream, is_divided);
    Term* terms = terms_.data();
    const int* shifts = shifts_.data();
    if (is_divided) stream.for_each(size(), [=] HOST_DEVICE(int i) { terms[i].parameters = Term::kNone; });
    compaction_.fill(stream, [=] HOST_DEVICE(int segment, int slot, int first) {
      binder.bind(segment, slot, terms + first + shifts[segment]);
    });
  }

  // With the places between the terms, which a list passes over.
  [[nodiscard]] int size() const { return segment_starts_.back(); }
  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] std::int64_t size_in_system() const { return library_.templates().count_in_system; }
  [[nodiscard]] List list() const { return library_.list(terms_.data(), segment_starts_); }

 private:
  void make_room(typename B::Stream& stream, bool to_spare) {
    // Each atom that crosses a plane takes many terms with it.
    constexpr double kRootsToSpare = 16;
    const std::vector<int> starts = compaction_.segment_starts(stream);
    count_ = starts.back();
    capacities_.resize(starts.size() - 1);
    segment_starts_ = {0};
    std::vector<int> shifts;
    for (std::size_t segment = 0; segment < capacities_.size(); ++segment) {
      const int count = starts[segment + 1] - starts[segment];
      shifts.push_back(size() - starts[segment]);
      segment_starts_.push_back(size() + (to_spare ? capacities_[segment].hold(count, kRootsToSpare) : count));
    }
    stream.upload(shifts, shifts_);
    terms_.resize(size());
  }

  TermLibrary<B, Kinds> library_;
  typename B::template Buffer<Term> templates_;
  typename B::template Buffer<int> starts_;
  Compaction<B> compaction_;
  typename B::template Buffer<Term> terms_;
  std::vector<int> segment_starts_{0};
  std::vector<Capacity> capacities_;
  typename B::template Buffer<int> shifts_;  // from the compaction's places to the terms'
  int count_ = 0;
};

}  // namespace tessera
