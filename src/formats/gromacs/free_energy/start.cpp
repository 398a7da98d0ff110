#include "formats/gromacs/free_energy/start.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "formats/gromacs/free_energy/mdp_free_energy.hpp"
#include "model/end_states.hpp"

namespace tessera {
namespace {

// The time for their own Ewald sum grows with the square of their number.
constexpr int kMaxPerturbedAtoms = 10000;

std::string name_of(const MoleculeType& type, std::size_t atom) {
  return fmt::format("atom {} ({}) of {}", atom + 1, type.atoms[atom].name, type.name);
}

void tidy(MoleculeType& type) {
  // Types with other names may have turned out equal.
  for (Atom& atom : type.atoms) {
    if (ends_differ(atom)) continue;
    atom.charge = ends_of(atom).charges[0];
    atom.ends.reset();
  }
  std::set<std::pair<int, int>> seen;
  std::erase_if(type.perturbed.constraints, [&](const PerturbedConstraint& constraint) {
    return !seen.insert(std::minmax(constraint.atoms[0], constraint.atoms[1])).second;
  });
}

void check_masses(const Mdp& mdp, const MoleculeType& type) {
  std::set<int> in_rigid_water;
  for (const auto& water : type.rigid_waters) in_rigid_water.insert(water.atoms.begin(), water.atoms.end());
  for (std::size_t atom = 0; atom < type.atoms.size(); ++atom) {
    const auto [a, b] = ends_of(type.atoms[atom]).masses;
    if (a == b) continue;
    const auto refuse = [&](std::string_view why) {
      throw InputError(type.defined_at, fmt::format("{} changes its mass{}", name_of(type, atom), why));
    };
    if (a <= 0 || b <= 0) refuse(", and has none in one state; make both positive");
    if (in_rigid_water.contains(static_cast<int>(atom))) refuse(", which [ settles ] cannot; use [ constraints ]");
    if (mdp.purpose() == Purpose::kRun && mdp.real("mass-repartition-factor") != 1)
      refuse(", which mass-repartition-factor cannot follow; give it one mass in both states");
  }
}

// The least and the greatest value that the run has or compares with.
std::pair<double, double> range_of(Lambda which, const FreeEnergyParameters& parameters) {
  std::vector<double> values{parameters.at(0)[which]};
  for (const Lambdas& state : parameters.states) values.push_back(state[which]);
  if (parameters.rate != 0 && parameters.states.empty()) values.push_back(parameters.rate > 0 ? 1 : 0);
  const auto [least, greatest] = std::ranges::minmax(values);
  return {least, greatest};
}

void check_soft_core(const Mdp& mdp, const System& system, const FreeEnergyParameters& parameters, Messages& messages) {
  if (parameters.soft_core.lj_scale > 0) return;
  const auto [least, greatest] = range_of(Lambda::kVdw, parameters);
  const auto repels = [&](int type) {
    return std::any_of(&system.lj(type, 0), &system.lj(type, 0) + system.lj.types,
                       [](const LennardJones& lj) { return lj.c12 > 0; });
  };
  for (const MoleculeType& type : system.molecule_types) {
    for (std::size_t atom = 0; atom < type.atoms.size(); ++atom) {
      const auto [a, b] = ends_of(type.atoms[atom]).lj_types;
      if (a == b || repels(a) == repels(b) || (repels(a) ? greatest == 0 : least == 1)) continue;
      const bool is_gapsys = parameters.soft_core.is_gapsys;
      return mdp.object(Check::kNonbonded, is_gapsys ? "sc-gapsys-scale-linpoint-lj" : "sc-alpha",
                        fmt::format("gives no soft core to {}, which vanishes in state {}, so dH/dlambda diverges; "
                                    "set it to {}",
                                    name_of(type, atom), repels(a) ? 'B' : 'A', is_gapsys ? 0.85 : 0.5),
                        messages);
    }
  }
}

void check_hard_charges(const Mdp& mdp, const FreeEnergyParameters& parameters, Messages& messages) {
  const SoftCore& core = parameters.soft_core;
  if (core.is_gapsys || core.lj_scale == 0 || core.coulomb_scale > 0) return;
  const auto is_partial = [](double lambda) { return lambda > 0 && lambda < 1; };
  const auto found = std::ranges::find_if(parameters.states, [&](const Lambdas& state) {
    return is_partial(state[Lambda::kCoul]) && is_partial(state[Lambda::kVdw]);
  });
  if (found == parameters.states.end()) return;
  mdp.object(Check::kNonbonded, "sc-coul",
             fmt::format("lets charges meet through the soft core in state {}; make it yes, or change the charges and "
                         "Lennard-Jones one after the other",
                         found - parameters.states.begin()),
             messages);
}

void check_system(const Mdp& mdp, const Inputs& inputs, Messages& messages) {
  const System& system = inputs.system;
  const auto coupling = molecule_coupling(mdp);
  const auto is_coupled = [&](const MoleculeType& type) { return coupling->applies_to(type.name); };
  if (coupling && std::ranges::none_of(system.molecule_types, is_coupled))
    mdp.fail("couple-moltype", "is not among the system's [ molecules ]; check the name");

  int perturbed = 0;
  bool changes_charges = false;
  system.for_each_atom([&](const Atom& atom, int /*number*/) {
    perturbed += atom.ends ? 1 : 0;
    changes_charges = changes_charges || (atom.ends && atom.ends->charges[0] != atom.ends->charges[1]);
  });
  if (perturbed > kMaxPerturbedAtoms)
    mdp.fail("free-energy", fmt::format("perturbs {} atoms, and the limit is {}", perturbed, kMaxPerturbedAtoms));
  if (changes_charges && inputs.parameters.electric_field)
    mdp.fail("free-energy", "changes charges in an electric field, which is not supported by this version");
  for (const MoleculeType& type : system.molecule_types) check_masses(mdp, type);
  check_soft_core(mdp, system, inputs.parameters.free_energy.value(), messages);
  check_hard_charges(mdp, inputs.parameters.free_energy.value(), messages);
}

}  // namespace

void start_free_energy(const Mdp& mdp, Inputs& inputs, Messages& messages) {
  RunParameters& run = inputs.parameters;
  if (!run.free_energy) return;
  std::ranges::for_each(inputs.system.molecule_types, tidy);
  check_system(mdp, inputs, messages);
  set_lambdas(inputs.system, run.free_energy->at(run.first_step));

  if (std::exchange(run.energy_groups, std::nullopt))
    mdp.object(Check::kIgnoredInput, "energygrps", "is not supported with free energy; remove it", messages);
  if (run.free_energy->interval > 0 && mdp.is("separate-dhdl-file", "no")) {
    mdp.warn("separate-dhdl-file",
             "is not followed: dH/dlambda and the differences to other states go to PREFIX.dhdl.xvg (with mdrun, the "
             "file of -dhdl), not to the .edr; give gmx bar that file with -f, in place of -g",
             messages);
  }
  // The rows of dH/dlambda are made from the samples, which cost no wait for the device.
  if (run.free_energy->interval > 0) run.output.samples = std::gcd(run.output.averaged(), run.free_energy->interval);
}

}  // namespace tessera
