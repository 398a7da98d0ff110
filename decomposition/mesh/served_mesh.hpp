#pragma once

#include <optional>

#include "decomposition/mesh/atom_service.hpp"
#include "decomposition/mesh/mesh_layout.hpp"
#include "decomposition/mesh/solved_mesh.hpp"

namespace tessera {

// The last rank gets all atoms, and does all the work.
template <class Platform>
class ServedMesh final : public MeshLayout<Platform> {
 public:
  using Base = MeshLayout<Platform>;
  using B = typename Base::B;
  using Step = typename Base::Step;

  ServedMesh(const MeshContext<B>& context, const MeshSetup& setup)
      : Base(context, setup), service_(context.world, context.transport) {
    if (context.world.rank() == context.world.size() - 1) mesh_.emplace(setup, context.domain.lattice());
  }

  void plan(typename B::Stream& stream, double /*margin*/) override {
    service_.plan(stream, this->domain_.atoms().home_slots());
  }

  void send(const Step& /*step*/) override {
    this->timed(Phase::kPmeWait, [&] { service_.send_atoms(this->stream_, this->domain_.atoms().particles()); });
  }

  void solve(const Step& step) override {
    this->timed(Phase::kPmeWait, [&] { service_.receive_atoms(this->stream_); });
    if (mesh_) {
      const auto atoms = service_.served_atoms(this->setup_);
      this->spread(atoms, mesh_->charge_grid().data(), step);
      this->timed(Phase::kPmeFft, [&] { mesh_->solve(this->stream_, step.sums, step.faults()); });
      this->gather(atoms, mesh_->potential(), service_.served_forces(step.forces.wide_scale));
    }
    this->timed(Phase::kPmeWait, [&] { service_.send_forces(this->stream_, step.forces.wide_scale); });
  }

  void finish(const Step& step) override {
    this->timed(Phase::kPmeWait, [&] { service_.receive_forces(this->stream_, step.forces); });
  }

 private:
  AtomService<B> service_;
  std::optional<SolvedMesh<Platform>> mesh_;
};

}  // namespace tessera
