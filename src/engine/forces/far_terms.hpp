#pragma once

#include "comm/transport.hpp"
#include "core/force_buffers.hpp"
#include "decomposition/chosen_atoms.hpp"
#include "decomposition/term_library.hpp"
#include "engine/forces/bonded_forces.hpp"
#include "engine/planning/far_interactions.hpp"
#include "model/state.hpp"
#include "physics/bonded_terms.hpp"

namespace tessera {

// The terms that may outreach the halo. One all-reduce gives every rank the few atoms involved; each computes all
// these terms, and keeps the forces on its own atoms.
template <class B>
class FarTerms {
 public:
  using P = typename B::Precision;
  using Stream = typename B::Stream;

  FarTerms(const World& world, Transport& transport, const FarSystem& far, const TermContext& context)
      : world_(world),
        transport_(transport),
        separation_{context.system.far_terms_take_nearest_image},
        numbers_(far.global_numbers),
        chosen_(numbers_),
        library_(far.system, context),
        coordinates_(3 * far.global_numbers.size()) {
    forces_.resize(chosen_.size());
    place_terms();
  }

  void follow_from(const StartingAtoms<P>& start) {
    std::vector<Particle<P>> particles;
    particles.reserve(numbers_.size());
    for (const int atom : numbers_) particles.push_back({start(atom).place().modulo_four_boxes(), 0});
    particles_ = Buffer<Particle<P>>(particles);
  }

  void locate(Stream& stream, LocalAtoms<B>& atoms) { chosen_.locate(stream, atoms); }

  void compute(Stream& stream, const Clusters<P> clusters, const ForceSums<P> forces, const ScalarSums& sums) {
    if (chosen_.size() == 0) return;
    const int* slots = chosen_.slots();
    auto* coordinates = coordinates_.data();
    Particle<P>* particles = particles_.data();
    const ForceSums<P> own = forces_.sums(forces.wide_scale);
    stream.for_each(3 * chosen_.size(), [=] HOST_DEVICE(int i) {
      const int slot = slots[i / 3];
      coordinates[i] = slot == SlotIndex::kAbsent ? 0 : clusters.particles[slot].position[i % 3];
    });
    if (world_.size() > 1) transport_.sum(std::span(coordinates, coordinates_.size()), stream.handle());
    stream.for_each(chosen_.size(), [=] HOST_DEVICE(int i) {
      const Vec3<typename P::Int> sum{coordinates[3 * i], coordinates[3 * i + 1], coordinates[3 * i + 2]};
      particles[i].position += nearest_image<P>(sum.template as<typename P::Coordinate>() - particles[i].position);
    });

    const auto list = library_.list(terms_.data(), segment_starts_);
    stream.for_each(list.size(),
                    BondedForces<P, typename Library::List, FarAtoms>{
                        list, particles, clusters.lattice, own, world_.is_root() ? sums : ScalarSums{}, separation_});
    stream.for_each(chosen_.size(), [=] HOST_DEVICE(int i) {
      const auto force = own.take(i);
      if (slots[i] != SlotIndex::kAbsent) forces.add(slots[i], force);
    });
  }

 private:
  template <class T>
  using Buffer = typename B::template Buffer<T>;
  using Library = TermLibrary<B, BondedTerms<typename P::Real>>;

  // The far atoms form one molecule, so a prototype is also a place in particles_.
  void place_terms() {
    const TermTemplates& templates = library_.templates();
    std::vector<Term> terms = templates.terms;
    for (int row = 0; row + 1 < std::ssize(templates.starts); ++row) {
      for (int i = templates.starts[row]; i < templates.starts[row + 1]; ++i) {
        for (int& atom : terms[i].atoms) atom += row % templates.prototypes();
      }
    }
    for (int segment = 0; segment <= templates.segments(); ++segment)
      segment_starts_.push_back(templates.starts[segment * templates.prototypes()]);
    terms_ = Buffer<Term>(terms);
  }

  const World& world_;
  Transport& transport_;
  FarAtoms separation_;
  std::vector<int> numbers_;
  ChosenAtoms<B> chosen_;
  Library library_;
  Buffer<Term> terms_;
  std::vector<int> segment_starts_;
  Buffer<typename P::Int> coordinates_;
  Buffer<Particle<P>> particles_;
  ForceBuffers<B> forces_;
};

}  // namespace tessera
