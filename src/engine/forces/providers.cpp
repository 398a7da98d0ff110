#include "core/this_backend.hpp"
#include "engine/forces/provider.hpp"
#include "physics/term.hpp"

namespace tessera {

// In the order in which they are called at each stage.
// clang-format off
using AllForces = KindList<
    struct PairForce,
    struct FarTermForce,
    struct DistanceRestraintForce,
    struct PullForce,
    struct FreeEnergyForce,
    struct BondedForce,
    struct PositionRestraintForce,
    struct WallForce,
    struct SlabCorrection,
    struct ElectricFieldForce,
    struct GroupEnergies,
    struct PluginForce,
    struct PlumedForce,
    struct MeshForce,
    struct DispersionMeshForce>;
// clang-format on

template <>
Forces<ThisBackend> forces_of(const Inputs& inputs) {
  Forces<ThisBackend> forces;
  [&]<class... Names>(KindList<Names...>) { (declare<Names>(inputs, forces), ...); }(AllForces{});
  return forces;
}

#ifndef __CUDACC__
Report report_of(const Inputs& inputs) { return forces_of<ThisBackend>(inputs).report; }
#endif

}  // namespace tessera
