#include "formats/checkpoint/fingerprint.hpp"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <type_traits>

#include "core/fields.hpp"
#include "formats/text.hpp"
#include "formats/trajectories/amber_netcdf.hpp"
#include "model/end_states.hpp"

namespace tessera {
namespace {

constexpr std::string_view kKeysThatMayChange =
    "nsteps nstlim numexchg maxcyc include plumedfile "
    // No bit of a run depends on when it writes.
    "separate-dhdl-file nstdhdl nstenergy nstcalcenergy nstlog nstxout nstvout nstfout nstxout-compressed "
    "print-nose-hoover-chain-variables pull-nstxout pull-nstfout "
    "ntpr ntwe ntwx ntwv ntwf ntwr ntave ene_avg_sampling";

// Takes values field by field, so that it does not depend on how they lie in memory.
class Digest {
 public:
  template <class... Values>
  Digest& add(const Values&... values) {
    (put(values), ...);
    return *this;
  }

  [[nodiscard]] std::string text() const { return fmt::format("{:08x}", checksum(pending_, sum_)); }

 private:
  template <class T>
  void put(const T& value) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      put_word(static_cast<std::uint32_t>(value));
    } else {
      put(std::size(value));
      for (const auto& element : value) put(element);
    }
  }

  // The last bits of a double may differ between compilers and mathematical libraries. The sum turns -0 into 0.
  void put(double value) { put_word(std::bit_cast<std::uint32_t>(static_cast<float>(value) + 0.0F)); }
  void put(char value) { put_word(static_cast<unsigned char>(value)); }
  void put(const Vec3d& v) { add(v.x, v.y, v.z); }
  void put(const Atom& a) {
    add(a.name, a.residue_name, a.lj_type, a.charge, a.mass);
    if (a.frozen != 0) add(-a.frozen);
  }
  void put(const Harmonic& p) { add(p.rest, p.stiffness); }
  void put(const Cosine& p) { add(p.phase, p.amplitude, p.multiplicity); }
  void put(const LennardJones& p) { add(p.c6, p.c12); }
  void put(const ScaledPair& p) {
    add(p.lj, p.charge_scale);
    if (p.charges) add(*p.charges);
  }
  void put(const Morse& p) { add(p.rest, p.depth, p.steepness); }
  void put(const PowerSeries& p) { add(p.rest, p.coefficients); }
  void put(const CrossCoupling& p) { add(p.first, p.second, p.opposite, p.stiffness); }
  void put(const RestrainedPair& p) { add(p.well, p.label, p.is_always_conservative); }
  void put(const WaterGeometry& p) { add(p.oxygen_hydrogen, p.hydrogen_hydrogen); }
  void put(const FlatWell& p) { add(p.outer_low, p.low, p.high, p.outer_high, p.low_stiffness, p.high_stiffness); }
  void put(const CmapGrid& grid) { add(grid.energies); }
  void put(const VirtualSite& site) { add(site.atom, site.construction, site.parents, site.parameters); }
  void put(const PositionRestraint& r) { add(r.atom, r.reference, r.stiffness, r.shape, r.radius); }
  void put(const MoleculeBlock& block) { add(block.type, block.count); }
  void put(const AtomEnds& ends) { add(ends.lj_types, ends.charges, ends.masses); }
  void put(const PerturbedTerm& term) { add(term.atoms, term.coordinate, term.profile, term.parameters); }
  void put(const PerturbedPair& pair) { add(pair.atoms, pair.kind, pair.charge_scale, pair.c6, pair.c12); }
  void put(const PerturbedConstraint& constraint) { add(constraint.atoms, constraint.lengths); }
  void put(const PerturbedInteractions& all) { add(all.terms, all.pairs, all.constraints); }
  void put(const StepRange& steps) { add(steps.first, steps.last, steps.stride, steps.is_geometric); }
  void put(const PullWeight& weight) { add(weight.steps, weight.first, weight.last); }
  void put(const PullGroup& group) { add(group.atoms, group.weights); }
  void put(const PullCoordinate& c) {
    add(c.geometry, c.groups, c.axes, c.direction, c.shape, c.well, c.last_well, c.steps, c.is_passive,
        c.lists_components);
  }
  void put(const TemperaturePoint& point) { add(point.time, point.temperature); }

