#pragma once

#include "decomposition/domain.hpp"
#include "engine/forces/uniform_terms.hpp"
#include "engine/integration/box_moves.hpp"
#include "engine/job.hpp"

namespace tessera {

// The barostat. Its functions change the lattice alone; RestoreFragments must follow.
template <class B>
class PressureCoupling {
 public:
  using P = typename B::Precision;
  using Stream = typename B::Stream;

  PressureCoupling(const Job& job, const BarostatParameters& barostat, const UniformTerms& uniform_terms,
                   std::int64_t fragments, const StepControls<typename P::Real>* controls, SystemSums<B>& sums,
                   Domain<B>& domain)
      : domain_(domain),
        moves_{{barostat, job.inputs.state.box, job.inputs.parameters.time_step},
               random_key(job.inputs.parameters, barostat.seed),
               Lattice<DoublePrecision>(job.plan.domains.box),
               uniform_terms.energy_times_volume(),
               uniform_terms.virial_times_volume(),
               static_cast<double>(fragments),
               job.world.is_root(),
               barostat.shears(),
               controls,
               sums.totals(),
               sums.sums(),
               state_.live(),
               trial_.data(),
               domain.lattice()} {}

  [[nodiscard]] CarriedState<B, BoxState>& state() { return state_; }

  // Waits for the stream.
  [[nodiscard]] Stretch stretch(Stream& stream) const { return stream.download(state_.live(), 1).front().stretch; }

  // The lattice is left to the caller.
  void set_stretch(Stream& stream, const Stretch& stretch) {
    BoxState* state = state_.live();
    stream.for_each(1, [=] HOST_DEVICE(int /*item*/) { state->stretch = stretch; });
  }

  // After each search.
  void rebuild() {
    if (moves_.coupling.kind() == Barostat::kMonteCarlo) before_trial_.resize(domain_.atoms().home_slots());
  }

  void couple(Stream& stream, StepWork work) const {
    const BoxMoves<P> moves = moves_;
    stream.for_each(1, [=] HOST_DEVICE(int /*item*/) {
      if (work.finish_piston) moves.finish_piston();
      if (work.scale_box) moves.scale(work.offset);
    });
  }

  void propose(Stream& stream, StepWork work) {
    const BoxMoves<P> moves = moves_;
    const Particle<P>* particles = domain_.atoms().particles();
    Particle<P>* before = before_trial_.data();
    stream.for_each(domain_.atoms().home_slots(), [=] HOST_DEVICE(int slot) { before[slot] = particles[slot]; });
    stream.for_each(1, [=] HOST_DEVICE(int /*item*/) { moves.propose(work.offset); });
  }

  void judge(Stream& stream) {
    const BoxMoves<P> moves = moves_;
    const VolumeTrial* trial = trial_.data();
    Particle<P>* particles = domain_.atoms().particles();
    const Particle<P>* before = before_trial_.data();
    stream.for_each(1, [=] HOST_DEVICE(int /*item*/) { moves.judge(); });
    stream.for_each(domain_.atoms().home_slots(), [=] HOST_DEVICE(int slot) {
      if (trial->rejected) particles[slot] = before[slot];
    });
  }

 private:
  Domain<B>& domain_;
  CarriedState<B, BoxState> state_;
  typename B::template Buffer<VolumeTrial> trial_{std::vector<VolumeTrial>(1)};
  typename B::template Buffer<Particle<P>> before_trial_;
  BoxMoves<P> moves_;
};

}  // namespace tessera
