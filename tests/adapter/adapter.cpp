#include "adapter.hpp"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace tessera::adapter {
namespace {

void require(bool holds, const char* action) {
  if (holds) return;
  std::fprintf(stderr, "The test's adapter failed while %s\n", action);
  std::abort();
}

// An abstract one, which leaves no file.
sockaddr_un socket_name(std::uint64_t address) {
  sockaddr_un name{AF_UNIX, {}};
  std::snprintf(&name.sun_path[1], sizeof(name.sun_path) - 1, "tessera-adapter-%lx", address);
  return name;
}

void send_all(int socket, std::span<const std::byte> bytes) {
  for (ssize_t sent = 0; !bytes.empty() && sent >= 0; bytes = bytes.subspan(std::max<ssize_t>(sent, 0)))
    sent = send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

bool receive_all(int socket, std::span<std::byte> bytes) {
  return bytes.empty() || recv(socket, bytes.data(), bytes.size(), MSG_WAITALL) == std::ssize(bytes);
}

// In the program's context, a copy would queue behind a call that waits for a kernel that waits for the copy.
CUcontext own_context() {
  static CUcontext context = [] {
    CUdevice device = 0;
    CUcontext made = nullptr;
    require(cuCtxGetDevice(&device) == CUDA_SUCCESS, "asking for the GPU");
#if CUDA_VERSION >= 13000
    require(cuCtxCreate(&made, nullptr, 0, device) == CUDA_SUCCESS, "making a context");
#else
    require(cuCtxCreate(&made, 0, device) == CUDA_SUCCESS, "making a context");
#endif
    cuCtxPopCurrent(nullptr);
    return made;
  }();
  return context;
}

template <class Copy>
void in_own_context(Copy copy) {
  cuCtxPushCurrent(own_context());
  require(copy() == CUDA_SUCCESS && cuStreamSynchronize(nullptr) == CUDA_SUCCESS, "copying");
  cuCtxPopCurrent(nullptr);
}

// TESSERA_TEST_ADAPTER may name one.
bool has_fault(std::string_view fault) {
  const char* chosen = std::getenv("TESSERA_TEST_ADAPTER");
  return chosen != nullptr && chosen == fault;
}

}  // namespace

Listener listen_for_ranks() {
  static std::atomic<std::uint32_t> listeners;
  const Listener listener{socket(AF_UNIX, SOCK_STREAM, 0), static_cast<std::uint64_t>(getpid()) << 32 | listeners++};
  const sockaddr_un name = socket_name(listener.address);
  require(bind(listener.socket, reinterpret_cast<const sockaddr*>(&name), sizeof(name)) == 0 &&
              listen(listener.socket, SOMAXCONN) == 0,
          "listening");
  return listener;
}

Group::Group(const Listener& own, std::span<const std::uint64_t> addresses) {
  own_context();  // while this thread has the GPU
  for (const std::uint64_t address : addresses) {
    const sockaddr_un name = socket_name(address);
    to_ranks_.push_back(socket(AF_UNIX, SOCK_STREAM, 0));
    require(connect(to_ranks_.back(), reinterpret_cast<const sockaddr*>(&name), sizeof(name)) == 0, "connecting");
  }
  while (from_ranks_.size() < addresses.size()) {
    from_ranks_.push_back(accept(own.socket, nullptr, nullptr));
    servers_.emplace_back(&Group::serve, this, from_ranks_.back());
  }
}

Group::~Group() {
  for (const int socket : from_ranks_) shutdown(socket, SHUT_RDWR);
  for (std::thread& server : servers_) server.join();
  for (const int socket : from_ranks_) close(socket);
  for (const int socket : to_ranks_) close(socket);
}

Region& Group::add_region(void* start) {
  const std::scoped_lock lock(mutex_);
  return regions_.emplace_back(Region{regions_.size(), reinterpret_cast<CUdeviceptr>(start)});
}

// Now and then a put takes longer than a step.
Put Group::schedule(const Header& header, Place from, std::uint32_t rank) {
  const std::chrono::microseconds delay(random_() % 50 == 0 ? 5000 : random_() % 200);
  return {header, from, rank, std::chrono::steady_clock::now() + delay};
}

bool Group::try_to_send(const Put& put) {
  if (std::chrono::steady_clock::now() < put.due) return false;
  if (has_fault("loses")) return true;
  std::vector<std::byte> bytes(put.header.bytes);
  if (!has_fault("garbles")) {
    const std::scoped_lock lock(mutex_);
    read(put.from, bytes);
  }
  send_all(to_ranks_[put.rank], std::as_bytes(std::span(&put.header, 1)));
  send_all(to_ranks_[put.rank], bytes);
  return true;
}

void Group::serve(int socket) {
  for (Header header{}; receive_all(socket, std::as_writable_bytes(std::span(&header, 1)));) {
    std::vector<std::byte> bytes(header.bytes);
    if (!receive_all(socket, bytes)) return;
    const std::scoped_lock lock(mutex_);
    write(header.to, bytes);
    std::uint64_t signal = 0;
    read(header.signal, std::as_writable_bytes(std::span(&signal, 1)));
    ++signal;
    write(header.signal, std::as_bytes(std::span(&signal, 1)));
  }
}

void Group::read(Place from, std::span<std::byte> bytes) {
  const auto start = regions_.at(from.region).start + from.offset;
  in_own_context([&] { return cuMemcpyDtoH(bytes.data(), start, bytes.size()); });
}

void Group::write(Place to, std::span<const std::byte> bytes) {
  const auto start = regions_.at(to.region).start + to.offset;
  in_own_context([&] { return cuMemcpyHtoD(start, bytes.data(), bytes.size()); });
}

}  // namespace tessera::adapter
