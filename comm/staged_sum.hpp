// A sum over the ranks without copies: the kernel that computes the terms writes them where they are added, and the one
// that needs the totals reads them where they arrive.
#pragma once

#include <functional>
#include <span>
#include <variant>

#include "comm/signals.hpp"
#include "core/math.hpp"

namespace tessera {

// An array in one piece, or in equal shares that lie apart.
struct SharedOut {
  void* whole = nullptr;
  void* const* shares = nullptr;  // in the device's memory
  unsigned share_bytes = 0;       // a multiple of 16

  template <class T>
  [[nodiscard]] HOST_DEVICE T& at(unsigned i) const {
    if (whole != nullptr) return static_cast<T*>(whole)[i];
    const unsigned share = share_bytes / sizeof(T);
    return static_cast<T*>(shares[i / share])[i % share];
  }
};

struct StagedSum {
  // It gives the terms' type and number, and holds them if the transport has no better place.
  std::variant<std::span<std::int32_t>, std::span<std::int64_t>> room;
  // These two launch a kernel on the sum's stream.
  std::function<void(const SharedOut& terms, const Signals&)> write;
  std::function<void(const SharedOut& totals, const Arrivals&)> read;
  // If set, it receives on a channel, on another stream. It is called where neither holds up the other.
  std::function<void()> receipt;

  template <class Add>
  void do_in_room(Add add) const {
    const SharedOut words{std::visit([](auto span) -> void* { return span.data(); }, room)};
    write(words, {});
    if (receipt) receipt();
    std::visit(add, room);
    read(words, {});
  }
};

}  // namespace tessera
