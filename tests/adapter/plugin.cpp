// The adapter as version 14 of NCCL's RMA plugins. NCCL installs no header for that.
#include <unistd.h>

#include <array>
#include <memory>

#include "adapter.hpp"

namespace tessera::adapter {
namespace {

constexpr int kSuccess = 0;
constexpr int kInvalidUsage = 5;

struct Properties {
  const char* name = "tessera-test";
  const char* pci_path = nullptr;
  std::uint64_t guid = 1;
  int kinds_of_memory = 3;  // the host's and the GPU's
  int registers_globally = 0;
  int needs_flush = 0;
  int megabits = 100'000;
  int port = 1;
  float latency = 0;
  int most_connections = 1 << 16;
  int most_receives = 1;
  int device_type = 2;  // a thread of NCCL's hands over what kernels have asked for
  int device_version = 0;
  int merged_count = 1;
  std::array<int, 8> merged{};
  std::size_t longest_message = 1 << 30;
  std::size_t longest_collective = 1 << 30;
  int most_requests_in_one = 1;
  std::int16_t rail = -1;
  std::int16_t plane = -1;
};

template <class Out>
int answer(Out* out, std::type_identity_t<Out> value) {
  *out = value;
  return kSuccess;
}

int start(void** context, std::uint64_t /*id*/, void* /*logger*/) { return answer(context, context); }
int count_devices(int* count) { return answer(count, 1); }
int describe(int /*device*/, Properties* properties) { return answer(properties, {}); }

int open_listener(void* /*context*/, int /*device*/, std::uint64_t* handle, Listener** listener) {
  *listener = new Listener(listen_for_ranks());
  return answer(handle, (*listener)->address);
}

int close_listener(Listener* listener) {
  close(std::unique_ptr<Listener>(listener)->socket);
  return kSuccess;
}

int open_group(void* /*context*/, std::uint64_t** handles, int ranks, int /*rank*/, Listener* own, Group** group) {
  std::vector<std::uint64_t> addresses(ranks);
  for (int rank = 0; rank < ranks; ++rank) addresses[rank] = *handles[rank];
  return answer(group, new Group(*own, addresses));
}

int close_group(Group* group) {
  delete group;
  return kSuccess;
}

int open_context(Group* group, void* /*settings*/, Group** context) { return answer(context, group); }

int add_region(Group* group, void* start, std::size_t /*bytes*/, int /*kind*/, std::uint64_t /*flags*/,
               Region** region) {
  return answer(region, &group->add_region(start));
}

int put_with_signal(Group* group, int /*context*/, std::uint64_t from, Region* source, std::size_t bytes,
                    std::uint64_t to, Region* target, std::uint32_t rank, std::uint64_t signal, Region* signals,
                    std::uint64_t /*increase*/, std::uint32_t /*operation*/, bool /*is_strong*/, Put** request) {
  const Header header{{target->number, to}, bytes, {signals->number, signal}};
  return answer(request, new Put(group->schedule(header, {source->number, from}, rank)));
}

int test(Group* group, Put* request, int* is_done) {
  *is_done = group->try_to_send(*request) ? 1 : 0;
  if (*is_done != 0) delete request;
  return kSuccess;
}

int look_for_error(Group* /*context*/, bool* has_error) { return answer(has_error, false); }
int do_nothing() { return kSuccess; }
int refuse() { return kInvalidUsage; }

struct Plugin {
  const char* name = "tessera-test";
  decltype(&start) init = start;
  decltype(&count_devices) devices = count_devices;
  decltype(&describe) properties = describe;
  decltype(&open_listener) listen = open_listener;
  decltype(&open_group) connect = open_group;
  decltype(&open_context) create_context = open_context;
  decltype(&add_region) register_memory = add_region;
  int (*register_dma_buffer)() = refuse;
  int (*deregister_memory)() = do_nothing;
  int (*destroy_context)() = do_nothing;
  decltype(&close_group) close_collective = close_group;
  decltype(&close_listener) close_listen = close_listener;
  int (*put)() = refuse;
  decltype(&put_with_signal) put_signal = put_with_signal;
  int (*get)() = refuse;
  int (*flush)() = refuse;
  decltype(&test) test_request = test;
  int (*progress)() = nullptr;
  decltype(&look_for_error) last_error = look_for_error;
  int (*finalize)() = do_nothing;
};

}  // namespace
}  // namespace tessera::adapter

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" const tessera::adapter::Plugin ncclRmaPlugin_v14{};