  template <int N, class Parameters>
  void put(const Interaction<N, Parameters>& term) {
    add(term.atoms, term.parameters);
  }

  // Empty lists add nothing, so a new kind of term at the end leaves old fingerprints valid.
  void put(const BondedInteractions& lists) {
    // In the order of their declaration, which is the only one that stays.
    std::size_t kind = 0;
    const auto put_list = [&](const auto& list) {
      if (!list.empty()) add(kind, list);
      ++kind;
    };
    std::apply([&](const auto&... list) { (put_list(list), ...); }, fields_of(lists));
    put(-1);
  }

  void put_word(std::uint32_t word) {
    constexpr std::size_t kBatchBytes = 1 << 16;
    for (int shift = 0; shift < 32; shift += 8) pending_ += static_cast<char>(word >> shift);
    if (pending_.size() < kBatchBytes) return;
    sum_ = checksum(pending_, sum_);
    pending_.clear();
  }

  std::uint32_t sum_ = 0;
  std::string pending_;
};

void add_system(const System& system, std::map<std::string, Digest>& parts) {
  Digest& atoms = parts[part::kAtoms].add(system.blocks);
  Digest& bonded = parts[part::kBondedTerms].add(system.cmap_grids, system.between_molecules);
  for (const MoleculeType& type : system.molecule_types) {
    atoms.add(type.atoms);
    bonded.add(static_cast<const BondedInteractions&>(type));
    parts[part::kConstraints].add(type.constraints, type.rigid_waters, type.virtual_sites);
    parts[part::kExclusions].add(type.exclusions);
  }
  parts[part::kLennardJones].add(system.lj.pairs);
  if (!system.lj.c4.empty()) parts[part::kLennardJones].add(system.lj.c4);
  if (!system.wall_types.empty()) parts[part::kLennardJones].add(system.wall_types);
  parts[part::kPositionRestraints].add(system.position_restraints);
}

void add_end_states(const System& system, Digest& digest) {
  digest.add(system.perturbed_between_molecules);
  for (const MoleculeType& type : system.molecule_types) {
    digest.add(type.perturbed);
    for (const Atom& atom : type.atoms) digest.add(ends_of(atom));
  }
  for (const PositionRestraint& restraint : system.position_restraints) digest.add(restraint.stiffness_change);
}

// What the parameters take from other places than their keys.
void add_parameters(const RunParameters& parameters, std::map<std::string, Digest>& parts) {
  parts[part::kGroups].add(parameters.compressed.atoms);
  if (parameters.output.compressed_positions > 0) parts[part::kWrittenAtoms].add(parameters.compressed.atoms);
  for (const char* name : {part::kGroups, part::kCoupledGroups}) {
    Digest& groups = parts[name];
    if (parameters.motion_removal) groups.add(parameters.motion_removal->groups.of_atom);
    if (parameters.thermostat) groups.add(parameters.thermostat->groups.of_atom);
  }
  if (parameters.thermostat) {
    for (const HeatBath& bath : parameters.thermostat->baths) parts[part::kAnnealing].add(bath.annealing);
  }
  Digest& pulled = parts[part::kPulling];
  if (const std::optional<Pull>& pull = parameters.biases.pull)
    pulled.add(pull->groups, pull->coordinates, pull->weights);
  for (const PluginNeeds& plugin : parameters.biases.plugins) {
    Digest& needs = parts[part::kPluginNeeds].add(plugin.starting_state);
    for (const auto& [text, atoms] : plugin.selections) needs.add(atoms);
    for (const PluginOutput& output : plugin.outputs) needs.add(output.name, output.curves);
  }
  parts[part::kStartingTime].add(parameters.time_at_step_zero);
}

