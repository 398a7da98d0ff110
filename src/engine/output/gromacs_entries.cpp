// Scripts choose terms by number, so each is there exactly when GROMACS would write it.
#include <fmt/core.h>

#include <algorithm>

#include "core/stretch.hpp"
#include "engine/integration/annealing.hpp"
#include "engine/output/energy_entries.hpp"
#include "engine/output/terms_present.hpp"

namespace tessera {
namespace {

using Row = const EnergyRow&;

constexpr std::string_view kAxes = "XYZ";
constexpr std::array kTilts{"YX", "ZX", "ZY"};

double pressure(Row row, int i, int j) { return row.observables.pressure(i, j); }

double short_ranged_lj(Row row) { return row.observables.part(EnergyTerm::kLj) - row.observables.lj_reciprocal; }
double short_ranged_coulomb(Row row) { return row.observables.part(EnergyTerm::kCoulomb) - row.observables.reciprocal; }

class EntryList {
 public:
  EntryList(const Inputs& inputs, const Report& report, Row any)
      : system_(inputs.system),
        run_(inputs.parameters),
        report_(report),
        first_volume_(inputs.state.box.volume()),
        present_(terms_present(system_)),
        is_dynamics_(any.kinetic.has_value()),
        is_run_(is_dynamics_ || run_.minimisation) {
    add_bonded_terms();
    add_nonbonded_terms();
    add_totals(any);
    if (is_run_) add_pressure();
    add_lambda_derivatives();
    if (is_run_) add_constraint_error();

    are_details_ = true;
    if (is_run_ ? run_.barostat.has_value() : run_.optional_terms.box_of_frames) add_box();
    if (is_run_) add_tensors();
    if (has_piston()) add_box_velocities(*run_.barostat);
    for (int place = 0; place < report_.size(); ++place) {
      if (is_run_ && is_dipole_of_slab(report_.quantities[place].label)) add(reported_entry(report_, place));
    }
    run_.walls ? add_groups_with_walls() : add_reported(true);
    if (is_run_) add_temperatures();
    if (run_.thermostat) add_coupling(*run_.thermostat);
    add_reported(false);

    are_details_ = false;
    const bool counts_field = run_.electric_field && (run_.electric_field->counts_energy || run_.minimisation);
    if (!run_.plugins.empty() || !run_.biases.plumed.empty() || counts_field)
      add_part("External", EnergyTerm::kExternal);
  }

  EnergyEntries entries;

 private:
  void add(EnergyEntry entry) {
    entry.is_detail = are_details_;
    entries.push_back(std::move(entry));
  }

  void add(std::string name, std::string unit, std::function<double(Row)> of, bool is_wanted = true) {
    add({std::move(name), std::move(unit), std::move(of), is_wanted});
  }

  void add_part(const char* name, EnergyTerm term) {
    add(name, kEnergyUnit, [term](Row row) { return row.observables.part(term); });
  }

  void add_if_present(const char* name, EnergyTerm term) {
    if (present_.contains(term)) add_part(name, term);
  }

  void add_bonded_terms() {
    using enum EnergyTerm;
    add_if_present("Bond", kBond);
    add_if_present("G96Bond", kQuarticBond);
    add_if_present("Morse", kMorseBond);
    add_if_present("Cubic Bonds", kCubicBond);
    if (std::ranges::any_of(system_.molecule_types, &MoleculeType::has_connections))
      add("Connect Bonds", kEnergyUnit, [](Row /*row*/) { return 0.0; });
    add_if_present("Harmonic Pot.", kSpring);
    add_if_present("FENE Bonds", kFeneBond);
    add_if_present("Restraint Pot.", kDistanceRestraint);
    add_if_present("Angle", kAngle);
    add_if_present("G96Angle", kCosineAngle);
    add_if_present("Restr. Angles", kRestrictedAngle);
    add_if_present("Bond-Cross", kBondCross);
    add_if_present("BA-Cross", kBondAngleCross);
    add_if_present("U-B", kUreyBradley);
    add_if_present("Quartic Angles", kQuarticAngle);
    add_if_present("Proper Dih.", kDihedral);
    add_if_present("Ryckaert-Bell.", kRyckaertBellemans);
    add_if_present("Restr. Dih.", kRestrictedDihedral);
    add_if_present("CBT Dih.", kBendingTorsion);
    add_if_present("Fourier Dih.", kFourierDihedral);
    add_if_present("Improper Dih.", kHarmonicImproper);
    add_if_present("Per. Imp. Dih.", kPeriodicImproper);
    add_if_present("CMAP Dih.", kCmap);
    add_if_present("LJ-14", kLj14);
    add_if_present("Coulomb-14", kCoulomb14);
  }

