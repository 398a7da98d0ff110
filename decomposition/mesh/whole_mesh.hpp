#pragma once

#include "decomposition/mesh/mesh_layout.hpp"
#include "decomposition/mesh/solved_mesh.hpp"

namespace tessera {

// Each rank spreads its atoms, the integer meshes are summed, and each rank solves the sum.
template <class Platform>
class WholeMesh final : public MeshLayout<Platform> {
 public:
  using Base = MeshLayout<Platform>;
  using Step = typename Base::Step;

  WholeMesh(const MeshContext<typename Base::B>& context, const MeshSetup& setup)
      : Base(context, setup), transport_(context.transport), mesh_(setup, context.domain.lattice()) {}

  void begin(const Step& step) override { this->spread(atoms(), mesh_.charge_grid().data(), step); }

  void solve(const Step& step) override {
    if (this->world_.size() > 1)
      this->timed(Phase::kPmeWait, [&] { transport_.sum(mesh_.charge_grid(), this->stream_.handle()); });
    this->timed(Phase::kPmeFft,
                [&] { mesh_.solve(this->stream_, this->world_.is_root() ? step.sums : ScalarSums{}, step.faults()); });
    this->gather(atoms(), mesh_.potential(), step.forces);
  }

 private:
  [[nodiscard]] auto atoms() const { return this->home_atoms(this->setup_.whole()); }

  Transport& transport_;
  SolvedMesh<Platform> mesh_;
};

}  // namespace tessera
