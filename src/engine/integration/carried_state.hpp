#pragma once

#include <algorithm>
#include <cstring>

#include "core/portability.hpp"
#include "model/snapshot.hpp"

namespace tessera {

enum class Kept { kAlways, kUnlessZero };

// State that kernels carry from step to step, with a copy as of the last search for snapshots. T is made of doubles,
// and its for_each_field calls visit(name, field) for those that must survive a restart. With Kept::kUnlessZero as
// well, a snapshot may lack the field.
template <class B, class T>
class CarriedState {
 public:
  using Stream = typename B::Stream;

  [[nodiscard]] T* live() { return copies_.data(); }
  [[nodiscard]] const T* live() const { return copies_.data(); }

  void keep_for_snapshot(Stream& stream) {
    const auto* from = reinterpret_cast<const double*>(copies_.data());
    auto* to = reinterpret_cast<double*>(copies_.data() + 1);
    stream.for_each(sizeof(T) / sizeof(double), [=] HOST_DEVICE(int i) { to[i] = from[i]; });
  }

  void save(Stream& stream, Snapshot& snapshot) const {
    stream.download(copies_.data() + 1, 1)
        .front()
        .for_each_field([&](const char* name, const auto& field, Kept kept = Kept::kAlways) {
          std::vector<double>& values = snapshot.reals[name];
          values.resize(sizeof(field) / sizeof(values.front()));
          std::memcpy(values.data(), &field, sizeof(field));
          if (kept == Kept::kUnlessZero && std::ranges::count(values, 0.0) == std::ssize(values))
            snapshot.reals.erase(name);
        });
  }

  void restore(Stream& stream, const Snapshot& snapshot) {
    T state;
    state.for_each_field([&](const char* name, auto& field, Kept kept = Kept::kAlways) {
      if (kept == Kept::kUnlessZero && !snapshot.reals.contains(name)) return;
      std::memcpy(static_cast<void*>(&field),
                  snapshot_entry(snapshot.reals, name, sizeof(field) / sizeof(double)).data(), sizeof(field));
    });
    stream.upload(std::vector<T>(2, state), copies_);
  }

 private:
  typename B::template Buffer<T> copies_{std::vector<T>(2)};
};

}  // namespace tessera
