#pragma once

#include <algorithm>
#include <numeric>

#include "comm/world.hpp"
#include "core/math.hpp"

namespace tessera {

// The loop body in which each of `lanes` items combines every `lanes`-th term, in order.
template <bool kLargest, class Term>
struct PartialReduction {
  Term term;
  int count;
  int lanes;
  double* results;

  HOST_DEVICE static double combine(double a, double b) { return kLargest ? std::fmax(a, b) : a + b; }

  HOST_DEVICE void operator()(int lane) const {
    double result = 0;
    UNROLL_BY_EIGHT for (int i = lane; i < count; i += lanes) result = combine(result, term(i));
    results[lane] = result;
  }
};

struct StoredTerm {
  const double* values;

  HOST_DEVICE double operator()(int i) const { return values[i]; }
};

// Combines term(i) over all ranks. The squares of a minimiser's forces span more than fixed point does, so it is the
// fixed order that keeps these reproducible.
template <class B>
class Reduction {
 public:
  Reduction(const World& world, typename B::Stream& stream) : world_(world), stream_(stream) {}

  template <class Term>
  double sum(int count, Term term) {
    return reduce<false>(count, term);
  }

  // At least zero.
  template <class Term>
  double largest(int count, Term term) {
    return reduce<true>(count, term);
  }

 private:
  static constexpr int kFanIn = 8;
  static constexpr int kMostLanes = 1 << 15;
  // The host combines so many sooner than another kernel would.
  static constexpr int kMostForHost = 512;

  template <bool kLargest, class Term>
  double reduce(int count, Term term) {
    using Stage = PartialReduction<kLargest, StoredTerm>;
    int lanes = std::min(count / kFanIn + 1, kMostLanes);
    double* results = partial_results_.data();
    stream_.for_each(lanes, PartialReduction<kLargest, Term>{term, count, lanes, results});
    while (lanes > kMostForHost) {
      const Stage stage{{results}, lanes, divide_up(lanes, kFanIn), results + lanes};
      stream_.for_each(stage.lanes, stage);
      lanes = stage.lanes;
      results = stage.results;
    }

    const auto combined = [](const std::vector<double>& values) {
      return std::accumulate(values.begin(), values.end(), 0.0, Stage::combine);
    };
    return combined(world_.from_each(combined(stream_.download(results, lanes))));
  }

  const World& world_;
  typename B::Stream& stream_;
  typename B::template Buffer<double> partial_results_{std::vector<double>(2 * kMostLanes)};
};

}  // namespace tessera
