#pragma once

#include "engine/failures.hpp"
#include "engine/forces/force_calculation.hpp"
#include "engine/forces/uniform_terms.hpp"
#include "engine/gather.hpp"
#include "engine/system_sums.hpp"

namespace tessera {

// A rank's atoms and the forces on them: what dynamics and minimisation share. The PME rank is a rank with no atoms.
// Platform names the Backend and what exists once for each device.
template <class Platform>
class LocalSystem {
 public:
  using B = typename Platform::Backend;
  using P = typename B::Precision;

  // The sums have room for `quantities`.
  LocalSystem(const Job& job, int quantities)
      : job_(job),
        timer_(job.plan.additions.timing),
        uniform_terms_(job.inputs.system, job.plan),
        sums_(job.world, job.transport, quantities),
        domain_(job.world, job.transport, job.plan.domains.box, job.inputs.system),
        calculation_(job, domain_, stream_, timer_),
        gather_(job.world, stream_, domain_) {}

  // One of these two comes first.
  void populate(const Plan& plan, const StartingAtoms<P>& start) {
    domain_.populate(stream_, plan.domains, start);
    calculation_.follow_far_atoms(start);
  }

  void populate_from_inputs() {
    const State& state = job_.inputs.state;
    populate(job_.plan, [&](int atom) {
      const Vec3d velocity = state.velocities.empty() ? Vec3d{} : state.velocities[atom];
      return AtomRecord<P>::at(Unwrapped<P>::at(job_.plan.domains.box, state.positions[atom]), atom,
                               velocity.as<typename P::Real>());
    });
  }

  // Migrates and sorts the atoms, and rebuilds all that refers to them, the caller's fragments included.
  template <class Fragments>
  void search(const Plan& plan, std::int64_t step, Fragments& fragments) {
    domain_.repartition(stream_, plan.domains, sums_.wide_scale().faults, timer_);
    timer_.time_occasional(Phase::kSearch, stream_, [&] {
      force_buffers_.resize(domain_.atoms().slots());
      fragments.rebuild(stream_, domain_.atoms().clusters(), domain_.atoms().index());
      calculation_.rebuild(stream_, plan);
      if (plan.domains.grid.size() > 1)
        domain_.balancer().count(stream_, calculation_.count_pairs(stream_), domain_.records(), domain_.prototypes());
    });
    timer_.collect();
    check_faults(step);
    check_census(job_.world, step,
                 {{"atoms", domain_.records().size(), plan.domains.atom_count},
                  census_of("fragments", fragments),
                  census_of("virtual sites", calculation_.virtual_sites().terms()),
                  census_of("bonded terms", calculation_.bonded())});
  }

  void compute_forces(ForceWork work, bool energies) {
    calculation_.compute(stream_, work, forces(), energies ? sums_.sums() : ScalarSums{});
  }

  void build_virtual_sites() { calculation_.virtual_sites().build(stream_, domain_.atoms()); }

  // Leaves the energies in the totals, and drops the forces.
  void sum_energies() {
    compute_forces({}, true);
    sums_.reduce(stream_, 0, quantity::kReported);
    clear_forces();
  }

  // Computes forces and energies at the finest scale that holds them, and calls `read` while the forces are there.
  // Empty if atoms overlap so much that no scale does.
  template <class Read>
  std::optional<Observables> evaluate(const Box& box, Read read) {
    constexpr int kCoarsestLevel = 12;
    for (int level = 0; level <= kCoarsestLevel; ++level) {
      sums_.set_coarseness(level);
      compute_forces({}, true);
      sums_.reduce(stream_, 0, quantity::kReported);
      check_plugins();
      const bool in_range = !sums_.take_fault(stream_);
      if (in_range) read();
      clear_forces();
      if (in_range) return observables(box);
    }
    return std::nullopt;
  }

  // The plugins' energy, and their forces to `read`.
  template <class Read>
  double evaluate_external(Nudge nudge, Read read) {
    calculation_.external_forces(stream_, {}, forces(), sums_.sums(), nudge);
    sums_.reduce(stream_, 0, quantity::kReported);
    check_plugins();
    read();
    clear_forces();
    return sums_.read(stream_).energy(EnergyTerm::kExternal);
  }

  void clear_forces() {
    const ForceSums<P> sums = forces();
    stream_.for_each(domain_.atoms().home_slots(), [=] HOST_DEVICE(int slot) { static_cast<void>(sums.take(slot)); });
  }

  void check_faults(std::int64_t step) {
    check_plugins();
    if (const std::optional<Fault> fault = sums_.take_fault(stream_))
      throw BlowUp(*fault, last_good_step_.value_or(step), step);
    last_good_step_ = step;
  }

  // From the totals.
  Observables observables(const Box& box) {
    Observables observables = sums_.read(stream_);
    observables.volume = box.volume();
    uniform_terms_.add_to(observables);
    return observables;
  }

  [[nodiscard]] ForceSums<P> forces() { return force_buffers_.sums(sums_.wide_scale()); }
  [[nodiscard]] typename B::Stream& stream() { return stream_; }
  [[nodiscard]] SystemSums<B>& sums() { return sums_; }
  [[nodiscard]] Domain<B>& domain() { return domain_; }
  [[nodiscard]] Gather<B>& gather() { return gather_; }
  [[nodiscard]] PhaseTimer<B>& timer() { return timer_; }
  [[nodiscard]] auto& external() { return calculation_.external(); }
  [[nodiscard]] const TermContext& context() const { return calculation_.context(); }
  [[nodiscard]] const UniformTerms& uniform_terms() const { return uniform_terms_; }

 private:
  void check_plugins() {
    for (ExternalForce<B>& force : external()) {
      if (force.take_fault(stream_))
        throw SharedError("--plugin " + force.plugin().name() +
                          ": it gave a force, energy or term that is not a finite number");
    }
  }

  Job job_;
  std::optional<std::int64_t> last_good_step_;
  typename B::Stream stream_;
  PhaseTimer<B> timer_;
  UniformTerms uniform_terms_;
  SystemSums<B> sums_;
  ForceBuffers<B> force_buffers_;
  Domain<B> domain_;
  ForceCalculation<Platform> calculation_;
  Gather<B> gather_;
};

}  // namespace tessera
