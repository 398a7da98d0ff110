// The smooth part of Coulomb.
#include "engine/forces/provider.hpp"
#include "core/this_backend.hpp"
#include "decomposition/mesh/patched_mesh.hpp"
#include "decomposition/mesh/served_mesh.hpp"
#include "decomposition/mesh/two_level_mesh.hpp"
#include "decomposition/mesh/whole_mesh.hpp"
#include "engine/forces/mesh/mesh_platform.hpp"

namespace tessera {
namespace {

class MeshProvider final : public ForceProvider<ThisBackend> {
 public:
  explicit MeshProvider(const ForceContext<ThisBackend>& context)
      : ForceProvider(context, "mesh"), reads_potential_(context.declare.reads_potential) {}

  void rebuild(Stream& stream, const Plan& plan, Moment /*now*/) override {
    MeshSetup setup = plan.mesh.value();
    setup.ewald_beta = plan.pairs.parameters.ewald_beta;
    if (!layout_ || layout_->setup().points != setup.points) {
      outdate_graphs();
      layout_.reset();
      layout_ = make_layout(stream, plan.pme, setup);
      layout_->on_potential = reads_potential_;
    }
    layout_->plan(stream, plan.stray_distance());
  }

  void enqueue(Stage stage, const Request& request) override {
    if (!request.wants_slow_forces()) return;
    const Layout::Step step{request.slow_forces, request.sums};
    if (stage == Stage::kEarly) start(step);
    if (stage == Stage::kHalo) layout_->solve(step);
    if (stage == Stage::kLate) layout_->finish(step);
  }

 private:
  using Layout = MeshLayout<MeshPlatform>;

  // Beside the pair kernel a short one takes several times as long, so the pairs wait for the spreading. If there are
  // too few to outlast the mesh's chain, they wait for the sending too, and fill the time in transit.
  void start(const Layout::Step& step) {
    constexpr int kAtomsWithPairsToSpare = 50000;
    const bool delays_pairs = job_.world.size() > 1 && !job_.plan.has_pme_rank();
    const bool has_few_pairs = job_.plan.domains.atom_count / job_.world.size() < kAtomsWithPairsToSpare;
    layout_->begin(step);
    if (delays_pairs && !has_few_pairs) streams_.local.wait_for(streams_.mesh);
    layout_->send(step);
    if (delays_pairs && has_few_pairs) streams_.local.wait_for(streams_.mesh);
  }

  std::unique_ptr<Layout> make_layout(Stream& stream, PmePlacement placement, const MeshSetup& setup) {
    const MeshContext<ThisBackend> context{job_.world, job_.transport, domain_, timer_, streams_.mesh};
    if (placement == PmePlacement::kWholeOnEveryRank) return std::make_unique<WholeMesh<MeshPlatform>>(context, setup);
    if (placement == PmePlacement::kRankGetsAtoms) return std::make_unique<ServedMesh<MeshPlatform>>(context, setup);
    if (placement == PmePlacement::kTwoLevels) return std::make_unique<TwoLevelMesh<MeshPlatform>>(context, setup);
    return std::make_unique<PatchedMesh<MeshPlatform>>(context, setup, stream);
  }

  std::function<void(const MeshPatch&, const Real*)> reads_potential_;
  std::unique_ptr<Layout> layout_;
};

}  // namespace

template <>
void declare<struct MeshForce>(const Inputs& inputs, Forces<ThisBackend>& forces) {
  if (inputs.parameters.nonbonded.electrostatics == Electrostatics::kPme) forces.add<MeshProvider>();
}

}  // namespace tessera
