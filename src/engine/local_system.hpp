#pragma once

#include "core/force_buffers.hpp"
#include "engine/forces/force_calculation.hpp"
#include "engine/forces/slow_forces.hpp"
#include "engine/forces/uniform_terms.hpp"
#include "engine/forces/virtual_sites.hpp"
#include "engine/gather.hpp"
#include "engine/planning/starting_state.hpp"
#include "engine/snapshot_atoms.hpp"
#include "engine/system_sums.hpp"
#include "engine/vacuum.hpp"

namespace tessera {

// A rank's atoms and the forces on them: what dynamics and minimisation share. The PME rank is a rank with no atoms.
// Platform names the Backend and what exists once for each device.
template <class Platform>
class LocalSystem {
 public:
  using B = typename Platform::Backend;
  using P = typename B::Precision;

  // The sums have room for `quantities`, and after them for those that the forces report.
  LocalSystem(const Job& job, int quantities)
      : job_(job),
        context_{job.inputs.system, job.plan.pairs.parameters, {}},
        timer_(job.plan.timing),
        uniform_terms_(job.inputs.system, job.plan),
        domain_(job.world, job.transport, job.plan.domains.box, job.inputs.system),
        virtual_sites_(job, context_),
        calculation_(job, domain_, stream_, timer_),
        first_reported_(quantities),
        sums_(job.world, job.transport, quantities + reported()),
        gather_(job.world, stream_, domain_) {
    if (job.plan.pairs.parameters.electrostatics == Electrostatics::kVacuum) vacuum_.emplace(job, stream_, domain_);
  }

  // One of these two comes first.
  void populate(const Plan& plan, const Snapshot& snapshot) {
    domain_.populate(stream_, plan.domains, [&] { return stored_atoms<P>(snapshot); });
  }

  void populate_from_inputs() {
    const Box cell = box();
    domain_.populate(stream_, job_.plan.domains, [&]() -> StartingAtoms<P> {
      return [cell, state = StartingState(job_.inputs, cell, declared().needs_whole_molecules)](int atom) {
        const Vec3d velocity = state->velocities.empty() ? Vec3d{} : state->velocities[atom];
        return AtomRecord<P>::at(Unwrapped<P>::at(cell, state->positions[atom]), atom, velocity.as<typename P::Real>());
      };
    });
  }

  // Migrates and sorts the atoms, and rebuilds all that refers to them, the caller's fragments included.
  template <class Fragments>
  void search(const Plan& planned, std::int64_t step, Fragments& fragments) {
    const Plan plan = vacuum_ ? vacuum_->fitted(planned) : planned;
    domain_.repartition(stream_, plan.domains, sums_.wide_scale().faults, timer_);
    timer_.time_occasional(Phase::kSearch, stream_, [&] {
      LocalAtoms<B>& atoms = domain_.atoms();
      force_buffers_.resize(atoms.slots());
      if (plan.calendar.mesh_interval > 1) slow_forces_.resize(atoms.home_slots());
      calculation_.rebuild(plan, /*meanwhile=*/[&] {
        fragments.rebuild(stream_, atoms.clusters(), atoms.index());
        virtual_sites_.rebuild(stream_, atoms);
        check_faults(step);
        std::vector<Census> census{{"atoms", domain_.records().size(), plan.domains.atom_count},
                                   census_of("constrained fragments", fragments),
                                   census_of("virtual sites", virtual_sites_.terms())};
        for (const auto& provider : providers()) provider->add_to(census);
        check_census(job_.world, step, census);
      });
    });
    timer_.collect();
  }

  // After a search, as in Balancer::balance.
  template <class Search>
  void balance(bool is_due, Search search_again) {
    Balancer<B>& balancer = domain_.balancer();
    const auto count_pairs = [&] {
      std::int64_t pairs = 0;
      for (const auto& provider : providers()) pairs += provider->count_pairs(stream_);
      return pairs;
    };
    const auto move_planes = [&] { balancer.move(stream_, domain_.records(), domain_.prototypes()); };
    balancer.balance(is_due, count_pairs, move_planes, search_again);
  }

  void set_clock(std::int64_t step, double time_at_step_zero) {
    calculation_.set_clock({step, time_at_step_zero, job_.inputs.parameters.time_step});
  }

