#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace tessera {

// The few operations that World is made of, so that something else can stand in for MPI. World describes them.
class Communicator {
 public:
  // What all ranks contribute, one after another. Counting records keeps a large system's counts within an int.
  struct Records {
    std::span<const std::byte> own;
    std::span<std::byte> joined;  // empty on a rank that gets nothing
    std::size_t record_bytes;
    std::span<const int> counts;  // by rank
    bool everywhere;              // or on the root alone
  };

  virtual ~Communicator() = default;

  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;
  // As MPI_Comm_c2f gives it, which needs no mpi.h.
  [[nodiscard]] virtual int mpi_handle() const = 0;

  virtual void join(const Records& records) = 0;
  // The reverse of joining on the root: `whole` is empty elsewhere.
  virtual void scatter(std::span<const std::byte> whole, std::span<std::byte> own, std::size_t record_bytes,
                       std::span<const int> counts) = 0;
  virtual void broadcast(std::span<std::byte> bytes) = 0;
  virtual unsigned any_of(unsigned bits) = 0;
  virtual std::unique_ptr<Communicator> split(int part) = 0;
};

}  // namespace tessera
