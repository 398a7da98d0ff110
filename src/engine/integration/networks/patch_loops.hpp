// The loop bodies that work on networks, one patch to a team.
#pragma once

#include "decomposition/hosted_sets.hpp"
#include "engine/integration/networks/network_tables.hpp"
#include "engine/integration/networks/patch_rods.hpp"
#include "model/quantities.hpp"

namespace tessera {

// What a solution is to add to the system's sums.
struct ConstraintTally {
  static constexpr int kNoVirial = -1;

  ScalarSums sums;
  int virial = kNoVirial;  // its first quantity
  double force_per_impulse = 0;
  bool errors = false;
  bool slope = false;  // by lambda. It needs the virial too

  [[nodiscard]] bool any() const { return virial != kNoVirial || errors; }
};

template <class P, class Real>
struct NetworkView {
  SetHosts hosts;
  const PatchLink* links;
  const int* colour_starts;
  const FreeMove<P, Real>* moves;  // by place
  PaddedVec3<Real>* shifts;        // what to add to them
  Real* impulses;                  // by constraint. Times the bond, it is its second atom's shift times its mass
  const Lattice<P>* lattice;
  ShakeGoal goal;
  Faults faults;

  [[nodiscard]] HOST_DEVICE Rod<Real> rod(const Patch& patch, const PatchLink& link) const {
    const FreeMove<P, Real>* own = moves + patch.first_place;
    return Rod<Real>::between(own[link.atoms[0]], own[link.atoms[1]], link.in_patch[0], link.in_patch[1],
                              static_cast<Real>(link.squared_length), *lattice, goal);
  }

  // Of a link's second atom against its first, once they are solved.
  [[nodiscard]] HOST_DEVICE Vec3<Real> shift(const Patch& patch, const PatchLink& link) const {
    return shifts[patch.first_place + link.atoms[1]] - shifts[patch.first_place + link.atoms[0]];
  }

  // The constraints of one colour share no atom, so the result does not depend on the order among them.
  template <class Rods>
  HOST_DEVICE void solve(const Team& team, const Patch& patch, PaddedVec3<Real>* working_shifts, Rods rods) const {
    constexpr int kMostSweeps = 5000;
    const PatchLink* own = links + patch.first_link;
    team.share(0, std::max(patch.atoms, patch.links), [&](int i) {
      if (i < patch.atoms) working_shifts[i] = {};
      if (i < patch.links) rods.hold(i, rod(patch, own[i]), own[i].colour);
    });

    bool unsettled = true;
    for (int sweep = 0; unsettled && sweep < kMostSweeps; ++sweep) {
      const Real boost = Rod<Real>::boost(sweep);
      unsettled = false;
      for (int colour = 0; colour < patch.colours; ++colour) {
        rods.visit(team, colour, [&](const Rod<Real>& one, Real& impulse) {
          unsettled |= one.relax(working_shifts, impulse, goal, boost);
        });
      }
      unsettled = Team::any(unsettled);
    }

    team.share(0, std::max(patch.core_size, patch.links), [&](int i) {
      if (i < patch.core_size) shifts[patch.first_place + patch.core_start + i] = working_shifts[i];
      if (i >= patch.links || own[i].is_overlap) return;
      impulses[patch.first_constraint + own[i].constraint] = rods.impulse(i);
      if (unsettled || !std::isfinite(rods.impulse(i))) faults.raise(Fault::kConstraintFailed);
    });
  }
};

template <class P, class Real>
struct SolvePatches {
  NetworkView<P, Real> view;
  const Patch* patches;

  // On the GPU, the team must have a thread for each link.
  HOST_DEVICE void operator()(const Team& team, int i) const {
    const Patch patch = patches[i];
    if (!view.hosts.is_here(patch.network)) return;
    auto* shifts = reinterpret_cast<PaddedVec3<Real>*>(team.scratch);
#ifdef __CUDA_ARCH__
    view.solve(team, patch, shifts, OwnRod<Real>{});
#else
    auto* rods = reinterpret_cast<Rod<Real>*>(shifts + patch.atoms);
    view.solve(
        team, patch, shifts,
        StoredRods<Real>{rods, reinterpret_cast<Real*>(rods + patch.links), view.colour_starts + patch.first_colour});
#endif
  }

  static std::size_t scratch_bytes(const Patch& patch, bool on_gpu) {
    return patch.atoms * sizeof(PaddedVec3<Real>) + (on_gpu ? 0 : patch.links * (sizeof(Rod<Real>) + sizeof(Real)));
  }
};

// If the patches' results do not fit together, one team solves the whole network. That is rare in single precision.
template <class P, class Real>
struct MendSeams {
  NetworkView<P, Real> view;
  const CutNetwork* networks;
  Rod<Real>* rods;
  Real* impulses;

