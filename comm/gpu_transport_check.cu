#include "comm/transfer_kernel.cuh"
#include "comm/transport_check.hpp"
#include "core/device_backend.cuh"

namespace tessera {
namespace {

constexpr int kWords = 5000;

HOST_DEVICE unsigned test_word(int turn, int from, int to, int word) {
  return ((turn * 1009U + from) * 1009U + to) * kWords + word + 1;
}

struct WriteTestWords {
  void* const* places;
  int turn, rank;

  __device__ void operator()(int i) const {
    static_cast<unsigned*>(places[i / kWords])[i % kWords] = test_word(turn, rank, i / kWords, i % kWords);
  }
};

// A step's parcels go other ways than an exchange's messages, and a lane's places come round again on the third turn.
void check_channel(const World& world, Transport& transport) {
  DeviceStream stream;
  std::vector<Parcel> parcels;
  for (int peer = 0; peer < world.size(); ++peer) parcels.push_back({peer, kWords * sizeof(unsigned)});
  const std::unique_ptr<Channel> channel = transport.make_channel();
  const Channel::Addresses& addresses = channel->connect(parcels, parcels);
  const int words = kWords * world.size();
  const auto check_turn = [&](int turn) {
    const WriteTestWords write{addresses.places, turn, world.rank()};
    launch_transfer(words, write, {}, channel->before_send(stream.handle(), Channel::kWhole), stream.handle());
    channel->after_send(stream.handle());
    await_on_stream(channel->before_receive(stream.handle()), stream.handle());
    transport.await(stream.handle());
    const std::vector<unsigned> received = stream.download(static_cast<const unsigned*>(addresses.incoming), words);
    for (int i = 0; i < words; ++i) {
      if (received[i] != test_word(turn, i / kWords, world.rank(), i % kWords))
        throw std::runtime_error("a parcel arrived changed");
    }
  };
  for (int turn = 0; turn < 3; ++turn) check_together(world, transport, [&] { check_turn(turn); });
  transport.note_join();
}

}  // namespace

void check_gpu_transport(const World& world, Transport& transport) {
  check_transport<DeviceBackend>(world, transport);
  check_channel(world, transport);
}

}  // namespace tessera