  void add_nonbonded_terms() {
    using enum EnergyTerm;
    add("LJ (SR)", kEnergyUnit, short_ranged_lj);
    if (corrects_dispersion()) add_part("Disper. corr.", kDispersionCorrection);
    add("Coulomb (SR)", kEnergyUnit, short_ranged_coulomb);
    if (run_.nonbonded.electrostatics == Electrostatics::kPme)
      add("Coul. recip.", kEnergyUnit, [](Row row) { return row.observables.reciprocal; });
    if (run_.nonbonded.long_dispersion)
      add("LJ recip.", kEnergyUnit, [](Row row) { return row.observables.lj_reciprocal; });
    add_if_present("Position Rest.", kRestraint);
    add_if_present("Flat-b. P-R.", kFlatBottomedRestraint);
    for (int place = 0; place < report_.size(); ++place) {
      if (report_.quantities[place].label != kViolationLabel) continue;
      add_part("Dis. Rest.", kNmrRestraint);
      add(reported_entry(report_, place));
    }
    add_if_present("Angle Rest.", kAngleRestraint);
    add_if_present("Angle Rest. Z", kTiltRestraint);
    add_if_present("Dih. Rest.", kTorsionRestraint);
    if (run_.biases.pull) add_part("COM Pull En.", kPull);
  }

  void add_totals(Row any) {
    add("Potential", kEnergyUnit, [](Row row) { return row.observables.potential(); });
    if (!is_dynamics_) return;
    add(entry_of("Kinetic En.", kEnergyUnit, &EnergyRow::kinetic, true));
    add(entry_of("Total Energy", kEnergyUnit, &EnergyRow::total, true));
    // GROMACS counts a piston's energy from an empty box, and not from the first one.
    const double offset = has_piston() ? work_per_volume() * first_volume_ : 0;
    add(
        "Conserved En.", kEnergyUnit, [offset](Row row) { return row.conserved.value_or(0) + offset; },
        any.conserved && (run_.thermostat || run_.barostat));
    add(entry_of("Temperature", "K", &EnergyRow::temperature, true));
  }

  void add_pressure() {
    if (corrects_dispersion()) {
      add("Pres. DC", "bar", [](Row row) {
        return -2 * row.observables.dispersion_virial / row.observables.volume * kBarPerEnergyDensity;
      });
    }
    add("Pressure", "bar",
        [](Row row) { return (pressure(row, 0, 0) + pressure(row, 1, 1) + pressure(row, 2, 2)) / 3; });
  }

  [[nodiscard]] bool is_lambda_derivative(int place) const {
    return run_.free_energy && place >= report_.first_of_free_energy &&
           place < report_.first_of_free_energy + kLambdaCount;
  }

  void add_lambda_derivatives() {
    for (int place = 0; place < report_.size(); ++place) {
      if (is_lambda_derivative(place)) add(reported_entry(report_, place));
    }
  }

  void add_constraint_error() {
    double constraints = 0;
    for (const auto [type, copies] : system_.blocks)
      constraints += copies * static_cast<double>(system_.molecule_types[type].constraints.size());
    if (constraints == 0) return;
    add(
        "Constr. rmsd", "",
        [constraints](Row row) { return std::sqrt(row.observables.constraint_error / constraints); },
        run_.optional_terms.constraint_error);
  }

