#include "comm/mpi_session.hpp"

#include <mpi.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace tessera {
namespace {

// Calls use(the records' type, where each rank's start).
template <class Use>
void with_layout(std::size_t record_bytes, std::span<const int> counts, Use use) {
  MPI_Datatype record = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(static_cast<int>(record_bytes), MPI_BYTE, &record);
  MPI_Type_commit(&record);
  std::vector<int> starts(counts.size());
  std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0);
  use(record, starts.data());
  MPI_Type_free(&record);
}

// It owns its communicator. MPI's default error handler ends the job with a message, so return codes need no checks.
class MpiCommunicator final : public Communicator {
 public:
  explicit MpiCommunicator(MPI_Comm ranks) : ranks_(ranks) {
    MPI_Comm_rank(ranks, &rank_);
    MPI_Comm_size(ranks, &size_);
  }
  MpiCommunicator(const MpiCommunicator&) = delete;
  MpiCommunicator& operator=(const MpiCommunicator&) = delete;
  ~MpiCommunicator() override { MPI_Comm_free(&ranks_); }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }
  [[nodiscard]] int mpi_handle() const override { return MPI_Comm_c2f(ranks_); }

  void join(const Records& records) override {
    const int* counts = records.counts.data();
    with_layout(records.record_bytes, records.counts, [&](MPI_Datatype record, const int* starts) {
      if (records.everywhere) {
        MPI_Allgatherv(records.own.data(), counts[rank_], record, records.joined.data(), counts, starts, record,
                       ranks_);
      } else {
        MPI_Gatherv(records.own.data(), counts[rank_], record, records.joined.data(), counts, starts, record, 0,
                    ranks_);
      }
    });
  }

  void scatter(std::span<const std::byte> whole, std::span<std::byte> own, std::size_t record_bytes,
               std::span<const int> counts) override {
    with_layout(record_bytes, counts, [&](MPI_Datatype record, const int* starts) {
      MPI_Scatterv(whole.data(), counts.data(), starts, record, own.data(), counts[rank_], record, 0, ranks_);
    });
  }

  void broadcast(std::span<std::byte> bytes) override {
    constexpr std::size_t kMaxPiece = 1 << 30;  // MPI counts in ints
    for (std::size_t done = 0; done < bytes.size(); done += kMaxPiece)
      MPI_Bcast(&bytes[done], static_cast<int>(std::min(kMaxPiece, bytes.size() - done)), MPI_BYTE, 0, ranks_);
  }

  unsigned any_of(unsigned bits) override {
    MPI_Allreduce(MPI_IN_PLACE, &bits, 1, MPI_UNSIGNED, MPI_BOR, ranks_);
    return bits;
  }

  std::unique_ptr<Communicator> split(int part) override {
    MPI_Comm ranks = MPI_COMM_NULL;
    MPI_Comm_split(ranks_, part, rank_, &ranks);
    return std::make_unique<MpiCommunicator>(ranks);
  }

 private:
  MPI_Comm ranks_;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace

MpiSession::MpiSession() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm job = MPI_COMM_NULL;
  MPI_Comm mates = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &job);
  MPI_Comm_split_type(job, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &mates);
  int first_rank = 0;
  MPI_Comm_rank(job, &first_rank);
  MPI_Bcast(&first_rank, 1, MPI_INT, 0, mates);
  world_ = std::make_unique<World>(std::make_shared<MpiCommunicator>(job),
                                   Node{first_rank, std::make_shared<MpiCommunicator>(mates)});
}

MpiSession::~MpiSession() {
  world_.reset();
  MPI_Finalize();
}

void MpiSession::abort(int status) {
  MPI_Abort(MPI_COMM_WORLD, status);
  std::_Exit(status);
}

}  // namespace tessera
