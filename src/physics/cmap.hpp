#pragma once

#include "physics/hermite.hpp"
#include "physics/internal_coordinates.hpp"

namespace tessera {

// At each node of a grid: the energy, its slopes by the first and the second angle, and the cross derivative, all per
// grid step. The derivatives are those of periodic cubic splines.
std::vector<std::array<double, 4>> cmap_nodes(const CmapGrid& grid);

// A correction map over two successive dihedral angles, in bicubic patches.
template <class Real>
struct Cmap {
  static constexpr int kAtoms = 5;
  static constexpr auto kList = &BondedInteractions::cmaps;
  using Node = std::array<Real, 4>;

  const Node* nodes;
  std::ptrdiff_t size;

  static auto collect(const MoleculeType& type, const TermContext& context) {
    return convert_interactions(type.cmaps, [&](const auto& term) {
      return Cmap{static_cast<const Node*>(context.cmap_nodes[term.parameters]),
                  context.system.cmap_grids[term.parameters].size};
    });
  }

  template <class AddEnergy>
  HOST_DEVICE Vectors<Real, kAtoms> evaluate(const Vectors<Real, kAtoms>& x, AddEnergy add_energy) const {
    const DihedralAngle<Real> phi({x[0], x[1], x[2], x[3]});
    const DihedralAngle<Real> psi({Vec3<Real>{}, x[2] - x[1], x[3] - x[1], x[4] - x[1]});
    const Real steps_per_radian = static_cast<Real>(size) / Real(2 * kPi);
    const Hermite<Real> u((phi.value_near(0) + Real(kPi)) * steps_per_radian);
    const Hermite<Real> v((psi.value_near(0) + Real(kPi)) * steps_per_radian);

    Real energy = 0;
    Real by_phi = 0;
    Real by_psi = 0;
    const int n = static_cast<int>(size);
    UNROLL for (int corner = 0; corner < 4; ++corner) {
      const int i = corner % 2;
      const int j = corner / 2;
      const Node node = nodes[(u.node + i + n) % n * n + (v.node + j + n) % n];
      UNROLL for (int derivative = 0; derivative < 4; ++derivative) {
        const int a = 2 * i + derivative % 2;
        const int b = 2 * j + derivative / 2;
        energy += node[derivative] * u.weights[a] * v.weights[b];
        by_phi += node[derivative] * u.slopes[a] * v.weights[b];
        by_psi += node[derivative] * u.weights[a] * v.slopes[b];
      }
    }

    add_energy(EnergyTerm::kCmap, energy);
    const Vectors<Real, 4> f = phi.forces(by_phi * steps_per_radian);
    const Vectors<Real, 4> g = psi.forces(by_psi * steps_per_radian);
    return {f[0], f[1] + g[0], f[2] + g[1], f[3] + g[2], g[3]};
  }
};

}  // namespace tessera
