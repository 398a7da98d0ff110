#include <array>
#include <cmath>

#include "core/math.hpp"
#include "tests/formats/input_case.hpp"

namespace tessera {
namespace {

using Numbers = std::vector<double>;
using Exclusions = std::vector<std::vector<int>>;

void expect_lj(LennardJones lj, double sigma, double epsilon) {
  EXPECT_NEAR(lj.c6, 4 * epsilon * std::pow(sigma, 6), 1e-12 * lj.c6);
  EXPECT_NEAR(lj.c12, 4 * epsilon * std::pow(sigma, 12), 1e-12 * lj.c12);
}

class Topology : public InputCase {
 public:
  // Between the peptide's N and CA.
  [[nodiscard]] LennardJones table_entry() const {
    const System system = read().system;
    const std::vector<Atom>& atoms = system.molecule_types[0].atoms;
    EXPECT_EQ(system.lj(atoms[1].lj_type, atoms[2].lj_type), system.lj(atoms[2].lj_type, atoms[1].lj_type));
    return system.lj(atoms[1].lj_type, atoms[2].lj_type);
  }

  [[nodiscard]] Numbers amplitudes() const {
    Numbers values;
    for (const auto& torsion : peptide().torsions) values.push_back(torsion.parameters.amplitude);
    return values;
  }
};

TEST_F(Topology, StoresEachUsedMoleculeOnce) {
  replace(top, "Water 2\nSodium 1", "water 1\nSodium 0\nWater 1\nSodium 1");
  const System system = read().system;
  EXPECT_EQ(system.title, "A small case");
  ASSERT_EQ(system.molecule_types.size(), 3);
  ASSERT_EQ(system.blocks.size(), 4);
  EXPECT_EQ(system.blocks[1].type, system.blocks[2].type);
  EXPECT_EQ(system.molecule_types[1].defined_at.line, 40);
}

TEST_F(Topology, LooksUpParametersInEitherDirection) {
  const MoleculeType molecule = peptide();
  ASSERT_EQ(molecule.bonds.size(), 4);
  EXPECT_EQ(molecule.bonds[0].parameters.rest, 0.1);
  EXPECT_EQ(molecule.bonds[0].parameters.stiffness, 4000);
  EXPECT_EQ(molecule.angles.at(0).atoms, (std::array{0, 1, 2}));
  EXPECT_DOUBLE_EQ(molecule.angles.at(0).parameters.rest, 2 * kPi / 3);
  EXPECT_EQ(molecule.torsions.at(0).parameters.multiplicity, 3);
}

TEST_F(Topology, TakesMissingChargesAndMassesFromTheTypeAndUsesStateA) {
  replace(top, "H  1  0.25  1.5", "H 1");
  replace(top, "1 -0.25 14.5", "1 -0.25");
  replace(top, "7 GLY CA 1  0.5  12.5", "7A GLY CA 1 0.5 12.5 N 0.9 99");
  replace(top, "3 4 1\n", "3 4 1 0.2 10 0.3 20\n");
  const MoleculeType molecule = peptide();
  const std::vector<Atom>& atoms = molecule.atoms;
  EXPECT_EQ((Numbers{atoms[0].charge, atoms[1].charge, atoms[2].charge}), (Numbers{0.2, -0.25, 0.5}));
  EXPECT_EQ((Numbers{atoms[0].mass, atoms[1].mass, atoms[2].mass}), (Numbers{1, 14, 12.5}));
  EXPECT_EQ(atoms[2].residue_number, 7);
  EXPECT_EQ(molecule.bonds[2].parameters.stiffness, 10);
}

TEST_F(Topology, ReadsAtomTypesOfSixToEightColumns) {
  replace(top, "N  14.0", "N 7 14.0");
  replace(top, "3 CT", "3 C7");
  replace(top, "4 CT", "4 C8");
  add_types("C7 CT 12.0 0.1 A 0.2 0.1\nC8 CT 6 12.0 0.1 A 0.3 0.4");
  EXPECT_EQ(peptide().bonds.at(2).parameters.stiffness, 2000);
  expect_lj(table_entry(), 0.3, 0.3);
}

TEST_F(Topology, CombinesByEachRule) {
  expect_lj(table_entry(), 0.35, 0.6);
  replace(top, "1 2 yes", "1 3 yes");
  expect_lj(table_entry(), std::sqrt(0.12), 0.6);
  replace(top, "1 3 yes", "1 1 yes");
  EXPECT_DOUBLE_EQ(table_entry().c6, std::sqrt(0.12));
  EXPECT_DOUBLE_EQ(table_entry().c12, 0.6);
}

TEST_F(Topology, TakesANegativeSigmaAsRepulsionOnly) {
  const double c12 = table_entry().c12;
  replace(top, "A 0.4 0.9", "A -0.4 0.9");
  EXPECT_EQ(table_entry(), (LennardJones{0, c12}));
}

TEST_F(Topology, MergesTypesOnlyIfTheirWholeRowsAreEqual) {
  replace(top, "4 CT", "4 C2");
  add_types("C2 CT 12.0 0.1 A 0.3 0.4\nUnused 1.0 0 A 0.7 0.7");
  EXPECT_EQ(read().system.lj.types, 4);
  EXPECT_EQ(peptide().atoms[2].lj_type, peptide().atoms[3].lj_type);
  add_types("[ nonbond_params ]\nC2 OW 1 0.2 0.2");
  EXPECT_EQ(read().system.lj.types, 5);
  EXPECT_NE(peptide().atoms[2].lj_type, peptide().atoms[3].lj_type);
}

TEST_F(Topology, PrefersTheLineThenPairtypesThenTheScaledTableForPairs) {
  ASSERT_EQ(peptide().pairs.size(), 1);
  EXPECT_EQ(peptide().pairs[0].parameters.charge_scale, 0.8);
  expect_lj(peptide().pairs[0].parameters.lj, 0.35, 0.3);
  add_types("[ nonbond_params ]\nCT N 1 0.25 2");
  expect_lj(table_entry(), 0.25, 2);
  expect_lj(peptide().pairs[0].parameters.lj, 0.25, 1);
  add_types("[ pairtypes ]\nN CT 1 0.2 3");
  expect_lj(peptide().pairs[0].parameters.lj, 0.2, 3);
  replace(top, "2 5 1", "2 5 1 0.15 4");
  expect_lj(peptide().pairs[0].parameters.lj, 0.15, 4);
}

TEST_F(Topology, PrefersTheFewestWildcardsThenTheEarliest) {
  add_dihedral_types("H X X CT 9 0 2 1");
  EXPECT_EQ(amplitudes(), Numbers{1.5});
  add_dihedral_types("X CT N H 9 0 3 1\nX N CT CT 9 0 4 1");
  EXPECT_EQ(amplitudes(), Numbers{3});
  add_dihedral_types("CT CT N H 9 0 5 1");
  EXPECT_EQ(amplitudes(), Numbers{5});
}

TEST_F(Topology, TakesTwoNamesAsTheInnerAtomsAndKeepsImpropersApart) {
  add_dihedral_types("CT N 4 180 6 2");
  add_terms("1 2 3 4 4");
  EXPECT_EQ(amplitudes(), (Numbers{1.5, 6}));
  EXPECT_DOUBLE_EQ(peptide().torsions[1].parameters.phase, kPi);
}

TEST_F(Topology, AddsAdjacentTypesOfFunction9AndCountsExactRepeatsOnce) {
  add_dihedral_types("X N CT X 9 0 2 1\nX N CT X 9 0 2 1\nX CT CT X 9 0 1 1\nX CT N X 9 0 2 1\nX CT N X 9 0 1.5 3");
  EXPECT_EQ(amplitudes(), (Numbers{1.5, 2}));
}

TEST_F(Topology, SharesOneTableBetweenFunctions1And9) {
  add_dihedral_types("H N CT CT 1 0 2 1\nH N CT CT 9 0 3 2");
  replace(top, "1 2 3 4 9", "1 2 3 4 1");
  EXPECT_EQ(amplitudes(), (Numbers{2, 3}));
}

TEST_F(Topology, FoldsANegativeMultiplicityIntoThePhase) {
  replace(top, "1 2 3 4 9", "1 2 3 4 1 90 2 -3");
  EXPECT_EQ(peptide().torsions.at(0).parameters.multiplicity, 3);
  EXPECT_DOUBLE_EQ(peptide().torsions.at(0).parameters.phase, -kPi / 2);
}

TEST_F(Topology, LetsTheLastTypeWinAndObjectsIfItDiffers) {
  add_dihedral_types("[ bondtypes ]\nH N 1 0.10 4000\nH N 1 0.10 5000");
  EXPECT_EQ(peptide().bonds[0].parameters.stiffness, 5000);
  EXPECT_TRUE(fails_only(read(), Check::kRedefinition, "a.top:20: these parameters for H N replace"));
  top = kTopology;
  add_types("CT 12.0 0.1 A 0.3 0.4\nCT 12.0 0.1 A 0.2 0.1");
  expect_lj(table_entry(), 0.3, 0.3);
  EXPECT_TRUE(fails_only(read(), Check::kRedefinition, "a.top:10: atom type CT replaces"));
}

TEST_F(Topology, CountsRepeatedLinesAndDirectivesWithFunction1ByDefault) {
  add_terms("1 2 3 4 9\n[ Bonds ]\n4 5");
  EXPECT_EQ(peptide().torsions.size(), 2);
  EXPECT_EQ(peptide().bonds.size(), 5);
}

TEST_F(Topology, ExcludesAlongBondsAndAsListed) {
  EXPECT_EQ(peptide().exclusions, (Exclusions{{1, 2, 3}, {0, 2, 3, 4}, {0, 1, 3, 4}, {0, 1, 2, 4}, {1, 2, 3}}));
  EXPECT_EQ(read().system.molecule_types[1].exclusions, (Exclusions{{1, 2}, {0, 2}, {0, 1}}));
  replace(top, "Peptide 3", "Peptide 1");
  add_dihedral_types("[ constrainttypes ]\nH CT 2 0.3");
  add_terms("[ constraints ]\n1 3 1 0.2\n1 4 2\n[ exclusions ]\n5 2 5 4");
  EXPECT_EQ(peptide().exclusions, (Exclusions{{1, 2}, {0, 2, 4}, {0, 1, 3}, {2, 4}, {1, 3}}));
  EXPECT_EQ(peptide().constraints.at(1).parameters, 0.3);
}

TEST_F(Topology, ConstrainsBondsToHydrogenByNameAndEachPairOnce) {
  mdp += "constraints = h-bonds\n";
  replace(top, "ALA CB", "ALA hb");
  add_terms("[ constraints ]\n2 1 1 0.1");
  const MoleculeType molecule = peptide();
  EXPECT_EQ(molecule.bonds.size(), 2);
  ASSERT_EQ(molecule.constraints.size(), 2);
  EXPECT_EQ(molecule.constraints[1].atoms, (std::array{3, 4}));
  EXPECT_EQ(molecule.constraints[1].parameters, 0.15);
  EXPECT_EQ(molecule.exclusions[0], (std::vector{1, 2, 3}));
}

TEST_F(Topology, WarnsOfANetCharge) {
  EXPECT_TRUE(read().warnings.empty());
  replace(top, "1 1.0 23.0", "1 3.0 23.0");
  EXPECT_TRUE(is_one_message(read().warnings, "a.top: the system has a net charge of 2 e"));
}

TEST_F(Topology, ReadsRigidWater) {
  const auto water = read().system.molecule_types[1].rigid_waters.at(0);
  EXPECT_EQ(water.atoms, (std::array{0, 1, 2}));
  EXPECT_EQ(water.parameters.oxygen_hydrogen, 0.1);
  EXPECT_EQ(water.parameters.hydrogen_hydrogen, 0.16);
}

TEST_F(Topology, AcceptsUnsupportedTermsThatNoMoleculeUses) {
  add_types("MW 0 0 D 0 0\n[ cmaptypes ]\nCT N CT CT N 1 2 2\\\n1 2 3 4\n[ implicit_genborn_params ]\nCT 1 1 1 1 1");
  add_dihedral_types("H N CT CT 8 1 2");
  add_terms("[ distance_restraints ]");
  insert_before("; more molecules", "[ moleculetype ]\nFour 1\n[ atoms ]\n1 MW 1 X M 1\n[ polarization ]\n1 2 1 0.1");
  top += "Four 0\n";
  EXPECT_EQ(amplitudes(), Numbers{1.5});
}

TEST_F(Topology, RefusesWhatThisVersionLacks) {
  expect_errors(top, {
                         {"; more terms", "1 2 3 4 8", "a.top:38: function 8 of [ dihedrals ] is not supported"},
                         {"; more terms", "[ pairs_nb ]\n1 5 1", "a.top:39: [ pairs_nb ] is not supported"},
                         {"0.2 A", "0.2 S", "a.top:22: a particle type other than A, V and D is not supported"},
                         {"1 2 yes", "2 2 yes", "a.top:2: this non-bonded function is not supported"},
                     });
}

TEST_F(Topology, RejectsMistakesInTheForceField) {
  expect_errors(top, {
                         {"[ defaults ]\n1 2 yes 0.5 0.8", "", "a.top:2: [ defaults ] must come first"},
                         {"; more types", "[ defaults ]\n1 2", "a.top:10: the defaults were given at"},
                         {"1 2 yes", "1 4 yes", "a.top:2: the combination rule in column 2 is '4'"},
                         {"yes", "0.5", "a.top:2: gen-pairs is '0.5'"},
                         {"0.1 A 0.3 0.4", "0.1 0.3 0.4", "a.top:4: the particle type is missing"},
                         {"A 0.3 0.4", "A 0.3", "a.top:4: the line ends before epsilon"},
                         {"A 0.3 0.4", "A nan 0.4", "a.top:4: sigma or C6 in column 5 is 'nan'"},
                         {"A 0.3 0.4", "A 0.3 -0.4", "a.top:4: a negative epsilon"},
                         {"; more types", "[ nonbond_params ]\nCT Ow 1 1 1", "a.top:10: atom type 'Ow' is unknown"},
                         {"; more dihedral types", "X CT CT X 9 0 1 1\nX N CT X 9 0 2 1",
                          "a.top:19: this block for X CT N X differs"},
                         {"0 1.5 3", "0 1.5 2.5", "a.top:17: the multiplicity is 2.5"},
                         {"0 1.5 3", "0 1.5 33", "a.top:17: the multiplicity is 33"},
                         {"; more terms", "[ atomtypes ]", "a.top:38: '[ atomtypes ]' is too late"},
                     });
}

TEST_F(Topology, RejectsMistakesInMolecules) {
  expect_errors(
      top,
      {
          {"[ angles ]", "[ angels ]", "a.top:34: '[ angels ]' is not a topology directive"},
          {"Peptide 3", "Peptide 101", "a.top:20: nrexcl in column 2 is '101'"},
          {"Water 2", "Peptide 2", "a.top:40: molecule 'Peptide' was defined at"},
          {"2 N  7", "3 N  7", "a.top:23: this should be atom 2"},
          {"2 N  7", "2 Q  7", "a.top:23: atom type 'Q' is unknown"},
          {"N  1 -0.25", "N -0.25", "a.top:23: column 6 is not a charge group"},
          {"-0.25 14.5", "-0,25 14.5", "a.top:23: the charge in column 7 is '-0,25'"},
          {"4 5 1", "4 0 1", "a.top:31: the atom in column 2 is '0'; write an integer from 1 to 5"},
          {"4 5 1", "4 4 1", "a.top:31: atom 4 is given twice"},
          {"4 5 1", "4 5 1 0.1", "a.top:31: the line ends before the parameter"},
          {"4 5 1", "4 5 1 gb_1", "a.top:31: the parameter in column 4 is 'gb_1'"},
          {"4 5 1", "4 5 1 1 2 3 4 5", "a.top:31: the line is too long"},
          {"4 5 1", "1 5 1", "a.top:31: [ bondtypes ] has no function 1 for H CT"},
          {"yes", "no", "a.top:33: [ pairtypes ] has no function 1 for N CT"},
          {"; more terms", "[ constraints ]\n1 2 1 0", "a.top:39: the constraint's length is 0"},
          {"; more terms", "[ constraints ]\n1 2 1 0.1\n2 1 1 0.2", "a.top:40: these atoms are already constrained"},
          {"1 1 0.1 0.16", "2 1 0.1 0.16", "a.top:46: two hydrogens must follow"},
          {"1 1 0.1 0.16", "1 1 0.1 0.2", "a.top:46: these distances make no triangle"},
          {"HW2 1", "HW2 1 0.4 2", "a.top:46: the two hydrogens differ in mass"},
          {"0.1 0.16", "0.1 0.16\n[ constraints ]\n1 2 1 0.1", "a.top:48: atom 1 is in [ settles ] and in another"},
          {"1 N 1 NA NA 1 1.0 23.0", "", "a.top:51: this molecule has no atoms"},
          {"Peptide 1", "Protein 1", "a.top:58: no [ moleculetype ] is named 'Protein'"},
          {"Peptide 1", "Peptide -1", "a.top:58: the number of molecules in column 2"},
          {"Peptide 1", "Peptide 100000000", "a.top:58: the system grows past 134217728 atoms"},
          {"Peptide 1\nWater 2\nSodium 1", "", "a.top: lists no molecules"},
      });
}

TEST_F(Topology, BoundsTypesAndExclusions) {
  std::string types;
  std::string atoms = "[ atoms ]\n";
  std::string star = "[ bonds ]\n";
  for (int atom = 6; atom < 5000; ++atom) {
    types += fmt::format("T{} 1 0 A 0.1 0.1\n", atom);
    atoms += fmt::format("{0} T{0} 9 LIG C 1\n", atom);
    star += fmt::format("1 {} 1 0.1 1\n", atom);
  }
  add_types(types);
  add_terms(atoms);
  EXPECT_TRUE(contains(error(), "the system has over 4096 atom types"));
  add_terms(star);
  EXPECT_TRUE(contains(error(), "atom 1 of this molecule has over 1000 exclusions"));
}

}  // namespace
}  // namespace tessera
