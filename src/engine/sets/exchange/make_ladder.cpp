#include "engine/sets/exchange/make_ladder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/box_stretch.hpp"
#include "engine/sets/exchange/replica_facts.hpp"
#include "formats/checkpoint/fingerprint.hpp"

namespace tessera {
namespace {

// Of a box in a .gro file, relative to its size.
constexpr double kBoxRounding = 1e-4;

bool have_one_hamiltonian(const ReplicaFacts& a, const ReplicaFacts& b) {
  const auto have_same_name = [](const auto& x, const auto& y) { return x.first == y.first; };
  return std::ranges::equal(a.hamiltonian, b.hamiltonian, have_same_name) &&
         differences(a.hamiltonian, b.hamiltonian).empty();
}

bool have_same_field(const ReplicaFacts& a, const ReplicaFacts& b) {
  const auto is_same = [&](const auto& entry) {
    return entry.first.find("electric-field") == std::string::npos ||
           (b.hamiltonian.contains(entry.first) && b.hamiltonian.at(entry.first) == entry.second);
  };
  return std::ranges::all_of(a.hamiltonian, is_same);
}

std::vector<std::string> disagreements(const ReplicaFacts& own, const ReplicaFacts& first, const std::string& name,
                                       bool exchanges) {
  std::vector<std::string> found;
  for (const auto& [what, value] : own.in_common) {
    if (own.atoms != first.atoms && value.starts_with("checksum")) continue;
    if (const std::string& other = first.in_common.at(what); other != value)
      found.push_back(fmt::format("it cannot {} with {}, since they differ in {} ({} and {})",
                                  exchanges ? "exchange" : "keep in step for PLUMED", name, what, value, other));
  }
  if (!found.empty() || !exchanges) return found;
  if (!stretch_between(first.box, own.box, false, kBoxRounding))
    found.push_back(fmt::format("it cannot exchange with {}, whose box has another shape", name));
  const bool cancels = own.hidden_weight == first.hidden_weight && own.temperature == first.temperature &&
                       own.pressure == first.pressure && have_same_field(own, first);
  if (const std::string& weight = std::max(own.hidden_weight, first.hidden_weight); !weight.empty() && !cancels) {
    found.push_back(fmt::format(
        "with {}, it can exchange with {} only if that and the temperature are the same in both", weight, name));
  }
  return found;
}

void refuse_obstacles(const Members& members, const std::vector<ReplicaFacts>& all, bool exchanges) {
  std::vector<std::string> lines;
  for (int i = 0; i < members.size(); ++i) {
    std::vector<std::string> found = all[i].obstacles;
    if (found.empty() && all[0].obstacles.empty()) found = disagreements(all[i], all[0], members.name(0), exchanges);
    for (const std::string& problem : found) lines.push_back(fmt::format("{}: {}", members.name(i), problem));
  }
  if (!lines.empty()) throw SharedError(fmt::to_string(fmt::join(lines, "\n")), SharedError::kBadInput);
}

void warn_of_fixed_boxes(Members& members, const std::vector<ReplicaFacts>& all) {
  for (Member& member : members.own()) {
    const double volume = all[member.index].box.volume();
    const double first = all[0].box.volume();
    if (all[0].has_barostat || std::abs(volume - first) <= kBoxRounding * first) continue;
    member.run->prepared().inputs.warnings.push_back(
        fmt::format("its volume is {:.5g} nm^3, and that of {} is {:.5g}. A box goes with its atoms, so without a "
                    "barostat each state samples all these volumes",
                    volume, members.name(0), first));
  }
}

void warn_of_frozen_atoms(Members& members, const std::vector<ReplicaFacts>& all) {
  constexpr double kRounding = 2e-3;
  const Box& box = all[0].box;
  const auto coincide = [&](Vec3d a, Vec3d b) {
    return norm(box == Box{} ? a - b : box.nearest_image(a - b)) < kRounding;
  };
  for (Member& member : members.own()) {
    if (std::ranges::equal(all[member.index].frozen_coordinates, all[0].frozen_coordinates, coincide)) continue;
    member.run->prepared().inputs.warnings.push_back(
        fmt::format("its frozen atoms are not where those of {} are. They go with the other atoms, so each state "
                    "samples all these places",
                    members.name(0)));
  }
}

// About a second's worth. A meeting changes no bit of a run.
std::int64_t steps_between_meetings(double atoms_on_rank, bool on_gpu) {
  const double unit = on_gpu ? 200 : 10;
  const double atom_steps = on_gpu ? 1e9 : 2e5;
  return std::llround(unit * std::max(1.0, std::floor(atom_steps / atoms_on_rank / unit)));
}

ForeignEnergy likeness_of(const std::vector<ReplicaFacts>& all) {
  if (!std::ranges::all_of(all, [&](const ReplicaFacts& one) { return have_one_hamiltonian(one, all[0]); }))
    return ForeignEnergy::kByTrial;
  return std::ranges::count(all, all[0].movable, &ReplicaFacts::movable) == std::ssize(all)
             ? ForeignEnergy::kSame
             : ForeignEnergy::kByParameters;
}

}  // namespace

Ladder make_ladder(Members& members, const std::optional<ExchangeRequest>& request, bool on_gpu) {
  const std::vector<ReplicaFacts> all = members.from_each([](Member& one) { return facts_of(one.run->prepared()); });
  refuse_obstacles(members, all, request.has_value());
  if (request) warn_of_fixed_boxes(members, all);
  if (request) warn_of_frozen_atoms(members, all);

  Ladder ladder;
  for (int i = 0; i < members.size(); ++i) {
    ladder.rungs.push_back({i, members.share(i).first, members.name(i), all[i].temperature, all[i].pressure,
                            all[i].windows, all[i].lambda_state, all[i].mass_lambda});
  }
  const ForeignEnergy likeness = likeness_of(all);
  if (std::ranges::none_of(all, &ReplicaFacts::needs_trial)) ladder.foreign_energy = likeness;
  ladder.kind = request.value_or(ExchangeRequest{})
                    .kind.value_or(likeness == ForeignEnergy::kSame ? RemKind::kTemperature : RemKind::kHamiltonian);
  if (ladder.kind == RemKind::kTemperature) std::ranges::stable_sort(ladder.rungs, {}, &Rung::temperature);

  const RunParameters& parameters = members.own().front().run->prepared().inputs.parameters;
  const ReplicaExchange exchange = parameters.exchange.value_or(ReplicaExchange{});
  ladder.interval = exchange.interval;
  ladder.first_attempt = parameters.first_step + (exchange.from_first_step ? 0 : 1);
  // With PLUMED each meeting has a search, and so its steps must not depend on the ranks.
  constexpr std::int64_t kWithPlumed = 200;
  ladder.has_plumed = all[0].has_plumed;
  ladder.meeting_interval =
      ladder.has_plumed ? kWithPlumed
                        : steps_between_meetings(1.0 * all[0].atoms * members.size() / members.job().size(), on_gpu);
  return ladder;
}

}  // namespace tessera
