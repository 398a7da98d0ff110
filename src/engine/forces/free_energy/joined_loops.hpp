// Small loops cost what their launches do, so several share one. Each body has its `count` of items.
#pragma once

#include "core/math.hpp"

namespace tessera {

template <class First, class Second>
struct JoinedLoops {
  static constexpr int kItemsPerWarp = 32;

  First first;
  Second second;
  int split = divide_up(first.count, +kItemsPerWarp) * kItemsPerWarp;
  int count = split + second.count;

  HOST_DEVICE void operator()(int i) const {
    if (i < first.count) first(i);
    if (i >= split) second(i - split);
  }
};

template <class First, class... Rest>
auto join_loops(const First& first, const Rest&... rest) {
  if constexpr (sizeof...(Rest) == 0) {
    return first;
  } else {
    return JoinedLoops<First, decltype(join_loops(rest...))>{first, join_loops(rest...)};
  }
}

// In no order.
template <class Stream, class... Bodies>
void run_loops(Stream& stream, const Bodies&... bodies) {
  const auto all = join_loops(bodies...);
  stream.for_each_batched(all.count, all);
}

}  // namespace tessera
