#include "engine/sets/exchange/replica_facts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "core/hash.hpp"
#include "formats/text.hpp"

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

std::string digest_of_masses(const System& system) {
  std::uint64_t digest = 0;
  system.for_each_atom([&](const Atom& atom, int /*number*/) {
    digest = hash_with(digest, std::bit_cast<std::uint32_t>(static_cast<float>(atom.mass)));
  });
  return fmt::format("checksum {:08x}", static_cast<std::uint32_t>(digest));
}

NamedTexts what_must_agree(const Inputs& inputs, const NamedTexts& fingerprint) {
  const RunParameters& run = inputs.parameters;
  const auto interval = [](const auto& coupling) { return coupling ? fmt::to_string(coupling->interval) : "none"; };
  return {{"the number of atoms", fmt::to_string(inputs.system.atom_count())},
          {part::kConstraints, "checksum " + fingerprint.at(part::kConstraints)},
          {part::kCoupledGroups, "checksum " + fingerprint.at(part::kCoupledGroups)},
          {"the atoms' masses", digest_of_masses(inputs.system)},
          {"the time step", fmt::format("{:.7g}", run.time_step)},
          {"the first step", fmt::to_string(run.first_step)},
          {"the number of steps", run.steps ? fmt::to_string(*run.steps) : "no end"},
          {"the interval of the exchanges", interval(run.exchange)},
          {"the use of numexchg", run.exchange && run.exchange->from_first_step ? "yes" : "no"},
          {"the interval of the thermostat", interval(run.thermostat)},
          {"the interval of the removal of motion", interval(run.motion_removal)},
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

}  // namespace

ReplicaFacts facts_of(const Preparation& run) {
  const RunParameters& parameters = run.inputs.parameters;
  ReplicaFacts facts{
      obstacles_in(parameters),
      what_must_agree(run.inputs, run.checkpoint.fingerprint),
      run.checkpoint.fingerprint,
      !parameters.plugins.empty() || !parameters.biases.plumed.empty(),
      hidden_weight_in(parameters),
      parameters.thermostat ? parameters.thermostat->baths.front().temperature : 0,
      parameters.barostat && !parameters.barostat->axes.empty() ? parameters.barostat->axes.front().pressure : 0,
      parameters.barostat.has_value(),
      run.inputs.state.box,
      run.inputs.system.atom_count()};
  std::erase_if(facts.hamiltonian, [](const auto& entry) { return is_neutral(entry.first); });
  return facts;
}

}  // namespace tessera
