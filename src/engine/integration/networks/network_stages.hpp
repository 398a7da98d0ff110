// The update of a network's atoms, cut into the stages between which its constraints are solved.
#pragma once

#include <variant>

#include "decomposition/home_places.hpp"
#include "decomposition/hosted_sets.hpp"
#include "engine/integration/box_moves.hpp"
#include "engine/integration/leap_frog.hpp"
#include "physics/network_shake.hpp"

namespace tessera {

// To the coupling and the sums, each atom of a network is a fragment by itself.
template <class Real>
struct NetworkAtom {
  static constexpr int kAtoms = 1;

  std::array<Real, kAtoms> masses;
  Real inverse_mass;
  int frozen;
  Real mass_change = 0;  // from state A to state B

  [[nodiscard]] HOST_DEVICE int size() const { return kAtoms; }
};

enum class NetworkStage {
  // A step.
  kKick,
  kThermalise,
  kDrift,
  // The start and the barostat: onto the constraints from where the atoms are.
  kStay,
  kUndoStrain,
  kShift,
  // The barostat: what the velocities must do in return.
  kTellVelocity,
  kRecoil,
  // The start: velocities that lead there from another place on them.
  kStepBack,
  kHalfKickBack,  // these two as in HalfKick
  kHalfKickForwards,
  kCorrectVelocity,
};

template <class P>
struct NetworkStages {
  using Real = typename P::Real;
  using One = Vectors<Real, 1>;

  LeapFrog<P, std::monostate, false, false> step;
  const NetworkAtom<Real>* parameters;  // by place, like the next three
  FreeMove<P, Real>* moves;
  const PaddedVec3<Real>* shifts;
  PaddedVec3<Real>* velocities_before;
  const BoxState* box;
  HomePlaces<P> places;  // only with frozen atoms under a barostat

  template <NetworkStage kStage>
  HOST_DEVICE void apply(SetMember member, int work_item) const {
    const NetworkAtom<Real> atom = parameters[member.place];
    const FragmentState<P, 1> state = step.atoms.load(std::array{member.slot});
    const auto ask = [&](Vec3<Real> move) {
      moves[member.place] = {state.particles[0].position, atom.frozen, move, atom.inverse_mass};
    };
    PaddedVec3<Real>& velocity = step.atoms.velocities[member.slot];
    const Vec3<Real> v = without_axes(state.v[0], atom.frozen);

    if constexpr (kStage == NetworkStage::kKick) {
      const Vec3<Real> kicked = kick(atom, member, v, work_item);
      velocity = {kicked};
      ask(step.atoms.time_step * kicked);
    } else if constexpr (kStage == NetworkStage::kThermalise) {
      const Vec3<Real> constrained = mad(step.atoms.inverse_time_step, shifts[member.place], v);
      const Vec3<Real> change =
          without_axes(step.draw_kicks(atom, std::array{member.slot})[0].change(constrained), atom.frozen);
      velocity = {constrained + change};
      ask(mad(step.atoms.time_step / 2, change, solved_move(member)));
    } else if constexpr (kStage == NetworkStage::kDrift) {
      const Real rate = (step.work.langevin ? 2 : 1) * step.atoms.inverse_time_step;
      const One after{mad(rate, shifts[member.place], v)};
      step.atoms.store(std::array{member.slot}, 1, state, after, One{solved_move(member)});
      measure(atom, member, after, work_item);
    } else if constexpr (kStage == NetworkStage::kStay) {
      ask({});
    } else if constexpr (kStage == NetworkStage::kUndoStrain) {
      ask(atom.frozen != 0 ? way_back(member, atom.frozen) : Vec3<Real>{});
    } else if constexpr (kStage == NetworkStage::kShift) {
      step.atoms.store(std::array{member.slot}, 1, state, One{v}, One{solved_move(member)});
    } else if constexpr (kStage == NetworkStage::kTellVelocity) {
      ask(v);
    } else if constexpr (kStage == NetworkStage::kRecoil) {
      velocity = {v + without_axes(box->recoil<Real>().of_velocity(v) + shifts[member.place], atom.frozen)};
    } else if constexpr (kStage == NetworkStage::kStepBack) {
      ask(-step.atoms.time_step * v);
    } else if constexpr (kStage == NetworkStage::kHalfKickBack || kStage == NetworkStage::kHalfKickForwards) {
      const Real time = (kStage == NetworkStage::kHalfKickBack ? -step.atoms.time_step : step.atoms.time_step) / 2;
      const Vec3<Real> kicked =
          mad(time * atom.inverse_mass, without_axes(step.forces.take(member.slot), atom.frozen), v);
      velocity = {kicked};
      ask(-step.atoms.time_step * kicked);
    } else {
      velocity = {mad(-step.atoms.inverse_time_step, shifts[member.place], v)};
    }
  }

 private:
  [[nodiscard]] HOST_DEVICE Vec3<Real> solved_move(SetMember member) const {
    return moves[member.place].move + shifts[member.place];
  }

  [[nodiscard]] HOST_DEVICE Vec3<Real> kick(const NetworkAtom<Real>& atom, SetMember member, Vec3<Real> v,
                                            int work_item) const {
    const Vec3<Real> force = without_axes(step.forces.take(member.slot), atom.frozen);
    if (step.work.rescale || step.work.remove_motion) {
      const Vec3<Real> coupled =
          without_axes(step.coupling.apply(step.work, step.atoms.atoms[member.slot], v), atom.frozen);
      step.sums.add(quantity::kCouplingWork, atom.masses[0] * dot(coupled - v, coupled + v) / 2, work_item);
      v = coupled;
    }
    if (!step.work.is_plain()) velocities_before[member.place] = {v};
    return mad(step.atoms.time_step * atom.inverse_mass, force, v);
  }

  // The barostat takes a network's atoms one by one, so the constraints' virial stays in its pressure.
  HOST_DEVICE void measure(const NetworkAtom<Real>& atom, SetMember member, const One& after, int work_item) const {
    if (step.work.is_plain()) return;
    const std::array slots{member.slot};
    const FragmentState<P, 1> before{{}, {}, One{velocities_before[member.place]}};
    step.measure(atom, slots, before.v, after, work_item);
    if (step.work.energies) step.sum_pressure(atom, before, after, One{}, One{}, work_item);
    if (step.work.reports) step.sum_kinetic_energy(atom, slots, before.v, after, work_item);
    if (step.work.reports && atom.mass_change != 0)
      step.sums.add(quantity::kMassSlope, atom.mass_change * (norm2(before.v[0]) + norm2(after[0])) / 4, work_item);
  }

  // Along these axes, to where the atom was before the box changed.
  [[nodiscard]] HOST_DEVICE Vec3<Real> way_back(SetMember member, int axes) const {
    const Vec3d position = places[member.slot].cartesian(step.atoms.lattice->box());
    return without_axes(box->recoil<double>().of_vector(position), ~axes).template as<Real>();
  }
};

template <class P, NetworkStage kStage>
struct NetworkLoop {
  NetworkStages<P> stages;

  HOST_DEVICE void operator()(SetMember member, int work_item) const {
    stages.template apply<kStage>(member, work_item);
  }
};

}  // namespace tessera
