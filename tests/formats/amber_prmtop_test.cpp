#include <cmath>
#include <numbers>

#include "amber_case.hpp"

namespace tessera {
namespace {

constexpr double kKcal = 4.184;

class PrmtopTest : public AmberCase {
 public:
  [[nodiscard]] MoleculeType peptide() const { return read().system.molecule_types.at(0); }
  [[nodiscard]] MoleculeType water() const { return read().system.molecule_types.at(1); }

  void expect_section_error(std::string_view flag, std::string_view values, std::string_view message) {
    const std::string clean = prmtop;
    set_section(flag, values);
    EXPECT_TRUE(contains(error(), message));
    prmtop = clean;
  }

  void make_chamber() {
    replace(prmtop, "%FLAG TITLE", "%FLAG CTITLE");
    for (int section = 0; section < 4; ++section) replace(prmtop, "%FLAG CMAP", "%FLAG CHARMM_CMAP");
    prmtop += "%FLAG FORCE_FIELD_TYPE\n%FORMAT(i2,a78)\n 1 CHARMM force field\n";
    set_section("CHARMM_UREY_BRADLEY_COUNT", "1 1");
    set_section("CHARMM_UREY_BRADLEY", "2 4 1");
    set_section("CHARMM_UREY_BRADLEY_FORCE_CONSTANT", "20");
    set_section("CHARMM_UREY_BRADLEY_EQUIL_VALUE", "2.5");
    set_section("CHARMM_NUM_IMPROPERS", "1");
    set_section("CHARMM_IMPROPERS", "3 2 4 5 1");
    set_section("CHARMM_NUM_IMPR_TYPES", "1");
    set_section("CHARMM_IMPROPER_FORCE_CONSTANT", "45");
    set_section("CHARMM_IMPROPER_PHASE", "0.5");
    set_section("LENNARD_JONES_14_ACOEF", "1 2 3 4 5 6");
    set_section("LENNARD_JONES_14_BCOEF", "10 20 30 40 50 60");
  }
};

TEST_F(PrmtopTest, StoresEqualMoleculesOnceThoughTheirBondsInterleave) {
  const System system = read().system;
  EXPECT_EQ(system.title, "A sample");
  ASSERT_EQ(system.molecule_types.size(), 3);
  std::vector<int> types;
  for (const MoleculeBlock& block : system.blocks) types.insert(types.end(), block.count, block.type);
  EXPECT_EQ(types, (std::vector{0, 1, 2, 1}));
  EXPECT_EQ(system.molecule_types[0].atoms[3].residue_name, "ALA");
  EXPECT_EQ(system.molecule_types[0].exclusions[4], (std::vector{1, 2, 3}));
}

TEST_F(PrmtopTest, KeepsMoleculesApartThatDifferInOneMass) {
  set_section("MASS", "1 14 12 12 12 16 1 1 0 23 16 2 2 0");
  EXPECT_EQ(read().system.molecule_types.size(), 4);
}

TEST_F(PrmtopTest, JoinsTheMoleculesThatATermSpans) {
  set_section("EXCLUDED_ATOMS_LIST", "2 3 4 3 4 5 4 5 5 10 7 8 9 8 9 9 0 0 12 13 14 13 14 14 0");
  overrides = {"chngmask=0"};
  const MoleculeType joined = peptide();
  EXPECT_EQ(joined.atoms.size(), 10);
  EXPECT_EQ(joined.rigid_waters.at(0).atoms, (std::array{5, 6, 7}));
}

TEST_F(PrmtopTest, RebuildsExclusionsFromTheTermsUnlessChngmaskIsZero) {
  const Inputs clean = read();
  EXPECT_TRUE(clean.warnings.empty());
  set_section("EXCLUDED_ATOMS_LIST", "0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0");
  EXPECT_EQ(peptide().exclusions, clean.system.molecule_types.at(0).exclusions);
  EXPECT_EQ(water().exclusions, clean.system.molecule_types.at(1).exclusions);
  EXPECT_TRUE(is_one_message(read().warnings, "differ from this list in 21 pairs"));
  overrides = {"chngmask=0"};
  EXPECT_TRUE(peptide().exclusions.at(1).empty());
}

TEST_F(PrmtopTest, APairThatTwoTorsionsClaimCountsOnceWithTheFirstOnesScale) {
  set_section("DIHEDRALS_WITHOUT_HYDROGEN", "3 6 9 12 1 12 9 6 3 2 3 6 9 12 2");
  const MoleculeType type = peptide();
  EXPECT_EQ(type.torsions.size(), 4);
  ASSERT_EQ(type.pairs.size(), 2);
  EXPECT_DOUBLE_EQ(type.pairs[1].parameters.charge_scale, 0.8);
}

TEST_F(PrmtopTest, ConvertsUnitsAndHalvesNoSpring) {
  const Inputs inputs = read();
  const MoleculeType& type = inputs.system.molecule_types[0];
  EXPECT_NEAR(type.atoms[2].charge, 0.5, 1e-12);
  EXPECT_NEAR(inputs.parameters.nonbonded.coulomb_constant, 332.0522173 * kKcal / 10, 1e-7);
  EXPECT_DOUBLE_EQ(type.bonds.at(0).parameters.rest, 0.15);
  EXPECT_DOUBLE_EQ(type.bonds.at(0).parameters.stiffness, 2 * 300 * kKcal * 100);
  EXPECT_DOUBLE_EQ(type.angles.at(0).parameters.stiffness, 2 * 50 * kKcal);
  EXPECT_DOUBLE_EQ(type.torsions.at(0).parameters.amplitude, 1.5 * kKcal);
  EXPECT_EQ(type.torsions.at(2).parameters.phase, std::numbers::pi);
  EXPECT_EQ(type.cmaps.at(0).atoms, (std::array{0, 1, 2, 3, 4}));
  EXPECT_DOUBLE_EQ(inputs.system.cmap_grids.at(0).energies.at(4), kKcal);
}

TEST_F(PrmtopTest, SharesOutOnlyATinyNetCharge) {
  set_section("CHARGE", "0.0182223 0 0 0 0 0 0 0 0 0 0 0 0 0");
  EXPECT_NEAR(peptide().atoms[1].charge, -0.001 / 14, 1e-15);
  set_section("CHARGE", "1.82223 0 0 0 0 0 0 0 0 0 0 0 0 0");
  EXPECT_EQ(peptide().atoms[1].charge, 0);
}

TEST_F(PrmtopTest, ReadsByFlagAndDeclaredWidth) {
  prmtop += take_section("POINTERS") + "%FLAG EMPTY\n%FORMAT(10I8)\n\n%FLAG UNKNOWN\n%FORMAT(i2,a78)\nanything\n";
  take_section("BOND_EQUIL_VALUE");
  prmtop += "%FLAG BOND_EQUIL_VALUE  \r\n%COMMENT in Å\r\n%FORMAT(3(F5.3))\r\n1.0001.2501.000\r\n1.6D00.150";
  EXPECT_DOUBLE_EQ(peptide().bonds.at(0).parameters.rest, 0.125);
}

TEST_F(PrmtopTest, ANegativeThirdOrFourthIndexMeansNoPair) {
  const MoleculeType type = peptide();
  EXPECT_EQ(type.torsions.size(), 4);
  ASSERT_EQ(type.pairs.size(), 2);
  EXPECT_EQ(type.pairs[1].atoms, (std::array{1, 4}));
}

TEST_F(PrmtopTest, ScalesPairsByTheirTorsionsDivisors) {
  const auto expect_scales = [&](double charge, double lj) {
    const ScaledPair pair = peptide().pairs.at(1).parameters;
    EXPECT_DOUBLE_EQ(pair.charge_scale, charge);
    EXPECT_NEAR(pair.lj.c6, lj * 800e-6 * kKcal, 1e-16);
  };
  expect_scales(0.8, 0.25);
  set_section("SCEE_SCALE_FACTOR", "0 0");
  expect_scales(0, 0.25);
  set_section("SCNB_SCALE_FACTOR", "0 0");
  expect_scales(0, 0);
  take_section("SCEE_SCALE_FACTOR");
  take_section("SCNB_SCALE_FACTOR");
  expect_scales(1 / 1.2, 0.5);
}

TEST_F(PrmtopTest, UsesTheFullTableAndZeroForANegativeIndex) {
  const LennardJonesTable lj = read().system.lj;
  EXPECT_NEAR(lj(1, 0).c6, 800e-6 * kKcal, 1e-16);
  EXPECT_NEAR(lj(0, 1).c12, 7e-7 * kKcal, 1e-19);
  EXPECT_EQ(lj(1, 2), LennardJones{});
}

TEST_F(PrmtopTest, ReadsChambersTerms) {
  make_chamber();
  const Inputs inputs = read();
  const MoleculeType& type = inputs.system.molecule_types[0];
  EXPECT_DOUBLE_EQ(inputs.parameters.nonbonded.coulomb_constant, 332.0716 * kKcal / 10);
  EXPECT_NEAR(type.atoms[2].charge, 0.5 * 18.2223 / std::sqrt(332.0716), 1e-12);
  EXPECT_EQ(type.urey_bradleys.at(0).atoms, (std::array{1, 3}));
  EXPECT_DOUBLE_EQ(type.urey_bradleys.at(0).parameters.stiffness, 2 * 20 * kKcal * 100);
  EXPECT_EQ(type.impropers.at(0).parameters.rest, 0.5);
  EXPECT_NEAR(type.pairs.at(1).parameters.lj.c6, 20e-6 * kKcal / 4, 1e-18);
  EXPECT_EQ(type.cmaps.size(), 1);

  set_section("CHARMM_IMPROPER_PHASE", "180");
  EXPECT_DOUBLE_EQ(peptide().impropers.at(0).parameters.rest, std::numbers::pi);
  take_section("LENNARD_JONES_14_ACOEF");
  EXPECT_TRUE(contains(error(), "ends without %FLAG LENNARD_JONES_14_ACOEF"));
}

TEST_F(PrmtopTest, NtcConstrainsAndNtfOmitsBondsToHydrogen) {
  EXPECT_EQ(peptide().constraints.size(), 1);
  EXPECT_EQ(peptide().bonds.size(), 3);
  EXPECT_DOUBLE_EQ(water().rigid_waters.at(0).parameters.hydrogen_hydrogen, 0.16);
  EXPECT_TRUE(water().constraints.empty() && water().bonds.empty());
  set_mdin("ntc=2, ntf=1");
  EXPECT_EQ(peptide().constraints.size(), 1);
  EXPECT_EQ(peptide().bonds.size(), 4);
  set_mdin("ntc=1, ntf=1");
  EXPECT_TRUE(water().rigid_waters.empty());
  EXPECT_EQ(water().bonds.size(), 3);
}

TEST_F(PrmtopTest, AnExtraPointBecomesALinearSite) {
  const VirtualSite site = water().virtual_sites.at(0);
  EXPECT_EQ(site.atom, 3);
  EXPECT_EQ(site.construction, Construction::kLinear);
  EXPECT_EQ(site.parents, (std::vector{0, 1, 2}));
  // The hydrogens are 0.6 A up the bisector, and the site 0.15 A.
  EXPECT_NEAR(site.parameters.at(0), 0.75, 1e-14);
  EXPECT_NEAR(site.parameters.at(2), 0.125, 1e-14);
}

TEST_F(PrmtopTest, TwoExtraPointsStandTetrahedrally) {
  // The ion becomes the first water's second point.
  set_section("MASS", "1 14 12 12 12 16 1 1 0 0 16 1 1 0");
  set_section("BONDS_WITHOUT_HYDROGEN", "3 6 2 6 9 2 15 27 5 15 24 5 30 39 5");
  const std::vector<VirtualSite> sites = water().virtual_sites;
  ASSERT_EQ(sites.size(), 2);
  const auto place = [](const VirtualSite& site) {
    const Vec3d first{0.08, 0.06, 0};
    const Vec3d second{-0.08, 0.06, 0};
    return site.parameters.at(0) * first + site.parameters.at(1) * second +
           site.parameters.at(2) * cross(first, second);
  };
  EXPECT_NEAR(norm(place(sites[0])), 0.015, 1e-14);
  EXPECT_LT(place(sites[0]).y, 0);
  EXPECT_NEAR(dot(normalized(place(sites[0])), normalized(place(sites[1]))), -1.0 / 3, 1e-4);
}

TEST_F(PrmtopTest, RefusesEnergyTermsThatAreLacking) {
  expect_section_error("HBOND_BCOEF", "1", "HBOND_BCOEF has 10-12");
  expect_section_error("IPOL", "1", "IPOL asks for polarisation");
  expect_section_error("AMOEBA_FORCEFIELD", "1", "asks for the AMOEBA force field");
  expect_section_error("MASS", "1 14 12 12 0 16 1 1 0 23 16 1 1 0", "CB of residue 2 (ALA) is an extra point");
  overrides = {"lj1264=1"};
  EXPECT_TRUE(contains(error(), "needs 12-6-4 terms"));
}

TEST_F(PrmtopTest, NamesEachLackingFeatureOnce) {
  for (const char* const flag : {"LES_NTYP", "LES_TYPE", "CAP_INFO", "IPOL"}) set_section(flag, "1");
  EXPECT_EQ(std::ranges::count(error(), '\n'), 2) << error();
}

TEST_F(PrmtopTest, NamesTheLineOfAMistake) {
  expect_errors(prmtop, {
                            {"      14       3", "      15       3",
                             "a.prmtop:11: ATOM_NAME has 14 values where the file's counts call for 15"},
                            {"      14       3", "      14    5000",
                             "a.prmtop:7: POINTERS has 5000 as value 2, which must be from 1 to 4096"},
                            {"      14       3", "99999999       3", "a.prmtop:11: ATOM_NAME has 14 values"},
                            {"  1.82223000E+01", "             NaN",
                             "a.prmtop:17: CHARGE has 'NaN' where a finite number belongs"},
                            {"%FORMAT(5E16.8)", "%FORMAT(free)", "a.prmtop:14: CHARGE has the format '(free)'"},
                            {"%FORMAT(5E16.8)", "%FORMAT(4E16.8)", "a.prmtop:16: the line is longer than the format"},
                            {"%FLAG MASS", "%FLAG CHARGE", "a.prmtop:19: 'CHARGE' was already given on line 14"},
                        });
}

TEST_F(PrmtopTest, RefusesIndicesOutOfRange) {
  expect_section_error("ANGLES_INC_HYDROGEN", "0 3 42 1", "has 42, which stands for none of the 14 atoms");
  expect_section_error("ANGLES_INC_HYDROGEN", "0 3 7 1", "has 7, which stands for none");
  expect_section_error("ANGLES_INC_HYDROGEN", "0 3 0 1", "has atom 1 twice");
  expect_section_error("ANGLES_INC_HYDROGEN", "0 3 6 2", "refers to type 2 of 1");
  expect_section_error("ATOM_TYPE_INDEX", "4 1 1 1 2 2 3 3 3 1 2 3 3 3", "refers to type 4 of 3");
  expect_section_error("NONBONDED_PARM_INDEX", "1 2 4 3 3 5 4 5 6", "must be symmetric");
  expect_section_error("RESIDUE_POINTER", "1 4 4 10 11", "must start at 1 and rise");
  expect_section_error("NUMBER_EXCLUDED_ATOMS", "30 3 2 1 1 3 2 1 1 1 3 2 1 1", "does not add up");
  expect_section_error("DIHEDRAL_PERIODICITY", "2.5 2", "use whole numbers");
  expect_section_error("CMAP_RESOLUTION", "99999", "use grids of 3 to 360");
}

TEST_F(PrmtopTest, RefusesTheOldFormat) {
  prmtop = "title\n    14     3     7     5\n     1     1\n";
  EXPECT_TRUE(contains(error(), "a.prmtop:1: there is no %FLAG line"));
}

TEST_F(PrmtopTest, NoticesTruncation) {
  const std::string whole = prmtop;
  for (std::size_t size = 0; size + 1 < whole.size(); size += 17) {
    prmtop = whole.substr(0, size);
    // A cut next to the end of a section may leave a complete file.
    if (whole.find("%FLAG", size - std::min<std::size_t>(size, 4)) <= size + 5) continue;
    ASSERT_TRUE(contains(error(), "a.prmtop:")) << size;
  }
}

}  // namespace
}  // namespace tessera
