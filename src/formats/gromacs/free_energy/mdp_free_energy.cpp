#include "formats/gromacs/free_energy/mdp_free_energy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "formats/gromacs/mdp_inert_keys.hpp"

namespace tessera {
namespace {

constexpr int kMaxStates = 1024;

std::string list_key(int which) { return fmt::format("{}-lambdas", kLambdaNames[which]); }

// Returns the first key that has a list.
std::string read_lists(const Mdp& mdp, std::array<std::vector<double>, kLambdaCount>& lists) {
  std::string first;
  std::size_t states = 0;
  for (int which = 0; which < kLambdaCount; ++which) {
    const std::string key = list_key(which);
    const std::vector<double>& list = lists[which] = mdp.reals(key);
    if (list.empty()) continue;
    if (list.size() > kMaxStates)
      throw InputError(mdp.where(key), fmt::format("{} has over {} values; use fewer states", key, kMaxStates));
    if (std::ranges::min(list) < 0 || std::ranges::max(list) > 1)
      mdp.fail(key, "is out of range; use values from 0 to 1");
    if (states > 0 && list.size() != states)
      mdp.fail(key,
               fmt::format("has {} values, and {} has {}; make the lists equally long", list.size(), first, states));
    if (states == 0) first = key;
    states = list.size();
  }
  return first;
}

void read_start(const Mdp& mdp, std::size_t states, const std::string& list, FreeEnergyParameters& parameters) {
  const std::int64_t state = mdp.integer("init-lambda-state");
  const double start = mdp.real("init-lambda");
  if (state == -1 && start < 0) mdp.fail("free-energy", "needs a place to start; set init-lambda-state or init-lambda");
  if (state != -1 && start >= 0) mdp.fail("init-lambda", "contradicts init-lambda-state; remove one of them");
  if (start > 1) mdp.fail("init-lambda", "is out of range; use 0 to 1");
  parameters.start = std::max(start, 0.0);
  if (state == -1) return;
  if (states == 0) mdp.fail("init-lambda-state", "names a state, but there are none; list them, as in fep-lambdas");
  if (state < 0 || std::cmp_greater_equal(state, states))
    mdp.fail("init-lambda-state", fmt::format("is out of range; {} has the states 0 to {}", list, states - 1));
  parameters.state = static_cast<int>(state);
}

void read_states(const Mdp& mdp, FreeEnergyParameters& parameters) {
  std::array<std::vector<double>, kLambdaCount> lists;
  const std::string first = read_lists(mdp, lists);
  const std::size_t states = std::ranges::max(lists, {}, &std::vector<double>::size).size();
  read_start(mdp, states, first, parameters);
  for (int which = 0; which < kLambdaCount; ++which) parameters.has_derivative[which] = !lists[which].empty();
  if (states == 0) parameters.has_derivative.front() = true;
  lists.front().resize(states, parameters.start);
  parameters.states.resize(states);
  for (std::size_t state = 0; state < states; ++state) {
    for (int which = 0; which < kLambdaCount; ++which)
      parameters.states[state].values[which] = lists[lists[which].empty() ? 0 : which][state];
  }
}

SoftCore soft_core(const Mdp& mdp, bool has_one_lambda) {
  if (mdp.is("sc-function", "gapsys")) {
    return {.is_gapsys = true,
            .lj_scale = mdp.not_negative("sc-gapsys-scale-linpoint-lj"),
            .coulomb_scale = mdp.not_negative("sc-gapsys-scale-linpoint-q"),
            .default_sigma = mdp.not_negative("sc-gapsys-sigma-lj")};
  }
  const double alpha = mdp.not_negative("sc-alpha");
  if (alpha == 0) return {};
  if (mdp.real("sc-r-power") != 6) mdp.fail("sc-r-power", "is not supported, here or by GROMACS; make it 6");
  const double sigma = mdp.not_negative("sc-sigma");
  // With one lambda, charges and Lennard-Jones vanish together.
  const bool softens_coulomb = has_one_lambda || mdp.is("sc-coul", "yes");
  return {.lj_scale = alpha,
          .coulomb_scale = softens_coulomb ? alpha : 0,
          .power = mdp.integer_between("sc-power", 1, 2),
          .default_sigma = sigma,
          .least_sigma = softens_coulomb ? sigma : 0};
}

void read_output(const Mdp& mdp, FreeEnergyParameters& parameters) {
  const int neighbours = mdp.integer_between("calc-lambda-neighbors", -1, std::numeric_limits<int>::max());
  if (neighbours >= 0) parameters.neighbours = std::min(neighbours, kMaxStates);
  parameters.prints_derivatives = mdp.is("dhdl-derivatives", "yes");
  if (!mdp.is("dhdl-print-energy", "no")) parameters.printed_energy = PrintedEnergy::kTotal;
  if (mdp.is("dhdl-print-energy", "potential")) parameters.printed_energy = PrintedEnergy::kPotential;
}

MoleculeCoupling::End coupled_end(const Mdp& mdp, std::string_view key) {
  const bool has_both = mdp.is(key, "vdw-q");
  return {.has_lj = has_both || mdp.is(key, "vdw"), .has_charges = has_both || mdp.is(key, "q")};
}

}  // namespace

std::optional<FreeEnergyParameters> free_energy_parameters(const Mdp& mdp) {
  if (!perturbs(mdp)) return std::nullopt;
  FreeEnergyParameters parameters;
  read_states(mdp, parameters);
  const auto& own = parameters.has_derivative;
  parameters.soft_core = soft_core(mdp, std::count(own.begin() + 1, own.end(), true) == 0);
  read_output(mdp, parameters);
  if (mdp.purpose() == Purpose::kFrames) parameters.interval = 1;
  if (mdp.purpose() == Purpose::kRun && !minimises(mdp)) {
    parameters.rate = mdp.real("delta-lambda");
    parameters.interval = mdp.count("nstdhdl");
  }
  return parameters;
}

std::optional<MoleculeCoupling> molecule_coupling(const Mdp& mdp) {
  if (!perturbs(mdp) || !mdp.is_given("couple-moltype")) return std::nullopt;
  return MoleculeCoupling{std::string(mdp.text("couple-moltype")),
                          {coupled_end(mdp, "couple-lambda0"), coupled_end(mdp, "couple-lambda1")},
                          mdp.is("couple-intramol", "yes")};
}

}  // namespace tessera
