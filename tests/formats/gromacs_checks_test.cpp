// Input that can be read, but fails a named check; and all of a file's faults at once.
#include <algorithm>
#include <map>

#include "formats/gromacs/atom_names.hpp"
#include "tests/formats/input_case.hpp"

namespace tessera {
namespace {

constexpr std::string_view kBath = "tc-grps = System\nref-t = 300\n";
constexpr std::string_view kPiston = "ref-p = 1\ncompressibility = 4e-5\n";

class GromacsChecks : public InputCase {
 public:
  Inputs with(std::string_view lines) {
    mdp = fmt::format("coulombtype = PME\n{}\n", lines);
    return read();
  }

  Inputs coupled(std::string_view lines) { return with(fmt::format("{}\ndt = 0.002\n{}{}", lines, kBath, kPiston)); }

  void expect_faults(std::initializer_list<std::string_view> faults) const {
    const std::string message = error();
    for (const std::string_view fault : faults) EXPECT_TRUE(contains(message, fault));
    EXPECT_EQ(std::ranges::count(message, '\n') + 1, faults.size()) << message;
  }
};

TEST(AtomNames, MayDifferByTruncationCaseAndMovedDigits) {
  for (const auto& [a, b] : std::map<std::string, std::string>{
           {"Na", "NA"}, {"C10AB", "C10ABC"}, {"H101", "H1012"}, {"1HB", "HB1"}, {"2hg1", "HG12"}, {"HD21", "1HD2"}}) {
    EXPECT_TRUE(are_alike_atom_names(a, b) && are_alike_atom_names(b, a)) << a;
  }
  for (const auto& [a, b] : std::map<std::string, std::string>{
           {"NA", "CL"}, {"C", "CL"}, {"C1", "C12"}, {"HG21", "HG12"}, {"1HB", "HB2"}, {"C10AB", "C10AC"}, {"", "H"}}) {
    EXPECT_FALSE(are_alike_atom_names(a, b) || are_alike_atom_names(b, a)) << a;
  }
}

TEST_F(GromacsChecks, ComparesTheNamesOfTheReferencesToo) {
  add_terms("[ position_restraints ]\n1 1 10 10 10");
  restraint_gro = gro;
  replace(*restraint_gro, "NA   12", "CL   12");
  purpose = Purpose::kSinglePoint;
  EXPECT_TRUE(fails_only(read(), Check::kAtomNames, "r.gro:14: atom 12 is CL here and NA in the topology"));
}

TEST_F(GromacsChecks, CountsADefineAsUsedOnlyWhereItActs) {
  add_terms("#ifdef OUTER\n#ifdef INNER\n#endif\n#endif\n#undef GONE");
  EXPECT_TRUE(with("define = -DOUTER -DINNER").objections.empty());
  for (const std::string name : {"INNER", "GONE", "SOL"})
    EXPECT_TRUE(fails_only(with("define = -D" + name), Check::kUnusedDefine, "does not use -D" + name));
}

TEST_F(GromacsChecks, NeedsFiveStepsForEachFreeBond) {
  // 2 pi sqrt(1.5 * 14.5 / 16 / 400000) = 0.01158 ps
  replace(top, "0.10 4000", "0.10 400000");
  EXPECT_TRUE(with("dt = 0.0023").objections.empty());
  EXPECT_TRUE(
      fails_only(with("dt = 0.0024"), Check::kTimeStep, "atoms 1 (H) and 2 (N) of Peptide oscillates in 0.0116"));
  EXPECT_TRUE(fails_only(with(fmt::format("dt = 0.003\nintegrator = sd\ntau-t = 1\n{}", kBath)), Check::kTimeStep, ""));
  for (const std::string cure : {"constraints = h-bonds", "mass-repartition-factor = 3", "integrator = steep"})
    EXPECT_TRUE(with("dt = 0.003\n" + cure).objections.empty()) << cure;
  purpose = Purpose::kSinglePoint;
  EXPECT_TRUE(with("dt = 1").objections.empty());
}

TEST_F(GromacsChecks, KnowsThePeriodsOfOtherBonds) {
  mdp += "dt = 0.0024\n";
  replace(top, "1 2 1\n", "1 2 2 0.1 2e7\n");
  EXPECT_TRUE(fails_only(read(), Check::kTimeStep, "oscillates in 0.0116"));
  add_terms("[ constraints ]\n2 1 1 0.1");
  replace(top, "[ settles ]", "[ bonds ]\n1 2 1 0.1 1e6\n[ settles ]");
  EXPECT_TRUE(read().objections.empty());
  top += "[ intermolecular_interactions ]\n[ bonds ]\n1 12 6 1 1e6\n";
  EXPECT_TRUE(fails_only(read(), Check::kTimeStep, "atoms 1 (H) and 12 (NA) of the system"));
}

TEST_F(GromacsChecks, ObjectsToALightAtomThatCannotBeMadeHeavy) {
  replace(top, "1.0 23.0", "1.0 2.0");
  EXPECT_TRUE(fails_only(with("mass-repartition-factor = 3"), Check::kTimeStep, "leaves atom 1 of Sodium light"));
}

TEST_F(GromacsChecks, ObjectsToNewVelocitiesInAContinuation) {
  EXPECT_TRUE(fails_only(with("gen-vel = yes\ncontinuation = yes"), Check::kContinuation, "a.mdp:2: gen-vel = yes"));
  EXPECT_TRUE(with("gen-vel = yes\ncontinuation = yes\nintegrator = steep").objections.empty());
}

TEST_F(GromacsChecks, ShortensCouplingIntervalsThatAreTooLong) {
  for (const std::string kind : {"C-rescale", "Berendsen"}) {
    const Inputs inputs =
        coupled("tcoupl = v-rescale\ntau-t = 0.1\nnsttcouple = 200\ntau-p = 0.5\nnstpcouple = 200\npcoupl = " + kind);
    EXPECT_EQ(inputs.parameters.barostat.value().interval, 10);
    EXPECT_EQ(inputs.parameters.thermostat.value().interval, 200);
    EXPECT_TRUE(inputs.objections.empty());
  }
  EXPECT_EQ(coupled("tcoupl = berendsen\ntau-t = 0.1\nnsttcouple = 200").parameters.thermostat.value().interval, 10);
}

TEST_F(GromacsChecks, ObjectsToUnsoundCoupling) {
  const std::map<std::string, std::string> complaints{
      {"tcoupl = nose-hoover\ntau-t = 1\npcoupl = parrinello-rahman\ntau-p = 1.8", "resonates"},
      {"tcoupl = nose-hoover\ntau-t = 0.038", "time constant of 0.038 ps is under 20 steps"},
      {"tcoupl = berendsen\ntau-t = 0.008", "under 5 steps"},
      {"tcoupl = v-rescale\ntau-t = 1\npcoupl = c-rescale\ntau-p = 0.048", "under 25 steps"},
      {"pcoupl = parrinello-rahman\ntau-p = 0.038", "under 20 steps"},
      {"tcoupl = berendsen\ntau-t = 1\ncomm-mode = none", "drift of the whole system"},
      {"tcoupl = v-rescale\ntau-t = 1\nannealing = single\nannealing-npoints = 2\nannealing-time = 1 2\nannealing-temp "
       "= 1 2",
       "starts after tinit"}};
  for (const auto& [lines, complaint] : complaints)
    EXPECT_TRUE(fails_only(coupled(lines), Check::kCoupling, complaint));
  for (const char* lines : {"tcoupl = nose-hoover\ntau-t = 0.04\npcoupl = parrinello-rahman\ntau-p = 0.08",
                            "tcoupl = v-rescale\ntau-t = 0\ncomm-mode = none\npcoupl = c-rescale\ntau-p = 0.05"}) {
    EXPECT_TRUE(coupled(lines).objections.empty()) << lines;
  }
}

TEST_F(GromacsChecks, NeedsOneTemperatureForCellRescaling) {
  overrides = {"tc-grps=Protein non-Protein", "tau-t=1 1", "ref-t=300 350"};
  EXPECT_TRUE(fails_only(coupled("tcoupl = v-rescale\npcoupl = c-rescale"), Check::kCoupling, "needs one temperature"));
  EXPECT_TRUE(coupled("tcoupl = v-rescale\npcoupl = parrinello-rahman").objections.empty());
}

TEST_F(GromacsChecks, ObjectsToSelectionsWithoutAtoms) {
  ndx = "[ empty ]\n";
  EXPECT_TRUE(fails_only(with("comm-grps = empty"), Check::kEmptySelection, "a.mdp:2: group empty has no atoms"));
  EXPECT_TRUE(fails_only(with("freezedim = Y Y Y"), Check::kEmptySelection, "freezes no atom"));
}

TEST_F(GromacsChecks, ObjectsToInteractionsThatWereNotMeant) {
  EXPECT_TRUE(fails_only(with("vdw-modifier = potential-switch"), Check::kNonbonded, "rvdw-switch = 0 (the default)"));
  EXPECT_TRUE(fails_only(with("epsilon-r = 0"), Check::kNonbonded, "turns all charges off"));
  overrides = {"coulombtype=reaction-field"};
  for (const char* lines : {"epsilon-rf = 1", "epsilon-r = 78\nepsilon-rf = 1"})
    EXPECT_TRUE(fails_only(with(lines), Check::kNonbonded, "epsilon-rf = 1 screens nothing"));
}

TEST_F(GromacsChecks, ObjectsToRedundantConstraints) {
  add_terms("[ constraints ]\n; pairs");
  for (int a = 1; a <= 5; ++a) {
    for (int b = 1; b < a; ++b) {
      EXPECT_TRUE(read().objections.empty());
      insert_before("; pairs", fmt::format("{} {} 1 0.2", a, b));
    }
  }
  EXPECT_TRUE(fails_only(read(), Check::kConstraints, "Peptide has 10 constraints for 9"));
}

TEST_F(GromacsChecks, ObjectsToInputThatWouldBeIgnored) {
  EXPECT_TRUE(fails_only(with("pull_coord1_k = 1000"), Check::kIgnoredInput, "does not set pull"));
  EXPECT_TRUE(with("pull_coord1_k = 1000\npull = no").objections.empty());
  replace(top, "1 2 3 4 9", "1 2 3 4 2 180 10 2");
  EXPECT_TRUE(fails_only(read(), Check::kIgnoredInput, "a.top:37: the line has 3 parameters"));
  top = kTopology;
  add_dihedral_types("H N Ct CT 9 0 1 1");
  EXPECT_TRUE(fails_only(read(), Check::kIgnoredInput, "a.top:18: type 'Ct' is not in [ atomtypes ]"));
}

TEST_F(GromacsChecks, GivesTenObjectionsOfACheckAtMost) {
  for (int mass = 1; mass < 20; ++mass) add_types(fmt::format("Q {} 0 A 0 0", mass));
  EXPECT_EQ(read().objections.size(), 10);
}

TEST_F(GromacsChecks, PassesOverRestraintsThatAreOff) {
  add_terms("[ distance_restraints ]\n1 5 0 1 0.1 0.2 0.3 1\n[ orientation_restraints ]\n1 2 1 1 1 3 6.083 -6.73 1 1");
  EXPECT_TRUE(with("disre = no").system.molecule_types[0].restrained_pairs.empty());
  EXPECT_TRUE(contains(read().notes.at(1), "a.top:40: [ orientation_restraints ] is passed over, since orire = no"));
  mdp = "orire = yes\n";
  expect_faults({"a.top:41: [ orientation_restraints ] is not"});
}

TEST_F(GromacsChecks, PassesOverKeysWithoutEffect) {
  for (const char* lines : {"integrator = cg\ntcoupl = andersen\npcoupl = mttk\npcoupltype = anisotropic\nmts = yes",
                            "integrator = sd\ntcoupl = andersen\ntc-grps = System\ntau-t = 1\nref-t = 300",
                            "comm-mode = angular\nnstcomm = 0", "freezegrps = Protein\nfreezedim = N N N",
                            "ewald-geometry = 3dc\nepsilon-surface = 1"}) {
    mdp = lines;
    EXPECT_EQ(error(), "");
  }
}

TEST_F(GromacsChecks, GivesAllFaultsOfTheParametersAtOnce) {
  mdp =
      "rotation = yes\nawh = yes\nnstep = 1\ndt = fast\nnstlog = -1\nnstxout = -1\nrvdw = 2\ncomm-grps = "
      "X\nmorse\npcoupl "
      "= mttk\n";
  mdp += kPiston;
  expect_faults({"a.mdp:1: rotation = yes is not supported by this version\n", "a.mdp:2: awh", "a.mdp:3: 'nstep'",
                 "a.mdp:4: dt", "a.mdp:5: nstlog", "a.mdp:6: nstxout", "a.mdp:7: rvdw", "a.mdp:8: there is no group",
                 "a.mdp:9: 'morse'", "a.mdp:10: pcoupl"});
}

TEST_F(GromacsChecks, GivesEachKindOfFaultInTheMoleculesOnce) {
  mdp += "awh = yes\n";
  add_terms("1 2 3 4 8\n2 3 4 5 8\n2 3 4 5 12\n[ bonds ]\n1 5 1");
  insert_before("; more molecules", "[ polarization ]\n1 1 1 0.1");
  top += "Peptide 1\nLipid 1\n";
  expect_faults({"a.mdp:2: awh", "a.top:38: function 8", "a.top:40: function 12", "a.top:42: [ bondtypes ] has no",
                 "[ polarization ] is not", "is named 'Lipid'"});
}

}  // namespace
}  // namespace tessera
