// Each thermostat and barostat gives the ensemble that it claims, and weak coupling fails the same tests.
#include <functional>
#include <iostream>

#include "engine/integration/degrees_of_freedom.hpp"
#include "engine/integration/initial_velocities.hpp"
#include "tests/engine/harness.hpp"

namespace tessera {
namespace {

constexpr double kThermalEnergy = kBoltzmann * 300;

// 32 atoms with water's Lennard-Jones: a dense fluid above its critical point, which is cheap and mixes fast.
Inputs small_fluid() {
  constexpr double kCell = 0.56;
  std::vector<Vec3d> positions;
  for (int i = 0; i < 64; ++i) {
    const Vec3i site{i / 16, i / 4 % 4, i % 4};
    if ((site.x + site.y + site.z) % 2 == 0) positions.push_back(kCell / 2 * site.as<double>());
  }
  Inputs inputs = ideal_gas(static_cast<int>(positions.size()));
  inputs.state.positions = positions;
  inputs.state.box = {{Vec3d{2 * kCell, 0, 0}, Vec3d{0, 2 * kCell, 0}, Vec3d{0, 0, 2 * kCell}}};
  for (Atom& atom : inputs.system.molecule_types[0].atoms) atom.lj_type = 1;
  inputs.parameters.nonbonded.cutoff = inputs.parameters.nonbonded.lj_cutoff = 0.356;
  inputs.parameters.time_step = 0.005;
  inputs.parameters.motion_removal = {everything(inputs), 100};
  return inputs;
}

// Rigid waters that do not interact. Each counts as one particle.
Inputs ideal_rotors() {
  Inputs inputs = water_box(4);
  for (Atom& atom : inputs.system.molecule_types[0].atoms) {
    atom.charge = 0;
    atom.lj_type = 0;
    atom.mass = 12;
  }
  inputs.state.box = inputs.state.box.stretched({3, 3, 3});
  inputs.state.velocities = generate_velocities(inputs.system, 300, 1);
  inputs.parameters.nonbonded.electrostatics = Electrostatics::kReactionField;
  inputs.parameters.nonbonded.cutoff = inputs.parameters.nonbonded.lj_cutoff = 0.3;
  inputs.parameters.time_step = 0.01;
  add_bath(inputs, Thermostat::kLangevin, 0.1, 1);
  return inputs;
}

// Chains of six atoms with rigid bonds, which do not interact. Each counts as one particle too.
Inputs ideal_chains(int count) {
  constexpr int kLength = 6;
  Inputs inputs = ideal_gas(kLength);
  for (int atom = 1; atom < kLength; ++atom)
    inputs.system.molecule_types[0].constraints.push_back({{atom - 1, atom}, 0.15});
  inputs.system.blocks = {{0, count}};
  inputs.state.positions.clear();
  for (int i = 0; i < kLength * count; ++i) {
    inputs.state.positions.push_back(i % kLength == 0
                                         ? random_vector(8, i)
                                         : inputs.state.positions.back() + 0.15 * normalized(random_vector(8, i)));
  }
  inputs.state.velocities = generate_velocities(inputs.system, 300, 1);
  add_bath(inputs, Thermostat::kLangevin, 0.1, 1);
  return inputs;
}

// The fluid's lattice, pressed until it stays a crystal, and so resists shear.
Inputs small_crystal() {
  constexpr double kScale = 0.74;
  Inputs inputs = small_fluid();
  inputs.state.box = inputs.state.box.stretched({kScale, kScale, kScale});
  for (Vec3d& position : inputs.state.positions) position = kScale * position;
  inputs.parameters.time_step = 0.003;
  add_bath(inputs, Thermostat::kVelocityRescaling, 0.03, 2);
  return inputs;
}

struct Moments {
  double mean = 0;
  double variance = 0;

  explicit Moments(const std::vector<double>& values) {
    const auto count = static_cast<double>(values.size());
    for (const double value : values) mean += value / count;
    for (const double value : values) variance += square(value - mean) / count;
  }
};

// The most likely slope of log(density of b / density of a), by logistic regression (Shirts 2013).
double slope_of_log_ratio(const std::vector<double>& a, const std::vector<double>& b) {
  const double middle = (Moments(a).mean + Moments(b).mean) / 2;
  double offset = 0;
  double slope = 0;
  for (int iteration = 0; iteration < 20; ++iteration) {
    std::array<double, 2> gradient{};
    std::array<double, 3> information{};
    for (const std::vector<double>* values : {&a, &b}) {
      for (const double value : *values) {
        const double x = value - middle;
        const double chance_of_b = 1 / (1 + std::exp(-offset - slope * x));
        for (int power = 0; power < 2; ++power)
          gradient[power] += ((values == &b ? 1 : 0) - chance_of_b) * std::pow(x, power);
        for (int power = 0; power < 3; ++power)
          information[power] += chance_of_b * (1 - chance_of_b) * std::pow(x, power);
      }
    }
    const double determinant = information[0] * information[2] - square(information[1]);
    offset += (information[2] * gradient[0] - information[1] * gradient[1]) / determinant;
    slope += (information[0] * gradient[1] - information[1] * gradient[0]) / determinant;
  }
  return slope;
}

class Ensembles : public testing::Test {
 protected:
  static std::vector<double> series(const Inputs& inputs, int samples, int stride,
                                    const std::function<std::optional<double>(const EnergyRow&)>& column) {
    const int warm_up = samples / 20;
    const std::vector<EnergyRow> rows =
        Experiment(DeviceChoice::kCpu, inputs, Purpose::kRun).sample(warm_up + samples, stride);
    std::vector<double> values(samples);
    std::transform(rows.begin() + warm_up, rows.end(), values.begin(),
                   [&](const EnergyRow& row) { return column(row).value(); });
    return values;
  }

