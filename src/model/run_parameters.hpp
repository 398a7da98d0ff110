// What a parameter file asks for, free of its format's spelling and units.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/box.hpp"
#include "core/error.hpp"
#include "core/units.hpp"
#include "core/vec3.hpp"
#include "model/biases.hpp"
#include "model/lambdas.hpp"

namespace tessera {

inline constexpr int kMinPmeOrder = 4;
inline constexpr int kMaxPmeOrder = 8;
inline constexpr int kMaxAtomGroups = 32;
inline constexpr int kMaxChainLength = 20;

enum class DispersionCorrection { kNone, kEnergy, kEnergyAndPressure };

enum class Electrostatics {
  kPme,
  kReactionField,
  kVacuum,  // plain Coulomb up to the cut-off, and no periodic box
};

enum class LjModifier {
  kNone,
  kPotentialShift,
  kForceSwitch,        // GROMACS's, a polynomial added to the force
  kCharmmForceSwitch,  // Steinbach and Brooks's, as AMBER's fswitch
  kPotentialSwitch,
};

// The pair energy is 1 / r + k r^2 - c. Excluded pairs feel k r^2 - c, and each atom -c / 2.
struct ReactionField {
  double k = 0;
  double c = 0;
};

// LJ-PME. Beyond the cut-off a pair has -C6 (1 - g(beta r)) / r^6, with g(x) = exp(-x^2) (1 + x^2 + x^4 / 2) and a C6
// that is combined from the two types' own.
struct LongDispersion {
  double beta;
  double tolerance;  // g at the cut-off
  bool mixes_sigma_arithmetically;
};

struct NonbondedParameters {
  double cutoff = 1;
  Location cutoff_given_at;
  double coulomb_constant = kCoulombConstant;  // over the relative permittivity
  Electrostatics electrostatics = Electrostatics::kPme;
  double ewald_beta = 0;
  bool shift_coulomb = true;  // Ewald's short-ranged part, to zero energy at the cut-off
  ReactionField reaction_field;
  double lj_cutoff = 1;  // at most the cut-off
  LjModifier lj_modifier = LjModifier::kPotentialShift;
  double lj_switch_start = 0;
  DispersionCorrection dispersion_correction = DispersionCorrection::kNone;
  bool dispersion_counts_excluded_pairs = false;  // AMBER's mean C6 is over all N^2 pairs
  bool corrects_repulsion = false;                // along with the dispersion
  std::optional<LongDispersion> long_dispersion;
  bool corrects_for_slab = false;  // takes the field of the images along z out of the Ewald sum
};

// At z = 0 and at the box's height. At the distance d from one, an atom has the energy
// (repulsion C12 / d^6 - dispersion C6) / d^power, with the coefficients of its type and the wall's.
struct Walls {
  int power = 0;
  std::array<double, 2> dispersion{};
  std::array<double, 2> repulsion{};
  double linear_below = 0;  // if positive, the force is constant below this distance
  double cell_factor = 1;   // the periodic cell is this many times as high as the box
};

// The least accuracy allowed.
struct PmeParameters {
  int order = kMinPmeOrder;
  double spacing = 0.12;
  Vec3i points;  // along each box vector; 0 leaves it to the spacing
  Location grid_given_at;
};

// Bounds on the effect of pairs that the list misses.
struct ListTolerances {
  double drift = 0.005;   // kJ/mol/ps per atom
  double pressure = 0.5;  // bar
  double min_radius = 0;
};

// Every atom is in exactly one group.
struct AtomGroups {
  std::vector<std::string> names;
  std::vector<std::uint8_t> of_atom;
};

// The temperature is linear between such points, and constant before the first and after the last.
struct TemperaturePoint {
  double time;  // on the run's clock; two points at one time make a jump
  double temperature;
};

struct HeatBath {
  double temperature;
  double time_constant;                     // Langevin's inverse friction, Nose-Hoover's period; negative: not coupled
  std::vector<TemperaturePoint> annealing;  // if not empty, in place of the temperature
  double annealing_period = 0;              // if positive, the points repeat
};

enum class Thermostat { kVelocityRescaling, kWeakCoupling, kLangevin, kNoseHoover };

struct ThermostatParameters {
  Thermostat kind = Thermostat::kVelocityRescaling;
  AtomGroups groups;
  std::vector<HeatBath> baths;        // one per group
  int interval = 1;                   // Langevin's is 1, unless its time constant is 0, which redraws all velocities
  std::optional<std::uint64_t> seed;  // empty: draw one
  int chain_length = 1;               // Nose-Hoover's
};

enum class Barostat { kCellRescaling, kWeakCoupling, kParrinelloRahman, kMonteCarlo };

// Cartesian axes that a barostat scales by one factor.
struct CoupledAxes {
  Vec3d members;  // 1 or 0
  double pressure = 0;
  double compressibility = 0;

