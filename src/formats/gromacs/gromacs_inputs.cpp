#include "formats/gromacs/gromacs_inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "formats/earlier_end.hpp"
#include "formats/gromacs/configuration.hpp"
#include "formats/gromacs/free_energy/start.hpp"
#include "formats/gromacs/mass_repartition.hpp"
#include "formats/gromacs/mdp_freezing.hpp"
#include "formats/gromacs/mdp_meaning.hpp"
#include "formats/gromacs/pull/mdp_pull.hpp"
#include "formats/restraint_centres.hpp"

namespace tessera {
namespace {

std::vector<PositionRestraint> position_restraints(const InputFiles& files, const Mdp& mdp, const Topology& topology,
                                                   const Inputs& inputs, Messages& messages) {
  const auto restrained = std::ranges::find_if(topology.restraints, [](const auto& lines) { return !lines.empty(); });
  if (restrained == topology.restraints.end()) {
    if (files.restraint_coordinates) messages.notes.emplace_back("-r is ignored, since no position is restrained");
    return {};
  }
  const Location& first = restrained->front().where;
  if (!files.restraint_coordinates) {
    throw InputError(first, "position restraints need reference positions; give them with -r, which may repeat -c");
  }

  State reference = read_configuration(*files.restraint_coordinates, topology.system, messages);
  // With com, GROMACS 2026 scales from the starting box, so nothing moves until the box does.
  if (mdp.is("refcoord-scaling", "all") && reference.box != inputs.state.box) {
    check_configuration(reference, {files.restraint_coordinates->string()});
    for (Vec3d& position : reference.positions) {
      position = inputs.state.box.to_cartesian(reference.box.to_fractional(position));
    }
  }
  std::vector<PositionRestraint> restraints =
      place_position_restraints(topology.system, topology.restraints, reference.positions);
  if (mdp.is("refcoord-scaling", "all")) {
    for (PositionRestraint& restraint : restraints) restraint.centre = restraint.reference;
  } else if (mdp.is("refcoord-scaling", "com")) {
    const std::optional<MotionRemoval>& removal = inputs.parameters.motion_removal;
    centre_restraints(
        topology.system, reference.positions,
        [&](int atom, int /*molecule*/) { return removal ? removal->groups.of_atom[atom] : 0; }, restraints);
  }
  return restraints;
}

void check_coupling_with_restraints(const Mdp& mdp, const Inputs& inputs, Messages& messages) {
  const RunParameters& run = inputs.parameters;
  Vec3d stiffness;  // positive along the axes that are held
  for (const PositionRestraint& restraint : inputs.system.position_restraints) {
    for (int axis = 0; axis < 3; ++axis) stiffness[axis] += std::abs(restraint.stiffness[axis]);
  }
  const auto is_held = [&](const CoupledAxes& axes) {
    return axes.compressibility > 0 && dot(axes.members, stiffness) > 0;
  };
  if (run.barostat && mdp.is("refcoord-scaling", "no") && std::ranges::any_of(run.barostat->axes, is_held)) {
    mdp.object(Check::kCoupling, "refcoord-scaling",
               "holds the references still in a box that changes, which distorts the pressure; use com", messages);
  }
  const bool can_drift = !run.motion_removal && std::min({stiffness.x, stiffness.y, stiffness.z}) == 0;
  if (can_drift && run.thermostat && run.thermostat->kind == Thermostat::kWeakCoupling) {
    mdp.object(Check::kCoupling, "tcoupl",
               "turns heat into a drift of the whole system unless that is removed; set comm-mode = Linear and nstcomm",
               messages);
  }
}

// A force field that is included twice fails a check on each of its lines.
void keep_first_objections(std::vector<Objection>& objections) {
  constexpr int kMostOfACheck = 10;
  std::map<Check, int> counts;
  std::set<std::string> seen;
  std::vector<Objection> kept;
  for (Objection& objection : objections) {
    if (seen.insert(objection.message).second && ++counts[objection.check] <= kMostOfACheck)
      kept.push_back(std::move(objection));
  }
  objections = std::move(kept);
}

void warn_of_net_charge(const Inputs& inputs, const Location& topology, Messages& messages) {
  constexpr double kRoundingOfCharges = 1e-3;
  double charge = 0;
  for (const auto [type, count] : inputs.system.blocks) {
    for (const Atom& atom : inputs.system.molecule_types[type].atoms) charge += count * atom.charge;
  }
  if (std::abs(charge) <= kRoundingOfCharges) return;
  const bool has_background = inputs.parameters.nonbonded.electrostatics == Electrostatics::kPme;
  messages.warn(topology, fmt::format("the system has a net charge of {:.4g} e{}; add ions, unless that is meant",
                                      charge, has_background ? ", which PME offsets with a uniform background" : ""));
}

Inputs read_with(const Mdp& mdp, const InputFiles& files, Messages& messages) {
  Topology topology = read_topology(files.topology, topology_options(mdp), messages);
  if (mdp.purpose() == Purpose::kRun) mdp.faults().attempt([&] { repartition_masses(mdp, topology, messages); });

  Inputs inputs;
  inputs.state = read_configuration(files.coordinates, topology.system, messages);
  if (files.start) inputs.state = read_earlier_end(*files.start, topology.system.atom_count(), messages);
  check_configuration(inputs.state, {files.start.value_or(files.coordinates).string()});
  IndexGroups groups(topology.system, files.index, messages);
  inputs.parameters = run_parameters(mdp, inputs.state.box, groups, messages);
  mdp.faults().attempt([&] { add_pull(mdp, topology.system, inputs.state, groups, inputs.parameters, messages); });
  topology.system.position_restraints = position_restraints(files, mdp, topology, inputs, messages);
  freeze_groups(mdp, groups, topology.system, inputs.state);
  inputs.system = std::move(topology.system);
  return inputs;
}

}  // namespace

Inputs read_gromacs(const InputFiles& files, Purpose purpose, Messages& messages) {
  InputFaults faults;
  const Mdp mdp(files.parameters, files.overrides, purpose, faults);
  Inputs inputs;
  faults.attempt([&] { inputs = read_with(mdp, files, messages); });
  faults.throw_if_any();

  warn_of_net_charge(inputs, {files.topology.string()}, messages);
  start_free_energy(mdp, inputs, messages);
  check_coupling_with_restraints(mdp, inputs, messages);
  keep_first_objections(messages.objections);
  mdp.report_ignored(messages);
  inputs.echo = mdp.echo();
  return inputs;
}

}  // namespace tessera
