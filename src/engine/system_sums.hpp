#pragma once

#include <algorithm>

#include "engine/sum_buffers.hpp"
#include "model/quantities.hpp"
#include "model/snapshot.hpp"

namespace tessera {

// The sums of model/quantities.hpp, followed by the coupling's and the providers'.
template <class B>
class SystemSums : public SumBuffers<B> {
 public:
  using Stream = typename B::Stream;

  SystemSums(const World& world, Transport& transport, int quantities)
      : SumBuffers<B>(world, transport, quantities, quantity::kCouplingWork), kept_work_(1) {}

  // Keeps the coupling's work so far.
  void keep_for_snapshot(Stream& stream) {
    this->reduce(stream, quantity::kCouplingWork, 1);
    const ScalarTotal* work = this->totals() + quantity::kCouplingWork;
    ScalarTotal* kept = kept_work_.data();
    stream.for_each(1, [=] HOST_DEVICE(int /*item*/) { *kept = *work; });
  }

  void save(Stream& stream, Snapshot& snapshot) const {
    const ScalarTotal work = stream.download(kept_work_.data(), 1).front();
    snapshot.integers["coupling_work"] = {work.fine, work.wide};
  }

  void restore(Stream& stream, const Snapshot& snapshot) {
    if (!this->world_.is_root()) return;
    std::vector<std::int64_t> words(this->words_.size());
    std::ranges::copy(snapshot_entry(snapshot.integers, "coupling_work", ScalarSums::kWords),
                      words.begin() + quantity::kCouplingWork * ScalarSums::kWords);
    stream.upload(words, this->words_);
  }

 private:
  typename B::template Buffer<ScalarTotal> kept_work_;
};

}  // namespace tessera