  bool operator==(const CoupledAxes&) const = default;
};

// Its temperature is that of the first heat bath.
struct BarostatParameters {
  Barostat kind = Barostat::kCellRescaling;
  std::vector<CoupledAxes> axes;  // any others keep their length
  double time_constant = 1;       // Parrinello-Rahman's period
  int interval = 1;
  std::optional<std::uint64_t> seed;
  double surface_tension = 0;  // in bar nm, of all surfaces together
  int surface_normal = 2;
  bool tension_follows_normal = false;  // it counts from the pressure that the normal has, not from the reference
  Vec3d shear_pressure{};               // yz, zx, xy
  Vec3d shear_compressibility{};

  [[nodiscard]] bool shears() const { return shear_compressibility != Vec3d{}; }

  // The mean of its pressures, in kJ/mol/nm^3.
  [[nodiscard]] double work_per_volume() const {
    double sum = 0;
    for (const CoupledAxes& set : axes) sum += norm2(set.members) * set.pressure;
    return sum / 3 / kBarPerEnergyDensity;
  }
};

// All give leap-frog's positions. They differ in the velocities that a run starts from and writes, and in those that
// its temperature is taken from.
enum class Stepping {
  kLeapFrog,
  kVerlet,          // both belong to whole steps
  kVerletAveraged,  // the temperature is that of the half steps, as with leap-frog
};

enum class MinimiserKind { kSteepestDescent, kConjugateGradient, kLBfgs, kBfgs };
inline constexpr std::array kMinimiserNames{"steep", "cg", "l-bfgs", "bfgs"};

struct MinimisationParameters {
  MinimiserKind kind = MinimiserKind::kSteepestDescent;
  std::int64_t steepest_steps = 0;  // before that method takes over
  double first_move = 0.01;

  // It has converged once either force is below its bound.
  double max_force = 0;  // on any atom
  double rms_force = 0;  // over all components
};

struct MotionRemoval {
  AtomGroups groups;
  int interval = 1;
  bool angular = false;  // each group's rotation about its centre, as well as its drift
};

struct VelocityGeneration {
  double temperature = 0;
  std::optional<std::uint64_t> seed;  // empty: draw one
};

// amplitude cos(frequency t - phase), within a Gaussian pulse if that has a width.
struct FieldComponent {
  double amplitude = 0;  // kJ/mol/nm/e
  double frequency = 0;  // radians/ps
  double phase = 0;
  double peak_time = 0;
  double width = 0;
};

struct ElectricField {
  std::array<FieldComponent, 3> along{};
  bool is_voltage = false;     // each amplitude is to be divided by the box's length, in nm
  bool counts_energy = false;  // in the potential. A minimiser always counts it
};

// For BondedInteractions::restrained_pairs.
struct DistanceRestraining {
  double stiffness = 0;
  bool shares_force_equally = false;  // among a restraint's pairs, which is no gradient of its energy
};

// In steps. 0 asks for none, beyond the first and last step of the energy table and the log.
struct OutputIntervals {
  std::int64_t energy = 0;
  std::int64_t log = 0;
  std::int64_t positions = 0;
  std::int64_t velocities = 0;
  std::int64_t forces = 0;
  std::int64_t compressed_positions = 0;
  std::int64_t samples = 0;  // of the energies, for their averages

