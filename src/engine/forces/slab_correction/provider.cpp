// Takes the field of a slab's images along z out of the Ewald sum (Yeh and Berkowitz 1999), with the terms for a net
// charge of Ballenegger, Arnold and Cerda (2009). As in GROMACS, it adds nothing to the virial.
#include "engine/forces/provider.hpp"
#include "core/this_backend.hpp"
#include "physics/wall.hpp"

namespace tessera {
namespace {

constexpr double kUnitsPerDipole = 0x1p32;

class SlabProvider final : public ForceProvider<ThisBackend> {
 public:
  SlabProvider(const ForceContext<ThisBackend>& context, std::optional<int> reported_dipole)
      : ForceProvider(context, "slab correction"), reported_dipole_(reported_dipole) {
    context.declare.needs_whole_molecules = true;
    domain_.track_places();
    job_.inputs.system.for_each_atom([&](const Atom& atom, int /*number*/) { net_charge_ += atom.charge; });
  }

  void enqueue(Stage stage, const Request& request) override {
    if (stage == Stage::kHome) sum_dipole();
    if (stage == Stage::kLate) push_charges(request);
  }

  // The stages of enqueue. nvcc allows a kernel's lambda only in a public function.
  void sum_dipole() {
    const Clusters<P> clusters = domain_.atoms().clusters();
    const HomePlaces<P> places = domain_.home_places();
    std::int64_t* dipole = dipole_.data();
    Stream& stream = streams_.nonlocal;
    stream.zero(dipole, 1);
    stream.for_each(domain_.atoms().home_slots(), [=] HOST_DEVICE(int slot) {
      if (clusters.atoms[slot] == kFiller) return;
      const double own = clusters.particles[slot].charge * places[slot].cartesian(clusters.lattice->box()).z;
      combined_atomic_add(*dipole, round_to<std::int64_t>(kUnitsPerDipole * own));
    });
    if (job_.world.size() > 1) job_.transport.sum(std::span(dipole, 1), stream.handle());
  }

  void push_charges(const Request& request) {
    const Clusters<P> clusters = domain_.atoms().clusters();
    const HomePlaces<P> places = domain_.home_places();
    const std::int64_t* dipole = dipole_.data();
    const ForceSums<P> forces = request.forces;
    const ScalarSums sums = request.sums;
    const ScalarSums reported =
        request.reported && reported_dipole_ ? request.reported.from(*reported_dipole_) : ScalarSums{};
    const double strength = 2 * kPi * job_.plan.pairs.parameters.coulomb_constant;
    const double net_charge = net_charge_;
    const double cell_factor = job_.plan.cell_factor;
    streams_.nonlocal.for_each(domain_.atoms().home_slots(), [=] HOST_DEVICE(int slot) {
      if (clusters.atoms[slot] == kFiller) return;
      const Box cell = clusters.lattice->box();
      const Vec3d x = places[slot].cartesian(cell);
      const double z = x.z;
      const double charge = clusters.particles[slot].charge;
      const double factor = strength * clusters.lattice->inverse_volume() * charge;
      const double moment = static_cast<double>(*dipole) / kUnitsPerDipole - net_charge * z;
      forces.add(slot, Vec3<Real>{0, 0, static_cast<Real>(-2 * factor * moment)});
      for (int axis = 0; reported && axis < 3; ++axis) reported.add(axis, kDebyesPerDipole * charge * x[axis], slot);
      if (!sums) return;
      const double height = height_along_z(cell) / cell_factor;
      const double energy = factor * (z * moment - net_charge * square(height) / 12);
      sums.add(quantity::energy(EnergyTerm::kCoulomb), energy, slot);
      sums.add(quantity::kReciprocal, energy, slot);
    });
  }

 private:
  std::optional<int> reported_dipole_;
  double net_charge_ = 0;
  Buffer<std::int64_t> dipole_ = Buffer<std::int64_t>(1);
};

}  // namespace

template <>
void declare<struct SlabCorrection>(const Inputs& inputs, Forces<ThisBackend>& forces) {
  if (!inputs.parameters.nonbonded.corrects_for_slab) return;
  // An electric field reports the dipole too.
  forces.add<SlabProvider>(inputs.parameters.electric_field ? std::nullopt : std::optional(forces.report.add_dipole()));
}

}  // namespace tessera
