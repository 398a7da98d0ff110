#include <mpi.h>

#include <stdexcept>
#include <utility>

#include "comm/network.hpp"

namespace tessera {
namespace {

int mpi_count(std::size_t count) {
  if (!std::in_range<int>(count)) throw std::length_error("a message is too long for MPI; use more ranks");
  return static_cast<int>(count);
}

class MpiNetwork final : public Network {
 public:
  explicit MpiNetwork(const World& world) : ranks_(MPI_Comm_f2c(world.communicator().mpi_handle())) {}

  void exchange(const Exchange& messages, void* /*stream*/) override {
    requests_.clear();
    for (const auto& [peer, data] : messages.receives) {
      MPI_Irecv(data.data(), mpi_count(data.size()), MPI_BYTE, peer, 0, ranks_, &requests_.emplace_back());
    }
    for (const auto& [peer, data] : messages.sends) {
      MPI_Isend(data.data(), mpi_count(data.size()), MPI_BYTE, peer, 0, ranks_, &requests_.emplace_back());
    }
    MPI_Waitall(mpi_count(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
  }

  // Only unsigned sums are defined to wrap.
  void sum(std::span<std::int32_t> values, void* /*stream*/) override {
    MPI_Allreduce(MPI_IN_PLACE, values.data(), mpi_count(values.size()), MPI_UINT32_T, MPI_SUM, ranks_);
  }

  void sum(std::span<std::int64_t> values, void* /*stream*/) override {
    MPI_Allreduce(MPI_IN_PLACE, values.data(), mpi_count(values.size()), MPI_UINT64_T, MPI_SUM, ranks_);
  }

  // The CPU's graphs call it each time.
  [[nodiscard]] bool needs_host() const override { return false; }

 private:
  MPI_Comm ranks_;
  std::vector<MPI_Request> requests_;
};

}  // namespace

std::unique_ptr<Network> make_mpi_network(const World& world) { return std::make_unique<MpiNetwork>(world); }

}  // namespace tessera