  // Without samples of their own, the averages are those of the energy table.
  [[nodiscard]] std::int64_t averaged() const { return samples > 0 ? samples : energy; }
};

// Terms that GROMACS's energy file has or lacks for reasons that make no difference to the physics.
struct OptionalEnergyTerms {
  bool constraint_error = true;
  bool thermostat_friction = false;
  bool box_of_frames = false;
};

// The trajectory for viewing and analysis: XTC or AMBER NetCDF, after the input's family.
struct CompressedOutput {
  std::vector<int> atoms;   // empty: all
  double precision = 1000;  // for XTC, per nm
  // Those that version 0.1 chose, where they differ. An XTC file that it began keeps them.
  std::vector<int> former_atoms{};
};

// What only AMBER's outputs have. Intervals are in steps, and 0 asks for none.
struct AmberOutput {
  std::int64_t restarts = 0;
  bool numbers_restarts = false;  // each is also kept under a name of its own
  std::int64_t energies = 0;      // of mden
  std::int64_t averages = 0;      // of mdout, besides those of the whole run
  int surfaces = 0;               // whose tension mdout reports
  // In the positions' file, rather than in one of their own.
  bool velocities_with_positions = false;
  bool forces_with_positions = false;
};

// AMBER wraps a molecule by the mean of its positions.
struct CentreWrapping {
  std::vector<int> ends;  // of the runs of atoms that move as one, in rising order
  bool into_octahedron = false;
  std::vector<std::array<int, 2>> ties{};  // atoms whose runs move as one too
};

// A simulation's part in replica exchange.
struct ReplicaExchange {
  std::int64_t interval = 0;
  bool from_first_step = false;  // as AMBER counts its attempts
  int member = 0;
  int members = 0;  // 0 until a set takes the simulation in
};

struct RunParameters {
  std::optional<std::int64_t> steps = 0;  // empty: no end
  std::int64_t first_step = 0;
  double time_at_step_zero = 0;
  double time_step = 0.001;
  Stepping stepping = Stepping::kLeapFrog;
  int mesh_interval = 1;  // with multiple time steps, the meshes give the impulse of this many steps at once
  bool constrain_start = true;
  NonbondedParameters nonbonded;
  std::optional<Walls> walls;
  PmeParameters pme;
  ListTolerances list;
  std::optional<MinimisationParameters> minimisation;  // in place of dynamics
  std::optional<ThermostatParameters> thermostat;
  std::optional<BarostatParameters> barostat;
  std::optional<MotionRemoval> motion_removal;
  std::optional<VelocityGeneration> velocity_generation;
  std::optional<ReplicaExchange> exchange;
  std::uint64_t start_digest = 0;    // of the starting state; with a seed, it makes the key of the coupling's noise
  std::vector<std::string> plugins;  // LIBRARY[:ARGUMENTS]
  Biases biases;
  std::optional<ElectricField> electric_field;
  std::optional<DistanceRestraining> distance_restraining;
  std::optional<FreeEnergyParameters> free_energy;
  std::optional<AtomGroups> energy_groups;     // whose pair energies are reported apart
  std::optional<AtomGroups> uncoupled_groups;  // whose temperatures are, although there is no thermostat
  OutputIntervals output;
  OptionalEnergyTerms optional_terms;
  bool writes_h5md = false;  // in place of the family's own format for positions, velocities and forces
  CompressedOutput compressed;
  std::optional<AmberOutput> amber_output;
  bool wrap_output = true;                        // if not, molecules are written wherever they have diffused to
  std::optional<CentreWrapping> centre_wrapping;  // without it, a molecule is wrapped by its first atom

  // Null if there are none.
  [[nodiscard]] const AtomGroups* temperature_groups() const {
    if (thermostat) return &thermostat->groups;
    return uncoupled_groups ? &*uncoupled_groups : nullptr;
  }

  // Between walls, the images along z are kept apart by empty space.
  [[nodiscard]] double cell_factor() const { return walls ? walls->cell_factor : 1; }
  [[nodiscard]] Box periodic_cell(const Box& box) const { return box.stretched({1, 1, cell_factor()}); }

  [[nodiscard]] bool shears() const { return barostat && barostat->shears(); }

  [[nodiscard]] double time_at(std::int64_t step) const {
    return time_at_step_zero + static_cast<double>(step) * time_step;
  }
};

}  // namespace tessera
