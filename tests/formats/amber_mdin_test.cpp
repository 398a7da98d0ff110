#include <cmath>
#include <random>

#include "amber_case.hpp"
#include "formats/amber/mdin_keys.hpp"

namespace tessera {
namespace {

class MdinTest : public AmberCase {
 public:
  RunParameters run(std::string_view settings, std::string_view tail = "") {
    set_mdin(settings, tail);
    return read().parameters;
  }

  std::string error_with(std::string_view settings, std::string_view tail = "") {
    set_mdin(settings, tail);
    return error();
  }
};

TEST_F(MdinTest, ReadsAFortranNamelist) {
  mdin =
      "One title, with cut=1\nand & another\n\n &CNTRL NSTLIM = 5 dt=2.0D-3 ! ntt=2 / &end\n"
      "cut=7, CUT=\n8.5,,tempi=300. t=, &END\n /\n $ewald order=5 $end\n";
  const Inputs inputs = read();
  EXPECT_EQ(inputs.parameters.steps, 5);
  EXPECT_EQ(inputs.parameters.time_step, 0.002);
  EXPECT_DOUBLE_EQ(inputs.parameters.nonbonded.cutoff, 0.85);
  EXPECT_EQ(inputs.parameters.velocity_generation.value().temperature, 300);
  EXPECT_EQ(inputs.parameters.pme.order, 5);
  EXPECT_TRUE(inputs.warnings.empty());
  mdin = "&cntrl nstlim=7/";
  EXPECT_EQ(read().parameters.steps, 7);
}

TEST_F(MdinTest, AnyLayoutOfTheSameSettingsMeansTheSame) {
  std::array<std::array<std::string_view, 2>, 5> settings{
      {{"cut", "9."}, {"ntr", "1"}, {"restraintmask", "'!@H= & :1'"}, {"RESTRAINT_WT", "1d0"}, {"nstlim", "+20"}}};
  constexpr std::array kGaps{" ", ",", "\t, ", "\n", ", ! it's / not & read\r\n"};
  constexpr std::array kSigns{"=", " = ", "=\n"};
  constexpr std::array kEnds{"/", "&end", "/\n/\n"};
  std::mt19937 random(1);
  std::vector<std::string> first_echo;
  for (int trial = 0; trial < 200; ++trial) {
    std::ranges::shuffle(settings, random);
    mdin = "title\n&cntrl ";
    for (const auto& [key, value] : settings) {
      mdin += fmt::format("{}{}{}", key, kSigns[random() % kSigns.size()], value);
      mdin += kGaps[random() % kGaps.size()];
    }
    mdin += kEnds[random() % kEnds.size()];
    if (trial == 0) first_echo = read().echo;
    ASSERT_EQ(read().echo, first_echo) << mdin;
  }
  EXPECT_TRUE(has_message(first_echo, "restraintmask = !@H= & :1"));
}

TEST_F(MdinTest, KeepsAmbersNonbondedConventions) {
  const NonbondedParameters usual = run("").nonbonded;
  EXPECT_DOUBLE_EQ(usual.lj_cutoff, 0.8);
  EXPECT_NEAR(std::erfc(usual.ewald_beta * 0.8) / 8, 1e-5, 1e-17);
  EXPECT_FALSE(usual.shift_coulomb);
  EXPECT_EQ(usual.lj_modifier, LjModifier::kNone);
  EXPECT_EQ(usual.dispersion_correction, DispersionCorrection::kEnergyAndPressure);
  EXPECT_TRUE(usual.dispersion_counts_excluded_pairs);
  EXPECT_DOUBLE_EQ(run("dielc=2").nonbonded.coulomb_constant, usual.coulomb_constant / 2);

  const RunParameters tuned = run("", "&ewald vdwmeth=0, ew_coeff=0.3, nfft2=64 /");
  EXPECT_EQ(tuned.nonbonded.dispersion_correction, DispersionCorrection::kNone);
  EXPECT_DOUBLE_EQ(tuned.nonbonded.ewald_beta, 3);
  EXPECT_EQ(tuned.pme.points, (Vec3i{0, 64, 0}));

  const NonbondedParameters switched = run("cut=12, fswitch=10").nonbonded;
  EXPECT_EQ(switched.lj_modifier, LjModifier::kCharmmForceSwitch);
  EXPECT_DOUBLE_EQ(switched.lj_switch_start, 1);
  EXPECT_EQ(switched.dispersion_correction, DispersionCorrection::kNone);
}

TEST_F(MdinTest, VacuumHasNoBox) {
  const NonbondedParameters nonbonded = run("ntb=0, igb=0, cut=999").nonbonded;
  EXPECT_EQ(nonbonded.electrostatics, Electrostatics::kVacuum);
  EXPECT_DOUBLE_EQ(nonbonded.cutoff, 99.9);
  EXPECT_EQ(nonbonded.dispersion_correction, DispersionCorrection::kNone);
  EXPECT_EQ(read().state.box, Box{});
}

TEST_F(MdinTest, StartsAsIrestAndNtxSay) {
  const RunParameters fresh = run("tempi=10, ig=7, t=3");
  EXPECT_TRUE(fresh.constrain_start);
  EXPECT_EQ(fresh.velocity_generation.value().seed, 7);
  EXPECT_EQ(fresh.time_at_step_zero, 3);
  EXPECT_TRUE(read().state.velocities.empty());
  EXPECT_FALSE(run("tempi=10, ntx=5").velocity_generation);
  EXPECT_FALSE(read().state.velocities.empty());
  EXPECT_FALSE(run("irest=1, ntx=5").constrain_start);
}

TEST_F(MdinTest, ChoosesTheThermostat) {
  EXPECT_FALSE(run("").thermostat);
  EXPECT_FALSE(run("ntt=3").thermostat);
  EXPECT_EQ(run("ntt=1").thermostat.value().kind, Thermostat::kWeakCoupling);
  EXPECT_EQ(run("ntt=11").thermostat.value().kind, Thermostat::kVelocityRescaling);
  EXPECT_EQ(run("ntt=11, tautp=0.5").thermostat.value().baths.at(0).time_constant, 0.5);
  const ThermostatParameters langevin = run("ntt=3, gamma_ln=4, temp0=310").thermostat.value();
  EXPECT_EQ(langevin.kind, Thermostat::kLangevin);
  EXPECT_EQ(langevin.baths.at(0).time_constant, 0.25);
  EXPECT_EQ(langevin.baths.at(0).temperature, 310);
  EXPECT_FALSE(langevin.seed);
}

TEST_F(MdinTest, RemovesDriftUnlessFrictionOrRestraintsDo) {
  EXPECT_EQ(run("ntt=1").motion_removal.value().interval, 1000);
  EXPECT_FALSE(run("nscm=0").motion_removal);
  EXPECT_FALSE(run("ntt=3, gamma_ln=1").motion_removal);
  EXPECT_FALSE(run("ntr=1, restraintmask='@CA'").motion_removal);
}

TEST_F(MdinTest, ChoosesTheBarostatWithoutNtb) {
  const BarostatParameters weak = run("ntp=1, pres0=2, taup=3").barostat.value();
  EXPECT_EQ(weak.kind, Barostat::kWeakCoupling);
  EXPECT_EQ(weak.axes, (std::vector<CoupledAxes>{{{1, 1, 1}, 2, 44.6 * 1e-6}}));
  EXPECT_EQ(weak.time_constant, 3);
  const BarostatParameters bilayer = run("ntt=11, ntp=3, csurften=3, gamma_ten=0., baro_stochastic=1").barostat.value();
  EXPECT_EQ(bilayer.kind, Barostat::kCellRescaling);
  EXPECT_EQ(bilayer.axes.at(0).members, (Vec3d{1, 1, 0}));
  EXPECT_EQ(bilayer.axes.at(1).members, (Vec3d{0, 0, 1}));
  const BarostatParameters film =
      run("ntt=11, ntp=2, barostat=2, mcbarint=50, csurften=1, gamma_ten=15").barostat.value();
  EXPECT_TRUE(film.kind == Barostat::kMonteCarlo && film.interval == 50 && film.axes.size() == 3);
  EXPECT_TRUE(film.surface_tension == 300 && film.surface_normal == 0);
  EXPECT_EQ(run("ntp=2, baroscalingdir=2").barostat.value().axes.at(0).members, (Vec3d{0, 1, 0}));
}

TEST_F(MdinTest, ChoosesTheMinimiser) {
  const RunParameters parameters = run("imin=1, maxcyc=500, ncyc=20, drms=0.1, ntt=3, gamma_ln=1");
  const MinimisationParameters minimisation = parameters.minimisation.value();
  EXPECT_TRUE(parameters.steps == 500 && !parameters.thermostat);
  EXPECT_TRUE(minimisation.kind == MinimiserKind::kConjugateGradient && minimisation.steepest_steps == 20);
  EXPECT_DOUBLE_EQ(minimisation.rms_force, 4.184);
  EXPECT_EQ(run("imin=1, ntmin=2").minimisation.value().kind, MinimiserKind::kSteepestDescent);
  EXPECT_EQ(run("imin=1, ntmin=3").minimisation.value().kind, MinimiserKind::kLBfgs);
}

TEST_F(MdinTest, SetsTheOutput) {
  const RunParameters parameters = run("ntpr=10, ntwx=20, ntwv=-1, ntwf=30, ntwprt=2");
  EXPECT_EQ(parameters.output.energy, 10);
  EXPECT_FALSE(parameters.wrap_output);
  EXPECT_EQ(parameters.output.log, 10);
  EXPECT_EQ(parameters.output.compressed_positions, 20);
  EXPECT_EQ(parameters.output.velocities, 20);
  EXPECT_EQ(parameters.output.forces, 30);
  EXPECT_EQ(parameters.compressed.atoms, (std::vector{0, 1}));
  EXPECT_EQ(read().configuration_format, ConfigurationFormat::kAmberNetcdf);
  overrides = {"ntxo=1"};
  EXPECT_EQ(read().configuration_format, ConfigurationFormat::kAmberText);
}

TEST_F(MdinTest, OverridesReachBothNamelists) {
  overrides = {"CUT=9", "order = 6", "ntr=1", "restraintmask='@CA,C'", "restraint_wt=1"};
  const Inputs inputs = read();
  EXPECT_TRUE(has_message(inputs.echo, "cut = 9"));
  EXPECT_EQ(inputs.parameters.pme.order, 6);
  EXPECT_EQ(inputs.system.position_restraints.size(), 2);
  overrides = {"nstlin=5"};
  EXPECT_TRUE(contains(error(), "--set nstlin=5: 'nstlin' is not an mdin key; did you mean nstlim?"));
}

TEST_F(MdinTest, NtweAddsRowsToTheTable) {
  const RunParameters parameters = run("ntpr=100, ntwe=10");
  EXPECT_EQ(parameters.output.energy, 10);
  EXPECT_EQ(parameters.output.log, 100);
}

TEST_F(MdinTest, SamplesDivideTheStretchOfAnAverage) {
  EXPECT_EQ(run("ntpr=500").output.averaged(), 500);
  EXPECT_EQ(run("ntave=50000").output.averaged(), 100);
  EXPECT_EQ(run("ntave=75").output.averaged(), 5);
  EXPECT_EQ(run("ntave=75, ene_avg_sampling=25").output.averaged(), 25);
  set_mdin("ntave=75, ene_avg_sampling=10");
  EXPECT_TRUE(contains(error(), "ene_avg_sampling = 10 does not divide ntave"));
}

TEST_F(MdinTest, ListsWhatItIgnores) {
  set_mdin("igb=0, saltcon=0.1, vlimit=10", "&ewald netfrc=0 /\n&pb epsin=1 /\nLISTOUT=POUT\nThe end\n");
  const Inputs inputs = read();
  EXPECT_TRUE(has_message(inputs.notes, "ignored mdin keys: vlimit, saltcon, netfrc, listout, &pb"));
  EXPECT_TRUE(has_message(inputs.warnings, "a.mdin:8: 'The end' is outside the namelists"));
  EXPECT_TRUE(inputs.objections.empty());
}

TEST_F(MdinTest, ObjectsToInputThatWasMeantToHaveAnEffect) {
  // With the setting that shows it to be off by choice.
  constexpr std::array<std::array<std::string_view, 4>, 7> kCases{{
      {"", "cut=12", "a.mdin:5: 'cut=12' is outside the namelists", "cut=12"},
      {"idecomp=1", "", "a.mdin:3: idecomp asks for energies by residue", "idecomp=0"},
      {"", "DISANG=a.rest", "no effect without nmropt = 1", "nmropt=0"},
      {"ntt=11", "&wt type='TEMP0', value1=5 /", "no effect without nmropt = 1", "nmropt=0"},
      {"nmropt=1", "&wt type='TEMP0', value1=5 /", "no effect without a thermostat", "ntt=0"},
      {"restraintmask='@CA', restraint_wt=1", "", "no effect without ntr = 1", "ntr=0"},
      {"restraintmask='@CA', ntr=1", "", "no effect without restraint_wt", "restraint_wt=0"},
  }};
  for (const auto& [settings, tail, message, remedy] : kCases) {
    set_mdin(settings, tail);
    overrides = {};
    EXPECT_TRUE(fails_only(read(), Check::kIgnoredInput, message));
    overrides = {std::string(remedy)};
    EXPECT_TRUE(read().objections.empty()) << remedy;
  }
}

TEST_F(MdinTest, ReportsAllFaultsAtOnceAndNoneThatFollowsFromAnother) {
  const std::string message =
      error_with("ntt=9, gamma_ln=1, ifqnt=1\nnstlin=5, cut=x, fswitch=9\nntr=1, restraintmask='CA'",
                 "&ewald order=99, nfft1=-1 /\n");
  for (const std::string_view fault : {":3: ntt = 9", ":3: ifqnt = 1", ":4: 'nstlin'", ":4: cut = x",
                                       ":5: the mask 'CA'", ":7: order = 99", ":7: nfft1 = -1"}) {
    EXPECT_TRUE(contains(message, fault));
  }
  EXPECT_EQ(std::ranges::count(message, '\n'), 6) << message;
}

TEST_F(MdinTest, DrawsNewVelocitiesAndTakesTheMiddleSchemesThermostat) {
  const auto timing = [&](std::string_view settings) {
    set_mdin(fmt::format("ntc=2, dt=0.002, {}", settings));
    const ThermostatParameters thermostat = read().parameters.thermostat.value();
    EXPECT_EQ(thermostat.kind, Thermostat::kLangevin);
    return std::pair(thermostat.baths.front().time_constant, thermostat.interval);
  };
  EXPECT_EQ(timing("ntt=2, vrand=50"), std::pair(0.0, 50));
  EXPECT_EQ(timing("ischeme=1, ithermostat=1, therm_par=4"), std::pair(0.25, 1));
  EXPECT_EQ(timing("ischeme=1, ithermostat=2, therm_par=4"), std::pair(0.0, 125));
  set_mdin("ntt=2, vrand=0");
  EXPECT_FALSE(read().parameters.thermostat);
  EXPECT_TRUE(contains(error_with("ischeme=1, ntt=1"), "ntt = 1 does not go with ischeme = 1"));
}

TEST_F(MdinTest, FreezesAllButTheBelly) {
  const auto moving = [&](std::string_view settings, std::string_view tail) {
    set_mdin(settings, tail);
    const Inputs inputs = read();
    EXPECT_FALSE(inputs.parameters.motion_removal);
    std::vector<int> atoms;
    inputs.system.for_each_atom([&](const Atom& atom, int i) {
      if (atom.mass > 0 && atom.frozen == 0) atoms.push_back(i + 1);
    });
    return atoms;
  };
  EXPECT_EQ(moving("ibelly=1, bellymask='@2-3'", ""), (std::vector{2, 3}));
  EXPECT_EQ(moving("ibelly=1", "A belly\nATOM 2 4\nEND\nEND\n"), (std::vector{2, 3, 4}));
  EXPECT_EQ(moving("ibelly=1, ntr=1", "Held\n5.0\nATOM 1 2\nEND\nEND\nA belly\nATOM 2 4\nEND\nEND\n"),
            (std::vector{2, 3, 4}));
  EXPECT_EQ(weights(), (std::map<int, float>{{1, 5}, {2, 5}}));
}

TEST_F(MdinTest, RefusesSomeThingsOnlyInARun) {
  for (const std::string_view settings :
       {"imin=5", "ntp=1, barostat=2", "ntp=1, csurften=3", "ntp=1, baroscalingdir=3", "ntt=9", "ibelly=1", "nrespa=0",
        "ntc=1, ntf=2", "ntb=1, ntp=1", "ntb=2", "ntp=3", "ntp=1, baro_stochastic=1", "ntt=1, gamma_ln=1", "dt=0",
        "nstlim=-1", "ntwprt=15"}) {
    purpose = Purpose::kRun;
    EXPECT_TRUE(contains(error_with(settings), "a.mdin:3: ")) << settings;
    purpose = Purpose::kSinglePoint;
    EXPECT_EQ(error(), "");
  }
}

TEST_F(MdinTest, NamesTheLineOfAMistake) {
  purpose = Purpose::kSinglePoint;
  expect_errors(mdin,
                {
                    {"ntc=2", "gama_ln=2", "a.mdin:3: 'gama_ln' is not an mdin key; did you mean gamma_ln?"},
                    {"ntc=2", "order=4", "a.mdin:3: order belongs in &ewald"},
                    {"ntc=2", "ntc=3", "a.mdin:3: ntc = 3 is not supported by this version, which has 1, 2"},
                    {"ntc=2", "igb=5", "a.mdin:3: igb = 5 asks for what this version lacks: implicit solvent"},
                    {"ntc=2", "ntc=2.5", "a.mdin:3: ntc = 2.5 is not valid"},
                    {"ntc=2", "cut=nan", "a.mdin:3: cut = nan is not valid"},
                    {"ntc=2", "cut=15", "a.mdin:3: cut = 15 is not below half the shortest lattice vector, 15.0000"},
                    {"ntc=2", "fswitch=8", "a.mdin:3: fswitch = 8 is not below cut"},
                    {"ntc=2", "irest=1", "a.mdin:3: irest = 1 needs velocities; set ntx = 5"},
                    {"ntc=2", "cut=8 Angstrom", "a.mdin:3: cut takes one value"},
                    {"ntc=2", "ntc", "a.mdin:3: 'ntc' is not a setting"},
                    {"ntc=2", "dt=1/500", "a.mdin:3: '500, ntf=2' follows the end of the namelist"},
                    {"ntc=2", "restraintmask='@CA", "a.mdin:3: a quote is opened here and never closed"},
                    {"/\n", "", "a.mdin:2: the namelist 'cntrl' is not closed"},
                    {"/\n", "&ewald /", "a.mdin:2: the namelist 'cntrl' is not closed"},
                    {"/\n", "/\n&cntrl /", "a.mdin:5: &cntrl was already given on line 2"},
                    {"&cntrl", "&cntl", "a.mdin:2: 'cntl' is not an mdin namelist; did you mean cntrl?"},
                    {"&cntrl", "cntrl", "a.mdin: there is no line that starts with &cntrl"},
                });
}

TEST(MdinKeys, HaveOneRowEach) {
  for (const amber::MdinKey& key : amber::mdin_keys()) EXPECT_EQ(amber::find_mdin_key(key.name), &key) << key.name;
}

TEST(MdinKeys, ReferencePageIsCurrent) {
  const std::filesystem::path page = std::filesystem::path(TESSERA_DOCS_DIR) / "mdin-keys.md";
  if (std::getenv("TESSERA_UPDATE_DOCS") != nullptr) std::ofstream(page) << amber::mdin_reference_page();
  EXPECT_EQ(contents_of(page), amber::mdin_reference_page()) << "run this test with TESSERA_UPDATE_DOCS=1";
}

}  // namespace
}  // namespace tessera
