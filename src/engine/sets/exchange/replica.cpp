#include "engine/sets/exchange/replica.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "engine/output/exchange_series.hpp"
#include "engine/sets/exchange/foreign_potential.hpp"
#include "engine/sets/exchange/rem_log.hpp"

namespace tessera {
namespace {

constexpr double kNotFinite = std::numeric_limits<double>::infinity();

std::string row_of(std::int64_t step, int walker) { return fmt::format("{},{}\n", step, walker); }

// Of the half step before, on the root.
double kinetic_temperature(const RunContext& run, Simulation& simulation) {
  const State state = simulation.state(true);
  if (!run.world.is_root()) return 0;
  Observables observables;
  run.inputs.system.for_each_atom(
      [&](const Atom& atom, int i) { observables.kinetic += atom.mass * norm2(state.velocities[i]) / 2; });
  return Thermodynamics(run.inputs).row(simulation.step(), observables).temperature.value_or(0);
}

}  // namespace

Replica::Replica(Member& member, const Ladder& ladder, Meeting& meeting, Courier& courier)
    : member_(member),
      ladder_(ladder),
      meeting_(meeting),
      courier_(courier),
      rung_(static_cast<int>(std::ranges::find(ladder.rungs, member.index, &Rung::member) - ladder.rungs.begin())),
      history_(ladder) {
  const std::optional<Snapshot>& snapshot = member.run->prepared().start.snapshot;
  const bool goes_on = snapshot && history_.restore(*snapshot);
  if (RunOutputs* outputs = member.run->outputs(); outputs != nullptr && ladder.interval > 0)
    begin_outputs(*outputs, goes_on);
}

void Replica::begin_outputs(RunOutputs& outputs, bool goes_on) const {
  const Preparation& run = member_.run->prepared();
  const RunParameters& parameters = run.inputs.parameters;
  constexpr std::array kWays{"all have one Hamiltonian", "each computes its configuration in its neighbours' states",
                             "neighbours compute each other's configurations"};
  outputs.log().record(fmt::format("Replica exchange: every {} steps, as simulation {} of {}; {}", ladder_.interval,
                                   member_.index, ladder_.size(), kWays.at(static_cast<int>(ladder_.foreign_energy))));
  if (goes_on) return;
  if (!ladder_.attempts_at(run.start.step)) outputs.append(kExchangesSuffix, row_of(run.start.step, member_.index));
  if (!writes_rem_log(parameters)) return;
  outputs.append(kRemLogSuffix, rem_log_header(ladder_, parameters.first_step + parameters.steps.value_or(0),
                                               run.prefix->names().path(kRemLogSuffix).filename()));
}

std::int64_t Replica::next_meeting(std::int64_t step) const {
  if (ladder_.interval == 0) return next_multiple(step, ladder_.meeting_interval);
  const std::int64_t attempt = next_multiple(step, ladder_.interval);
  if (ladder_.interval <= ladder_.meeting_interval) return attempt;
  return std::min(attempt, next_multiple(step, ladder_.meeting_interval));
}

Supervisor::Orders Replica::meet(const RunContext& run, Simulation& simulation, Supervisor::Orders own) {
  if (!ladder_.has_plumed) return confer(run, simulation, own);
  // PLUMED can repeat no step, so a checkpoint needs a search at its own. And it must hear of one a step ahead.
  simulation.take_in(simulation.walker(false), 1);
  const Supervisor::Orders next = confer(run, simulation, own);
  if (next.stop || next.checkpoint) simulation.announce_checkpoint(next_meeting(simulation.step()));
  return std::exchange(announced_, next);
}

Supervisor::Orders Replica::confer(const RunContext& run, Simulation& simulation, Supervisor::Orders own) {
  Contribution brought = ladder_.attempts_at(simulation.step()) ? measure(run, simulation) : Contribution{};
  brought.stop = own.stop;
  brought.checkpoint = own.checkpoint;
  measured_ = meeting_.attend(member_, brought);
  met_at_ = simulation.step();
  const auto stopping = std::ranges::find_if(measured_, [](const Contribution& one) { return one.stop.has_value(); });
  // One clock decides, or each would ask for the same checkpoint a moment after the others.
  return {stopping != measured_.end() ? stopping->stop : std::nullopt, measured_.front().checkpoint, own.snapshot};
}

Contribution Replica::measure(const RunContext& run, Simulation& simulation) const {
  Contribution own{.potential = kNotFinite};
  if (run.inputs.parameters.amber_output && ladder_.kind == RemKind::kTemperature)
    own.kinetic_temperature = kinetic_temperature(run, simulation);
  const std::optional<Measurement> measured = simulation.evaluate({.may_put_off_search = true});
  if (!measured) return own;
  own.volume = measured->observables.volume;
  own.foreign_potential = own.potential = measured->observables.potential();
  const std::optional<int> partner = ladder_.partner_of(rung_, simulation.step());
  if (partner)
    own.kinetic_change =
        change_of_kinetic_energy(run.inputs.system, simulation, ladder_.rungs[rung_], ladder_.rungs[*partner]);
  if (partner && ladder_.foreign_energy == ForeignEnergy::kByParameters) {
    own.foreign_potential +=
        change_of_potential(run.inputs, measured->observables, simulation.step(), ladder_.rungs[*partner]);
  }
  return own;
}

bool Replica::exchange(const RunContext& run, Simulation& simulation) {
  const std::int64_t step = simulation.step();
  if (!ladder_.attempts_at(step)) return false;
  if (met_at_ != step) confer(run, simulation, {});
  std::optional<Walker> displaced;
  if (ladder_.foreign_energy == ForeignEnergy::kByTrial) displaced = try_partners_walker(run, simulation);

  const Attempt attempt = decide(step);
  history_.add(attempt);
  if (run.outputs != nullptr) write(*run.outputs, attempt);

  const Attempt::Part& own = attempt.parts[rung_];
  if (displaced && !own.is_accepted) simulation.take_in(std::move(*displaced), 1);
  if (!displaced && own.is_accepted) swap_with(own.partner.value_or(rung_), run, simulation);
  return displaced || own.is_accepted;
}

Walker Replica::swap_with(int partner, const RunContext& run, Simulation& simulation) const {
  const Rung& own = ladder_.rungs[rung_];
  const Rung& other = ladder_.rungs[partner];
  Walker displaced = simulation.walker(courier_.share_device(member_, other));
  simulation.take_in(run.world.is_root() ? courier_.trade(displaced, own, other) : Walker{},
                     std::sqrt(own.temperature / other.temperature));
  return displaced;
}

std::optional<Walker> Replica::try_partners_walker(const RunContext& run, Simulation& simulation) {
  const std::int64_t step = simulation.step();
  std::optional<Walker> displaced;
  Contribution guest{.potential = kNotFinite};
  if (const std::optional<int> partner = ladder_.partner_of(rung_, step))
    displaced = swap_with(*partner, run, simulation);
  // A PLUMED that averages over the replicas needs all of them in each evaluation.
  if (displaced || ladder_.has_plumed) {
    if (const auto measured = simulation.evaluate({})) guest.potential = measured->observables.potential();
  }
  const std::vector<Contribution> guests = meeting_.attend(member_, guest);
  for (int rung = 0; rung < ladder_.size(); ++rung) {
    if (const std::optional<int> host = ladder_.partner_of(rung, step))
      measured_[ladder_.rungs[rung].member].foreign_potential = guests[ladder_.rungs[*host].member].potential;
  }
  return displaced;
}

Attempt Replica::decide(std::int64_t step) const {
  Attempt attempt{step, {}};
  for (const Rung& rung : ladder_.rungs) {
    const Contribution& one = measured_[rung.member];
    attempt.parts.push_back(
        {{rung.temperature, rung.pressure, one.volume, one.potential, one.foreign_potential, one.kinetic_change},
         one.kinetic_temperature});
  }
  attempt.decide(ladder_);
  return attempt;
}

void Replica::write(RunOutputs& outputs, const Attempt& attempt) const {
  outputs.append(kExchangesSuffix, row_of(attempt.step, history_.walker_at(rung_)));
  if (writes_rem_log(member_.run->prepared().inputs.parameters))
    outputs.append(kRemLogSuffix, rem_log_record(ladder_, attempt, history_));
}

void Replica::await_checkpoints(const RunContext& run, bool is_last) {
  run.supervisor.wait_until_written();
  meeting_.attend(member_, {.is_last = is_last});
  if (!is_last || run.outputs == nullptr) return;
  run.outputs->log().record("");
  for (const std::string& line : history_.statistics()) run.outputs->log().record(line);
}

}  // namespace tessera
