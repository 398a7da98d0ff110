#pragma once

#include <algorithm>
#include <vector>

#include "comm/world.hpp"
#include "core/math.hpp"

namespace tessera {

// The loop body in which each of `lanes` items for a result combines every `lanes`-th of its terms, in order.
template <bool kLargest, class Term>
struct PartialReduction {
  Term term;
  int count;
  int lanes;
  double* results;

  HOST_DEVICE static double combine(double a, double b) { return kLargest ? std::fmax(a, b) : a + b; }

  HOST_DEVICE void operator()(int item) const {
    double result = 0;
    UNROLL_BY_EIGHT for (int i = item % lanes; i < count; i += lanes) result = combine(result, term(item / lanes, i));
    results[item] = result;
  }
};

struct StoredTerm {
  const double* values;
  int count;

  HOST_DEVICE double operator()(int result, int i) const { return values[result * count + i]; }
};

// Combines term(result, i) over all ranks. The squares of a minimiser's forces span more than fixed point does, so it
// is the fixed order that keeps these reproducible.
template <class B>
class Reduction {
 public:
  Reduction(const World& world, typename B::Stream& stream) : world_(world), stream_(stream) {}

  template <class Term>
  std::vector<double> sums(int results, int count, Term term) {
    return reduce<false>(results, count, term);
  }

  // At least zero.
  template <class Term>
  std::vector<double> largest(int results, int count, Term term) {
    return reduce<true>(results, count, term);
  }

 private:
  static constexpr int kFanIn = 8;
  static constexpr int kMostLanes = 1 << 15;
  // The host combines so many sooner than another kernel would.
  static constexpr int kMostForHost = 512;

  template <bool kLargest, class Term>
  std::vector<double> reduce(int results, int count, Term term) {
    using Stage = PartialReduction<kLargest, StoredTerm>;
    int lanes = std::min(count / kFanIn + 1, kMostLanes);
    partial_results_.resize(std::max<std::size_t>(partial_results_.size(), 2 * results * lanes));
    double* partial = partial_results_.data();
    stream_.for_each(results * lanes, PartialReduction<kLargest, Term>{term, count, lanes, partial});
    while (lanes > kMostForHost) {
      const Stage stage{{partial, lanes}, lanes, divide_up(lanes, kFanIn), partial + results * lanes};
      stream_.for_each(results * stage.lanes, stage);
      lanes = stage.lanes;
      partial = stage.results;
    }

    std::vector<double> own(results);
    const std::vector<double> values = stream_.download(partial, results * lanes);
    for (int i = 0; i < results * lanes; ++i) own[i / lanes] = Stage::combine(own[i / lanes], values[i]);
    std::vector<double> totals(results);
    for (const std::vector<double>& rank : world_.all_gather_alike(own))
      std::ranges::transform(totals, rank, totals.begin(), Stage::combine);
    return totals;
  }

  const World& world_;
  typename B::Stream& stream_;
  typename B::template Buffer<double> partial_results_;
};

}  // namespace tessera
