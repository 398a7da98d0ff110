#pragma once

#include <limits>

#include "model/connectivity.hpp"
#include "physics/term.hpp"

namespace tessera {

// A few atoms with fixed distances between some of them, solved by SHAKE. Usually that is a heavy atom with its
// hydrogens, or a free atom.
template <class Real>
struct ShakeFragment {
  static constexpr int kAtoms = kMaxFragmentAtoms;
  static constexpr int kMethylAtoms = 4;

  std::array<Real, kAtoms> masses;
  std::array<Real, kAtoms> inverse_masses;
  std::array<Real, kAtoms*(kAtoms - 1) / 2> squared_lengths;  // by pair(); zero where there is no constraint
  int atoms;
  int rare_constraints;

  HOST_DEVICE static constexpr int pair(int lower, int higher) { return higher * (higher - 1) / 2 + lower; }
  // All but the bonds from the first atom to three hydrogens.
  HOST_DEVICE static constexpr bool is_rare(int lower, int higher) { return lower > 0 || higher >= kMethylAtoms; }

  static auto collect(const MoleculeType& type, const TermContext& /*context*/) {
    std::vector<Interaction<kAtoms, ShakeFragment>> clusters;
    for (const ConstrainedSet& fragment : fragments(type)) {
      auto& [atoms, cluster] = clusters.emplace_back();
      cluster.atoms = static_cast<int>(fragment.atoms.size());
      for (int i = 0; i < kAtoms; ++i) {
        atoms[i] = fragment.atoms[i < cluster.atoms ? i : 0];
        cluster.masses[i] = static_cast<Real>(type.atoms[atoms[i]].mass);
        cluster.inverse_masses[i] = static_cast<Real>(1 / type.atoms[atoms[i]].mass);
      }
      for (const auto& [places, length] : fragment.constraints) {
        cluster.squared_lengths[pair(places[0], places[1])] = static_cast<Real>(square(length));
        if (is_rare(places[0], places[1])) ++cluster.rare_constraints;
      }
    }
    return clusters;
  }

  [[nodiscard]] HOST_DEVICE int size() const { return atoms; }

  // What to add to the moves of atoms at x for them to keep their distances. NaN if there is no solution.
  [[nodiscard]] HOST_DEVICE Vectors<Real, kAtoms> corrections(const Vectors<Real, kAtoms>& x,
                                                              const Vectors<Real, kAtoms>& moves) const {
    constexpr int kMaxSweeps = 1000;
    Vectors<Real, kAtoms> shifts{};
    for (int sweep = 0; sweep < kMaxSweeps; ++sweep) {
      bool converged = true;
      // A small system's step waits for this loop, and a branch for each pair takes longer than its arithmetic.
      UNROLL for (int j = 1; j < kMethylAtoms; ++j) converged &= relax(0, j, x, moves, shifts);
      if (rare_constraints > 0) {
        UNROLL for (int j = 1; j < kAtoms; ++j) {
          UNROLL for (int i = 0; i < j; ++i) {
            if (is_rare(i, j)) converged &= relax(i, j, x, moves, shifts);
          }
        }
      }
      if (converged) return shifts;
    }
    shifts[0].x = std::numeric_limits<Real>::quiet_NaN();
    return shifts;
  }

  // Shifts two atoms towards their distance, if they have one. Returns whether they were close enough already.
  HOST_DEVICE bool relax(int i, int j, const Vectors<Real, kAtoms>& x, const Vectors<Real, kAtoms>& moves,
                         Vectors<Real, kAtoms>& shifts) const {
    // On the squared lengths. The sweep that finds the errors this small shrinks them once more.
    constexpr Real kTolerance = sizeof(Real) == sizeof(float) ? 2e-6 : 1e-12;
    const Real length2 = squared_lengths[pair(i, j)];
    const Vec3<Real> old = x[j] - x[i];
    const Vec3<Real> bond = old + ((moves[j] - moves[i]) + (shifts[j] - shifts[i]));
    const Real error = length2 - norm2(bond);
    const Real impulse =
        length2 == 0 ? 0 : quotient(error, 2 * (inverse_masses[i] + inverse_masses[j]) * dot(bond, old));
    shifts[j] = mad(impulse * inverse_masses[j], old, shifts[j]);
    shifts[i] = mad(-impulse * inverse_masses[i], old, shifts[i]);
    return length2 == 0 || std::abs(error) < kTolerance * length2;
  }
};

}  // namespace tessera
