#pragma once

#include <functional>

#include "decomposition/domain.hpp"
#include "physics/mesh.hpp"

namespace tessera {

template <class B>
struct MeshContext {
  const World& world;
  Transport& transport;
  Domain<B>& domain;
  PhaseTimer<B>& timer;
  typename B::Stream& stream;
};

// One way for the ranks to share a mesh of one size. All ranks make the same calls.
template <class Platform>
class MeshLayout {
 public:
  using B = typename Platform::Backend;
  using P = typename B::Precision;

  struct Step {
    ForceSums<P> forces;
    ScalarSums sums;

    [[nodiscard]] Faults faults() const { return forces.wide_scale.faults; }
  };

  MeshLayout(const MeshContext<B>& context, MeshSetup setup)
      : world_(context.world),
        domain_(context.domain),
        stream_(context.stream),
        setup_(std::move(setup)),
        timer_(context.timer) {}
  MeshLayout(const MeshLayout&) = delete;
  MeshLayout& operator=(const MeshLayout&) = delete;
  virtual ~MeshLayout() = default;

  // If set, it is called after each gathering, with the potential on the atoms' patch or a term of it.
  std::function<void(const MeshPatch&, const typename P::Real*)> on_potential;
  // If set, these stand in for the home atoms, with other charges. It does not serve a PME rank that gets atoms.
  const Particle<P>* stand_ins = nullptr;
  // Otherwise it serves only `on_potential`.
  bool gives_forces = true;

  [[nodiscard]] const MeshSetup& setup() const { return setup_; }

  // After each search, on its stream. Until the next, no atom may get further than `margin` from its domain.
  virtual void plan(typename B::Stream& /*stream*/, double /*margin*/) {}

  // A step has these four. What `send` sends travels with the halo's positions, and the last of `solve` with its
  // forces.
  virtual void begin(const Step& /*step*/) {}
  virtual void send(const Step& /*step*/) {}
  virtual void solve(const Step& step) = 0;
  virtual void finish(const Step& /*step*/) {}

 protected:
  [[nodiscard]] MeshAtoms<P> home_atoms(const MeshPatch& patch) const {
    return {stand_ins != nullptr ? stand_ins : domain_.atoms().particles(), domain_.atoms().home_slots(), patch};
  }

  void spread(const MeshAtoms<P>& atoms, typename P::Int* charges, const Step& step) {
    if (atoms.count == 0) return;
    timed(Phase::kPmeSpread, [&] { Platform::Interpolation::spread(stream_, setup_, atoms, charges, step.faults()); });
  }

  void gather(const MeshAtoms<P>& atoms, const typename P::Real* potential, const ForceSums<P>& forces) {
    gather_forces(stream_, atoms, potential, forces);
    show(atoms, potential);
  }

  // The two parts of that.
  void gather_forces(typename B::Stream& stream, const MeshAtoms<P>& atoms, const typename P::Real* potential,
                     const ForceSums<P>& forces) {
    if (atoms.count == 0 || !gives_forces) return;
    timer_.time(Phase::kPmeGather, stream,
                [&] { Platform::Interpolation::gather(stream, setup_, atoms, potential, domain_.lattice(), forces); });
  }
  void show(const MeshAtoms<P>& atoms, const typename P::Real* potential) {
    if (atoms.count > 0 && on_potential) on_potential(atoms.patch, potential);
  }

  template <class Work>
  void timed(Phase phase, Work work) {
    timer_.time(phase, stream_, work);
  }

  const World& world_;
  Domain<B>& domain_;
  typename B::Stream& stream_;
  MeshSetup setup_;
  PhaseTimer<B>& timer_;
};

}  // namespace tessera
