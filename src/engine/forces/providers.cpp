#include "core/this_backend.hpp"
#include "engine/forces/provider.hpp"
#include "physics/term.hpp"

namespace tessera {

// In the order in which they are called at each stage.
// clang-format off
using AllForces = KindList<
    struct PairForce,
    struct FarTermForce,
    struct BondedForce,
    struct PositionRestraintForce,
    struct PluginForce,
    struct MeshForce>;
// clang-format on

template <>
Providers<ThisBackend> make_providers(const ForceContext<ThisBackend>& context) {
  Providers<ThisBackend> providers;
  [&]<class... Names>(KindList<Names...>) { (provide<Names>(context, providers), ...); }(AllForces{});
  return providers;
}

}  // namespace tessera
