// The smooth part of LJ-PME: a coarse mesh for each component, on which the types' weights take the place of charges.
#include "engine/forces/provider.hpp"
#include "core/this_backend.hpp"
#include "decomposition/mesh/patched_mesh.hpp"
#include "decomposition/mesh/whole_mesh.hpp"
#include "engine/forces/mesh/mesh_platform.hpp"

namespace tessera {
namespace {

class DispersionMeshProvider final : public ForceProvider<ThisBackend> {
 public:
  explicit DispersionMeshProvider(const ForceContext<ThisBackend>& context)
      : ForceProvider(context, "dispersion mesh"), weights_(joined_weights(job_.plan)) {}

  void rebuild(Stream& stream, const Plan& plan, Moment /*now*/) override {
    MeshSetup setup = plan.dispersion_mesh.value().fitted_to(plan.domains.cell_box);
    if (setup.points != points_) {
      outdate_graphs();
      points_ = setup.points;
      setup.on_own_rank = plan.has_pme_rank();
      layouts_.clear();
      for (const DispersionComponent& component : plan.dispersion_components) {
        setup.coulomb_constant = -component.strength;
        layouts_.push_back(make_layout(stream, plan.pme, setup));
      }
    }
    const int slots = domain_.atoms().home_slots();
    weighted_.resize(layouts_.size() * slots);
    for (std::size_t i = 0; i < layouts_.size(); ++i) {
      layouts_[i]->stand_ins = weighted_.data() + i * slots;
      layouts_[i]->plan(stream, plan.stray_distance());
    }
  }

  void enqueue(Stage stage, const Request& request) override {
    if (!request.wants_slow_forces()) return;
    if (stage == Stage::kEarly) weigh_atoms();
    const Layout::Step step{request.slow_forces, request.sums};
    for (const auto& layout : layouts_) {
      if (stage == Stage::kEarly) layout->begin(step);
      if (stage == Stage::kHalo) layout->solve(step);
      if (stage == Stage::kLate) layout->finish(step);
    }
  }

  // nvcc allows a kernel's lambda only in a public function.
  void weigh_atoms() {
    const Clusters<P> clusters = domain_.atoms().clusters();
    const int slots = domain_.atoms().home_slots();
    const int types = job_.inputs.system.lj.types;
    const int components = static_cast<int>(layouts_.size());
    const Real* weights = weights_.data();
    Particle<P>* weighted = weighted_.data();
    own_stream().for_each(slots, [=] HOST_DEVICE(int slot) {
      const bool is_atom = clusters.atoms[slot] != kFiller;
      for (int i = 0; i < components; ++i) {
        weighted[std::int64_t{i} * slots + slot] = {clusters.particles[slot].position,
                                                    is_atom ? weights[i * types + clusters.lj_types[slot]] : 0};
      }
    });
  }

 private:
  using Layout = MeshLayout<MeshPlatform>;

  static std::vector<Real> joined_weights(const Plan& plan) {
    std::vector<Real> joined;
    for (const DispersionComponent& component : plan.dispersion_components)
      joined.insert(joined.end(), component.weights.begin(), component.weights.end());
    return joined;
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

  Buffer<Real> weights_;          // by component and type
  Buffer<Particle<P>> weighted_;  // by component and slot
  Vec3i points_;
  std::vector<std::unique_ptr<Layout>> layouts_;
};

}  // namespace

template <>
void declare<struct DispersionMeshForce>(const Inputs& inputs, Forces<ThisBackend>& forces) {
  if (inputs.parameters.nonbonded.long_dispersion) forces.add<DispersionMeshProvider>();
}

}  // namespace tessera