  // With energies and a slow weight other than 1, the caller must use up the `true_forces` as well.
  void compute_forces(ForceWork work, bool energies) {
    const bool for_providers = calculation_.begin(work);
    const bool only_for_providers = for_providers && !energies;
    work.only_virial &= !for_providers;
    const ForceRequest<P> request{work,
                                  now(),
                                  forces(),
                                  true_forces(work.slow_weight),
                                  energies || for_providers ? sums_.sums() : ScalarSums{},
                                  work.reports ? sums_.sums().from(first_reported_) : ScalarSums{}};
    calculation_.compute(request);
    const bool is_split = work.slow_weight != 1;
    if (is_split && request.wants_slow_forces())
      slow_forces_.fold_into(stream_, domain_.atoms().home_slots(), forces(), work.slow_weight, energies);
    if (work.only.empty())
      virtual_sites_.spread(stream_, domain_.atoms(), forces(), is_split ? ScalarSums{} : request.sums);
    if (is_split && energies) virtual_sites_.spread(stream_, domain_.atoms(), request.slow_forces, request.sums);
    if (only_for_providers) sums_.reduce(stream_, 0, quantity::kWithEnergies);
    if (work.reports && reported() > 0) sums_.reduce(stream_, first_reported_, reported());
  }

  void build_virtual_sites() { virtual_sites_.build(stream_, domain_.atoms()); }

  // Leaves the energies in the totals, and drops the forces.
  void sum_energies() {
    compute_forces({}, true);
    sums_.reduce(stream_, 0, quantity::kWithEnergies);
    clear_forces();
  }

  // Computes forces and energies at the finest scale that holds them, and calls `read` while the forces are there.
  // Empty if atoms overlap so much that no scale does.
  template <class Read>
  std::optional<Observables> evaluate(const ForceWork& work, const Box& box, Read read) {
    constexpr int kCoarsestLevel = 12;
    std::optional<Observables> result;
    for (int level = 0; level <= kCoarsestLevel && !result; ++level) {
      sums_.set_coarseness(level);
      compute_forces(work, true);
      sums_.reduce(stream_, 0, quantity::kWithEnergies);
      check_providers();
      if (!sums_.take_fault(stream_)) {
        read();
        result = observables(sums_.values(stream_, 0, sums_.size()), box);
        result->recorded = recorder().evaluated(stream_);
      }
      clear_forces();
    }
    sums_.set_coarseness(0);
    return result;
  }

  void clear_forces() {
    const ForceSums<P> sums = forces();
    stream_.for_each(domain_.atoms().home_slots(), [=] HOST_DEVICE(int slot) { static_cast<void>(sums.take(slot)); });
  }

  void check_faults(std::int64_t step) {
    check_providers();
    if (const std::optional<Fault> fault = sums_.take_fault(stream_))
      throw BlowUp(*fault, last_good_step_.value_or(step), step);
    last_good_step_ = step;
  }

  // From the totals of a computation that reports.
  [[nodiscard]] Observables observables(std::span<const double> totals, const Box& box) const {
    Observables observables = observables_from(totals, box);
    observables.reported.assign(totals.begin() + first_reported_, totals.end());
    uniform_terms_.add_to(observables);
    return observables;
  }

  [[nodiscard]] ForceSums<P> forces() { return force_buffers_.sums(sums_.wide_scale()); }
  // Those in which the slow ones count once, after a computation with energies and this weight.
  [[nodiscard]] ForceSums<P> true_forces(int slow_weight) {
    return slow_weight == 1 ? forces() : slow_forces_.sums(sums_.wide_scale());
  }
  [[nodiscard]] typename B::Stream& stream() { return stream_; }
  [[nodiscard]] SystemSums<B>& sums() { return sums_; }
  [[nodiscard]] Domain<B>& domain() { return domain_; }
  [[nodiscard]] std::optional<Vacuum<B>>& vacuum() { return vacuum_; }
  // What the positions are fractions of, apart from a barostat's stretch.
  [[nodiscard]] Box box() const { return vacuum_ ? vacuum_->box() : job_.plan.domains.box; }
  [[nodiscard]] Gather<B>& gather() { return gather_; }
  [[nodiscard]] PhaseTimer<B>& timer() { return timer_; }
  [[nodiscard]] const Providers<B>& providers() const { return calculation_.providers(); }
  [[nodiscard]] Declarations<B>& declared() { return calculation_.declared(); }
  [[nodiscard]] Moment now() const { return calculation_.now(); }
  [[nodiscard]] Recorder<B>& recorder() { return calculation_.recorder(); }
  [[nodiscard]] const TermContext& context() const { return context_; }
  [[nodiscard]] const UniformTerms& uniform_terms() const { return uniform_terms_; }

 private:
  [[nodiscard]] int reported() const { return calculation_.reported(); }

  void check_providers() {
    for (const auto& provider : providers()) provider->check(stream_);
  }

  const Job& job_;
  TermContext context_;
  std::optional<std::int64_t> last_good_step_;
  typename B::Stream stream_;
  PhaseTimer<B> timer_;
  UniformTerms uniform_terms_;
  ForceBuffers<B> force_buffers_;
  SlowForces<B> slow_forces_;
  Domain<B> domain_;
  VirtualSites<B> virtual_sites_;
  ForceCalculation<B> calculation_;
  int first_reported_;
  SystemSums<B> sums_;
  Gather<B> gather_;
  std::optional<Vacuum<B>> vacuum_;
};

}  // namespace tessera
