// The smooth part of LJ-PME: a coarse mesh for each component, on which the types' weights take the place of charges.
#include "engine/forces/provider.hpp"
#include "core/this_backend.hpp"
#include "decomposition/mesh/patched_mesh.hpp"
#include "decomposition/mesh/whole_mesh.hpp"
#include "engine/forces/dispersion_mesh/mesh_weights.hpp"
#include "engine/forces/free_energy/lambda_steps.hpp"
#include "engine/forces/mesh/mesh_platform.hpp"

namespace tessera {
namespace {

class DispersionMeshProvider final : public ForceProvider<ThisBackend> {
 public:
  DispersionMeshProvider(const ForceContext<ThisBackend>& context, int first_of_free_energy)
      : ForceProvider(context, "dispersion mesh"), weights_(job_.inputs.system, job_.plan.dispersion_components) {
    if (job_.inputs.parameters.free_energy) steps_.emplace(job_.inputs.parameters, first_of_free_energy);
  }

  void rebuild(Stream& stream, const Plan& plan, Moment /*now*/) override {
    MeshSetup setup = plan.dispersion_mesh.value().fitted_to(plan.domains.cell_box);
    if (setup.points != points_) {
      outdate_graphs();
      points_ = setup.points;
      setup.on_own_rank = plan.has_pme_rank();
      layouts_.clear();
      for (int mesh = 0; mesh < weights_.meshes(); ++mesh) {
        setup.coulomb_constant = -plan.dispersion_components[weights_.component(mesh)].strength;
        layouts_.push_back(make_layout(stream, plan.pme, setup));
        if (weights_.blend(mesh) == Blend::kMean) use_for_slope(mesh);
      }
    }
    weights_.rebuild(stream, domain_.atoms());
    for (int mesh = 0; mesh < weights_.meshes(); ++mesh) {
      layouts_[mesh]->stand_ins = weights_.stand_ins(mesh);
      layouts_[mesh]->plan(stream, plan.stray_distance());
    }
  }

  void enqueue(Stage stage, const Request& request) override {
    if (!request.wants_slow_forces()) return;
    const LambdaStep<P> lambdas = steps_ ? steps_->of(request, domain_.lattice()) : LambdaStep<P>{};
    reported_ = lambdas.reported;
    if (stage == Stage::kEarly) weights_.weigh(own_stream(), domain_.atoms().clusters(), lambdas);
    for (int mesh = 0; mesh < weights_.meshes(); ++mesh) {
      const Blend blend = weights_.blend(mesh);
      if (blend == Blend::kChange && !lambdas.can_be_partial(Lambda::kVdw)) continue;
      if (blend == Blend::kMean && !reported_) continue;
      const Layout::Step step{request.slow_forces, blend == Blend::kMean ? ScalarSums{} : request.sums};
      if (stage == Stage::kEarly) layouts_[mesh]->begin(step);
      if (stage == Stage::kEarly) layouts_[mesh]->send(step);
      if (stage == Stage::kHalo) layouts_[mesh]->solve(step);
      if (stage == Stage::kLate) layouts_[mesh]->finish(step);
    }
  }

 private:
  using Layout = MeshLayout<MeshPlatform>;

  void use_for_slope(int mesh) {
    layouts_[mesh]->gives_forces = false;
    layouts_[mesh]->on_potential = [this, mesh](const MeshPatch& patch, const Real* potential) {
      sum_mesh_slope(own_stream(), layouts_[mesh]->setup().order, weights_.slope(mesh, patch, potential, reported_));
    };
  }

  // One rank has no halo to wait for, so there the two meshes' chains of kernels run side by side.
  Stream& own_stream() { return job_.world.size() == 1 ? streams_.nonlocal : streams_.mesh; }

  std::unique_ptr<Layout> make_layout(Stream& stream, PmePlacement of_coulomb, const MeshSetup& setup) {
    // Up to this size, one sum over the ranks takes less than the four exchanges of slabs.
    constexpr int kLargestToSum = 48 * 48 * 48;
    const MeshContext<ThisBackend> context{job_.world, job_.transport, domain_, timer_, own_stream()};
    const bool is_whole = job_.world.size() == 1 || setup.size() <= kLargestToSum ||
                          (job_.plan.mesh && of_coulomb == PmePlacement::kWholeOnEveryRank);
    if (is_whole && !setup.on_own_rank) return std::make_unique<WholeMesh<MeshPlatform>>(context, setup);
    return std::make_unique<PatchedMesh<MeshPlatform>>(context, setup, stream);
  }

  MeshWeights<ThisBackend> weights_;
  std::optional<LambdaSteps<ThisBackend>> steps_;
  LambdaSums reported_{};  // of the step that is being enqueued
  Vec3i points_;
  std::vector<std::unique_ptr<Layout>> layouts_;
};

}  // namespace

template <>
void declare<struct DispersionMeshForce>(const Inputs& inputs, Forces<ThisBackend>& forces) {
  if (inputs.parameters.nonbonded.long_dispersion)
    forces.add<DispersionMeshProvider>(forces.report.first_of_free_energy);
}

}  // namespace tessera
