#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <vector>

namespace tessera {

// What a transport needs of the device whose memory it moves. As it stands, that is the CPU.
class TransferDevice {
 public:
  virtual ~TransferDevice() = default;

  // Filled from `contents`, or with zeros if that is null.
  virtual std::shared_ptr<void> allocate(std::size_t bytes, const void* contents) {
    const auto memory = std::make_shared<std::vector<std::byte>>(bytes);
    if (contents != nullptr) std::copy_n(static_cast<const std::byte*>(contents), bytes, memory->data());
    return {memory, memory->data()};
  }
  virtual void finish_all_work() {}

  // A stream that follows comes after each other stream's latest milestone.
  virtual void set_milestone(void* /*stream*/) {}
  virtual void follow_milestones(void* /*stream*/) {}
  virtual void forget_milestones() {}
};

std::unique_ptr<TransferDevice> make_gpu_transfer_device();

}  // namespace tessera
