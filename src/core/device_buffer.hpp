#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "core/cuda_check.hpp"
#include "core/graph_watch.hpp"

namespace tessera {

struct DeviceMemoryUse {
  std::size_t bytes = 0;
  std::size_t peak_bytes = 0;
};

const DeviceMemoryUse& device_memory_use();

struct DeviceFree {
  std::size_t bytes = 0;
  void operator()(void* memory) const;
};
using DeviceMemory = std::unique_ptr<void, DeviceFree>;

// Filled from `contents`, or with zeros if that is null, and ready for every stream.
DeviceMemory allocate_on_device(std::size_t bytes, const void* contents);

// The part of std::vector that the engine needs, except that growing discards the contents and leaves zeros.
template <class T>
class DeviceBuffer {
 public:
  DeviceBuffer() = default;
  explicit DeviceBuffer(std::size_t size) : DeviceBuffer(size, nullptr) {}
  explicit DeviceBuffer(const std::vector<T>& values) : DeviceBuffer(values.size(), values.data()) {}

  void resize(std::size_t size) {
    if (size > capacity_) {
      // A size that has changed once will keep fluctuating.
      capacity_ = GraphWatch::sizes_vary() ? size + size / 8 + 1024 : capacity_ == 0 ? size : size + size / 8;
      memory_.reset();
      memory_ = allocate_on_device(capacity_ * sizeof(T), nullptr);
    }
    size_ = size;
  }

  [[nodiscard]] T* data() { return static_cast<T*>(memory_.get()); }
  [[nodiscard]] const T* data() const { return static_cast<const T*>(memory_.get()); }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  DeviceBuffer(std::size_t size, const T* contents)
      : memory_(allocate_on_device(size * sizeof(T), contents)), size_(size), capacity_(size) {}

  DeviceMemory memory_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace tessera
