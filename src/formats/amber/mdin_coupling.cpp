#include "formats/amber/mdin_coupling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "formats/amber/units.hpp"

namespace tessera::amber {
namespace {

constexpr int kMaxInterval = std::numeric_limits<int>::max();

AtomGroups one_group(std::size_t atoms) { return {{"System"}, std::vector<std::uint8_t>(atoms)}; }

// AMBER scales the box on every step. A few steps at once spare most virials, and are as smooth on this time scale.
int barostat_interval(double time_constant, double time_step) {
  constexpr double kLongest = 10;
  constexpr double kCouplingsPerTimeConstant = 50;
  return static_cast<int>(std::round(std::clamp(time_constant / time_step / kCouplingsPerTimeConstant, 1.0, kLongest)));
}

std::vector<CoupledAxes> coupled_axes(const Mdin& mdin) {
  constexpr double kCompressibilityUnit = 1e-6;
  constexpr std::array<Vec3d, 3> kAxes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  constexpr Vec3d kAll{1, 1, 1};

  const std::int64_t ntp = mdin.integer("ntp");
  const std::int64_t surface = mdin.integer("csurften");
  const std::int64_t only_axis = mdin.integer("baroscalingdir");
  if (ntp == 1 && surface != 0) mdin.fail("csurften", "needs a box that can change its shape; use ntp = 2 or 3");
  if (ntp == 3 && surface == 0) mdin.fail("ntp", "needs a plane; set csurften, to 3 for the xy plane");
  if (ntp != 2 && only_axis != 0) mdin.fail("baroscalingdir", "needs ntp = 2; set that, or remove this");

  const auto set = [&](Vec3d members) {
    return CoupledAxes{members, mdin.real("pres0"), mdin.not_negative("comp") * kCompressibilityUnit};
  };
  if (ntp == 1) return {set(kAll)};
  if (ntp == 3) return {set(kAll - kAxes[surface - 1]), set(kAxes[surface - 1])};
  if (only_axis != 0) return {set(kAxes[only_axis - 1])};
  return {set(kAxes[0]), set(kAxes[1]), set(kAxes[2])};
}

bool has_middle_thermostat(const Mdin& mdin) { return mdin.integer("ischeme") == 1 && mdin.integer("ithermostat") > 0; }

bool has_thermostat(const Mdin& mdin) {
  if (has_middle_thermostat(mdin)) return mdin.not_negative("therm_par") > 0;
  if (mdin.integer("ntt") == 2) return mdin.between("vrand", 0, kMaxInterval) > 0;
  return mdin.integer("ntt") == 3 ? mdin.real("gamma_ln") > 0 : mdin.integer("ntt") != 0;
}

// New random velocities are Langevin's kicks without any memory.
Thermostat thermostat_kind(const Mdin& mdin) {
  const std::int64_t ntt = mdin.integer("ntt");
  return ntt == 1 ? Thermostat::kWeakCoupling : ntt == 11 ? Thermostat::kVelocityRescaling : Thermostat::kLangevin;
}

void set_timing(const Mdin& mdin, ThermostatParameters& thermostat) {
  double& time_constant = thermostat.baths.front().time_constant;
  if (!has_middle_thermostat(mdin)) {
    const std::int64_t ntt = mdin.integer("ntt");
    if (ntt == 2) thermostat.interval = mdin.between("vrand", 0, kMaxInterval);
    time_constant = ntt == 2 ? 0 : ntt == 3 ? 1 / mdin.real("gamma_ln") : mdin.positive("tautp");
  } else if (mdin.integer("ithermostat") == 1) {
    time_constant = 1 / mdin.real("therm_par");
  } else {
    const double steps = 1 / (mdin.real("therm_par") * mdin.positive("dt"));
    thermostat.interval = static_cast<int>(std::clamp<double>(std::round(steps), 1, kMaxInterval));
  }
}

Barostat barostat_kind(const Mdin& mdin, Messages& messages) {
  const bool is_monte_carlo = mdin.integer("barostat") == 2;
  if (!is_monte_carlo && mdin.integer("baro_stochastic") == 0) {
    messages.warn(mdin.where("ntp"),
                  "weak coupling of the pressure gives no correct ensemble; barostat = 2 or baro_stochastic = 1 does");
    return Barostat::kWeakCoupling;
  }
  if (!has_thermostat(mdin)) mdin.fail(is_monte_carlo ? "barostat" : "baro_stochastic", "needs a thermostat; set ntt");
  return is_monte_carlo ? Barostat::kMonteCarlo : Barostat::kCellRescaling;
}

}  // namespace

std::optional<std::uint64_t> seed(const Mdin& mdin) {
  if (mdin.integer("ig") == -1) return std::nullopt;
  return static_cast<std::uint64_t>(mdin.integer("ig"));
}

std::optional<ThermostatParameters> thermostat(const Mdin& mdin, std::size_t atoms, Messages& messages) {
  const std::int64_t ntt = mdin.integer("ntt");
  const double friction = mdin.not_negative("gamma_ln");
  if (ntt != 3 && friction > 0) mdin.fail("gamma_ln", "has no effect without ntt = 3; set ntt = 3, or make it 0");
  if (ntt != 0 && mdin.integer("ischeme") == 1)
    mdin.fail("ntt", "does not go with ischeme = 1; make it 0, and set ithermostat and therm_par");
  if (mdin.integer("ischeme") == 0 && mdin.integer("ithermostat") != 0)
    messages.object(Check::kIgnoredInput, mdin.where("ithermostat"), "ithermostat has no effect without ischeme = 1");
  if (!has_thermostat(mdin)) return std::nullopt;
  if (ntt == 1)
    messages.warn(mdin.where("ntt"), "weak coupling of the temperature gives no correct ensemble; ntt = 3 or 11 does");

  ThermostatParameters thermostat{.kind = thermostat_kind(mdin),
                                  .groups = one_group(atoms),
                                  .baths = {{mdin.not_negative("temp0"), 0, {}}},
                                  .seed = seed(mdin)};
  set_timing(mdin, thermostat);
  return thermostat;
}

std::optional<BarostatParameters> barostat(const Mdin& mdin, const RunParameters& run, Messages& messages) {
  const std::int64_t ntp = mdin.integer("ntp");
  if (mdin.is_given("ntb") && (mdin.integer("ntb") == 2) != (ntp > 0)) {
    mdin.fail("ntb", fmt::format("contradicts ntp = {}; use ntb = 2 with a barostat, and only then", ntp));
  }
  if (ntp == 0) return std::nullopt;

  BarostatParameters barostat{.kind = barostat_kind(mdin, messages), .axes = coupled_axes(mdin), .seed = seed(mdin)};
  if (barostat.kind == Barostat::kMonteCarlo) {
    barostat.interval = mdin.between("mcbarint", 1, kMaxInterval);
  } else {
    barostat.time_constant = mdin.positive("taup");
    barostat.interval = barostat_interval(barostat.time_constant, run.time_step);
  }
  if (const int surface = static_cast<int>(mdin.integer("csurften")); surface > 0) {
    barostat.surface_normal = surface - 1;
    barostat.surface_tension =
        mdin.between("ninterface", 1, kMaxInterval) * mdin.real("gamma_ten") * kDynePerCentimetre;
  }
  return barostat;
}

// Restraints and frozen atoms make it needless. A thermostat that kicks each atom would put the motion back, into
// degrees of freedom that the temperature no longer counts.
std::optional<MotionRemoval> motion_removal(const Mdin& mdin, std::size_t atoms) {
  const int interval = mdin.between("nscm", 0, kMaxInterval);
  const bool is_held = mdin.integer("ntr") == 1 || mdin.integer("ibelly") == 1;
  if (interval == 0 || is_held || (has_thermostat(mdin) && thermostat_kind(mdin) == Thermostat::kLangevin))
    return std::nullopt;
  return MotionRemoval{one_group(atoms), interval};
}

}  // namespace tessera::amber
