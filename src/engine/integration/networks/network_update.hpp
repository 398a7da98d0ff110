#pragma once

#include "engine/integration/networks/moving_ends.hpp"
#include "engine/integration/networks/network_solver.hpp"
#include "engine/integration/networks/network_stages.hpp"

namespace tessera {

// Moves the atoms of the networks, as LeapFrog and its companions do those of the fragments.
template <class B>
class NetworkUpdate {
 public:
  using P = typename B::Precision;
  using Real = typename P::Real;
  using Stream = typename B::Stream;
  using Step = LeapFrog<P, std::monostate, false, false>;

  NetworkUpdate(const Job& job, const NetworkTables& tables, Domain<B>& domain, Stream& stream)
      : domain_(domain),
        stream_(stream),
        solver_(job, tables),
        atoms_(atoms_of(tables)),
        velocities_before_(tables.masses.size()) {
    if (job.inputs.parameters.barostat) domain.track_places();
    if (const auto& lambdas = job.inputs.parameters.free_energy; lambdas && lambdas->rate != 0)
      moving_ends_.emplace(*lambdas, tables);
  }

  // After each search.
  void rebuild() { solver_.sets().locate(stream_, domain_.atoms()); }

  // Work that is given to it between these two runs beside the networks'.
  Stream& fork() {
    beside_.wait_for(stream_);
    return beside_;
  }
  void join() { stream_.wait_for(beside_); }

  void advance(const Step& step, Moment next, bool sums_slopes) {
    const StepWork work = step.work;
    if (moving_ends_) moving_ends_->set(stream_, next, atoms_.data(), solver_.links());
    run<NetworkStage::kKick>(step);
    solve(step, {.sums = step.sums,
                 .virial = work.energies ? quantity::kVirial : ConstraintTally::kNoVirial,
                 .force_per_impulse = square(step.atoms.inverse_time_step),
                 .errors = work.reports && !work.langevin,
                 .slope = sums_slopes});
    if (work.langevin) {
      run<NetworkStage::kThermalise>(step);
      solve(step, {.sums = step.sums, .errors = work.reports});
    }
    run<NetworkStage::kDrift>(step);
  }

  void constrain_start(const Step& step) {
    run<NetworkStage::kStay>(step);
    solve(step);
    run<NetworkStage::kShift>(step);
    run<NetworkStage::kStepBack>(step);
    solve(step);
    run<NetworkStage::kCorrectVelocity>(step);
  }

  void half_kick(const Step& step, bool forwards) {
    forwards ? run<NetworkStage::kHalfKickForwards>(step) : run<NetworkStage::kHalfKickBack>(step);
    solver_.solve(stream_, step.atoms.lattice, forwards ? ShakeGoal::kTangent : ShakeGoal::kLengths, step.atoms.faults);
    run<NetworkStage::kCorrectVelocity>(step);
  }

  // After a change of the box, which has strained the constraints and moved the frozen atoms.
  void restore(const Step& step, const BoxState* box) {
    run<NetworkStage::kUndoStrain>(step, box);
    solve(step);
    run<NetworkStage::kShift>(step);
    run<NetworkStage::kTellVelocity>(step);
    solver_.recoil(stream_);
    run<NetworkStage::kRecoil>(step, box);
  }

 private:
  static std::vector<NetworkAtom<Real>> atoms_of(const NetworkTables& tables) {
    std::vector<NetworkAtom<Real>> atoms;
    atoms.reserve(tables.masses.size());
    for (const double mass : tables.masses)
      atoms.push_back({{static_cast<Real>(mass)}, static_cast<Real>(1 / mass), tables.frozen[atoms.size()]});
    for (const auto& [place, ends] : tables.mass_changes)
      atoms[place].mass_change = static_cast<Real>(ends[1] - ends[0]);
    return atoms;
  }

  template <NetworkStage kStage>
  void run(const Step& step, const BoxState* box = nullptr) {
    auto& sets = solver_.sets();
    sets.for_each_member(stream_, NetworkLoop<P, kStage>{{step, atoms_.data(), sets.questions(), sets.answers(),
                                                          velocities_before_.data(), box, domain_.home_places()}});
  }

  void solve(const Step& step, const ConstraintTally& tally = {}) {
    solver_.solve(stream_, step.atoms.lattice, ShakeGoal::kLengths, step.atoms.faults, tally);
  }

  Domain<B>& domain_;
  Stream& stream_;
  Stream beside_;
  NetworkSolver<B, Real> solver_;
  typename B::template Buffer<NetworkAtom<Real>> atoms_;
  typename B::template Buffer<PaddedVec3<Real>> velocities_before_;
  std::optional<MovingEnds<B>> moving_ends_;
};

}  // namespace tessera
