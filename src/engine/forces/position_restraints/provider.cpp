// Each position restraint is computed by the rank that owns its atom.
#include "engine/forces/provider.hpp"
#include "core/this_backend.hpp"
#include "decomposition/chosen_atoms.hpp"
#include "physics/position_restraint.hpp"

namespace tessera {
namespace {

struct TetherForces {
  using P = ThisBackend::Precision;

  const Tether<P>* tethers;
  const int* slots;
  const Particle<P>* particles;
  const Lattice<P>* lattice;
  ForceSums<P> forces;
  ScalarSums sums;

  HOST_DEVICE void operator()(int i) const {
    if (slots[i] == SlotIndex::kAbsent) return;
    P::Real energy = 0;
    Virial<P::Real> virial;
    const auto displacement = lattice->shortest_vector(tethers[i].reference(*lattice), particles[slots[i]].position);
    forces.add(slots[i], tethers[i].force(displacement, energy, virial));
    if (!sums) return;
    sums.add(quantity::energy(tethers[i].counts_as()), energy, i);
    add_virial(sums, virial, i);
  }
};

class PositionRestraintProvider final : public ForceProvider<ThisBackend> {
 public:
  PositionRestraintProvider(const ForceContext<ThisBackend>& context, const std::vector<int>& atoms)
      : ForceProvider(context, "position restraints"), chosen_(atoms) {
    anchor_in(job_.plan.domains.box);
  }

  void rebuild(Stream& stream, const Plan& plan, Moment /*now*/) override {
    // A vacuum that widens leaves the references where they are.
    if (plan.pairs.parameters.electrostatics == Electrostatics::kVacuum && plan.domains.box != box_)
      anchor_in(plan.domains.box);
    chosen_.locate(stream, domain_.atoms());
  }

  void enqueue(Stage stage, const Request& request) override {
    if (stage != Stage::kHalo || domain_.atoms().slots() == 0) return;
    const Clusters<P> clusters = domain_.atoms().clusters();
    const TetherForces body{tethers_.data(),  chosen_.slots(), clusters.particles,
                            clusters.lattice, request.forces,  request.sums};
    timer_.time(Phase::kBonded, streams_.nonlocal, [&] { streams_.nonlocal.for_each_batched(chosen_.size(), body); });
  }

 private:
  void anchor_in(const Box& box) {
    std::vector<Tether<P>> tethers;
    for (const PositionRestraint& restraint : job_.inputs.system.position_restraints)
      tethers.emplace_back(restraint, box);
    tethers_ = Buffer<Tether<P>>(tethers);
    box_ = box;
  }

  Box box_;
  ChosenAtoms<ThisBackend> chosen_;
  Buffer<Tether<P>> tethers_;
};

}  // namespace

template <>
void declare<struct PositionRestraintForce>(const Inputs& inputs, Forces<ThisBackend>& forces) {
  std::vector<int> atoms;
  for (const PositionRestraint& restraint : inputs.system.position_restraints) atoms.push_back(restraint.atom);
  if (!atoms.empty()) forces.add<PositionRestraintProvider>(atoms);
}

}  // namespace tessera
