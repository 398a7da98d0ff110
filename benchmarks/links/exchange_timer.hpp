#pragma once

#include <algorithm>
#include <chrono>

#include "comm/graph_cache.hpp"
#include "decomposition/route.hpp"

namespace tessera {

// Whom a rank sends to, and whom it hears from. All ranks do so at once.
struct Partners {
  std::vector<int> receivers;
  std::vector<int> senders;
};

template <class Target>
struct WriteWords {
  Target target;

  HOST_DEVICE void operator()(int i) const { target[i] = i; }
};

struct CopyWords {
  const int* from;
  int* to;

  HOST_DEVICE void operator()(int i) const { to[i] = from[i]; }
};

// The microseconds that an exchange adds to the kernels that pack and unpack it, inside a graph as in a step. It is
// the slowest rank's, and all ranks call it.
template <class B, class Graph>
double time_in_transit(const World& world, Transport& transport, const Partners& partners, int words) {
  constexpr int kRoundTrips = 10;
  constexpr int kTrials = 9;
  const auto parcels = [&](const std::vector<int>& ranks) {
    std::vector<Parcel> list;
    list.reserve(ranks.size());
    for (const int rank : ranks) list.push_back({rank, static_cast<std::size_t>(words)});
    return list;
  };
  typename B::Stream stream;
  std::array routes{Route<B, int>(transport), Route<B, int>(transport)};
  routes[0].plan(stream, parcels(partners.receivers), parcels(partners.senders));
  routes[1].plan(stream, parcels(partners.senders), parcels(partners.receivers));
  const int size = std::max(routes[0].outgoing_size(), routes[0].incoming_size());
  typename B::template Buffer<int> packed(size), unpacked(size);
  GraphCache<Graph, bool> graphs(world, transport);

  const auto one_way = [&](Route<B, int>& route, bool travels) {
    if (travels) {
      route.send(stream, route.outgoing_size(), WriteWords<Outbox<int>>{route.outgoing()});
      route.receive(stream, route.incoming_size(), CopyWords{route.incoming(), unpacked.data()});
    } else {
      stream.for_each(route.outgoing_size(), WriteWords<int*>{packed.data()});
      stream.for_each(route.incoming_size(), CopyWords{packed.data(), unpacked.data()});
    }
  };
  const auto median_time = [&](bool travels) {
    std::array<double, kTrials> times{};
    for (double& time : times) {
      static_cast<void>(world.any_of(0));
      const auto start = std::chrono::steady_clock::now();
      graphs.run(stream, travels, [&] {
        transport.note_join();
        for (int i = 0; i < 2 * kRoundTrips; ++i) one_way(routes[i % 2], travels);
      });
      stream.synchronize();
      time = std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
    }
    std::ranges::sort(times);
    return times[kTrials / 2] / (2 * kRoundTrips);
  };
  const double kernels = median_time(false);
  return std::max(0.0, std::ranges::max(world.from_each(median_time(true) - kernels)));
}

double gpu_time_in_transit(const World& world, Transport& transport, const Partners& partners, int words);

}  // namespace tessera
