// What is assumed of the links between GPUs, wherever a time is predicted. Times are in microseconds.
#pragma once

#include <algorithm>

namespace tessera {

// The defaults are rounded from public reports on NVLink and 400 Gb/s InfiniBand.
struct Links {
  double direct_latency = 4;       // within a node, written from a kernel
  double near_latency = 15;        // within a node, through NCCL
  double far_direct_latency = 10;  // between nodes, started from a kernel
  double far_latency = 25;         // between nodes, through NCCL
  double all_to_all_latency = 50;
  double near_gigabytes = 300;  // a second, for each GPU
  double far_gigabytes = 45;

  [[nodiscard]] Links with_latencies_times(double factor) const {
    return {factor * direct_latency,
            factor * near_latency,
            factor * far_direct_latency,
            factor * far_latency,
            factor * all_to_all_latency,
            near_gigabytes,
            far_gigabytes};
  }

  // Where kernels cannot use the network.
  [[nodiscard]] Links without_gin() const {
    Links links = *this;
    links.far_direct_latency = far_latency;
    return links;
  }

  // The bytes are the more of those that a rank sends and that it receives.
  [[nodiscard]] double direct(double bytes) const { return direct_latency + bytes / (1e3 * near_gigabytes); }
  [[nodiscard]] double far_direct(double bytes) const { return far_direct_latency + bytes / (1e3 * far_gigabytes); }

  [[nodiscard]] double exchange(double near_bytes, double far_bytes, bool with_all) const {
    const double latency = far_bytes == 0 ? near_latency : with_all ? all_to_all_latency : far_latency;
    return latency + std::max(near_bytes / near_gigabytes, far_bytes / far_gigabytes) / 1e3;
  }

  // The ranks of a node share what leaves it.
  [[nodiscard]] double sum(double bytes, int ranks, int nodes) const {
    return exchange(2 * bytes, nodes > 1 ? 2 * bytes * nodes / ranks : 0, true);
  }
};

}  // namespace tessera
