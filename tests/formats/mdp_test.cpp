// Run parameters, and the index groups that they name.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <set>

#include "formats/gromacs/default_groups.hpp"
#include "formats/gromacs/mdp_keys.hpp"
#include "formats/text.hpp"
#include "tests/formats/input_case.hpp"
#include "tests/formats/mdp_reference_page.hpp"

namespace tessera {
namespace {

using GroupOfAtom = std::vector<std::uint8_t>;
using Numbers = std::vector<double>;
using Names = std::vector<std::string>;

constexpr std::string_view kCoupling = "tcoupl = v-rescale\ntc-grps = System\ntau-t = 1\nref-t = 300\n";

class MdpFile : public InputCase {
 public:
  // `lines` start at line 2.
  void set(std::string_view lines) { mdp = fmt::format("coulombtype = PME\n{}\n", lines); }

  RunParameters parameters(std::string_view lines) {
    set(lines);
    return read().parameters;
  }

  void expect_rejected(std::initializer_list<std::pair<std::string_view, std::string_view>> lines_and_errors) {
    for (const auto& [lines, expected] : lines_and_errors) {
      set(lines);
      EXPECT_TRUE(contains(error(), expected));
    }
  }
};

TEST_F(MdpFile, HasTheDefaultsOfGromacs) {
  const RunParameters run = parameters("dt =\nnsteps = ; none");
  EXPECT_EQ(run.steps, 0);
  EXPECT_EQ(run.time_step, 0.001);
  EXPECT_TRUE(run.constrain_start);
  EXPECT_NEAR(run.nonbonded.ewald_beta, 3.12341, 1e-5);
  EXPECT_TRUE(run.nonbonded.shift_coulomb && run.nonbonded.lj_modifier == LjModifier::kPotentialShift);
  EXPECT_EQ(run.output.energy, 1000);
  EXPECT_EQ(run.motion_removal.value().interval, 100);
  EXPECT_FALSE(run.thermostat || run.velocity_generation);
}

TEST_F(MdpFile, ReadsTheInteractions) {
  const RunParameters run = parameters(
      "rcoulomb = 1.2\nrvdw = 1.2\nepsilon-r = 2\newald-rtol = 1e-8\ncoulomb-modifier = none\nDispCorr = Ener\n"
      "fourierspacing = 0.1\nfourier-ny = 48\npme-order = 6\nverlet-buffer-tolerance = 1e-4\nrlist = 1.4\n"
      "verlet-buffer-pressure-tolerance = 0.1");
  EXPECT_EQ(run.nonbonded.cutoff_given_at.line, 2);
  EXPECT_EQ(run.nonbonded.coulomb_constant, kCoulombConstant / 2);
  EXPECT_NEAR(std::erfc(run.nonbonded.ewald_beta * 1.2), 1e-8, 1e-20);
  EXPECT_TRUE(!run.nonbonded.shift_coulomb && run.nonbonded.lj_modifier == LjModifier::kPotentialShift);
  EXPECT_EQ(run.nonbonded.dispersion_correction, DispersionCorrection::kEnergy);
  EXPECT_EQ(run.pme.order, 6);
  EXPECT_EQ(run.pme.spacing, 0.1);
  EXPECT_EQ(run.pme.points, (Vec3i{0, 48, 0}));
  EXPECT_EQ((std::vector{run.list.drift, run.list.pressure, run.list.min_radius}), (std::vector{1e-4, 0.1, 0.0}));
}

TEST_F(MdpFile, SwitchesLennardJonesUnderOldAndNewNames) {
  const std::map<std::string, LjModifier> modifiers{{"vdw-modifier = force-switch", LjModifier::kForceSwitch},
                                                    {"vdwtype = shift", LjModifier::kForceSwitch},
                                                    {"vdw-modifier = potential-switch", LjModifier::kPotentialSwitch},
                                                    {"vdwtype = switch", LjModifier::kPotentialSwitch}};
  for (const auto& [line, modifier] : modifiers) {
    const NonbondedParameters nonbonded = parameters(line + "\nrvdw-switch = 0.7\nrvdw = 0.9").nonbonded;
    EXPECT_EQ(nonbonded.lj_modifier, modifier) << line;
    EXPECT_EQ((Numbers{nonbonded.lj_switch_start, nonbonded.lj_cutoff, nonbonded.cutoff}), (Numbers{0.7, 0.9, 1}));
  }
}

TEST_F(MdpFile, TakesAPlainCutOffAsAReactionFieldWithoutScreening) {
  const std::map<std::string, Numbers> k_and_c{
      {"", {0, 1}},
      {"coulomb-modifier = none", {0, 0}},
      {"coulombtype = reaction-field", {0.5, 1.5}},
      {"coulombtype = reaction-field\nepsilon-r = 2\nepsilon-rf = 4", {0.2, 1.2}}};
  for (const auto& [lines, expected] : k_and_c) {
    mdp = lines;
    const NonbondedParameters nonbonded = read().parameters.nonbonded;
    EXPECT_EQ(nonbonded.electrostatics, Electrostatics::kReactionField);
    EXPECT_EQ((Numbers{nonbonded.reaction_field.k, nonbonded.reaction_field.c}), expected) << lines;
  }
  mdp = "";
  EXPECT_TRUE(is_one_message(read().warnings, "a.mdp: coulombtype = Cut-off (the default) is crude"));
}

TEST_F(MdpFile, RepartitionsMassesInWaterToo) {
  set("mass-repartition-factor = 3");
  Numbers masses;
  read().system.for_each_atom([&](const Atom& atom, int) { masses.push_back(atom.mass); });
  EXPECT_EQ(masses, (Numbers{3, 13, 12.5, 12.5, 12.5, 12, 3, 3, 12, 3, 3, 23}));
}

TEST_F(MdpFile, WritesEachCompressedAtomOnceAndInOrder) {
  EXPECT_TRUE(parameters("nstxout-compressed = 1").compressed.atoms.empty());
  EXPECT_EQ(parameters("nstxout-compressed = 1\ncompressed-x-grps = Ion C-alpha Protein").compressed.atoms,
            (std::vector{0, 1, 2, 3, 4, 11}));
}

TEST_F(MdpFile, NeverGivesLessAccuracyThanAskedFor) {
  const RunParameters run = parameters("pme-order = 3\nverlet-buffer-tolerance = -1\nrlist = 1.3");
  EXPECT_EQ(run.pme.order, 4);
  EXPECT_EQ(run.list.drift, ListTolerances().drift);
  EXPECT_EQ(run.list.min_radius, 1.3);
}

TEST_F(MdpFile, ReadsTheDynamics) {
  const RunParameters run = parameters(
      "nsteps = -1\ninit-step = 5000000000\ntinit = 2.5\ngen-vel = yes\ngen-temp = 310\ngen-seed = 17\nnstcomm = 0\n"
      "nstenergy = 1\nnstlog = 2\nnstxout = 3\nnstvout = 4\nnstfout = 5");
  EXPECT_FALSE(run.steps);
  EXPECT_EQ(run.first_step, 5'000'000'000);
  EXPECT_EQ(run.time_at_step_zero, 2.5);
  EXPECT_EQ(run.velocity_generation.value().temperature, 310);
  EXPECT_EQ(run.velocity_generation.value().seed, 17);
  EXPECT_FALSE(run.motion_removal);
  const OutputIntervals& out = run.output;
  EXPECT_EQ((std::vector{out.energy, out.log, out.positions, out.velocities, out.forces}),
            (std::vector<std::int64_t>{1, 2, 3, 4, 5}));
}

TEST_F(MdpFile, IgnoresCaseAndSeparatorsAndKnowsOldNames) {
  const RunParameters run = parameters(
      "vdw-type = cutoff\nVDW_Modifier = Potential-shift-Verlet\ndispcorr=ENER_PRES\nconstraints = HBonds\n"
      "nstxtcout = 7\nunconstrained_start = Yes\nverlet-buffer-drift = 0.001\nxtc_grps = Protein\nxtc-precision = 100");
  EXPECT_TRUE(run.nonbonded.lj_modifier == LjModifier::kPotentialShift);
  EXPECT_EQ(run.nonbonded.dispersion_correction, DispersionCorrection::kEnergyAndPressure);
  EXPECT_EQ(run.output.compressed_positions, 7);
  EXPECT_EQ(run.compressed.atoms, (std::vector{0, 1, 2, 3, 4}));
  EXPECT_EQ(run.compressed.precision, 100);
  EXPECT_FALSE(run.constrain_start);
  EXPECT_EQ(run.list.drift, 0.001);
}

TEST_F(MdpFile, CouplesEachGroup) {
  const ThermostatParameters thermostat =
      parameters(
          "tcoupl = V-rescale\ntc_grps = protein Water_and_ions\ntau_t = 0.5 -1\nref_t = 300 310\nld-seed = 3\n"
          "nsttcouple = 7")
          .thermostat.value();
  EXPECT_EQ(thermostat.groups.of_atom, (GroupOfAtom{0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1}));
  EXPECT_EQ(thermostat.baths.at(0).time_constant, 0.5);
  EXPECT_EQ(thermostat.baths.at(1).temperature, 310);
  EXPECT_EQ(thermostat.interval, 7);
  EXPECT_EQ(thermostat.seed, 3);
  EXPECT_FALSE(parameters(kCoupling).thermostat.value().seed);
}

TEST_F(MdpFile, ChoosesTheCouplingIntervalAsGromacs2026Does) {
  const std::map<double, int> interval_for_tau{{0.01, 1}, {0.07, 5}, {0.1, 10}, {0.3, 25}, {0.9, 50}, {1, 100}};
  for (const auto& [tau, interval] : interval_for_tau) {
    overrides = {"dt=0.002", fmt::format("tau-t={}", tau)};
    EXPECT_EQ(parameters(kCoupling).thermostat.value().interval, interval) << tau;
  }
}

TEST_F(MdpFile, TakesSdAsLangevinWhateverTcouplSays) {
  const ThermostatParameters thermostat = parameters(fmt::format("{}integrator = sd", kCoupling)).thermostat.value();
  EXPECT_EQ(thermostat.kind, Thermostat::kLangevin);
  EXPECT_EQ(thermostat.interval, 1);
  overrides = {"tau-t=0"};
  EXPECT_LT(read().parameters.thermostat.value().baths.at(0).time_constant, 0);
}

TEST_F(MdpFile, TakesYesAsWeakCouplingAndWarnsOfIt) {
  set("tcoupl = yes\ntc-grps = System\ntau-t = 1\nref-t = 300\npcoupl = berendsen\nref-p = 1\ncompressibility = 1e-5");
  const Inputs inputs = read();
  EXPECT_EQ(inputs.parameters.thermostat.value().kind, Thermostat::kWeakCoupling);
  EXPECT_EQ(inputs.parameters.barostat.value().kind, Barostat::kWeakCoupling);
  ASSERT_EQ(inputs.warnings.size(), 2);
  EXPECT_TRUE(contains(inputs.warnings[0], "a.mdp:2: tcoupl = yes gives no correct ensemble"));
  EXPECT_TRUE(contains(inputs.warnings[1], "a.mdp:6: pcoupl = berendsen gives no correct ensemble"));
}

TEST_F(MdpFile, AnnealsEachGroup) {
  const std::vector<HeatBath> baths =
      parameters(
          "tcoupl = v-rescale\ntc-grps = Protein Water Ion\ntau-t = 1 1 1\nref-t = 1 2 3\nannealing = single no "
          "periodic\n"
          "annealing-npoints = 2 0 3\nannealing-time = 0 5 0 2 4\nannealing-temp = 10 20 30 40 30")
          .thermostat.value()
          .baths;
  EXPECT_EQ(baths.at(0).annealing.at(1).temperature, 20);
  EXPECT_EQ(baths.at(0).annealing_period, 0);
  EXPECT_TRUE(baths.at(1).annealing.empty());
  EXPECT_EQ(baths.at(2).annealing.at(1).time, 2);
  EXPECT_EQ(baths.at(2).annealing_period, 4);
  expect_errors(mdp, {{"no periodic", "no", "a.mdp:6: annealing has 2 values and tc-grps 3"},
                      {"periodic", "twice", "a.mdp:6: annealing = single no twice is not valid"},
                      {"2 0 3", "1 1 3", "a.mdp:7: annealing-npoints = 1 1 3 is too few"},
                      {"2 0 3", "2 0 4", "a.mdp:8: annealing-time = 0 5 0 2 4 does not match"},
                      {"0 2 4", "0 4 2", "a.mdp:8: annealing-time = 0 5 0 4 2 is out of order"}});
}

TEST_F(MdpFile, RescalesTheCell) {
  set(fmt::format("{}pcoupl = C-rescale\npcoupltype = semiisotropic\nref-p = 1 2\ncompressibility = 4e-5 0",
                  kCoupling));
  const BarostatParameters barostat = read().parameters.barostat.value();
  EXPECT_EQ(barostat.kind, Barostat::kCellRescaling);
  EXPECT_EQ(barostat.axes, (std::vector<CoupledAxes>{{{1, 1, 0}, 1, 4e-5}, {{0, 0, 1}, 2, 0}}));
  EXPECT_EQ(barostat.time_constant, 5);
  expect_errors(mdp, {{"semiiso", "aniso", "a.mdp:8: ref-p = 1 2 does not suit anisotropic"},
                      {"1 2", "1", "a.mdp:8: ref-p = 1 does not suit semiisotropic"},
                      {"4e-5", "-4e-5", "a.mdp:9: compressibility = -4e-5 0 is out of range"}});

  overrides = {"pcoupltype=isotropic"};
  EXPECT_EQ(read().parameters.barostat.value().axes, (std::vector<CoupledAxes>{{{1, 1, 1}, 1, 4e-5}}));
  for (const auto& [tau, interval] : std::map<double, int>{{0.1, 2}, {0.5, 10}, {1, 20}, {4.9, 50}, {5, 100}}) {
    overrides = {"dt=0.002", fmt::format("tau-p={}", tau)};
    EXPECT_EQ(read().parameters.barostat.value().interval, interval) << tau;
  }
  overrides = {"pcoupl=no", "pcoupltype=anisotropic"};
  EXPECT_FALSE(read().parameters.barostat);
}

TEST_F(MdpFile, CouplesShearAndSurfaceTension) {
  const auto barostat = [&](std::string_view lines) {
    return parameters(fmt::format("{}pcoupl = C-rescale\n{}", kCoupling, lines)).barostat.value();
  };
  const BarostatParameters free =
      barostat("pcoupltype = anisotropic\nref-p = 1 2 3 4 5 6\ncompressibility = 7 8 9 1 0 2");
  EXPECT_EQ(free.axes, (std::vector<CoupledAxes>{{{1, 0, 0}, 1, 7}, {{0, 1, 0}, 2, 8}, {{0, 0, 1}, 3, 9}}));
  EXPECT_EQ(free.shear_pressure, (Vec3d{6, 5, 4}));
  EXPECT_EQ(free.shear_compressibility, (Vec3d{2, 0, 1}));

  const BarostatParameters film = barostat("pcoupltype = surface-tension\nref-p = 400 2\ncompressibility = 7 8");
  EXPECT_EQ(film.axes, (std::vector<CoupledAxes>{{{1, 1, 0}, 2, 7}, {{0, 0, 1}, 2, 8}}));
  EXPECT_EQ(film.surface_tension, 400);
  EXPECT_FALSE(film.shears());
}

TEST_F(MdpFile, OnlyVelocityVerletHasChains) {
  const auto run = [&](std::string_view lines) {
    return parameters(fmt::format("tcoupl = nose-hoover\ntc-grps = System\ntau-t = 1\nref-t = 300\n{}", lines));
  };
  EXPECT_EQ(run("nh-chain-length = 5").thermostat.value().chain_length, 1);
  EXPECT_EQ(run("integrator = md-vv").thermostat.value().chain_length, 10);
  EXPECT_EQ(run("integrator = md-vv-avek").stepping, Stepping::kVerletAveraged);
  mdp += "nh-chain-length = 21\n";
  EXPECT_TRUE(contains(error(), "nh-chain-length = 21 is out of range"));
}

TEST_F(MdpFile, FreezesGroups) {
  set("freezegrps = System\nfreezedim = Y n y");
  read().system.for_each_atom(
      [](const Atom& atom, int /*number*/) { EXPECT_EQ(atom.frozen, atom.mass > 0 ? 0b101 : 0); });
  expect_rejected({{"freezegrps = System", "a.mdp:2: freezegrps = System needs 3 values in freezedim, not 0"},
                   {"freezegrps = System\nfreezedim = Y N 1", "a.mdp:3: freezedim = Y N 1 is not valid"},
                   {"freezegrps = System System\nfreezedim = Y N N N Y N", "a.mdp:2: "}});
}

TEST_F(MdpFile, CouplesOscillatorsTwentyTimesAPeriod) {
  set("dt = 0.002\ntcoupl = nose-hoover\ntc-grps = System\ntau-t = 1\nref-t = 300\npcoupl = parrinello-rahman\nref-p = "
      "1\n"
      "compressibility = 1e-5\ntau-p = 2\nnstpcouple = 100");
  const Inputs inputs = read();
  EXPECT_EQ(inputs.parameters.thermostat.value().kind, Thermostat::kNoseHoover);
  EXPECT_EQ(inputs.parameters.thermostat.value().interval, 25);
  EXPECT_EQ(inputs.parameters.barostat.value().kind, Barostat::kParrinelloRahman);
  EXPECT_EQ(inputs.parameters.barostat.value().interval, 50);
  EXPECT_TRUE(
      is_one_message(inputs.warnings, "a.mdp:11: nstpcouple = 100 is too long for the time constant; 50 is used"));
}

TEST_F(MdpFile, MinimisesWithoutTheCoupling) {
  const RunParameters run =
      parameters(fmt::format("{}integrator = l-bfgs\nemtol = 50\nemstep = 0.002\ngen-vel = yes", kCoupling));
  const MinimisationParameters minimisation = run.minimisation.value();
  EXPECT_TRUE(minimisation.kind == MinimiserKind::kLBfgs && minimisation.max_force == 50 &&
              minimisation.first_move == 0.002);
  EXPECT_FALSE(run.thermostat || run.velocity_generation);
}

TEST_F(MdpFile, TakesOverridesAndEchoesWhatIsInEffect) {
  set("dt = 0.004\npcoupl = C-rescale\nnsteps = 5");
  overrides = {"DT=0.003", "dt = 0.002", "pcoupl=no", "nsteps="};
  const Names echo = read().echo;
  for (const char* line : {"dt = 0.002", "nsteps = 0", "coulombtype = PME"}) {
    EXPECT_EQ(std::ranges::count(echo, line), 1) << line;
  }
  overrides = {"pcoupl=no", "dt=fast"};
  EXPECT_TRUE(error().starts_with("--set dt=fast: dt = fast is not valid"));
  overrides = {"dt"};
  EXPECT_TRUE(error().starts_with("--set dt: 'dt' is not an mdp setting"));
}

TEST_F(MdpFile, AcceptsFeaturesThatAreOffAndListsIgnoredKeysOnce) {
  set("pull = no\npull_coord1_k = 1000\nfree_energy = No\nsc-alpha = 0.5\nannealing = no no\ncolvars-active = false\n"
      "electric-field-x = 0 0 0 0\nmass-repartition-factor = 1.0\nns_type = grid\ntitle = a = b");
  const Inputs inputs = read();
  EXPECT_EQ(inputs.notes,
            (Names{"comm-grps: System has 12 atoms", "ignored mdp keys: ns-type, pull-coord1-k, sc-alpha, title"}));
  EXPECT_TRUE(inputs.warnings.empty());
}

TEST_F(MdpFile, RefusesWhatThisVersionLacks) {
  for (const std::string line : {"integrator = bd", "integrator = tpi", "tcoupl = andersen", "pcoupl = MTTK",
                                 "vdwtype = User", "constraints = h-angles", "cutoff-scheme = group", "pbc = xy",
                                 "nwall = 1", "comm-mode = Linear-acceleration-correction", "E-z = 1 1 0",
                                 "free-energy = expanded", "colvars-active = true", "epsilon-surface = 1"}) {
    set(line);
    EXPECT_TRUE(contains(error(), "a.mdp:2: " + line + " is not supported by this version"));
  }
}

TEST_F(MdpFile, LeavesTheDynamicsOutOfASinglePoint) {
  purpose = Purpose::kSinglePoint;
  const RunParameters run =
      parameters("integrator = steep\ntcoupl = nose-hoover\ntc-grps = X\npcoupl = yes\ngen-vel = yes");
  EXPECT_FALSE(run.thermostat || run.motion_removal || run.velocity_generation);
  expect_rejected({{"awh = yes", "a.mdp:2: awh = yes is not supported"}});
}

TEST_F(MdpFile, RejectsMistakes) {
  expect_rejected({
      {"nstep = 5", "a.mdp:2: 'nstep' is not an mdp key; did you mean nsteps?"},
      {"pulll = yes", "a.mdp:2: 'pulll' is not an mdp key; did you mean pull?"},
      {"thermostat = on", "a.mdp:2: 'thermostat' is not an mdp key; check its spelling"},
      {"nsteps 5", "a.mdp:2: 'nsteps 5' is not an mdp setting"},
      {"nstxtcout = 1\nnstxout_compressed = 1", "a.mdp:3: nstxout-compressed was already given on line 2"},
      {"nsteps = 1e6", "a.mdp:2: nsteps = 1e6 is not valid"},
      {"nsteps = -2", "a.mdp:2: nsteps = -2 is out of range"},
      {"dt = 0,002", "a.mdp:2: dt = 0,002 is not valid"},
      {"dt = nan", "a.mdp:2: dt = nan is not valid"},
      {"dt = 0", "a.mdp:2: dt = 0 is out of range"},
      {"define = POSRES", "a.mdp:2: define = POSRES is not valid"},
      {"rcoulomb = 1.5\nrvdw = 1.5",
       "a.mdp:2: rcoulomb = 1.5 is not below half the shortest lattice vector, 1.5000 nm"},
      {"rvdw = 1.1", "a.mdp:2: rvdw = 1.1 exceeds rcoulomb"},
      {"rvdw-switch = 1\nvdwtype = switch", "a.mdp:2: rvdw-switch = 1 is not below rvdw"},
      {"vdwtype = shift\nvdw-modifier = potential-switch", "a.mdp:2: vdwtype = shift contradicts vdw-modifier"},
      {"integrator = sd", "a.mdp:2: integrator = sd needs groups"},
      {"annealing = single", "a.mdp:2: annealing = single needs a thermostat"},
      {"pcoupl = c-rescale", "a.mdp:2: pcoupl = c-rescale needs a temperature"},
      {"mass-repartition-factor = 0.5", "a.mdp:2: mass-repartition-factor = 0.5 is out of range"},
      {"mass-repartition-factor = 6.5",
       "a.mdp:2: mass-repartition-factor = 6.5 leaves the atom bonded to atom 3 of Water"},
      {"pme-order = 9", "a.mdp:2: pme-order = 9 is out of range"},
      {"ewald-rtol = 1", "a.mdp:2: ewald-rtol = 1 is out of range"},
      {"fourierspacing = 0", "a.mdp:2: fourierspacing = 0 is out of range"},
      {"verlet-buffer-tolerance = 0", "a.mdp:2: verlet-buffer-tolerance = 0 cannot be met"},
      {"rlist = 12\nverlet-buffer-tolerance = -1", "a.mdp:2: rlist = 12 is longer than the box"},
      {"tcoupl = v-rescale", "a.mdp:2: tcoupl = v-rescale needs groups"},
  });
  set(kCoupling);
  expect_errors(
      mdp, {
               {"300", "300 300", "a.mdp:5: ref-t has 2 values and tc-grps 1"},
               {"300", "-300", "a.mdp:5: ref-t = -300 is out of range"},
               {"300", "300K", "a.mdp:5: ref-t = 300K is not valid"},
               {"System", "Protein", "a.mdp:3: these groups leave out 7 atoms, from atom 6 on"},
               {"System", "DNA",
                "a.mdp:3: there is no group 'DNA'; define it in an index file (-n), or use one of: System, Protein,"},
           });
}

TEST(MdpKeys, AreDistinct) {
  std::set<std::string> seen;
  for (const MdpKey& key : mdp_keys()) EXPECT_TRUE(seen.insert(plain_spelling(key.name)).second) << key.name;
}

TEST(MdpKeys, AreAllOnTheReferencePage) {
  const std::filesystem::path page = TESSERA_DOCS_DIR "/mdp-keys.md";
  if (std::getenv("TESSERA_UPDATE_DOCS") != nullptr) std::ofstream(page) << mdp_reference_page();
  EXPECT_EQ(contents_of(page), mdp_reference_page()) << "run this test with TESSERA_UPDATE_DOCS=1";
}

using Groups = MdpFile;

TEST_F(Groups, ComeFromResidueAndAtomNames) {
  const System system = read().system;
  const std::map<std::string, std::vector<int>> expected{{"Protein", {0, 1, 2, 3, 4}},
                                                         {"Protein-H", {1, 2, 3, 4}},
                                                         {"C-alpha", {2}},
                                                         {"backbone", {1, 2, 3}},
                                                         {"MainChain+Cb", {1, 2, 3, 4}},
                                                         {"MainChain+H", {0, 1, 2, 3}},
                                                         {"SideChain", {4}},
                                                         {"non-Protein", {5, 6, 7, 8, 9, 10, 11}},
                                                         {"SOL", {5, 6, 7, 8, 9, 10}},
                                                         {"non-Water", {0, 1, 2, 3, 4, 11}},
                                                         {"Ion", {11}},
                                                         {"NA", {11}},
                                                         {"GLY", {}},
                                                         {"Other", {}}};
  for (const auto& [name, atoms] : expected)
    EXPECT_EQ(default_group(system, name, ResidueTypes::stock()), atoms) << name;
}

TEST_F(Groups, SortResiduesByKind) {
  const std::map<std::string, std::string> group_of_residue{{"DA5", "DNA"},    {"RU", "RNA"},  {"Na+", "Ion"},
                                                            {"POPC", "Other"}, {"LIG", "lig"}, {"CHIE", "Protein"},
                                                            {"HOH", "Water"}};
  System system = read().system;
  for (const auto& [residue, group] : group_of_residue) {
    system.molecule_types.back().atoms[0].residue_name = residue;
    EXPECT_EQ(std::ranges::count(default_group(system, group, ResidueTypes::stock()), 11), 1) << residue;
  }
}

TEST_F(Groups, ComeFromTheIndexFileFirstAndLeaveARest) {
  ndx = "[ protein ]\n1 2\n\n3 ; comment\n[Protein]\n4\n[ empty ]\n";
  const AtomGroups groups = parameters("comm-grps = Protein Ion").motion_removal.value().groups;
  EXPECT_EQ(groups.names, (Names{"protein", "Ion", "rest"}));
  EXPECT_EQ(groups.of_atom, (GroupOfAtom{0, 0, 0, 2, 2, 2, 2, 2, 2, 2, 2, 1}));
}

TEST_F(Groups, RejectMistakes) {
  ndx = "[ empty ]\n[ A ]\n1 2\n";
  std::string many = "comm-grps =";
  for (int group = 0; group <= kMaxAtomGroups; ++group) many += " A";
  expect_rejected({{"comm-grps = A Protein", "a.mdp:2: atom 1 is in both A and Protein"},
                   {"nstxtcout = 1\nxtc-grps = empty", "a.mdp:3: compressed-x-grps has no atoms"},
                   {many, "a.mdp:2: there are over 32 groups"}});
  expect_errors(ndx.value(), {{"1 2", "1 13", "a.ndx:3: '13' is not an atom from 1 to 12"},
                              {"1 2", "0", "a.ndx:3: '0' is not an atom"},
                              {"[ A ]", "[ A", "a.ndx:2: this is not a group's header"},
                              {"[ empty ]", "1", "a.ndx:1: text precedes the first"}});
}

}  // namespace
}  // namespace tessera
