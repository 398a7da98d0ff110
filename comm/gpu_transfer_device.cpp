#include <algorithm>

#include "comm/transfer_device.hpp"
#include "core/device_buffer.hpp"

namespace tessera {
namespace {

class GpuTransferDevice final : public TransferDevice {
 public:
  std::shared_ptr<void> allocate(std::size_t bytes, const void* contents) override {
    return allocate_on_device(bytes, contents);
  }
  void finish_all_work() override { check(cudaDeviceSynchronize(), "running kernels"); }

  void set_milestone(void* stream) override {
    const std::size_t place = std::ranges::find(streams_, stream) - streams_.begin();
    if (place == streams_.size()) streams_.push_back(stream);
    if (place == events_.size()) events_.push_back(make_event());
    check(cudaEventRecord(events_[place].get(), static_cast<cudaStream_t>(stream)), "ordering transfers");
  }

  void follow_milestones(void* stream) override {
    for (std::size_t i = 0; i < streams_.size(); ++i) {
      if (streams_[i] != stream)
        check(cudaStreamWaitEvent(static_cast<cudaStream_t>(stream), events_[i].get()), "ordering transfers");
    }
  }

  void forget_milestones() override { streams_.clear(); }

 private:
  using Event = std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)>;

  static Event make_event() {
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "ordering transfers");
    return {event, cudaEventDestroy};
  }

  std::vector<void*> streams_;
  std::vector<Event> events_;
};

}  // namespace

std::unique_ptr<TransferDevice> make_gpu_transfer_device() { return std::make_unique<GpuTransferDevice>(); }

}  // namespace tessera
