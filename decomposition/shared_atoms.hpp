#pragma once

#include "decomposition/chosen_atoms.hpp"
#include "decomposition/domain.hpp"

namespace tessera {

// Gives every rank the positions of a few atoms, wherever they are, with one sum over the ranks.
template <class B>
class SharedAtoms {
 public:
  using P = typename B::Precision;
  using Stream = typename B::Stream;

  SharedAtoms(const World& world, Transport& transport, Domain<B>& domain, const std::vector<int>& numbers)
      : world_(world),
        transport_(transport),
        domain_(domain),
        chosen_(numbers),
        coordinates_(3 * numbers.size()),
        particles_(numbers.size()) {
    if (size() > 0) domain.track_places();
  }

  // After each search.
  void locate(Stream& stream) { chosen_.locate(stream, domain_.atoms()); }

  void share_positions(Stream& stream) {
    using Int = typename P::Int;
    const int* slots = chosen_.slots();
    const HomePlaces<P> places = domain_.home_places();
    Int* coordinates = coordinates_.data();
    Particle<P>* particles = particles_.data();
    stream.for_each(3 * size(), [=] HOST_DEVICE(int i) {
      const int slot = slots[i / 3];
      coordinates[i] = slot == SlotIndex::kAbsent ? 0 : static_cast<Int>(places[slot].modulo_four_boxes()[i % 3]);
    });
    if (world_.size() > 1) transport_.sum(std::span(coordinates, coordinates_.size()), stream.handle());
    stream.for_each(3 * size(), [=] HOST_DEVICE(int i) { particles[i / 3].position[i % 3] = coordinates[i]; });
  }

  [[nodiscard]] int size() const { return chosen_.size(); }
  // SlotIndex::kAbsent for those of other ranks.
  [[nodiscard]] const int* slots() const { return chosen_.slots(); }
  // They have positions only.
  [[nodiscard]] const Particle<P>* particles() const { return particles_.data(); }

 private:
  const World& world_;
  Transport& transport_;
  Domain<B>& domain_;
  ChosenAtoms<B> chosen_;
  typename B::template Buffer<typename P::Int> coordinates_;
  typename B::template Buffer<Particle<P>> particles_;
};

}  // namespace tessera
