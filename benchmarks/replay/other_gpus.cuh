#pragma once

#include "benchmarks/replay/tape.hpp"
#include "comm/transfer_device.hpp"
#include "core/device_backend.cuh"

namespace tessera {

// Beside a kernel that sends, another copies the recorded parcels in, as the other GPUs would.
class OtherGpus {
 public:
  explicit OtherGpus(Tape& tape) : tape_(tape) {}

  void write(const Tape::Buffers& parts, void* beside) {
    hand_over(beside, stream_.handle());
    tape_.play(parts, 0, stream_.handle());
  }

  void precede(void* stream) { hand_over(stream_.handle(), stream); }

 private:
  void hand_over(void* from, void* to) {
    order_->set_milestone(from);
    order_->follow_milestones(to);
    order_->forget_milestones();
  }

  Tape& tape_;
  DeviceStream stream_{DeviceStream::Priority::kHighest};
  std::unique_ptr<TransferDevice> order_ = make_gpu_transfer_device();
};

}  // namespace tessera
