#pragma once

#include "physics/anharmonic_profiles.hpp"
#include "physics/internal_coordinates.hpp"

namespace tessera {

// A polynomial in a dihedral angle's cosine, times the cubed sines of its two bend angles. It fades where three atoms
// come into line and the dihedral angle has no meaning (Bulacu et al. 2013).
template <class Real>
struct BendingTorsion {
  static constexpr int kAtoms = 4;
  static constexpr auto kList = &BondedInteractions::bending_torsions;
  static constexpr EnergyTerm kEnergy = EnergyTerm::kBendingTorsion;

  Polynomial<Real> in_cosine;

  static auto collect(const MoleculeType& type, const TermContext& /*context*/) {
    return convert_interactions(type.bending_torsions, [](const auto& term) {
      return BendingTorsion{Polynomial<Real>(PowerSeries{0, term.parameters})};
    });
  }

  template <class AddEnergy>
  HOST_DEVICE Vectors<Real, kAtoms> evaluate(const Vectors<Real, kAtoms>& x, AddEnergy add_energy) const {
    const DihedralAngle<Real> phi(x);
    const BendAngle<Real> first({x[0], x[1], x[2]});
    const BendAngle<Real> last({x[0], x[2] - x[1], x[3] - x[1]});
    const Sample<Real> twist = in_cosine(phi.cosine());
    const Sample<Real> a = cubed_sine(first.value_near(0));
    const Sample<Real> b = cubed_sine(last.value_near(0));
    add_energy(kEnergy, a.energy * b.energy * twist.energy);

    const Vectors<Real, 4> f = phi.forces(-a.energy * b.energy * twist.slope * phi.sine());
    const Vectors<Real, 3> g = first.forces(a.slope * b.energy * twist.energy);
    const Vectors<Real, 3> h = last.forces(a.energy * b.slope * twist.energy);
    return {f[0] + g[0], f[1] + g[1] + h[0], f[2] + g[2] + h[1], f[3] + h[2]};
  }

 private:
  HOST_DEVICE static Sample<Real> cubed_sine(Real angle) {
    const Real sine = std::sin(angle);
    return {sine * square(sine), 3 * square(sine) * std::cos(angle)};
  }
};

}  // namespace tessera
