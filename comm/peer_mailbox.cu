#include "comm/peer_mailbox.cuh"

#include <cuda/atomic>
#include <cuda/std/chrono>
#include <exception>

#include "core/math.hpp"

namespace tessera {
namespace {

using Count = PeerMailbox::Count;
using Counter = cuda::atomic_ref<Count, cuda::thread_scope_system>;
constexpr int kLinksAtOnce = 32;

__device__ void await(Count& counter, Count turn, int rank, SpinDeadline deadline) {
  using Clock = cuda::std::chrono::system_clock;
  // Reading the host's memory is slow, so only a long wait looks whether an earlier one has given up.
  constexpr cuda::std::chrono::milliseconds kLongWait(10);
  const cuda::atomic_ref<int, cuda::thread_scope_system> late_rank(*deadline.late_rank);
  const Clock::time_point start = Clock::now();
  while (Counter(counter).load(cuda::memory_order_acquire) < turn) {
    const auto waited = Clock::now() - start;
    if (waited < kLongWait) continue;
    if (late_rank.load(cuda::memory_order_relaxed) >= 0) return;
    if (waited > cuda::std::chrono::nanoseconds(deadline.nanoseconds))
      return late_rank.store(rank, cuda::memory_order_relaxed);
  }
}

// Every signal goes out before any wait begins, or two ranks could wait for each other.
__global__ void deliver_kernel(const PeerMailbox::Link* links, int ranks, Count* turns, SpinDeadline deadline) {
  const Count turn = *turns + 1;
  for (int rank = static_cast<int>(threadIdx.x); rank < ranks; rank += kLinksAtOnce) {
    if (links[rank].to_raise != nullptr) Counter(*links[rank].to_raise).store(turn, cuda::memory_order_release);
  }
  __syncthreads();
  if (threadIdx.x == 0) *turns = turn;
  for (int rank = static_cast<int>(threadIdx.x); rank < ranks; rank += kLinksAtOnce) {
    if (links[rank].to_await != nullptr) await(*links[rank].to_await, turn, rank, deadline);
  }
}

}  // namespace

PeerMailbox::~PeerMailbox() {
  mappings_.clear();
  if (memory_ == nullptr) return;
  // Memory must outlive its mappings. After an error there is no waiting for the other ranks, and the process ends.
  if (std::uncaught_exceptions() == 0) {
    static_cast<void>(world_.all_gather(std::vector{0}));
  } else {
    static_cast<void>(memory_.release());
    static_cast<void>(outgrown_.release());
  }
}

Mailbox::Addresses PeerMailbox::connect(const std::vector<Parcel>& sends, const std::vector<Parcel>& receives) {
  std::size_t bytes = 0;
  for (const Parcel& parcel : receives) bytes += parcel.size;
  check(cudaDeviceSynchronize(), "running kernels");
  const DeviceMemory unmapped = std::move(outgrown_);
  reserve(bytes);
  check(cudaMemset(memory_.get(), 0, header_bytes()), "clearing a mailbox");
  check(cudaStreamSynchronize(nullptr), "clearing a mailbox");

  const std::vector<std::vector<Listing>> listings = world_.all_gather(std::vector{listing_});
  std::vector<std::vector<Parcel>> awaited = world_.all_gather(receives);
  std::erase_if(mappings_,
                [&](const auto& entry) { return entry.second.capacity != listings[entry.first][0].capacity; });

  Addresses addresses{{}, static_cast<std::byte*>(memory_.get()) + header_bytes()};
  std::vector<Link> links(world_.size());
  for (const Parcel& parcel : sends) {
    void* memory = memory_of(parcel.peer, listings[parcel.peer][0]);
    links[parcel.peer].to_raise = static_cast<Count*>(memory) + world_.rank();
    std::byte* place = static_cast<std::byte*>(memory) + header_bytes();
    auto match = awaited[parcel.peer].begin();
    for (; match->peer != world_.rank(); ++match) place += match->size;
    match->peer = -1;
    addresses.outgoing.push_back(place);
  }
  for (const Parcel& parcel : receives) links[parcel.peer].to_await = static_cast<Count*>(memory_.get()) + parcel.peer;

  links_.resize(links.size());
  check(cudaMemcpy(links_.data(), links.data(), links.size() * sizeof(Link), cudaMemcpyHostToDevice), "uploading");
  check(cudaStreamSynchronize(nullptr), "uploading");
  idle_ = sends.empty() && receives.empty();
  return addresses;
}

void PeerMailbox::deliver(void* stream) {
  if (idle_) return;
  deliver_kernel<<<1, kLinksAtOnce, 0, static_cast<cudaStream_t>(stream)>>>(
      links_.data(), world_.size(), static_cast<Count*>(memory_.get()) + world_.size(), deadline_);
  check_launch();
}

// The senders' counts and this rank's own, padded as cudaMalloc aligns.
std::size_t PeerMailbox::header_bytes() const {
  return divide_up<std::size_t>(sizeof(Count) * (world_.size() + 1), 256) * 256;
}

void PeerMailbox::reserve(std::size_t parcel_bytes) {
  const std::size_t bytes = header_bytes() + parcel_bytes;
  if (bytes <= listing_.capacity) return;
  // A smaller allocation shares its block with others, and all of the block would be exported.
  constexpr std::size_t kBlock = 2 << 20;
  listing_.capacity = divide_up(bytes + bytes / 8, kBlock) * kBlock;
  outgrown_ = std::exchange(memory_, allocate_on_device(listing_.capacity, nullptr));
  check(cudaIpcGetMemHandle(&listing_.handle, memory_.get()), "sharing GPU memory");
}

void* PeerMailbox::memory_of(int rank, const Listing& listing) {
  if (rank == world_.rank()) return memory_.get();
  Mapping& mapping = mappings_[rank];
  if (mapping.memory == nullptr) {
    void* memory = nullptr;
    check(cudaIpcOpenMemHandle(&memory, listing.handle, cudaIpcMemLazyEnablePeerAccess),
          "mapping another rank's GPU memory");
    mapping.memory.reset(memory);
    mapping.capacity = listing.capacity;
  }
  return mapping.memory.get();
}

}  // namespace tessera