std::string meaning_of(std::string_view value) {
  std::string meaning;
  for (const std::string_view word : split_words(value)) {
    const std::optional<double> number = parse_fortran_real(word);
    meaning += (number ? fmt::format("{}", *number) : plain_spelling(word)) + ' ';
  }
  return meaning;
}

}  // namespace

NamedTexts fingerprint_of(const Inputs& inputs) {
  std::map<std::string, Digest> parts;
  add_system(inputs.system, parts);
  add_parameters(inputs.parameters, parts);
  if (inputs.parameters.free_energy) add_end_states(inputs.system, parts[part::kEndStates]);
  parts[part::kCoordinates].add(inputs.state.positions, inputs.state.box.vectors);
  parts[part::kVelocities].add(inputs.state.velocities);

  NamedTexts fingerprint;
  for (const auto& [name, digest] : parts) fingerprint[name] = digest.text();
  const auto set = [&](std::string_view name, std::string_view value) { fingerprint[part::setting(name)] = value; };
  for (const std::string& line : inputs.echo) {
    if (!lists_word(kKeysThatMayChange, before('=', line))) set(before('=', line), after('=', line));
  }
  // The command line may have replaced the file's.
  const std::optional<MinimisationParameters>& minimisation = inputs.parameters.minimisation;
  set("the minimiser", minimisation ? kMinimiserNames.at(static_cast<int>(minimisation->kind)) : "none");
  const std::optional<ReplicaExchange>& exchange = inputs.parameters.exchange;
  set("replica exchange", exchange ? fmt::format("every {} steps as number {} of {}", exchange->interval,
                                                 exchange->member, exchange->members)
                                   : "none");
  if (inputs.parameters.amber_output && inputs.parameters.output.compressed_positions > 0) {
    const NetcdfContents frames = contents_with_positions(inputs.parameters);
    set("the frames of ntwx",
        fmt::format("positions{}{}", frames.velocities ? " and velocities" : "", frames.forces ? " and forces" : ""));
  }
  // Its input is not compared, since users edit that between jobs.
  set("PLUMED", inputs.parameters.biases.plumed.empty() ? "off" : "on");
  const auto set_seed = [&](std::string_view name, const auto& user) {
    if (user && user->seed) set(name, std::to_string(*user->seed));
  };
  set_seed("the seed of the velocities", inputs.parameters.velocity_generation);
  set_seed("the seed of the thermostat", inputs.parameters.thermostat);
  set_seed("the seed of the barostat", inputs.parameters.barostat);
  return fingerprint;
}

std::vector<std::string> differences(const NamedTexts& before, const NamedTexts& now) {
  const std::string setting = part::setting("");  // whose value is worth showing, where others are checksums
  std::vector<std::string> found;
  for (const auto& [name, old_value] : before) {
    const auto entry = now.find(name);
    if (entry == now.end() || entry->second == old_value) continue;
    if (name == part::kGroups && before.contains(part::kCoupledGroups)) continue;
    if (!name.starts_with(setting)) {
      found.push_back(name);
    } else if (meaning_of(old_value) != meaning_of(entry->second)) {
      found.push_back(fmt::format("{} (was {}, is {})", name.substr(setting.size()), old_value, entry->second));
    }
  }
  return found;
}

std::vector<std::string> adopt_corrections(Checkpoint& earlier, const NamedTexts& now,
                                           const std::vector<Correction>& corrections) {
  if (!earlier.program.starts_with("Tessera 0.1.")) return {};
  const NamedTexts before = earlier.fingerprint;
  std::vector<std::string> warnings;
  for (const auto& [name, why] : corrections) {
    if (!before.contains(name) || !now.contains(name) || before.at(name) == now.at(name)) continue;
    earlier.fingerprint[name] = now.at(name);
    warnings.push_back(fmt::format("{} began this run and read {} differently, so the run changes from step {} on: {}",
                                   earlier.program, name, earlier.step, why));
  }
  return warnings;
}

}  // namespace tessera
