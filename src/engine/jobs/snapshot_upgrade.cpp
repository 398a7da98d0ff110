#include "engine/jobs/snapshot_upgrade.hpp"

#include <algorithm>
#include <limits>

#include "engine/minimisation/snapshot_entries.hpp"
#include "engine/planning/vacuum_box.hpp"

namespace tessera {
namespace {

// The cube that a snapshot's positions refer to if it names none.
double fixed_vacuum_edge(const std::vector<Vec3d>& start) {
  double radius = 0;
  for (const Vec3d position : start) radius = std::max(radius, norm(position - start.front()));
  return 2.5 * std::max(20.0, 4 * radius);
}

}  // namespace

// Of a minimisation, format 1 has only the coordinates in nm and the force calls. The rest is as at a start.
void upgrade_snapshot(Snapshot& snapshot, const Inputs& inputs, const Plan& plan) {
  using P = DoublePrecision;
  constexpr const char* kCoordinates = "minimiser_positions";
  Box box = plan.domains.box;
  if (inputs.parameters.nonbonded.electrostatics == Electrostatics::kVacuum &&
      !snapshot.reals.contains(kVacuumEdgeEntry)) {
    box = cube(fixed_vacuum_edge(inputs.state.positions));
    snapshot.reals[kVacuumEdgeEntry] = {box.vectors[0].x};
  }
  if (!inputs.parameters.minimisation || !snapshot.reals.contains(kCoordinates)) return;

  const std::size_t atoms = inputs.system.atom_count();
  const std::vector<double>& x = snapshot_entry(snapshot.reals, kCoordinates, 3 * atoms);
  std::vector<AtomRecord<P>> records;
  records.reserve(atoms);
  for (std::size_t i = 0; i < atoms; ++i) {
    const auto place = Unwrapped<P>::at(box, {x[3 * i], x[3 * i + 1], x[3 * i + 2]});
    records.push_back(AtomRecord<P>::at(place, static_cast<int>(i), {}));
  }
  store_atoms(records, snapshot);
  store_moves<P>(std::vector<Position<P>>(atoms), snapshot);
  snapshot.reals.erase(kCoordinates);

  snapshot.integers[minimiser_entry::kLastProgress] = {snapshot.step};
  snapshot.reals[minimiser_entry::kLows].assign(2, std::numeric_limits<double>::max());
  snapshot.reals[minimiser_entry::kSteepestMove] = {inputs.parameters.minimisation->first_move};
}

}  // namespace tessera
