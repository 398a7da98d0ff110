#pragma once

#include "engine/integration/constraint_errors.hpp"
#include "engine/minimisation/atom_vectors.hpp"
#include "engine/minimisation/fragment_moves.hpp"
#include "engine/minimisation/network_moves.hpp"
#include "engine/minimisation/snapshot_entries.hpp"

namespace tessera {

// A minimiser measures distance without masses.
inline System with_unit_masses(System system) {
  for (MoleculeType& type : system.molecule_types) {
    for (Atom& atom : type.atoms) atom.mass = atom.mass > 0 ? 1 : 0;
  }
  return system;
}

template <class Platform>
class LocalLandscape final : public Landscape {
 public:
  using B = typename Platform::Backend;
  using P = typename B::Precision;
  using Fragments = LocalTerms<B, FragmentKinds<double>>;

  LocalLandscape(const Job& job, LocalSystem<Platform>& system)
      : job_(job),
        system_(system),
        stream_(system.stream()),
        domain_(system.domain()),
        fragments_({with_unit_masses(job.inputs.system), job.plan.pairs.parameters, {}}),
        vectors_(job, system) {
    if (const NetworkTables tables(job.inputs.system); tables.sets.size() > 0)
      networks_.emplace(job, tables, domain_, stream_);
    system_.set_clock(0, job.inputs.parameters.time_at_step_zero);
    base_ = vectors_.new_vector();
  }

  VectorSpace& vectors() override { return vectors_; }

  std::optional<Observables> probe(double length, Vector direction, Vector forces) override {
    if (probes_++ == 0) {
      search();
      settle();
    }
    system_.timer().begin_steps(stream_, probes_, 1);
    stream_.for_each(fragments_.size(), MoveFromBase<P, typename Fragments::List>{
                                            fragments_.list(), domain_.lattice(), record_of_slot_.data(),
                                            vectors_.data(base_), vectors_.data(direction), length,
                                            domain_.atoms().particles(), system_.sums().wide_scale().faults});
    if (networks_) {
      networks_->move_from_base(vectors_.data(base_), vectors_.data(direction), length,
                                system_.sums().wide_scale().faults);
    }
    if (system_.sums().take_fault(stream_)) return std::nullopt;
    system_.build_virtual_sites();
    return evaluate(forces);
  }

  void settle() override {
    const Particle<P>* particles = domain_.atoms().particles();
    const int* slots = domain_.atoms().slots_of_records();
    Vec3d* base = vectors_.data(base_);
    stream_.for_each(vectors_.size(), [=] HOST_DEVICE(int i) { base[i] = as_vector<P>(particles[slots[i]].position); });
  }

  State state() override { return {job_.inputs.state.box, system_.gather().positions(system_.box()), {}}; }

  Snapshot snapshot() override {
    typename B::template Buffer<Position<P>> buffer(vectors_.size());
    Position<P>* moves = buffer.data();
    const AtomRecords<P> records = domain_.records();
    const Particle<P>* particles = domain_.atoms().particles();
    const int* slots = domain_.atoms().slots_of_records();
    stream_.for_each(records.size(),
                     [=] HOST_DEVICE(int i) { moves[i] = particles[slots[i]].position - records[i].position; });

    Snapshot snapshot;
    store_atoms(system_.gather().records(), snapshot);
    store_moves<P>(system_.gather().in_input_order(moves), snapshot);
    domain_.balancer().save(snapshot);
    if (system_.vacuum()) system_.vacuum()->save(snapshot);
    return snapshot;
  }

  // The same search gives the same lists, and with them the same rounding.
  std::optional<Observables> resume(const Snapshot& snapshot, Vector forces) override {
    ++probes_;
    search_once();
    system_.timer().begin_steps(stream_, probes_, 1);
    std::vector<Position<P>> stored;
    job_.world.together([&] {
      if (job_.world.is_root()) stored = stored_moves<P>(snapshot);
    });
    const typename B::template Buffer<Position<P>> buffer(system_.gather().own_share(std::move(stored)));
    const Position<P>* moves = buffer.data();
    Particle<P>* particles = domain_.atoms().particles();
    const int* slots = domain_.atoms().slots_of_records();
    stream_.for_each(vectors_.size(), [=] HOST_DEVICE(int i) { particles[slots[i]].position += moves[i]; });
    system_.build_virtual_sites();
    return evaluate(forces);
  }

