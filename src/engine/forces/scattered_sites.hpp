#pragma once

#include "core/force_buffers.hpp"
#include "decomposition/hosted_sets.hpp"
#include "decomposition/term_library.hpp"
#include "engine/forces/scattered_site_tables.hpp"
#include "engine/forces/site_level.hpp"
#include "engine/job.hpp"

namespace tessera {

// A set of virtual sites that is too large to live on one rank is built, and its forces are spread, on its host.
template <class B>
class ScatteredSites {
 public:
  using P = typename B::Precision;
  using Real = typename P::Real;
  using Stream = typename B::Stream;

  // It is both a question and an answer.
  struct Entry {
    Position<P> position;
    Vec3<Real> force;
  };

  ScatteredSites(const Job& job, const ScatteredSiteTables& tables, const TermContext& gathered)
      : sets_(job.world, job.transport, true, tables.sets),
        library_(tables.gathered, gathered),
        terms_(terms_on_places(library_.templates())),
        levels_(site_levels(gathered)),
        particles_(tables.sets.numbers.size()) {
    forces_.resize(tables.sets.size());
  }

  // After each search.
  void rebuild(Stream& stream, LocalAtoms<B>& atoms) { sets_.locate(stream, atoms); }

  void build(Stream& stream, LocalAtoms<B>& atoms) {
    collect(stream, atoms, {});
    for (int level = 0; level < levels_; ++level) run_level(stream, atoms, level, {}, {});
    hand_back(stream, atoms, {});
  }

  void spread(Stream& stream, LocalAtoms<B>& atoms, const ForceSums<P>& forces, const ScalarSums& sums) {
    collect(stream, atoms, forces);
    for (int level = levels_ - 1; level >= 0; --level) run_level(stream, atoms, level, forces, sums);
    hand_back(stream, atoms, forces);
  }

  // Their stages, which move no forces if they are given none. nvcc allows a kernel's lambda only in a public function.

  void collect(Stream& stream, LocalAtoms<B>& atoms, const ForceSums<P> forces) {
    const bool has_forces = forces.wide != nullptr;
    const Particle<P>* own = atoms.particles();
    Entry* questions = sets_.questions();
    sets_.for_each_member(stream, [=] HOST_DEVICE(SetMember member, int /*item*/) {
      questions[member.place] = {own[member.slot].position, has_forces ? forces.take(member.slot) : Vec3<Real>{}};
    });
    sets_.ask(stream);

    const SetHosts hosts = sets_.hosts();
    const int* sets = sets_.set_of_place();
    Particle<P>* particles = particles_.data();
    const ForceSums<P> gathered = forces_.sums(forces.wide_scale);
    stream.for_each(sets_.places(), [=] HOST_DEVICE(int place) {
      if (!hosts.is_here(sets[place])) return;
      particles[place].position = questions[place].position;
      if (has_forces) gathered.add(place, questions[place].force);
    });
  }

  void run_level(Stream& stream, LocalAtoms<B>& atoms, int level, const ForceSums<P> forces, const ScalarSums sums) {
    const bool has_forces = forces.wide != nullptr;
    const int count = static_cast<int>(terms_.size());
    const Term* terms = terms_.data();
    const SiteLevel<P, TermList<SiteConstruction<Real>>> body{library_.list(terms, {0, count}), particles_.data(),
                                                              atoms.clusters().lattice, level};
    const SetHosts hosts = sets_.hosts();
    const int* sets = sets_.set_of_place();
    const ForceSums<P> gathered = forces_.sums(forces.wide_scale);
    stream.for_each(count, [=] HOST_DEVICE(int i) {
      if (hosts.is_here(sets[terms[i].atoms[0]])) has_forces ? body.spread(i, gathered, sums) : body.build(i);
    });
  }

  void hand_back(Stream& stream, LocalAtoms<B>& atoms, const ForceSums<P> forces) {
    const bool has_forces = forces.wide != nullptr;
    const SetHosts hosts = sets_.hosts();
    const int* sets = sets_.set_of_place();
    const Particle<P>* particles = particles_.data();
    const ForceSums<P> gathered = forces_.sums(forces.wide_scale);
    Entry* answers = sets_.answers();
    stream.for_each(sets_.places(), [=] HOST_DEVICE(int place) {
      if (hosts.is_here(sets[place]))
        answers[place] = {particles[place].position, has_forces ? gathered.take(place) : Vec3<Real>{}};
    });
    sets_.answer(stream);

    Particle<P>* own = atoms.particles();
    sets_.for_each_member(stream, [=] HOST_DEVICE(SetMember member, int /*item*/) {
      own[member.slot].position = answers[member.place].position;
      if (has_forces) forces.add(member.slot, answers[member.place].force);
    });
  }

 private:
  // In one molecule, a prototype's index is also a place.
  static std::vector<Term> terms_on_places(const TermTemplates& templates) {
    std::vector<Term> terms = templates.terms;
    for (int place = 0; place < templates.prototypes(); ++place) {
      for (int i = templates.starts[place]; i < templates.starts[place + 1]; ++i) {
        for (int& atom : terms[i].atoms) atom += place;
      }
    }
    return terms;
  }

  HostedSets<B, Entry, Entry> sets_;
  TermLibrary<B, KindList<SiteConstruction<Real>>> library_;
  typename B::template Buffer<Term> terms_;
  int levels_;
  typename B::template Buffer<Particle<P>> particles_;
  ForceBuffers<B> forces_;
};

}  // namespace tessera
