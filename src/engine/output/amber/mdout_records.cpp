#include "engine/output/amber/mdout_records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/amber/units.hpp"

namespace tessera::mdout {
namespace {

constexpr double kSecondsPerDay = 86400;
constexpr double kSecondsPerHour = 3600;

struct Term {
  const char* name;
  double value;
};

std::string line_of(std::initializer_list<Term> terms, std::array<int, 3> name_widths, int value_width) {
  std::string line;
  for (int column = 0; const auto& [name, value] : terms)
    line += fmt::format("  {:{}}= {:{}.4f}", name, name_widths.at(column++), value, value_width);
  return line.substr(1) + '\n';
}

std::string dynamics_line(std::initializer_list<Term> terms) { return line_of(terms, {7, 8, 11}, 14); }
std::string minimiser_line(std::initializer_list<Term> terms) { return line_of(terms, {8, 8, 11}, 13); }
std::string last_column(Term term) { return std::string(51, ' ') + line_of({term}, {11}, 14); }

struct Gradient {
  double rms = 0;
  double largest = 0;  // component
  int atom = 0;
};

Gradient gradient_of(const std::vector<Vec3d>& forces) {
  Gradient gradient;
  for (int atom = 0; atom < std::ssize(forces); ++atom) {
    const Vec3d force = forces[atom];
    gradient.rms += norm2(force);
    const double largest = std::max({std::abs(force.x), std::abs(force.y), std::abs(force.z)});
    if (largest > gradient.largest) gradient = {gradient.rms, largest, atom};
  }
  return {std::sqrt(gradient.rms / (3 * static_cast<double>(forces.size()))) / amber::kForce,
          gradient.largest / amber::kForce, gradient.atom};
}

double seconds_per_step(const Speed& speed) { return speed.time_step / 1000 * kSecondsPerDay / speed.ns_per_day; }

std::string speed_lines(const Speed& speed, std::string_view margin) {
  return fmt::format(
      "{0}Average timings for all steps:\n"
      "|     Elapsed(s) = {1:10.2f} Per Step(ms) = {2:10.2f}\n"
      "|         ns/day = {3:10.2f}   seconds/ns = {4:10.2f}\n",
      margin, static_cast<double>(speed.steps) * seconds_per_step(speed), 1000 * seconds_per_step(speed),
      speed.ns_per_day, kSecondsPerDay / speed.ns_per_day);
}

}  // namespace

std::string section(std::string_view title) { return fmt::format("\n{0:-<80}\n   {1}\n{0:-<80}\n\n", "", title); }

Records::Records(const Inputs& inputs)
    : inputs_(inputs),
      has_cmap_(!inputs.system.cmap_grids.empty()),
      has_external_(inputs.parameters.electric_field || !inputs.parameters.plugins.empty() ||
                    !inputs.parameters.biases.plumed.empty()) {}

// process_mdout.perl stops at a line that it does not know, so those come last.
std::string Records::of_dynamics(std::int64_t step, const Values& values) const {
  std::string text = fmt::format("\n NSTEP = {:8}   TIME(PS) = {:11.3f}  TEMP(K) = {:8.2f}  PRESS = {:7.1f}\n", step,
                                 inputs_.parameters.time_at(step), values[kTemperature], values[kPressure]);
  text += dynamics_line({{"Etot", values[kTotal]}, {"EKtot", values[kKinetic]}, {"EPtot", values[kPotential]}});
  text += dynamics_line({{"BOND", values[kBond]}, {"ANGLE", values[kAngle]}, {"DIHED", values[kDihedral]}});
  text += dynamics_line({{"1-4 NB", values[kLj14]}, {"1-4 EEL", values[kCoulomb14]}, {"VDWAALS", values[kLj]}});
  text += dynamics_line({{"EELEC", values[kCoulomb]}, {"EHBOND", 0}, {"RESTRAINT", values[kRestraint]}});
  if (values[kRestraint] != 0) text += dynamics_line({{"EAMBER (non-restraint)  ", values[kUnrestrained]}});
  if (inputs_.parameters.barostat) {
    text += dynamics_line({{"EKCMT", values[kKinetic]}, {"VIRIAL", values[kVirial]}, {"VOLUME", values[kVolume]}});
    text += last_column({"Density", values[kDensity]});
  }
  if (inputs_.parameters.amber_output.value().surfaces > 0) text += last_column({"SURFTEN", values[kSurfaceTension]});
  if (has_cmap_) text += dynamics_line({{"CMAP", values[kCmap]}});
  if (has_external_) text += dynamics_line({{"EXTERN", values[kExternal]}});
  return text + fmt::format(" {:-<78}\n\n", "");
}

std::string Records::of_averages(std::int64_t step, const RunningSums& sums) const {
  Values means{};
  Values fluctuations{};
  for (std::size_t field = 0; field < means.size(); ++field) {
    means[field] = sums.mean(field);
    fluctuations[field] = sums.rms_fluctuation(field);
  }
  return fmt::format(
      "\n      A V E R A G E S   O V E R {:7} S T E P S\n\n{}\n      R M S  F L U C T U A T I O N S\n\n{}",
      sums.count(), of_dynamics(step, means), of_dynamics(step, fluctuations));
}

std::string Records::of_minimiser(std::int64_t cycle, const Values& values, const std::vector<Vec3d>& forces) const {
  const Gradient gradient = gradient_of(forces);
  std::string_view name;
  inputs_.system.for_each_atom([&](const Atom& atom, int number) {
    if (number == gradient.atom) name = atom.name;
  });
  std::string text = "\n\n   NSTEP       ENERGY          RMS            GMAX         NAME    NUMBER\n";
  text += fmt::format(" {:6}    {:13.4E}  {:13.4E}  {:13.4E}     {:4}  {:7}\n\n", cycle, values[kPotential],
                      gradient.rms, gradient.largest, name, gradient.atom + 1);
  text += minimiser_line({{"BOND", values[kBond]}, {"ANGLE", values[kAngle]}, {"DIHED", values[kDihedral]}});
  text += minimiser_line({{"VDWAALS", values[kLj]}, {"EEL", values[kCoulomb]}, {"HBOND", 0}});
  text +=
      minimiser_line({{"1-4 VDW", values[kLj14]}, {"1-4 EEL", values[kCoulomb14]}, {"RESTRAINT", values[kRestraint]}});
  if (has_cmap_) text += minimiser_line({{"CMAP", values[kCmap]}});
  if (has_external_) text += minimiser_line({{"EXTERN", values[kExternal]}});
  if (values[kRestraint] != 0) text += minimiser_line({{"EAMBER", values[kUnrestrained]}});
  return text;
}

std::string progress(const Speed& speed, std::int64_t done, std::int64_t total) {
  constexpr double kSecondsPerMinute = 60;
  const double seconds = static_cast<double>(total - done) * seconds_per_step(speed);
  const auto [unit, name] = seconds > kSecondsPerHour     ? std::pair(kSecondsPerHour, "hours")
                            : seconds > kSecondsPerMinute ? std::pair(kSecondsPerMinute, "minutes")
                                                          : std::pair(1.0, "seconds");
  return fmt::format(
      "| Current Timing Info\n| -------------------\n| Total steps : {:9} | Completed : {:9} | Remaining : {:9}\n|\n"
      "{}|\n| Estimated time remaining: {:9.1f} {}.\n {:-<78}\n",
      total, done, total - done, speed_lines(speed, "| "), seconds / unit, name, "");
}

std::string timings(const std::optional<Speed>& speed, double set_up_seconds, double total_seconds) {
  std::string text = section("5.  TIMINGS");
  if (speed) {
    text += fmt::format("|  Final Performance Info:\n|     {0:-<53}\n{1}|     {0:-<53}\n\n", "",
                        speed_lines(*speed, "|     "));
  }
  return text + fmt::format(
                    "|  Setup wall time:    {:8.0f}    seconds\n|  NonSetup wall time: {:8.0f}    seconds\n"
                    "|  Total wall time:    {:8.0f}    seconds {:8.2f} hours\n",
                    set_up_seconds, total_seconds - set_up_seconds, total_seconds, total_seconds / kSecondsPerHour);
}

}  // namespace tessera::mdout
