#pragma once

#include "core/fixed_point.hpp"
#include "decomposition/domain.hpp"

namespace tessera {

// Brings per-atom data to the root's host, in input order.
template <class B>
class Gather {
 public:
  using P = typename B::Precision;

  Gather(const World& world, typename B::Stream& stream, Domain<B>& domain)
      : world_(world), stream_(stream), domain_(domain) {}

  // Each atom where it has moved to, without wrapping.
  std::vector<Vec3d> positions(const Box box) {
    const Particle<P>* particles = domain_.atoms().particles();
    const AtomRecord<P>* records = domain_.records().home;
    return by_atom([=] HOST_DEVICE(int i, int slot) {
      // From the image in the box, so that the rounding is the same before a search and after it.
      const Position<P> position = particles[slot].position;
      return Unwrapped<P>{position, records[i].images}.by_image(wrapped<P>(position)).cartesian(box);
    });
  }

  std::vector<Vec3d> velocities() {
    const auto* velocities = domain_.atoms().velocities();
    return by_atom([=] HOST_DEVICE(int /*i*/, int slot) { return velocities[slot].template as<double>(); });
  }

  std::vector<Vec3d> forces(const ForceSums<P> forces) {
    return by_atom([=] HOST_DEVICE(int /*i*/, int slot) { return forces.read(slot).template as<double>(); });
  }

  // The atoms as of the last search.
  std::vector<AtomRecord<P>> records() { return in_input_order(domain_.records().home); }

  // `values` has one for each record.
  template <class T>
  std::vector<T> in_input_order(const T* values) {
    const AtomRecords<P> records = domain_.records();
    std::vector<T> own = stream_.download(values, records.size());
    if (world_.size() == 1) return own;

    const std::vector<int> numbers = world_.gather(atom_numbers());
    const std::vector<T> all = world_.gather(own);
    std::vector<T> ordered(all.size());
    for (std::size_t i = 0; i < all.size(); ++i) ordered[numbers[i]] = all[i];
    return ordered;
  }

  // The reverse, from the root's values.
  template <class T>
  std::vector<T> own_share(std::vector<T> all) {
    if (world_.size() == 1) return all;
    std::vector<T> by_rank;
    by_rank.reserve(all.size());
    for (const int atom : world_.gather(atom_numbers())) by_rank.push_back(all[atom]);
    return world_.scatter(std::move(by_rank), world_.from_each(domain_.records().size()));
  }

  // The stages of the above. nvcc allows a kernel's lambda only in a public function.
  template <class Value>
  std::vector<Vec3d> by_atom(Value value) {
    values_.resize(domain_.records().size());
    stream_.for_each(domain_.records().size(), Fill<Value>{value, domain_.atoms().slots_of_records(), values_.data()});
    return in_input_order(values_.data());
  }

  std::vector<int> atom_numbers() {
    const AtomRecords<P> records = domain_.records();
    numbers_.resize(records.size());
    int* numbers = numbers_.data();
    stream_.for_each(records.size(), [=] HOST_DEVICE(int i) { numbers[i] = records[i].atom; });
    return stream_.download(numbers, records.size());
  }

  template <class Value>
  struct Fill {
    Value value;
    const int* slots;
    Vec3d* values;

    HOST_DEVICE void operator()(int i) const { values[i] = value(i, slots[i]); }
  };

 private:
  const World& world_;
  typename B::Stream& stream_;
  Domain<B>& domain_;
  typename B::template Buffer<Vec3d> values_;
  typename B::template Buffer<int> numbers_;
};

}  // namespace tessera
