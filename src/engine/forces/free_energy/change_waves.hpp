// The reciprocal part of the sum in small_ewald.hpp.
#pragma once

#include "engine/forces/free_energy/listed_atoms.hpp"
#include "physics/mesh_convolution.hpp"

namespace tessera {

template <class Real>
struct ListedCharge {
  int place;
  Real start;
  Real change;
};

// What the loops over the changes of charge share.
template <class P>
struct ChargeChanges {
  using Real = typename P::Real;

  int count;
  const ListedCharge<Real>* charges;
  ListedAtoms<P> atoms;
  Real coulomb_constant;
  Real beta;

  // What multiplies the changes' own energy.
  [[nodiscard]] HOST_DEVICE static Real weight(const LambdaStep<P>& step) {
    const Real lambda = step.lambda(Lambda::kCoul);
    return lambda * (1 - lambda);
  }

  // For a part of that energy. `reciprocal` is what it would be with Ewald's splitting, for GROMACS's energy terms.
  HOST_DEVICE static void add_sums(const LambdaStep<P>& step, Real energy, Real reciprocal, Virial<Real> virial,
                                   int item) {
    if (step.reported) step.reported.add_linear(Lambda::kCoul, (1 - 2 * step.lambda(Lambda::kCoul)) * energy, item);
    if (!step.sums) return;
    const Real factor = weight(step);
    step.sums.add(quantity::energy(EnergyTerm::kCoulomb), factor * energy, item);
    step.sums.add(quantity::kReciprocal, factor * reciprocal, item);
    add_virial(step.sums, Virial<Real>{factor * virial.diagonal, factor * virial.off_diagonal}, item);
  }
};

// Fractional coordinates wrap as integers do, so the angle is exact and within a turn.
template <class P, class Real = typename P::Real>
HOST_DEVICE Complex<Real> phase_factor(Vec3i wave, Position<P> position) {
  using Coordinate = typename P::Coordinate;
  const Position<P> m = wave.as<Coordinate>();
  const auto turns = static_cast<typename P::Int>((m.x * position.x + m.y * position.y + m.z * position.z) << 2U);
  constexpr Real kRadiansPerUnit = kPi / 2 / static_cast<double>(Coordinate{1} << kBoxBits<P>);
  const Real angle = kRadiansPerUnit * static_cast<Real>(turns);
#ifdef __CUDA_ARCH__
  return {__cosf(angle), __sinf(angle)};
#else
  return {std::cos(angle), std::sin(angle)};
#endif
}

// The structure factors, each in several parts, which keeps the threads' loops short.
template <class Real>
struct WaveSums {
  const Vec3i* waves;
  int wave_count;
  int parts;
  Complex<Real>* sums;  // part after part
};

// The loop body for one part of one wave.
template <class P>
struct SumWaves {
  using Real = typename P::Real;

  int count;
  ChargeChanges<P> changes;
  WaveSums<Real> factors;

  HOST_DEVICE void operator()(int item) const {
    const Vec3i wave = factors.waves[item % factors.wave_count];
    Complex<Real> sum{};
    UNROLL_BY_EIGHT for (int i = item / factors.wave_count; i < changes.count; i += factors.parts) {
      const ListedCharge<Real> charge = changes.charges[i];
      const Complex<Real> phase = phase_factor<P>(wave, changes.atoms.position(charge.place));
      sum = {mad(charge.change, phase.real, sum.real), mad(charge.change, phase.imaginary, sum.imaginary)};
    }
    factors.sums[item] = sum;
  }
};

// The loop body for one atom with a share of the waves. The first atom's items also sum the energy.
template <class P>
struct WaveForces {
  using Real = typename P::Real;
  static constexpr int kShares = 256;

  int count;
  ChargeChanges<P> changes;
  WaveSums<Real> factors;
  LambdaStep<P> step;

  HOST_DEVICE void operator()(int item) const {
    const ListedCharge<Real> charge = changes.charges[item / kShares];
    const bool sums_energy = item < kShares && (step.sums || step.reported);
    if (!sums_energy && !changes.atoms.is_home(charge.place)) return;
    const Position<P> position = changes.atoms.position(charge.place);
    const Real prefactor = Real(4 * kPi) * changes.coulomb_constant * step.lattice->inverse_volume();
    const Real width = 1 / (4 * square(changes.beta));

    Vec3<Real> force;
    Real energy = 0;
    Virial<Real> virial;
    for (int i = item % kShares; i < factors.wave_count; i += kShares) {
      const Vec3i wave = factors.waves[i];
      const Vec3<Real> k = Real(2 * kPi) * step.lattice->gradient(wave.as<Real>());
      const Real influence = quotient(prefactor * std::exp(-width * norm2(k)), norm2(k));
      const Complex<Real> all = structure_factor(i);
      const Complex<Real> own = phase_factor<P>(wave, position);
      force = mad(2 * influence * (all.real * own.imaginary - all.imaginary * own.real), k, force);
      if (!sums_energy) continue;
      const Real part = influence * (square(all.real) + square(all.imaginary));
      energy += part;
      virial.add(k, (-2 * part * (width + 1 / norm2(k))) * k);
    }
    changes.atoms.add_force(step, charge.place, (changes.weight(step) * charge.change) * force);
    virial.diagonal -= energy / 2 * Vec3<Real>{1, 1, 1};
    if (sums_energy) changes.add_sums(step, energy, energy, virial, item);
  }

  [[nodiscard]] HOST_DEVICE Complex<Real> structure_factor(int wave) const {
    Complex<Real> sum{};
    UNROLL_BY_EIGHT for (int part = 0; part < factors.parts; ++part) {
      const Complex<Real> more = factors.sums[part * factors.wave_count + wave];
      sum = {sum.real + more.real, sum.imaginary + more.imaginary};
    }
    return sum;
  }
};

}  // namespace tessera
