#include "formats/gromacs/mdp_coupling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "formats/gromacs/mdp_box_directions.hpp"
#include "formats/gromacs/mdp_inert_keys.hpp"
#include "formats/soundness/soundness.hpp"
#include "formats/text.hpp"

namespace tessera {
namespace {

constexpr int kMaxInterval = std::numeric_limits<int>::max();
constexpr int kMostStepsByDefault = 100;

int steps_within(const Mdp& mdp, double time, int most) {
  constexpr double kRoundingAllowance = 1e-3;
  return static_cast<int>(std::clamp<double>(time / mdp.positive("dt") + kRoundingAllowance, 1, most));
}

// Unless it is given, as in GROMACS 2026: the largest divisor of 100 that is no longer than `longest`, in ps.
int coupling_interval(const Mdp& mdp, std::string_view name, double longest) {
  if (const int given = mdp.integer_between(name, -1, kMaxInterval); given > 0) return given;
  int interval = steps_within(mdp, longest, kMostStepsByDefault);
  while (kMostStepsByDefault % interval != 0) --interval;
  return interval;
}

// Coupling that is too rare gives wrong fluctuations, or is unstable.
int shortened(const Mdp& mdp, std::string_view name, int asked, double longest, Messages& messages) {
  const int interval = steps_within(mdp, longest, asked);
  if (interval < asked)
    mdp.warn(name, fmt::format("is too long for the time constant; {} is used", interval), messages);
  return interval;
}

void expect_one_per_group(const Mdp& mdp, std::string_view name, std::size_t groups) {
  const std::size_t values = split_words(mdp.text(name)).size();
  if (values == groups) return;
  throw InputError(mdp.where(mdp.is_given(name) ? name : "tc-grps"),
                   fmt::format("{} has {} values and tc-grps {}; give one for each group", name, values, groups));
}

std::vector<HeatBath> heat_baths(const Mdp& mdp, Thermostat kind, std::size_t groups) {
  for (const std::string_view name : {"ref-t", "tau-t"}) expect_one_per_group(mdp, name, groups);
  const std::vector<double> temperatures = mdp.reals("ref-t");
  const std::vector<double> time_constants = mdp.reals("tau-t");
  std::vector<HeatBath> baths;
  for (std::size_t group = 0; group < groups; ++group) {
    if (temperatures[group] < 0) mdp.fail("ref-t", "is out of range; make each temperature 0 or more");
    // Only velocity rescaling takes a time constant of 0 to mean "at once".
    const bool is_uncoupled = time_constants[group] == 0 && kind != Thermostat::kVelocityRescaling;
    baths.push_back({temperatures[group], is_uncoupled ? -1 : time_constants[group], {}});
  }
  return baths;
}

bool anneals(const Mdp& mdp) {
  return std::ranges::any_of(split_words(mdp.text("annealing")), [](auto mode) { return !lists_word("no", mode); });
}

// Those of all groups, one group after another.
std::vector<TemperaturePoint> annealing_points(const Mdp& mdp) {
  const std::vector<double> counts = mdp.reals("annealing-npoints");
  if (std::ranges::any_of(counts, [](double count) { return count < 0 || count != std::round(count); })) {
    mdp.fail("annealing-npoints", "is not valid; write whole numbers, 0 or more");
  }
  const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
  for (const std::string_view name : {"annealing-time", "annealing-temp"}) {
    if (mdp.reals(name).size() != total)
      mdp.fail(name, fmt::format("does not match annealing-npoints; give {} values", total));
  }
  const std::vector<double> temperatures = mdp.reals("annealing-temp");
  std::vector<TemperaturePoint> points;
  for (const double time : mdp.reals("annealing-time")) {
    points.push_back({time, temperatures[points.size()]});
    if (points.back().temperature < 0) mdp.fail("annealing-temp", "is out of range; make each temperature 0 or more");
  }
  return points;
}

void anneal(const Mdp& mdp, std::string_view mode, std::span<const TemperaturePoint> points, HeatBath& bath) {
  if (!lists_word("no single periodic", mode)) mdp.fail("annealing", "is not valid; use no, single or periodic");
  if (lists_word("no", mode)) return;
  if (points.size() < 2) mdp.fail("annealing-npoints", "is too few; give each group that anneals at least 2 points");
  if (!std::ranges::is_sorted(points, {}, &TemperaturePoint::time)) {
    mdp.fail("annealing-time", "is out of order; sort each group's times");
  }
  bath.annealing.assign(points.begin(), points.end());
  if (lists_word("periodic", mode)) bath.annealing_period = points.back().time;
}

void add_annealing(const Mdp& mdp, std::vector<HeatBath>& baths, Messages& messages) {
  for (const std::string_view name : {"annealing", "annealing-npoints"}) expect_one_per_group(mdp, name, baths.size());
  const std::vector<std::string_view> modes = split_words(mdp.text("annealing"));
  const std::vector<double> counts = mdp.reals("annealing-npoints");
  const std::vector<TemperaturePoint> points = annealing_points(mdp);
  std::size_t first = 0;
  for (std::size_t group = 0; group < baths.size(); ++group) {
    const auto count = static_cast<std::size_t>(counts[group]);
    anneal(mdp, modes[group], std::span(points).subspan(first, count), baths[group]);
    first += count;
  }
  const auto starts_late = [&](const HeatBath& bath) {
    return !bath.annealing.empty() && bath.annealing.front().time > mdp.real("tinit");
  };
  if (std::ranges::any_of(baths, starts_late)) {
    mdp.object(Check::kCoupling, "annealing-time",
               "starts after tinit, and ref-t does not fill the gap; add a point at tinit", messages);
  }
}

std::optional<Thermostat> thermostat_kind(const Mdp& mdp, Messages& messages) {
  if (mdp.is("integrator", "sd")) {
    if (!mdp.is("tcoupl", "no")) messages.notes.emplace_back("tcoupl is ignored, since sd sets the temperature itself");
    return Thermostat::kLangevin;
  }
  if (mdp.is("tcoupl", "no")) return std::nullopt;
  if (mdp.is("tcoupl", "V-rescale")) return Thermostat::kVelocityRescaling;
  if (mdp.is("tcoupl", "Nose-Hoover")) return Thermostat::kNoseHoover;
  mdp.warn("tcoupl", "gives no correct ensemble; use V-rescale for production", messages);
  return Thermostat::kWeakCoupling;
}

bool have_one_temperature(const HeatBath& a, const HeatBath& b) {
  if (a.annealing.empty() && b.annealing.empty()) return a.temperature == b.temperature;
  const auto are_equal = [](TemperaturePoint p, TemperaturePoint q) {
    return p.time == q.time && p.temperature == q.temperature;
  };
  return a.annealing_period == b.annealing_period && std::ranges::equal(a.annealing, b.annealing, are_equal);
}

void check_ensemble_temperature(const Mdp& mdp, const std::optional<ThermostatParameters>& thermostat,
                                Messages& messages) {
  if (!thermostat) {
    // Otherwise the thermostat has a fault of its own.
    if (mdp.is("tcoupl", "no") && !mdp.is("integrator", "sd"))
      mdp.fail("pcoupl", "needs a temperature; add tcoupl = V-rescale, with its groups");
    return;
  }
  const HeatBath& first = thermostat->baths.front();
  if (mdp.is("ensemble-temperature-setting", "constant")) {
    if (mdp.real("ensemble-temperature") != first.temperature)
      mdp.fail("ensemble-temperature-setting", "is supported only at the first value of ref-t");
  } else if (!std::ranges::all_of(thermostat->baths,
                                  [&](const HeatBath& bath) { return have_one_temperature(bath, first); })) {
    mdp.object(Check::kCoupling, "pcoupl",
               "needs one temperature, and would take the first group's; give all groups the same", messages);
  }
}

}  // namespace

GroupNames named_groups(const Mdp& mdp, std::string_view key) {
  return {key, split_words(mdp.text(key)), mdp.where(key)};
}

std::optional<ThermostatParameters> thermostat(const Mdp& mdp, IndexGroups& groups, Messages& messages) {
  const std::optional<Thermostat> kind = thermostat_kind(mdp, messages);
  if (!kind) {
    if (anneals(mdp)) mdp.fail("annealing", "needs a thermostat; set tcoupl");
    return std::nullopt;
  }
  const bool is_langevin = kind == Thermostat::kLangevin;
  const GroupNames named = named_groups(mdp, "tc-grps");
  if (named.names.empty()) {
    mdp.fail(is_langevin ? "integrator" : "tcoupl", "needs groups; add tc-grps = System, with tau-t and ref-t");
  }

  ThermostatParameters thermostat;
  thermostat.kind = *kind;
  mdp.faults().attempt([&] { thermostat.groups = groups.partition(named, Leftovers::kAreAnError); });
  thermostat.baths = heat_baths(mdp, *kind, named.names.size());
  if (anneals(mdp)) add_annealing(mdp, thermostat.baths, messages);
  const double shortest = shortest_time_constant(thermostat.baths);
  if (kind == Thermostat::kVelocityRescaling) {
    // It is right at any interval, and takes weak coupling's by default.
    thermostat.interval = coupling_interval(mdp, "nsttcouple", shortest / couplings_needed(Thermostat::kWeakCoupling));
  } else if (!is_langevin) {
    const double longest = shortest / couplings_needed(*kind);
    thermostat.interval =
        shortened(mdp, "nsttcouple", coupling_interval(mdp, "nsttcouple", longest), longest, messages);
  }
  if (!is_inert(mdp, "nh-chain-length"))
    thermostat.chain_length = std::max(1, mdp.integer_between("nh-chain-length", 0, kMaxChainLength));
  thermostat.seed = mdp.seed("ld-seed");
  return thermostat;
}

std::optional<BarostatParameters> barostat(const Mdp& mdp, const std::optional<ThermostatParameters>& thermostat,
                                           Messages& messages) {
  if (mdp.is("pcoupl", "no")) return std::nullopt;
  BarostatParameters barostat;
  if (mdp.is("pcoupl", "Berendsen")) {
    barostat.kind = Barostat::kWeakCoupling;
    mdp.warn("pcoupl", "gives no correct ensemble; use C-rescale for production", messages);
  } else {
    barostat.kind = mdp.is("pcoupl", "C-rescale") ? Barostat::kCellRescaling : Barostat::kParrinelloRahman;
    if (barostat.kind == Barostat::kCellRescaling) check_ensemble_temperature(mdp, thermostat, messages);
  }
  barostat.time_constant = mdp.positive("tau-p");
  set_box_directions(mdp, barostat);
  const int asked =
      coupling_interval(mdp, "nstpcouple", barostat.time_constant / couplings_needed(Barostat::kCellRescaling));
  barostat.interval =
      shortened(mdp, "nstpcouple", asked, barostat.time_constant / couplings_needed(barostat.kind), messages);
  barostat.seed = mdp.seed("ld-seed");
  return barostat;
}

std::optional<MotionRemoval> motion_removal(const Mdp& mdp, IndexGroups& groups, Messages& messages) {
  if (mdp.is("comm-mode", "None") || mdp.integer("nstcomm") == 0) return std::nullopt;
  const int interval = mdp.integer_between("nstcomm", 0, kMaxInterval);
  const bool angular = mdp.is("comm-mode", "Angular");
  if (angular) mdp.warn("comm-mode", "suits only molecules that stay together, away from their images", messages);
  return MotionRemoval{groups.partition(named_groups(mdp, "comm-grps"), Leftovers::kFormRestGroup), interval, angular};
}

}  // namespace tessera
