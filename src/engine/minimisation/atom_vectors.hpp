#pragma once

#include <array>
#include <bit>
#include <deque>

#include "engine/local_system.hpp"
#include "engine/minimisation/landscape.hpp"
#include "engine/minimisation/reduction.hpp"
#include "engine/minimisation/root_matrix.hpp"

namespace tessera {

// Vectors with one entry for each of a rank's records, in their order.
template <class Platform>
class AtomVectors final : public VectorSpace {
 public:
  using B = typename Platform::Backend;

  AtomVectors(const Job& job, LocalSystem<Platform>& system)
      : job_(job), system_(system), reduction_(job.world, system.stream()) {}

  Vector new_vector() override {
    vectors_.emplace_back(size());
    return static_cast<Vector>(vectors_.size() - 1);
  }

  std::unique_ptr<SymmetricMatrix> new_matrix() override {
    return std::make_unique<RootMatrix<Platform>>(job_, system_, [this](Vector vector) { return data(vector); });
  }

  void add_up(Vector result, const std::vector<Multiple>& terms) override {
    Vec3d* out = data(result);
    std::array<double, kMostVectors> factors{};
    std::array<const Vec3d*, kMostVectors> vectors{};
    for (std::size_t k = 0; k < terms.size(); ++k) {
      factors.at(k) = terms[k].factor;
      vectors.at(k) = data(terms[k].vector);
    }
    const std::size_t count = terms.size();
    system_.stream().for_each(size(), [=] HOST_DEVICE(int i) {
      Vec3d sum = factors[0] * vectors[0][i];
      for (std::size_t k = 1; k < count; ++k) sum += factors[k] * vectors[k][i];
      out[i] = sum;
    });
  }

  std::vector<double> dots(Vector x, const std::vector<Vector>& others) override {
    const Vec3d* u = data(x);
    std::array<const Vec3d*, kMostVectors> vectors{};
    for (std::size_t k = 0; k < others.size(); ++k) vectors.at(k) = data(others[k]);
    const int* order = input_order_.data();
    return reduction_.sums(static_cast<int>(others.size()), size(),
                           [=] HOST_DEVICE(int k, int i) { return tessera::dot(u[order[i]], vectors[k][order[i]]); });
  }

  double largest_norm(Vector x) override {
    const Vec3d* u = data(x);
    const auto squared = [=] HOST_DEVICE(int /*result*/, int i) { return norm2(u[i]); };
    return std::sqrt(reduction_.largest(1, size(), squared).front());
  }

  std::vector<Vec3d> gather(Vector x) override { return system_.gather().in_input_order(data(x)); }

  void restore(Vector result, const Snapshot& snapshot, const std::string& name) override {
    std::vector<Vec3d> whole;
    job_.world.together([&] {
      if (job_.world.is_root()) whole = snapshot_entry(snapshot.atom_vectors, name, job_.plan.domains.atom_count);
    });
    system_.stream().upload(system_.gather().own_share(std::move(whole)), vectors_[static_cast<int>(result)]);
  }

  void follow_search() {
    typename B::Stream& stream = system_.stream();
    for (Buffer& vector : vectors_) system_.domain().migration().carry(stream, vector, outgoing_);

    numbers_.resize(size());
    sorted_numbers_.resize(size());
    input_order_.resize(size());
    const auto records = system_.domain().records();
    std::uint64_t* numbers = numbers_.data();
    stream.for_each(size(), [=] HOST_DEVICE(int i) { numbers[i] = records[i].atom; });
    const auto bits = static_cast<int>(std::bit_width(static_cast<unsigned>(job_.plan.domains.atom_count)));
    stream.sort(numbers, size(), bits, sorted_numbers_.data(), input_order_.data());
  }

  [[nodiscard]] Vec3d* data(Vector vector) { return vectors_[static_cast<int>(vector)].data(); }
  [[nodiscard]] int size() const { return system_.domain().records().size(); }
  [[nodiscard]] Reduction<B>& reduction() { return reduction_; }

 private:
  using Buffer = typename B::template Buffer<Vec3d>;

  Job job_;
  LocalSystem<Platform>& system_;
  Reduction<B> reduction_;
  std::deque<Buffer> vectors_;
  Buffer outgoing_;

  // Sums go in input order, since the records' own depends on how they arrived, which a restart does not repeat.
  typename B::template Buffer<int> input_order_;
  typename B::template Buffer<std::uint64_t> numbers_, sorted_numbers_;
};

}  // namespace tessera
