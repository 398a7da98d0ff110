#pragma once

#include <functional>

#include "core/fixed_point.hpp"
#include "decomposition/domain.hpp"

namespace tessera {

// Brings per-atom data to the root's host, in input order.
template <class B>
class Gather {
 public:
  using P = typename B::Precision;
  using Stream = typename B::Stream;
  using Vectors = typename B::template Buffer<Vec3d>;
  // Fetches vectors that have been set aside on the device, which may meanwhile have been given steps to take. All
  // ranks call it before they gather anything else.
  using Fetch = std::function<std::vector<Vec3d>()>;

  Gather(const World& world, Stream& stream, Domain<B>& domain) : world_(world), stream_(stream), domain_(domain) {}

  // Each atom where it has moved to, without wrapping.
  Fetch set_aside_positions(const Box& box) { return put_positions(box, values_); }
  Fetch set_aside_velocities() { return put_velocities(velocities_); }

  // The same in the caller's buffers, in the order of the records.
  Fetch put_positions(const Box box, Vectors& buffer) {
    const Particle<P>* particles = domain_.atoms().particles();
    const AtomRecord<P>* records = domain_.records().home;
    return by_atom(buffer, [=] HOST_DEVICE(int i, int slot) {
      // From the image in the box, so that the rounding is the same before a search and after it.
      const Position<P> position = particles[slot].position;
      return Unwrapped<P>{position, records[i].images}.by_image(wrapped<P>(position)).cartesian(box);
    });
  }

  Fetch put_velocities(Vectors& buffer) {
    const auto* velocities = domain_.atoms().velocities();
    return by_atom(buffer, [=] HOST_DEVICE(int /*i*/, int slot) { return velocities[slot].template as<double>(); });
  }

  std::vector<Vec3d> positions(const Box& box) { return set_aside_positions(box)(); }
  std::vector<Vec3d> velocities() { return set_aside_velocities()(); }
  std::vector<Vec3d> forces(const ForceSums<P> forces) {
    return by_atom(values_, [=] HOST_DEVICE(int /*i*/, int slot) { return forces.read(slot).template as<double>(); })();
  }

  // The atoms as of the last search.
  std::vector<AtomRecord<P>> records() { return in_input_order(domain_.records().home); }

  // `values` has one for each record.
  template <class T>
  std::vector<T> in_input_order(const T* values) {
    number_atoms();
    return fetch(stream_, values, domain_.records().size());
  }

  // The reverse, from the root's values.
  template <class T>
  std::vector<T> own_share(std::vector<T> all) {
    if (world_.size() == 1) return all;
    std::vector<T> by_rank;
    by_rank.reserve(all.size());
    number_atoms();
    for (const int atom : numbers_by_rank(stream_)) by_rank.push_back(all[atom]);
    return world_.scatter(std::move(by_rank), world_.from_each(domain_.records().size()));
  }

  // The stages of the above. nvcc allows a kernel's lambda only in a public function.
  template <class Value>
  Fetch by_atom(Vectors& buffer, Value value) {
    buffer.resize(domain_.records().size());
    stream_.for_each(domain_.records().size(), Fill<Value>{value, domain_.atoms().slots_of_records(), buffer.data()});
    number_atoms();
    aside_.wait_for(stream_);
    return [this, &buffer] { return fetch(aside_, buffer.data(), buffer.size()); };
  }

  void number_atoms() {
    if (world_.size() == 1) return;
    const AtomRecords<P> records = domain_.records();
    numbers_.resize(records.size());
    int* numbers = numbers_.data();
    stream_.for_each(records.size(), [=] HOST_DEVICE(int i) { numbers[i] = records[i].atom; });
  }

  template <class Value>
  struct Fill {
    Value value;
    const int* slots;
    Vec3d* values;

    HOST_DEVICE void operator()(int i) const { values[i] = value(i, slots[i]); }
  };

 private:
  std::vector<int> numbers_by_rank(Stream& stream) {
    return world_.gather(stream.download(numbers_.data(), numbers_.size()));
  }

  template <class T>
  std::vector<T> fetch(Stream& stream, const T* values, std::size_t count) {
    std::vector<T> own = stream.download(values, count);
    if (world_.size() == 1) return own;

    const std::vector<int> numbers = numbers_by_rank(stream);
    const std::vector<T> all = world_.gather(own);
    std::vector<T> ordered(all.size());
    for (std::size_t i = 0; i < all.size(); ++i) ordered[numbers[i]] = all[i];
    return ordered;
  }

  const World& world_;
  Stream& stream_;
  Stream aside_;
  Domain<B>& domain_;
  Vectors values_, velocities_;
  typename B::template Buffer<int> numbers_;
};

}  // namespace tessera
