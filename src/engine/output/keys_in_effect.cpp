#include "engine/output/keys_in_effect.hpp"

#include <fmt/format.h>

#include <map>

#include "formats/text.hpp"

namespace tessera {
namespace {

// By the keys of both families. A key with an empty value has no effect.
class Values {
 public:
  template <class T>
  void set(std::string_view keys, const T& value) {
    for (const std::string_view key : split_words(keys)) by_key[key] = fmt::to_string(value);
  }

  void drop(std::string_view keys) { set(keys, ""); }

  std::map<std::string_view, std::string> by_key;
};

void add_method(const RunParameters& run, Values& values) {
  values.set("nsteps", run.steps.value_or(-1));
  values.set(run.minimisation ? "maxcyc" : "nstlim", run.steps.value_or(-1));
  if (run.exchange && run.exchange->from_first_step) values.set("nstlim", run.exchange->interval);
  if (run.minimisation) {
    values.set("integrator", kMinimiserNames.at(static_cast<int>(run.minimisation->kind)));
    values.set("nstvout", 0);
    values.drop("tinit dt init-step continuation gen-vel nstcalcenergy");
  } else {
    values.set("nstcalcenergy", run.output.averaged());
    values.set("ntwv", run.output.velocities);
    values.set("ntwf", run.output.forces);
    values.drop("emtol emstep");
  }
  if (run.output.compressed_positions == 0) values.drop("compressed-x-grps compressed-x-precision");
}

void add_coupling(const RunParameters& run, Values& values) {
  values.drop("gen-seed ld-seed");
  if (!run.motion_removal) values.drop("nstcomm comm-grps");
  if (const auto& generation = run.velocity_generation) {
    values.set("gen-seed ig", generation->seed.value_or(0));
  } else {
    values.drop("gen-temp");
  }
  if (const auto& barostat = run.barostat) {
    values.set("nstpcouple", barostat->interval);
    values.set("ld-seed ig", barostat->seed.value_or(0));
  }
  if (const auto& thermostat = run.thermostat) {
    values.set("nsttcouple", thermostat->interval);
    values.set("ld-seed ig", thermostat->seed.value_or(0));
  } else {
    values.drop("nsttcouple tau-t ref-t annealing");
  }
  if (!run.thermostat || run.thermostat->kind != Thermostat::kNoseHoover)
    values.drop("print-nose-hoover-chain-variables");
}

void add_accuracy(const Plan& plan, Values& values) {
  values.set("rlist", fmt::format("{:.3f}", plan.radii.outer));
  if (!plan.mesh) return values.drop("fourierspacing fourier-nx fourier-ny fourier-nz pme-order ewald-rtol");
  values.set("pme-order order", plan.mesh->order);
  values.set("fourier-nx nfft1", plan.mesh->points.x);
  values.set("fourier-ny nfft2", plan.mesh->points.y);
  values.set("fourier-nz nfft3", plan.mesh->points.z);
  values.drop("epsilon-rf");
}

}  // namespace

std::vector<std::string> keys_in_effect(const Inputs& inputs, const Plan& plan) {
  Values values;
  add_method(inputs.parameters, values);
  add_coupling(inputs.parameters, values);
  add_accuracy(plan, values);

  std::vector<std::string> lines;
  for (const std::string& line : inputs.echo) {
    const auto entry = values.by_key.find(before('=', line));
    if (entry == values.by_key.end() || equal_ignoring_case(entry->second, after('=', line))) {
      lines.push_back(line);
    } else if (!entry->second.empty()) {
      lines.push_back(fmt::format("{} = {}  ; in place of {}", entry->first, entry->second, after('=', line)));
    }
  }
  return lines;
}

}  // namespace tessera