  void add_box() {
    for (int axis = 0; axis < 3; ++axis) {
      add(fmt::format(fmt::runtime(run_.shears() ? "Box-{0}{0}" : "Box-{0}"), kAxes[axis]), "nm",
          [axis](Row row) { return row.observables.box_lengths[axis]; });
    }
    for (int i = 0; run_.shears() && i < 3; ++i)
      add(fmt::format("Box-{}", kTilts[i]), "nm", [i](Row row) { return row.observables.box_tilts[i]; });
    add(entry_of("Volume", "nm^3", &EnergyRow::volume, true));
    add(entry_of("Density", "kg/m^3", &EnergyRow::density, true));
    if (!run_.barostat) return;

    const auto work = [factor = work_per_volume()](Row row) { return factor * row.observables.volume; };
    add("pV", kEnergyUnit, work);
    add("Enthalpy", kEnergyUnit, [work](Row row) { return row.total.value_or(0) + work(row); });
  }

  void add_tensor(const char* name, const char* unit, double (*element)(Row, int, int)) {
    for (int i = 0; i < 3; ++i) {
      for (int j = 0; j < 3; ++j)
        add(fmt::format("{}-{}{}", name, kAxes[i], kAxes[j]), unit, [=](Row row) { return element(row, i, j); });
    }
  }

  void add_tensors() {
    add_tensor("Vir", kEnergyUnit, [](Row row, int i, int j) { return row.observables.virial_at(i, j); });
    add_tensor("Pres", "bar", pressure);
    add("#Surf*SurfTen", "bar nm", [](Row row) {
      return (pressure(row, 2, 2) - (pressure(row, 0, 0) + pressure(row, 1, 1)) / 2) * row.observables.box_lengths.z;
    });
  }

  void add_box_velocities(const BarostatParameters& barostat) {
    const double period = barostat.interval * run_.time_step;
    for (int axis = 0; axis < 3; ++axis) {
      add(fmt::format("Box-Vel-{0}{0}", kAxes[axis]), "nm/ps", [=](Row row) {
        return row.observables.strain_per_period[axis] * row.observables.box_lengths[axis] / period;
      });
    }
    for (int i = 0; barostat.shears() && i < 3; ++i) {
      add(fmt::format("Box-Vel-{}", kTilts[i]), "nm/ps", [=](Row row) {
        const Observables& now = row.observables;
        const Vec3d vector = i == 0 ? Vec3d{now.box_tilts.x, now.box_lengths.y, 0}
                                    : Vec3d{now.box_tilts.y, now.box_tilts.z, now.box_lengths.z};
        return Stretch{now.strain_per_period, now.shear_per_period}.of(vector)[i / 2] / period;
      });
    }
  }

  // Either the energies between groups, or all else.
  void add_reported(bool between_groups) {
    const bool has_groups = run_.walls || (run_.energy_groups && run_.energy_groups->names.size() > 1);
    for (int place = 0; place < report_.size(); ++place) {
      const std::string& label = report_.quantities[place].label;
      if (is_run_ && is_dipole_of_slab(label)) continue;
      const bool is_listed = label.starts_with("Coul-14:") || label.starts_with("LJ-14:");
      const bool is_short_ranged = label.starts_with("Coul-SR:") || label.starts_with("LJ-SR:");
      if (is_lambda_derivative(place)) continue;
      if (label == kViolationLabel || (is_listed && !present_.contains(EnergyTerm::kLj14))) continue;
      if ((has_groups && (is_listed || is_short_ranged)) == between_groups) add(reported_entry(report_, place));
    }
  }

