// GROMACS's distance restraints. Every rank gets their atoms, computes them all, and keeps the forces on its own.
#include "engine/forces/provider.hpp"
#include "core/this_backend.hpp"
#include "decomposition/shared_atoms.hpp"
#include "engine/forces/distance_restraints/restraint_list.hpp"
#include "engine/output/terms_present.hpp"
#include "physics/distance_restraint.hpp"

namespace tessera {
namespace {

// The loop body for one restraint.
template <class P>
struct RestraintForces {
  using Real = typename P::Real;

  const DistanceRestraint<Real>* restraints;
  const std::array<int, 2>* pairs;
  const Particle<P>* particles;
  const int* slots;
  const Lattice<P>* lattice;
  ForceSums<P> forces;
  ScalarSums sums;
  ScalarSums violation;

  HOST_DEVICE void operator()(int i) const {
    Virial<Real> virial;
    const auto outcome = restraints[i].evaluate(
        [&](int pair) {
          return lattice->shortest_vector(particles[pairs[pair][0]].position, particles[pairs[pair][1]].position);
        },
        [&](int pair, Vec3<Real> apart, Vec3<Real> force) {
          push(pairs[pair][0], -force);
          push(pairs[pair][1], force);
          virial.add(apart, force);
        });
    if (violation) violation.add(0, outcome.violation, i);
    if (!sums) return;
    sums.add(quantity::energy(EnergyTerm::kNmrRestraint), outcome.energy, i);
    add_virial(sums, virial, i);
  }

  HOST_DEVICE void push(int place, Vec3<Real> force) const {
    if (slots[place] != SlotIndex::kAbsent) forces.add(slots[place], force);
  }
};

class DistanceRestraintProvider final : public ForceProvider<ThisBackend> {
 public:
  DistanceRestraintProvider(const ForceContext<ThisBackend>& context, int reported)
      : DistanceRestraintProvider(
            context, reported,
            RestraintList(context.job.inputs.system, context.job.inputs.parameters.distance_restraining.value())) {}

  void rebuild(Stream& stream, const Plan& /*plan*/, Moment /*now*/) override { atoms_.locate(stream); }

  void enqueue(Stage stage, const Request& request) override {
    if (stage != Stage::kHome) return;
    atoms_.share_positions(streams_.nonlocal);
    const bool is_root = job_.world.is_root();
    streams_.nonlocal.for_each(
        static_cast<int>(restraints_.size()),
        RestraintForces<P>{restraints_.data(), pairs_.data(), atoms_.particles(), atoms_.slots(), domain_.lattice(),
                           request.forces, is_root ? request.sums : ScalarSums{},
                           is_root && request.reported ? request.reported.from(reported_) : ScalarSums{}});
  }

 private:
  DistanceRestraintProvider(const ForceContext<ThisBackend>& context, int reported, const RestraintList& list)
      : ForceProvider(context, "distance restraints"),
        reported_(reported),
        atoms_(job_.world, job_.transport, domain_, list.atoms),
        pairs_(list.pairs),
        restraints_(converted(list)) {}

  static std::vector<DistanceRestraint<Real>> converted(const RestraintList& list) {
    std::vector<DistanceRestraint<Real>> restraints;
    restraints.reserve(list.restraints.size());
    for (const auto& [well, first, end, equally] : list.restraints)
      restraints.push_back({Well<Real>(well), first, end, equally});
    return restraints;
  }

  int reported_;
  SharedAtoms<ThisBackend> atoms_;
  Buffer<std::array<int, 2>> pairs_;
  Buffer<DistanceRestraint<Real>> restraints_;
};

}  // namespace

template <>
void declare<struct DistanceRestraintForce>(const Inputs& inputs, Forces<ThisBackend>& forces) {
  if (!inputs.parameters.distance_restraining || !terms_present(inputs.system).contains(EnergyTerm::kNmrRestraint))
    return;
  forces.add<DistanceRestraintProvider>(forces.report.add({{"violation", kViolationLabel, "nm"}}));
}

}  // namespace tessera
