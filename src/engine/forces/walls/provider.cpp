// Two walls across z. They have no cut-off.
#include "engine/forces/provider.hpp"
#include "core/this_backend.hpp"
#include "physics/wall.hpp"

namespace tessera {
namespace {

constexpr int kSides = 2;

// The loop body for one home slot.
template <class P>
struct WallForces {
  using Real = typename P::Real;

  Clusters<P> clusters;
  HomePlaces<P> places;
  const WallPotential<Real>* potentials;  // by type and side
  const std::uint8_t* group_of_atom;      // null for one group
  double cell_factor;
  ForceSums<P> forces;
  ScalarSums sums;
  ScalarSums by_group;

  HOST_DEVICE void operator()(int slot) const {
    if (clusters.atoms[slot] == kFiller) return;
    const Box cell = clusters.lattice->box();
    const double z = places[slot].cartesian(cell).z;
    for (int side = 0; side < kSides; ++side) {
      const WallPotential<Real> wall = potentials[clusters.lj_types[slot] * kSides + side];
      if (!wall.acts()) continue;
      const auto distance = static_cast<Real>(side == 0 ? z : height_along_z(cell) / cell_factor - z);
      const auto [energy, slope] = wall(distance);
      forces.add(slot, Vec3<Real>{0, 0, side == 0 ? -slope : slope});
      if (sums) {
        sums.add(quantity::energy(EnergyTerm::kLj), energy, slot);
        sums.add(quantity::kVirial + 2, slope * std::fmax(distance, wall.linear_below) / 2, slot);
      }
      const int group = group_of_atom != nullptr ? group_of_atom[clusters.atoms[slot]] : 0;
      if (by_group) by_group.add(group * kSides + side, energy, slot);
    }
  }
};

class WallProvider final : public ForceProvider<ThisBackend> {
 public:
  WallProvider(const ForceContext<ThisBackend>& context, int first_reported)
      : ForceProvider(context, "walls"), first_reported_(first_reported), potentials_(potentials(job_.inputs)) {
    if (const auto& groups = job_.inputs.parameters.energy_groups) groups_ = Buffer<std::uint8_t>(groups->of_atom);
    domain_.track_places();
  }

  void enqueue(Stage stage, const Request& request) override {
    if (stage != Stage::kLate) return;
    streams_.nonlocal.for_each(domain_.atoms().home_slots(),
                               WallForces<P>{domain_.atoms().clusters(), domain_.home_places(), potentials_.data(),
                                             job_.inputs.parameters.energy_groups ? groups_.data() : nullptr,
                                             job_.plan.cell_factor, request.forces, request.sums,
                                             request.reported ? request.reported.from(first_reported_) : ScalarSums{}});
  }

 private:
  static std::vector<WallPotential<Real>> potentials(const Inputs& inputs) {
    const System& system = inputs.system;
    std::vector<WallPotential<Real>> all;
    for (int type = 0; type < system.lj.types; ++type) {
      for (int side = 0; side < kSides; ++side)
        all.emplace_back(inputs.parameters.walls.value(), side, system.lj(type, system.wall_types.at(side)));
    }
    return all;
  }

  int first_reported_;
  Buffer<WallPotential<Real>> potentials_;
  Buffer<std::uint8_t> groups_;
};

}  // namespace

template <>
void declare<struct WallForce>(const Inputs& inputs, Forces<ThisBackend>& forces) {
  if (!inputs.parameters.walls) return;
  const std::optional<AtomGroups>& groups = inputs.parameters.energy_groups;
  std::vector<Quantity> energies;
  for (const std::string& group : groups ? groups->names : std::vector<std::string>{"rest"}) {
    for (const char* wall : {"-wall0", "-wall1"})
      energies.push_back({"LJ-SR:" + group + wall, "LJ-SR:" + group + wall, "kJ/mol"});
  }
  forces.add<WallProvider>(forces.report.add(energies));
}

}  // namespace tessera
