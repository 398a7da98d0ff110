// The smooth part of Coulomb. Its last transfer ends the chain, so it is the last provider.
#include "engine/forces/provider.hpp"
#include "core/this_backend.hpp"
#include "decomposition/long_range.hpp"
#include "engine/forces/mesh/mesh_platform.hpp"

namespace tessera {
namespace {

class MeshProvider final : public ForceProvider<ThisBackend> {
 public:
  explicit MeshProvider(const ForceContext<ThisBackend>& context)
      : ForceProvider(context, "mesh"), long_range_(job_.world, job_.transport, job_.plan.pme, domain_, timer_) {}

  void rebuild(Stream& stream, const Plan& plan, Moment /*now*/) override {
    long_range_.plan(stream, plan.mesh, plan.stray_distance());
  }

  void enqueue(Stage stage, const Request& request) override {
    Stream& mesh = streams_.mesh;
    Stream& nonlocal = streams_.nonlocal;
    const Faults faults = request.forces.wide_scale.faults;
    switch (stage) {
      case Stage::kEarly:
        return long_range_.spread_own(mesh, faults);
      case Stage::kHome:
        return long_range_.send_atoms(nonlocal, faults);
      case Stage::kHalo:
        long_range_.join_charges(mesh, request.sums, faults);
        streams_.keep_order(nonlocal, mesh);
        return long_range_.solve(mesh, request.forces, request.sums);
      case Stage::kLate:
        streams_.keep_order(mesh, nonlocal);
        return long_range_.return_results(mesh, request.forces);
    }
  }

 private:
  LongRange<MeshPlatform> long_range_;
};

}  // namespace

template <>
void declare<struct MeshForce>(const Inputs& inputs, Forces<ThisBackend>& forces) {
  if (inputs.parameters.nonbonded.electrostatics == Electrostatics::kPme) forces.add<MeshProvider>();
}

}  // namespace tessera