  // Each wall counts as a further group, and every pair of groups has every term.
  void add_groups_with_walls() {
    std::vector<std::string> names = run_.energy_groups ? run_.energy_groups->names : std::vector<std::string>{"rest"};
    names.insert(names.end(), {"wall0", "wall1"});
    for (auto one = names.begin(); one != names.end(); ++one) {
      for (auto other = one; other != names.end(); ++other) {
        for (const std::string_view part : {"Coul-SR", "LJ-SR", "Coul-14", "LJ-14"}) {
          if (part.ends_with("14") && !present_.contains(EnergyTerm::kLj14)) continue;
          const std::string label = fmt::format("{}:{}-{}", part, *one, *other);
          add(label, kEnergyUnit,
              !run_.energy_groups && other == names.begin() ? without_walls(part) : reported(label));
        }
      }
    }
  }

  // Zero if no force reports it.
  [[nodiscard]] std::function<double(Row)> reported(const std::string& label) const {
    const auto found = std::ranges::find(report_.quantities, label, &Quantity::label);
    if (found == report_.quantities.end()) return [](Row /*row*/) { return 0.0; };
    return reported_entry(report_, static_cast<int>(found - report_.quantities.begin())).of;
  }

  [[nodiscard]] std::function<double(Row)> without_walls(std::string_view part) const {
    if (part == "Coul-SR") return short_ranged_coulomb;
    if (part == "LJ-SR") {
      return [lower = reported("LJ-SR:rest-wall0"), upper = reported("LJ-SR:rest-wall1")](Row row) {
        return short_ranged_lj(row) - lower(row) - upper(row);
      };
    }
    return [term = part == "LJ-14" ? EnergyTerm::kLj14 : EnergyTerm::kCoulomb14](Row row) {
      return row.observables.part(term);
    };
  }

  // A minimisation has them too, at zero.
  void add_temperatures() {
    const AtomGroups* const groups = run_.temperature_groups();
    const std::vector<std::string> names = groups != nullptr ? groups->names : std::vector<std::string>{"rest"};
    for (std::size_t i = 0; i < names.size(); ++i)
      add("T-" + names[i], "K", [i](Row row) { return row.temperatures.empty() ? 0 : row.temperatures[i]; });
  }

  void add_coupling(const ThermostatParameters& thermostat) {
    const double period = thermostat.interval * run_.time_step;
    for (std::size_t i = 0; i < thermostat.baths.size(); ++i) {
      const std::string& group = thermostat.groups.names[i];
      if (thermostat.kind == Thermostat::kNoseHoover) {
        const bool is_wanted = run_.optional_terms.thermostat_friction;
        add(
            "Xi-" + group, "1/ps", [=](Row row) { return row.observables.frictions[i] / period; }, is_wanted);
        add(
            "vXi-" + group, "1/ps",
            [i, bath = thermostat.baths[i]](Row row) {
              const double target = bath_temperature(bath, row.time.value_or(0));
              if (target <= 0 || bath.time_constant <= 0) return 0.0;
              return square(2 * kPi / bath.time_constant) * (row.temperatures[i] / target - 1);
            },
            is_wanted);
      } else if (thermostat.kind != Thermostat::kLangevin) {
        add("Lamb-" + group, "", [i](Row row) { return row.observables.scales[i]; });
      }
    }
  }

  [[nodiscard]] bool is_dipole_of_slab(const std::string& label) const {
    return run_.nonbonded.corrects_for_slab && label.starts_with("Mu-");
  }

  [[nodiscard]] bool has_piston() const { return run_.barostat && run_.barostat->kind == Barostat::kParrinelloRahman; }

  [[nodiscard]] double work_per_volume() const { return run_.barostat.value().work_per_volume(); }

  [[nodiscard]] bool corrects_dispersion() const {
    return run_.nonbonded.dispersion_correction != DispersionCorrection::kNone;
  }

  const System& system_;
  const RunParameters& run_;
  const Report& report_;
  double first_volume_;
  std::set<EnergyTerm> present_;
  bool is_dynamics_;
  bool is_run_;  // as against the frames of a trajectory
  bool are_details_ = false;
};

}  // namespace

EnergyEntries gromacs_entries(const Inputs& inputs, const Report& report, const EnergyRow& any) {
  return EntryList(inputs, report, any).entries;
}

}  // namespace tessera
