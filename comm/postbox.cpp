#include "comm/postbox.hpp"

#include <mpi.h>

namespace tessera {
namespace {

template <class Start>
Delivery post(const World& ranks, Start start) {
  MPI_Request request = MPI_REQUEST_NULL;
  start(MPI_Comm_f2c(ranks.communicator().mpi_handle()), &request);
  return Delivery(MPI_Request_c2f(request));
}

}  // namespace

bool Delivery::has_arrived() {
  MPI_Request request = MPI_Request_f2c(request_);
  int is_done = 0;
  MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
  request_ = MPI_Request_c2f(request);
  return is_done != 0;
}

Delivery Postbox::send(int peer, int label, std::span<const double> values) const {
  return post(ranks_, [&](MPI_Comm ranks, MPI_Request* request) {
    MPI_Isend(values.data(), static_cast<int>(values.size()), MPI_DOUBLE, peer, label, ranks, request);
  });
}

Delivery Postbox::receive(int peer, int label, std::span<double> values) const {
  return post(ranks_, [&](MPI_Comm ranks, MPI_Request* request) {
    MPI_Irecv(values.data(), static_cast<int>(values.size()), MPI_DOUBLE, peer, label, ranks, request);
  });
}

Delivery Postbox::from_each(std::span<const std::byte> own, std::span<std::byte> all) const {
  const int bytes = static_cast<int>(own.size());
  return post(ranks_, [&](MPI_Comm ranks, MPI_Request* request) {
    MPI_Iallgather(own.data(), bytes, MPI_BYTE, all.data(), bytes, MPI_BYTE, ranks, request);
  });
}

}  // namespace tessera
