#include "engine/sets/exchange/replica_facts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "core/hash.hpp"
#include "engine/sets/exchange/foreign_potential.hpp"
#include "formats/checkpoint/fingerprint.hpp"
#include "formats/text.hpp"
#include "model/end_states.hpp"

namespace tessera {
namespace {

// Any other key counts as a change of the Hamiltonian, which costs time and is never wrong.
constexpr std::string_view kNeutralKeys =
    "ref-t tau-t ref-p tau-p gen-vel gen-temp gen-seed ld-seed tinit continuation rlist nstlist "
    "temp0 tempi gamma_ln tautp pres0 taup ig t irest ntx";

bool is_neutral(const std::string& entry) {
  const std::string setting = part::setting("");
  if (entry.starts_with(setting)) {
    const std::string key = entry.substr(setting.size());
    return lists_word(kNeutralKeys, key) || key.starts_with("the seed") || key == "replica exchange";
  }
  const std::array parts{part::kCoordinates, part::kVelocities, part::kStartingTime, part::kGroups,
                         part::kWrittenAtoms};
  return std::ranges::count(parts, entry) > 0;
}

std::vector<std::string> obstacles_in(const RunParameters& run) {
  if (run.minimisation) return {"a minimisation cannot exchange"};
  if (!run.thermostat) return {"replica exchange needs a thermostat; set one, such as v-rescale or ntt=3"};
  std::vector<std::string> found;
  if (run.thermostat->kind == Thermostat::kWeakCoupling)
    found.emplace_back("the Berendsen thermostat samples no ensemble; use v-rescale, or ntt=3 or 11");
  if (run.barostat && run.barostat->kind == Barostat::kWeakCoupling)
    found.emplace_back("the Berendsen barostat samples no ensemble; use C-rescale, or barostat=2");
  if (run.free_energy && run.free_energy->rate != 0)
    found.emplace_back("replica exchange needs fixed lambdas; remove delta-lambda");
  if (run.exchange && run.exchange->interval % run.mesh_interval != 0) {
    found.push_back(fmt::format(
        "replicas cannot exchange within an outer time step; make the interval a multiple of {}", run.mesh_interval));
  }
  if (run.shears())
    found.emplace_back("replicas cannot exchange boxes that shear; make the last three compressibilities 0");
  const std::vector<HeatBath>& baths = run.thermostat->baths;
  const auto is_unlike = [&](const HeatBath& bath) {
    return bath.temperature != baths.front().temperature || !(bath.temperature > 0) || bath.time_constant < 0;
  };
  if (std::ranges::any_of(baths, is_unlike))
    found.emplace_back("replica exchange needs one temperature above 0; couple all groups to the same");
  if (std::ranges::any_of(baths, [](const HeatBath& bath) { return !bath.annealing.empty(); }))
    found.emplace_back("replica exchange needs a constant temperature; remove the annealing");
  return found;
}

// Of the words that words_of(atom) gives.
template <class WordsOf>
std::string digest_of_atoms(const System& system, WordsOf words_of) {
  std::uint64_t digest = 0;
  system.for_each_atom([&](const Atom& atom, int /*number*/) {
    for (const auto word : words_of(atom)) digest = hash_with(digest, word);
  });
  return fmt::format("checksum {:08x}", static_cast<std::uint32_t>(digest));
}

std::array<std::uint32_t, 2> mass_bits(const Atom& atom) {
  const auto bits = [](double mass) { return std::bit_cast<std::uint32_t>(static_cast<float>(mass)); };
  const auto [a, b] = ends_of(atom).masses;
  return {bits(a == b ? atom.mass : a), bits(a == b ? atom.mass : b)};
}

std::vector<Vec3d> frozen_coordinates(const Inputs& inputs) {
  std::vector<Vec3d> coordinates;
  inputs.system.for_each_atom([&](const Atom& atom, int number) {
    const Vec3d position = inputs.state.positions[number];
    if (atom.frozen != 0) coordinates.push_back(position - without_axes(position, atom.frozen));
  });
  return coordinates;
}

NamedTexts what_must_agree(const Inputs& inputs, const NamedTexts& fingerprint) {
  const RunParameters& run = inputs.parameters;
  // Without exchange, only PLUMED ties the simulations together.
  if (!run.exchange) {
    return {{"the first step", fmt::to_string(run.first_step)},
            {"the number of steps", run.steps ? fmt::to_string(*run.steps) : "no end"}};
  }
  const auto interval = [](const auto& coupling) { return coupling ? fmt::to_string(coupling->interval) : "none"; };
  const bool is_langevin = run.thermostat && run.thermostat->kind == Thermostat::kLangevin;
  return {
      {"the number of atoms", fmt::to_string(inputs.system.atom_count())},
      {part::kConstraints, "checksum " + fingerprint.at(part::kConstraints)},
      {part::kCoupledGroups, "checksum " + fingerprint.at(part::kCoupledGroups)},
      {"the atoms' masses", digest_of_atoms(inputs.system, mass_bits)},
      {"the frozen atoms", digest_of_atoms(inputs.system, [](const Atom& atom) { return std::array{atom.frozen}; })},
      {"the time step", fmt::format("{:.7g}", run.time_step)},
      {"the steps in an outer time step", fmt::to_string(run.mesh_interval)},
      {"the first step", fmt::to_string(run.first_step)},
      {"the number of steps", run.steps ? fmt::to_string(*run.steps) : "no end"},
      {"the interval of the exchanges", interval(run.exchange)},
      {"the use of numexchg", run.exchange && run.exchange->from_first_step ? "yes" : "no"},
      {"the interval of the thermostat", interval(run.thermostat)},
      {"the interval of the removal of motion", interval(run.motion_removal)},
      {"the use of Langevin dynamics", is_langevin ? "yes" : "no"},
      {"the use of PLUMED", run.biases.plumed.empty() ? "no" : "yes"},
      {"the use of a barostat", run.barostat ? "yes" : "no"},
      {"the use of a periodic box", inputs.state.box == Box{} ? "no" : "yes"}};
}

std::string hidden_weight_in(const RunParameters& run) {
  if (run.electric_field && !run.electric_field->counts_energy) return "an electric field";
  if (!run.barostat) return "";
  std::string stress = run.barostat->surface_tension != 0 ? fmt::format(" {}", run.barostat->surface_tension) : "";
  for (const CoupledAxes& axes : run.barostat->axes) {
    if (axes.pressure != run.barostat->axes.front().pressure) stress += fmt::format(" {}", axes.pressure);
  }
  return stress.empty() ? "" : fmt::format("a surface tension or uneven pressure ({})", trim(stress));
}

// The echo has these keys without dashes, after a line that only lists them.
bool is_of_window(std::string_view entry) {
  return entry == part::setting("pull-*") ||
         (entry.starts_with(part::setting("pullcoord")) &&
          lists_word("init start rate k kb", entry.substr(entry.find_last_of("0123456789") + 1)));
}

void leave_out_windows(Pull pull, NamedTexts& fingerprint) {
  std::erase_if(fingerprint, [](const auto& entry) { return is_of_window(entry.first); });
  for (PullCoordinate& coordinate : pull.coordinates) coordinate.well = coordinate.last_well = {};
  Inputs without_wells;
  without_wells.parameters.biases.pull = std::move(pull);
  fingerprint[part::kPulling] = fingerprint_of(without_wells).at(part::kPulling);
}

void add_hamiltonian(const Inputs& inputs, NamedTexts fingerprint, ReplicaFacts& facts) {
  const RunParameters& run = inputs.parameters;
  std::erase_if(fingerprint, [](const auto& entry) { return is_neutral(entry.first); });
  if (run.electric_field || run.biases.pull) fingerprint["the clock"] = fmt::to_string(run.time_at_step_zero);
  // Such references follow the box from its first size.
  const auto scales = [](const PositionRestraint& restraint) { return restraint.centre != Vec3d{}; };
  if (const auto& [a, b, c] = inputs.state.box.vectors; std::ranges::any_of(inputs.system.position_restraints, scales))
    fingerprint["the first box"] = fmt::format("{} {} {}", a.x, b.y, c.z);

  if (const std::optional<Pull>& pull = run.biases.pull) {
    const bool is_movable = has_movable_windows(run);
    if (is_movable) leave_out_windows(*pull, fingerprint);
    facts.windows = pull->coordinates;
    // The keys do not show a reference that has been taken from the starting coordinates.
    std::string& wells = (is_movable ? facts.movable : fingerprint)["the wells"];
    for (const PullCoordinate& one : pull->coordinates) {
      wells += fmt::format("{} {} {} {} {} ", one.well.low, one.well.high, one.well.low_stiffness,
                           one.well.high_stiffness, one.rate);
    }
  }
  if (run.free_energy) facts.mass_lambda = run.free_energy->at(run.first_step)[Lambda::kMass];
  if (run.free_energy && run.free_energy->state) {
    facts.lambda_state = run.free_energy->state;
    facts.movable.insert(fingerprint.extract(part::setting("init-lambda-state")));
    // The atoms have the charges and masses of their state.
    Inputs unmixed;
    unmixed.system = inputs.system;
    set_lambdas(unmixed.system, Lambdas::all(0));
    fingerprint[part::kAtoms] = fingerprint_of(unmixed).at(part::kAtoms);
  }
  facts.hamiltonian = std::move(fingerprint);
}

}  // namespace

ReplicaFacts facts_of(const Preparation& run) {
  const RunParameters& parameters = run.inputs.parameters;
  ReplicaFacts facts;
  if (parameters.exchange) facts.obstacles = obstacles_in(parameters);
  if (!parameters.exchange && parameters.minimisation)
    facts.obstacles = {"PLUMED cannot tie a minimisation to other simulations"};
  facts.in_common = what_must_agree(run.inputs, run.checkpoint.fingerprint);
  add_hamiltonian(run.inputs, run.checkpoint.fingerprint, facts);
  facts.has_plumed = !parameters.biases.plumed.empty();
  facts.needs_trial = facts.has_plumed || !parameters.plugins.empty();
  facts.hidden_weight = hidden_weight_in(parameters);
  if (parameters.thermostat) facts.temperature = parameters.thermostat->baths.front().temperature;
  if (parameters.barostat && !parameters.barostat->axes.empty())
    facts.pressure = parameters.barostat->axes.front().pressure;
  facts.has_barostat = parameters.barostat.has_value();
  facts.frozen_coordinates = frozen_coordinates(run.inputs);
  facts.box = run.inputs.state.box;
  facts.atoms = run.inputs.system.atom_count();
  return facts;
}

}  // namespace tessera