  HOST_DEVICE void operator()(const Team& team, int i) const {
    // The two sides of a seam each have an error of their own.
    constexpr Real kTolerance = 3 * Rod<Real>::kTolerance;
    const CutNetwork network = networks[i];
    const Patch& whole = network.whole;
    if (!view.hosts.is_here(whole.network)) return;
    bool is_torn = false;
    team.share(network.first_seam, network.first_seam + network.seams, [&](int seam) {
      const PatchLink link = view.links[seam];
      const Rod<Real> rod = view.rod(whole, link);
      is_torn |= std::abs(rod.error(view.shift(whole, link), view.goal)) > kTolerance * norm2(rod.bond);
    });
    if (!Team::any(is_torn)) return;
    view.solve(team, whole, view.shifts + whole.first_place,
               StoredRods<Real>{rods + network.first_rod, impulses + network.first_rod,
                                view.colour_starts + whole.first_colour});
  }
};

// The moves are velocities here, and the shifts what they gain. The last solution has shifted the atoms along their
// bonds; with the opposite done to the velocities, the two together keep volume in phase space.
template <class P, class Real>
struct RecoilPatches {
  NetworkView<P, Real> view;
  const Patch* patches;

  HOST_DEVICE void operator()(const Team& team, int item) const {
    const Patch patch = patches[item];
    if (!view.hosts.is_here(patch.network)) return;
    auto* gains = reinterpret_cast<PaddedVec3<Real>*>(team.scratch);
    const FreeMove<P, Real>* atoms = view.moves + patch.first_place;
    const int* starts = view.colour_starts + patch.first_colour;
    team.share(0, patch.atoms, [&](int i) { gains[i] = {}; });
    for (int colour = 0; colour < patch.colours; ++colour) {
      team.share(starts[colour], starts[colour + 1], [&](int i) {
        const PatchLink link = view.links[patch.first_link + i];
        const FreeMove<P, Real> a = atoms[link.atoms[0]];
        const FreeMove<P, Real> b = atoms[link.atoms[1]];
        const Vec3<Real> push = view.impulses[patch.first_constraint + link.constraint] * (b.move - a.move);
        gains[link.in_patch[0]] = {mad(a.inverse_mass, push, gains[link.in_patch[0]])};
        gains[link.in_patch[1]] = {mad(-b.inverse_mass, push, gains[link.in_patch[1]])};
      });
    }
    team.share(0, patch.core_size, [&](int i) { view.shifts[patch.first_place + patch.core_start + i] = gains[i]; });
  }
};

template <class P, class Real>
struct TallyPatches {
  NetworkView<P, Real> view;
  const Patch* patches;
  ConstraintTally tally;

  HOST_DEVICE void operator()(const Team& team, int item) const {
    const Patch patch = patches[item];
    if (!view.hosts.is_here(patch.network)) return;
    team.share(0, patch.links, [&](int i) {
      const PatchLink link = view.links[patch.first_link + i];
      if (!link.is_overlap) add(patch, link, patch.first_constraint + i);
    });
  }

  HOST_DEVICE void add(const Patch& patch, const PatchLink& link, int work_item) const {
    // Only atoms that overlap or blow up get there, and these sums must not hide that.
    constexpr Real kLargest = 1e8;
    const FreeMove<P, Real>* moves = view.moves + patch.first_place;
    const Vec3<Real> bond =
        view.lattice->nearest_vector(moves[link.atoms[0]].position, moves[link.atoms[1]].position).template as<Real>();
    const auto length2 = static_cast<Real>(link.squared_length);
    if (tally.errors) {
      const Real lack = view.goal == ShakeGoal::kLengths
                            ? view.rod(patch, link).error(view.shift(patch, link), view.goal)
                            : length2 - norm2(bond);
      const Real error = lack / (length2 * static_cast<Real>(2 * quantity::kConstraintErrorUnit));
      tally.sums.add(quantity::kConstraintError, std::fmin(square(error), kLargest), work_item);
    }
    const Real pull =
        static_cast<Real>(tally.force_per_impulse) * view.impulses[patch.first_constraint + link.constraint];
    if (tally.virial == ConstraintTally::kNoVirial || !(std::abs(pull) * length2 < kLargest)) return;
    if (tally.slope && link.length_change != 0)
      tally.sums.add(quantity::kConstraintSlope, pull * norm(bond) * link.length_change, work_item);
    Virial<Real> virial;
    virial.add(bond, pull * bond);
    add_tensor(tally.sums, tally.virial, virial, work_item);
  }
};

}  // namespace tessera
