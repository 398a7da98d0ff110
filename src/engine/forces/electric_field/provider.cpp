// A uniform electric field, which may oscillate or come as a pulse. It adds nothing to the virial.
#include "engine/forces/provider.hpp"
#include "core/this_backend.hpp"

namespace tessera {
namespace {

HOST_DEVICE double strength_at(const FieldComponent& field, double time) {
  const double envelope = field.width > 0 ? std::exp(-0.5 * square((time - field.peak_time) / field.width)) : 1;
  return field.amplitude * envelope * std::cos(field.frequency * time - field.phase);
}

class ElectricFieldProvider final : public ForceProvider<ThisBackend> {
 public:
  // The two are places in the report.
  ElectricFieldProvider(const ForceContext<ThisBackend>& context, int field, int dipole)
      : ForceProvider(context, "electric field"),
        field_(job_.inputs.parameters.electric_field.value()),
        reported_field_(field),
        reported_dipole_(dipole) {
    context.declare.reads_clock = context.declare.needs_whole_molecules = true;
    domain_.track_places();
  }

  void enqueue(Stage stage, const Request& request) override {
    if (stage != Stage::kLate) return;
    timer_.time(Phase::kExternal, streams_.nonlocal, [&] {
      update_strength(request.now, job_.world.is_root() ? request.reported : ScalarSums{});
      push_charges(request);
    });
  }

  // The stages of enqueue. nvcc allows a kernel's lambda only in a public function.
  void update_strength(const Moment now, const ScalarSums reported) {
    const ElectricField field = field_;
    const Lattice<P>* lattice = domain_.lattice();
    const int first = reported_field_;
    Vec3<Real>* strength = strength_.data();
    streams_.nonlocal.for_each(3, [=] HOST_DEVICE(int axis) {
      const double length = field.is_voltage ? lattice->box().vectors[axis][axis] : 1;
      const double value = strength_at(field.along[axis], now.time()) / length;
      (*strength)[axis] = static_cast<Real>(value);
      if (reported) reported.add(first + axis, value / kEnergyPerElectronvolt, 0);
    });
  }

  void push_charges(const Request& request) const {
    const Clusters<P> clusters = domain_.atoms().clusters();
    const HomePlaces<P> places = domain_.home_places();
    const Vec3<Real>* strength = strength_.data();
    const ForceSums<P> forces = request.forces;
    const ScalarSums reported = request.reported;
    // Not in a trial of the volume, which would then depend on how far ions have drifted.
    const bool counts = (field_.counts_energy || job_.inputs.parameters.minimisation) && reported;
    const ScalarSums sums = counts ? request.sums : ScalarSums{};
    const Box start = job_.inputs.state.box;
    const Vec3d zero_potential{start.vectors[0].x, start.vectors[1].y, start.vectors[2].z};
    const int dipole = reported_dipole_;
    streams_.nonlocal.for_each(domain_.atoms().home_slots(), [=] HOST_DEVICE(int slot) {
      if (clusters.atoms[slot] == kFiller) return;
      const Real charge = clusters.particles[slot].charge;
      forces.add(slot, charge * *strength);
      if (!reported) return;
      const Vec3d x = places[slot].cartesian(clusters.lattice->box());
      add_vector(reported, dipole, kDebyesPerDipole * charge * x, slot);
      if (sums) {
        sums.add(quantity::energy(EnergyTerm::kExternal),
                 charge * dot(strength->template as<double>(), zero_potential - x), slot);
      }
    });
  }

 private:
  ElectricField field_;
  int reported_field_;
  int reported_dipole_;
  Buffer<Vec3<Real>> strength_ = Buffer<Vec3<Real>>(1);
};

}  // namespace

template <>
void declare<struct ElectricFieldForce>(const Inputs& inputs, Forces<ThisBackend>& forces) {
  if (!inputs.parameters.electric_field) return;
  const int field = forces.report.plot(".field.xvg", "Applied electric field", inputs.parameters.output.energy,
                                       {{"", "E-x", "V/nm"}, {"", "E-y", "V/nm"}, {"", "E-z", "V/nm"}});
  const int dipole = forces.report.add_dipole();
  forces.add<ElectricFieldProvider>(field, dipole);
}

}  // namespace tessera
