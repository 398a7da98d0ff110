// The test that a transport passes before a run relies on it. It also makes NCCL connect, which it would put off.
#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>

#include "comm/transport.hpp"
#include "core/error.hpp"

namespace tessera {

// Calls check() on all ranks at once. If that fails anywhere, all abort the transport and throw SharedError.
template <class Check>
void check_together(const World& world, Transport& transport, Check check) {
  try {
    world.together(check);
  } catch (const SharedError&) {
    transport.abort();
    throw;
  }
}

// Every rank sends a message to every rank, since atoms may migrate to any, and all take part in a sum of each width.
template <class B>
void check_transport(const World& world, Transport& transport) {
  const int ranks = world.size();
  // Long enough that MPI does not send it eagerly, unless there are very many ranks.
  const int words = std::clamp((1 << 22) / ranks, 1, 1 << 15);
  std::vector<std::uint32_t> outgoing;
  std::vector<std::uint32_t> expected;
  for (int peer = 0; peer < ranks; ++peer) {
    for (int i = 0; i < words; ++i) {
      outgoing.push_back(static_cast<std::uint32_t>(world.rank() * ranks + peer) * words + i + 1);
      expected.push_back(static_cast<std::uint32_t>(peer * ranks + world.rank()) * words + i + 1);
    }
  }
  constexpr std::int64_t kCarries = (std::int64_t{1} << 32) - 1;
  const int total = ranks * (ranks + 1) / 2;

  // Freeing these waits for the GPU, so they outlive the abort.
  typename B::Stream stream;
  const typename B::template Buffer<std::uint32_t> sent(outgoing);
  typename B::template Buffer<std::uint32_t> received(expected.size());
  typename B::template Buffer<std::int32_t> narrow(std::vector<std::int32_t>(words, world.rank() + 1));
  typename B::template Buffer<std::int64_t> wide(std::vector<std::int64_t>(words, kCarries * (world.rank() + 1)));

  const auto holds = [&](const auto& buffer, const auto& values) {
    transport.await(stream.handle());
    return stream.download(buffer.data(), buffer.size()) == values;
  };
  const auto check_sum = [&](auto& buffer, auto value) {
    transport.sum(std::span(buffer.data(), buffer.size()), stream.handle());
    if (!holds(buffer, std::vector(words, value))) throw std::runtime_error("a sum over the ranks is wrong");
  };
  check_together(world, transport, [&] {
    std::vector<Parcel> parcels(ranks);
    for (int peer = 0; peer < ranks; ++peer) parcels[peer] = {peer, static_cast<std::size_t>(words)};
    transport.exchange(Exchange::of(parcels, sent.data(), parcels, received.data()), stream.handle());
    if (!holds(received, expected)) throw std::runtime_error("a message arrived changed");
  });
  check_together(world, transport, [&] { check_sum(narrow, total); });
  check_together(world, transport, [&] { check_sum(wide, kCarries * total); });
}

// The same on the current GPU, and a test of a channel.
void check_gpu_transport(const World& world, Transport& transport);

}  // namespace tessera
