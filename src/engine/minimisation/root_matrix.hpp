#pragma once

#include <functional>

#include "engine/local_system.hpp"
#include "engine/minimisation/landscape.hpp"

namespace tessera {

// A matrix over all coordinates in input order, on the root's device.
template <class Platform>
class RootMatrix final : public SymmetricMatrix {
 public:
  using Buffer = typename Platform::Backend::template Buffer<Vec3d>;

  RootMatrix(const Job& job, LocalSystem<Platform>& system, std::function<Vec3d*(Vector)> data)
      : job_(job), system_(system), stream_(system.stream()), data_(std::move(data)) {
    const int atoms = job.plan.domains.atom_count;
    if (job.world.is_root()) {
      check_matrix_fits(3.0 * atoms, Platform::Matrix::free_bytes());
      matrix_.emplace(3 * atoms);
    }
    first_.resize(atoms);
    second_.resize(atoms);
  }

  void set_to_multiple_of_identity(double value) override {
    if (matrix_) matrix_->set_to_multiple_of_identity(stream_, value);
  }

  void multiply(Vector result, Vector x) override {
    assemble(x, first_);
    stream_.zero(second_.data(), second_.size());
    if (matrix_) matrix_->multiply(stream_, &second_.data()->x, &first_.data()->x);
    share(second_);

    const auto records = system_.domain().records();
    const Vec3d* whole = second_.data();
    Vec3d* own = data_(result);
    stream_.for_each(records.size(), [=] HOST_DEVICE(int i) { own[i] = whole[records[i].atom]; });
  }

  void add_outer_products(Vector x, Vector y) override {
    assemble(x, first_);
    assemble(y, second_);
    if (matrix_) matrix_->add_outer_products(stream_, &first_.data()->x, &second_.data()->x);
  }

  void save(Snapshot& snapshot) override {
    // More could not be written in the time that a job has after a signal.
    constexpr std::size_t kMostBytes = 1'000'000'000;
    if (!matrix_ || matrix_->elements().size() * sizeof(double) > kMostBytes) return;
    snapshot.matrix = stream_.download(matrix_->elements().data(), matrix_->elements().size());
  }

  bool restore(const Snapshot& snapshot) override {
    const bool is_stored = matrix_ && snapshot.matrix.size() == matrix_->elements().size();
    if (is_stored) stream_.upload(snapshot.matrix, matrix_->elements());
    return job_.world.any_of(is_stored ? 1 : 0) != 0;
  }

  // nvcc allows a kernel's lambda only in a public function.
  void assemble(Vector vector, Buffer& buffer) {
    const auto records = system_.domain().records();
    const Vec3d* own = data_(vector);
    Vec3d* whole = buffer.data();
    stream_.zero(whole, buffer.size());
    stream_.for_each(records.size(), [=] HOST_DEVICE(int i) { whole[records[i].atom] = own[i]; });
    share(buffer);
  }

 private:
  // Each element is zero on all ranks but one, so adding its bits as integers passes it on exactly.
  void share(Buffer& buffer) {
    if (job_.world.size() == 1) return;
    job_.transport.sum(std::span(reinterpret_cast<std::int64_t*>(buffer.data()), 3 * buffer.size()), stream_.handle());
  }

  Job job_;
  LocalSystem<Platform>& system_;
  typename Platform::Backend::Stream& stream_;
  std::function<Vec3d*(Vector)> data_;
  std::optional<typename Platform::Matrix> matrix_;
  Buffer first_, second_;
};

}  // namespace tessera