  // The variance of the kinetic energy, over the canonical one. Its standard error is about 0.04.
  static double kinetic_spread(Thermostat kind, double time_constant, int interval) {
    Inputs inputs = small_fluid();
    if (kind == Thermostat::kLangevin) inputs.parameters.motion_removal.reset();
    add_bath(inputs, kind, time_constant, interval);
    return kinetic_spread(inputs);
  }

  static double kinetic_spread(const Inputs& inputs) {
    const Moments temperature(series(inputs, 1500, 23, &EnergyRow::temperature));
    const double ratio =
        temperature.variance * degrees_of_freedom(inputs.system, inputs.parameters).front() / (2 * square(300.0));
    std::cout << "mean " << temperature.mean << " K, variance over the canonical one " << ratio << '\n';
    EXPECT_NEAR(temperature.mean, 300, 5);
    return ratio;
  }

  // The slope between two pressures, over the isobaric ensemble's. Its standard error is about 0.06.
  static double volume_slope(Barostat kind, double time_constant, int interval, int stride = 50) {
    constexpr std::array kPressures{2400.0, 2900.0};
    std::array<std::vector<double>, 2> volumes;
    for (int run = 0; run < 2; ++run) {
      Inputs inputs = small_fluid();
      add_bath(inputs, Thermostat::kVelocityRescaling, 0.05, 2);
      inputs.parameters.barostat = {kind, {{{1, 1, 1}, kPressures[run], 1.7e-4}}, time_constant, interval, 11 + run};
      volumes[run] = series(inputs, 700, stride, &EnergyRow::volume);
    }
    const double expected = -(kPressures[1] - kPressures[0]) / (kBarPerEnergyDensity * kThermalEnergy);
    const double ratio = slope_of_log_ratio(volumes[0], volumes[1]) / expected;
    std::cout << "mean " << Moments(volumes[0]).mean << " nm^3, slope over the isobaric one " << ratio << '\n';
    return ratio;
  }
};

TEST_F(Ensembles, VelocityRescalingIsCanonical) {
  EXPECT_NEAR(kinetic_spread(Thermostat::kVelocityRescaling, 0.05, 5), 1, 0.15);
}
TEST_F(Ensembles, LangevinIsCanonical) { EXPECT_NEAR(kinetic_spread(Thermostat::kLangevin, 0.1, 1), 1, 0.15); }
TEST_F(Ensembles, NoseHooverIsCanonical) { EXPECT_NEAR(kinetic_spread(Thermostat::kNoseHoover, 0.2, 2), 1, 0.15); }
TEST_F(Ensembles, NewRandomVelocitiesAreCanonical) {
  EXPECT_NEAR(kinetic_spread(Thermostat::kLangevin, 0, 10), 1, 0.15);
}

TEST_F(Ensembles, VelocityVerletIsCanonical) {
  for (const Stepping stepping : {Stepping::kVerlet, Stepping::kVerletAveraged}) {
    Inputs inputs = small_fluid();
    inputs.parameters.stepping = stepping;
    add_bath(inputs, stepping == Stepping::kVerlet ? Thermostat::kNoseHoover : Thermostat::kVelocityRescaling, 0.1, 1);
    inputs.parameters.thermostat->chain_length = 10;
    EXPECT_NEAR(kinetic_spread(inputs), 1, 0.15);
  }
}

// Without collisions, one friction only makes the kinetic energy swing as far as it started from its target.
TEST_F(Ensembles, OnlyAChainMakesAnIdealGasCanonical) {
  Inputs inputs = ideal_gas(20);
  add_bath(inputs, Thermostat::kNoseHoover, 0.2, 1);
  EXPECT_LT(kinetic_spread(inputs), 0.2);
  inputs.parameters.thermostat->chain_length = 4;
  EXPECT_NEAR(kinetic_spread(inputs), 1, 0.15);
}

TEST_F(Ensembles, WeakCouplingIsNotCanonical) { EXPECT_LT(kinetic_spread(Thermostat::kWeakCoupling, 0.05, 5), 0.5); }

TEST_F(Ensembles, CellRescalingIsIsobaric) { EXPECT_NEAR(volume_slope(Barostat::kCellRescaling, 0.25, 2), 1, 0.2); }
TEST_F(Ensembles, ParrinelloRahmanIsIsobaric) {
  EXPECT_NEAR(volume_slope(Barostat::kParrinelloRahman, 0.5, 5), 1, 0.2);
}
// Its trials are small, and it takes some 100 of them to forget a volume.
TEST_F(Ensembles, MonteCarloIsIsobaric) { EXPECT_NEAR(volume_slope(Barostat::kMonteCarlo, 1, 1, 100), 1, 0.2); }
TEST_F(Ensembles, WeakCouplingIsNotIsobaric) { EXPECT_GT(volume_slope(Barostat::kWeakCoupling, 0.25, 2), 2); }

// The slope of the tilt between two shear stresses, over the one that their work gives.
TEST_F(Ensembles, ShearFollowsItsStress) {
  constexpr double kStress = 1500;
  constexpr double kCompressibility = 1.5e-5;
  for (const auto& [kind, axis] : {std::pair{Barostat::kCellRescaling, 0}, std::pair{Barostat::kParrinelloRahman, 2}}) {
    Inputs inputs = small_crystal();
    std::array<std::vector<double>, 2> tilts;
    for (int run = 0; run < 2; ++run) {
      BarostatParameters& barostat =
          inputs.parameters.barostat.emplace(BarostatParameters{kind, {}, 0.15, 2, 11 + run});
      barostat.shear_compressibility[axis] = kCompressibility;
      barostat.shear_pressure[axis] = run == 0 ? -kStress : kStress;
      tilts[run] = series(inputs, 600, 40, [axis = axis](const EnergyRow& row) {
        return row.observables.box_tilts[2 - axis] / row.observables.box_lengths.z;
      });
    }
    const double expected = -2 * kStress * inputs.state.box.volume() / (kBarPerEnergyDensity * kThermalEnergy);
    const double ratio = slope_of_log_ratio(tilts[0], tilts[1]) / expected;
    std::cout << "mean tilt " << Moments(tilts[0]).mean << ", slope over the ensemble's " << ratio << '\n';
    EXPECT_NEAR(ratio, 1, 0.2);
  }
}

// The barostat scales their atoms one by one, so only the constraints' virial keeps it from counting each of them.
TEST_F(Ensembles, AnIdealGasOfNetworksHasItsVolume) {
  constexpr int kChains = 15;
  for (const Barostat kind : {Barostat::kCellRescaling, Barostat::kParrinelloRahman}) {
    Inputs inputs = ideal_chains(kChains);
    inputs.parameters.time_step = 0.004;
    const double share = inputs.state.box.volume() / (kChains + 1);
    const double pressure = kThermalEnergy / share * kBarPerEnergyDensity;
    // So few particles make the noise large. Coupled more rarely, a single strain could pass for a blow-up.
    const bool is_piston = kind == Barostat::kParrinelloRahman;
    inputs.parameters.barostat = {kind, {{{1, 1, 1}, pressure, 1 / pressure}}, 0.8, is_piston ? 2 : 1, 11};
    const Moments volume(series(inputs, 800, 100, &EnergyRow::volume));

    std::cout << "volume over the ideal one " << volume.mean / inputs.state.box.volume() << ", variance "
              << volume.variance / ((kChains + 1) * square(share)) << '\n';
    EXPECT_NEAR(volume.mean / ((kChains + 1) * share), 1, 0.06);
    EXPECT_NEAR(volume.variance / ((kChains + 1) * square(share)), 1, 0.35);
  }
}

// With N particles, the volume has the mean (N + 1) kT / P and the variance (N + 1) (kT / P)^2. In a box of fixed
// thickness, a surface tension takes tension / thickness off the pressure.
TEST_F(Ensembles, AnIdealGasHasItsVolumeUnderTension) {
  for (const Barostat kind : {Barostat::kCellRescaling, Barostat::kParrinelloRahman, Barostat::kMonteCarlo}) {
    Inputs inputs = ideal_rotors();
    const double share = inputs.state.box.volume() / 65;
    const double pressure = kThermalEnergy / share * kBarPerEnergyDensity;
    const bool is_piston = kind == Barostat::kParrinelloRahman;
    inputs.parameters.barostat = {kind, {{{1, 0, 1}, 3 * pressure, 1.5 / pressure}}, 0.6, is_piston ? 2 : 1,
                                  11,   2 * pressure * inputs.state.box.height(1),   1};
    const Moments volume(series(inputs, 400, 60, &EnergyRow::volume));

    EXPECT_NEAR(volume.mean / (65 * share), 1, 0.03);
    EXPECT_NEAR(volume.variance / (65 * square(share)), 1, 0.35);
  }
}

}  // namespace
}  // namespace tessera