  // The stages of probe. nvcc allows a kernel's lambda only in a public function.

  void search() {
    search_once();
    while (system_.vacuum() && system_.vacuum()->widen(probes_)) {
      // The records still have the positions in the narrower cube.
      const AtomRecords<P> records = domain_.records();
      const Particle<P>* particles = domain_.atoms().particles();
      const int* slots = domain_.atoms().slots_of_records();
      Vec3d* base = vectors_.data(base_);
      stream_.for_each(records.size(), [=] HOST_DEVICE(int i) {
        const Position<P> back = nearest_image<P>(base[i].template as<typename P::Coordinate>() - records[i].position);
        base[i] = as_vector<P>(particles[slots[i]].position + halved<P>(back));
      });
      search_once();
    }
    system_.balance(/*is_due=*/false, [&] { search_once(); });
  }

  void search_once() {
    system_.search(job_.plan, probes_, fragments_);
    vectors_.follow_search();
    record_of_slot_.resize(domain_.atoms().home_slots());
    int* record_of_slot = record_of_slot_.data();
    const int* slots = domain_.atoms().slots_of_records();
    stream_.for_each(vectors_.size(), [=] HOST_DEVICE(int i) { record_of_slot[slots[i]] = i; });
    if (networks_) networks_->rebuild(record_of_slot);
  }

  double farthest_since_search() {
    const AtomRecords<P> records = domain_.records();
    const Clusters<P> clusters = domain_.atoms().clusters();
    const int* slots = domain_.atoms().slots_of_records();
    const auto squared = [=] HOST_DEVICE(int /*result*/, int i) -> double {
      return norm2(clusters.lattice->vector(clusters.particles[slots[i]].position - records[i].position));
    };
    return std::sqrt(vectors_.reduction().largest(1, records.size(), squared).front());
  }

  double largest_force() {
    const ForceSums<P> forces = system_.forces();
    const int* slots = domain_.atoms().slots_of_records();
    const auto size = [=] HOST_DEVICE(int /*result*/, int i) -> double {
      return norm(forces.read(slots[i]).template as<double>());
    };
    return vectors_.reduction().largest(1, vectors_.size(), size).front();
  }

 private:
  std::optional<Observables> evaluate(Vector forces) {
    if (2 * farthest_since_search() > job_.plan.radii.outer - job_.plan.radii.inner) search();
    std::vector<double> totals;
    std::optional<Observables> observables =
        system_.evaluate({.reports = true}, job_.inputs.state.box, [&] { totals = project(forces); });
    if (observables) add_constraint_sums(totals, *observables);
    return observables;
  }

  // Returns the totals up to the constraints'.
  std::vector<double> project(Vector forces) {
    using List = typename Fragments::List;
    SystemSums<B>& sums = system_.sums();
    const Particle<P>* particles = domain_.atoms().particles();
    stream_.for_each(fragments_.size(),
                     ProjectForces<P, List>{fragments_.list(), domain_.lattice(), record_of_slot_.data(), particles,
                                            system_.forces(), vectors_.data(forces), sums.sums()});
    stream_.for_each(fragments_.size(),
                     ConstraintErrors<P, List>{fragments_.list(), particles, domain_.lattice(), sums.sums()});
    if (networks_) networks_->project(system_.forces(), largest_force(), vectors_.data(forces), sums.sums());
    sums.reduce(stream_, quantity::kConstraintError, quantity::kKinetic - quantity::kConstraintError);
    return sums.values(stream_, 0, quantity::kKinetic);
  }

  Job job_;
  LocalSystem<Platform>& system_;
  typename B::Stream& stream_;
  Domain<B>& domain_;
  Fragments fragments_;
  std::optional<NetworkMoves<B>> networks_;
  AtomVectors<Platform> vectors_;
  Vector base_{};
  typename B::template Buffer<int> record_of_slot_;
  std::int64_t probes_ = 0;
};

}  // namespace tessera
