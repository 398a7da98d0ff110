#pragma once

#include <algorithm>

#include "engine/forces/provider.hpp"

namespace tessera {

// All forces of a step: the providers, stage by stage on three streams, with the halo's transfers in between.
template <class B>
class ForceCalculation {
 public:
  using P = typename B::Precision;
  using Stream = typename B::Stream;

  ForceCalculation(const Job& job, Domain<B>& domain, Stream& local, PhaseTimer<B>& timer)
      : transport_(job.transport), domain_(domain), timer_(timer), streams_{local} {
    const Forces<B> forces = forces_of<B>(job.inputs);
    reported_ = forces.report.size();
    recorder_ = Recorder<B>(forces.report.tables);
    for (const auto& make : forces.makers)
      providers_.push_back(make({job, domain, streams_, timer, declared_, recorder_}));
    if (job.world.size() > 1) streams_.own_search.emplace(Stream::Priority::kLow);
    timer.name_streams({&local, &streams_.nonlocal, &streams_.mesh});
  }

  // Before each sequence of steps, and outside its graph.
  void set_clock(const Clock now) {
    steps_later_ = 0;
    clock_step_ = now.step;
    Clock* clock = clock_.data();
    if (declared_.reads_clock) streams_.local.for_each(1, [=] HOST_DEVICE(int /*item*/) { *clock = now; });
  }

  // Before `compute`. Returns whether a provider needs the energies.
  bool begin(const ForceWork& work) {
    bool needs_energies = false;
    if (declared_.needs_host)
      take_part(work, [&](auto& one) { needs_energies |= one.begin_on_host(work, clock_step_ + steps_later_); });
    return needs_energies;
  }

  // A transport may block the host, so the work that can overlap a transfer is issued before it.
  void compute(const ForceRequest<P>& request) {
    const ForceWork& work = request.work;
    Stream& nonlocal = streams_.nonlocal;
    Halo<B>& halo = domain_.halo();
    Particle<P>* particles = domain_.atoms().particles();
    const auto transfer = [&](Phase phase, auto action) {
      if (halo.exists()) timer_.time(phase, nonlocal, action);
    };
    const auto receive = [&](Phase phase, auto action) {
      halo.exists() ? transfer(phase, action) : transport_.depart(nonlocal.handle());
    };
    nonlocal.wait_for(streams_.local);
    streams_.mesh.wait_for(streams_.local);
    transport_.note_join();

    transfer(Phase::kHaloPositions, [&] { halo.send_positions(nonlocal, particles); });
    enqueue(Stage::kEarly, request);
    enqueue(Stage::kHome, request);
    receive(Phase::kHaloPositions, [&] { halo.receive_positions(nonlocal, particles); });
    enqueue(Stage::kHalo, request);
    transfer(Phase::kHaloForces, [&] { halo.send_forces(nonlocal, request.forces); });
    receive(Phase::kHaloForces, [&] { halo.receive_forces(nonlocal, request.forces); });
    enqueue(Stage::kLate, request);

    transport_.note_join();
    streams_.local.wait_for(nonlocal);
    streams_.local.wait_for(streams_.mesh);
    if (declared_.needs_host) take_part(work, [&](auto& provider) { provider.end_on_host(request); });
    if (work.advances) ++steps_later_;
  }

  // After the domain has been repartitioned. The pairs come first, and their search is long, so the other providers and
  // the caller's short kernels and messages go beside it.
  template <class Meanwhile>
  void rebuild(const Plan& plan, Meanwhile meanwhile) {
    declared_.keep_for_snapshot(streams_.local);
    try {
      for (const auto& provider : providers_) provider->rebuild(streams_.local, plan, now());
      meanwhile();
    } catch (...) {
      streams_.local.wait_for(streams_.search());  // a library's caller may go on with other atoms
      throw;
    }
    for (const auto& provider : providers_) provider->finish_rebuild();
  }

  [[nodiscard]] const Providers<B>& providers() const { return providers_; }
  // Of the next computation.
  [[nodiscard]] Moment now() const { return {clock_.data(), steps_later_}; }
  [[nodiscard]] int reported() const { return reported_; }
  [[nodiscard]] Declarations<B>& declared() { return declared_; }
  [[nodiscard]] Recorder<B>& recorder() { return recorder_; }

 private:
  template <class Call>
  void take_part(const ForceWork& work, Call call) {
    for (const auto& provider : providers_) {
      if (work.only.empty() || std::ranges::count(work.only, provider->name()) > 0) call(*provider);
    }
  }

  void enqueue(Stage stage, const ForceRequest<P>& request) {
    take_part(request.work, [&](auto& provider) { provider.enqueue(stage, request); });
  }

  Transport& transport_;
  Domain<B>& domain_;
  PhaseTimer<B>& timer_;
  ForceStreams<B> streams_;
  typename B::template Buffer<Clock> clock_{std::vector<Clock>(1)};
  std::int64_t clock_step_ = 0;
  int steps_later_ = 0;
  int reported_;
  Declarations<B> declared_;
  Recorder<B> recorder_{std::vector<Table>{}};
  Providers<B> providers_;
};

}  // namespace tessera
