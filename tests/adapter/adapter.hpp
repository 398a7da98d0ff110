// A network adapter for the processes of one machine, with which NCCL lets kernels start transfers. It takes the
// liberties of a real one: it reads a source late, and lets one put overtake another. It has only the put that Tessera
// uses: between GPUs, with a signal that goes up by one.
#pragma once

#include <cuda.h>

#include <chrono>
#include <cstdint>
#include <deque>
#include <mutex>
#include <random>
#include <span>
#include <thread>
#include <vector>

namespace tessera::adapter {

// All ranks register their regions in one order, so a number means the same on each.
struct Region {
  std::size_t number;
  CUdeviceptr start;
};

struct Place {
  std::size_t region;
  std::uint64_t offset;
};

// What goes ahead of a put's bytes.
struct Header {
  Place to;
  std::size_t bytes;
  Place signal;
};

struct Put {
  Header header;
  Place from;
  std::uint32_t rank;
  std::chrono::steady_clock::time_point due;
};

struct Listener {
  int socket;
  std::uint64_t address;
};

Listener listen_for_ranks();

class Group {
 public:
  Group(const Listener& own, std::span<const std::uint64_t> addresses);
  Group(const Group&) = delete;
  Group& operator=(const Group&) = delete;
  ~Group();

  Region& add_region(void* start);
  Put schedule(const Header& header, Place from, std::uint32_t rank);
  // Returns whether its time had come.
  bool try_to_send(const Put& put);

 private:
  void serve(int socket);
  void read(Place from, std::span<std::byte> bytes);
  void write(Place to, std::span<const std::byte> bytes);

  std::mutex mutex_;  // for the regions and their contents
  std::deque<Region> regions_;
  std::vector<int> to_ranks_, from_ranks_;
  std::vector<std::thread> servers_;
  std::minstd_rand random_{std::random_device{}()};
};

}  // namespace tessera::adapter
