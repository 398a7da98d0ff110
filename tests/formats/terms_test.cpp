// What a GROMACS topology has beyond plain bonds, angles and torsions: other forms, restraints and virtual sites.
#include <array>
#include <cmath>
#include <map>

#include "core/math.hpp"
#include "tests/formats/input_case.hpp"

namespace tessera {
namespace {

using Numbers = std::vector<double>;

constexpr double kDegree = kPi / 180;

void expect_near(const Numbers& values, const Numbers& expected) {
  ASSERT_EQ(values.size(), expected.size());
  for (std::size_t i = 0; i < values.size(); ++i) EXPECT_NEAR(values[i], expected[i], 1e-6) << "value " << i;
}

Numbers numbers(const Harmonic& term) { return {term.rest, term.stiffness}; }

double torsion_energy(const MoleculeType& molecule, double phi) {
  double energy = 0;
  for (const auto& [atoms, term] : molecule.torsions) {
    energy += term.amplitude * (1 + std::cos(term.multiplicity * phi - term.phase));
  }
  return energy;
}

using Terms = InputCase;

TEST_F(Terms, ComeInGromosAndUreyBradleyForms) {
  mdp += "constraints = h-bonds\n";
  add_terms("[ bonds ]\n2 4 2 0.2 5e6\n1 3 2 0.3 5e6\n[ angles ]\n2 3 4 2 110 500\n3 4 5 5 100 300 0.25 9000");
  const MoleculeType molecule = peptide();
  ASSERT_EQ(molecule.quartic_bonds.size(), 1);
  expect_near(numbers(molecule.quartic_bonds[0].parameters), {0.2, 5e6});
  EXPECT_EQ(molecule.constraints.at(1).parameters, 0.3);
  expect_near(numbers(molecule.cosine_angles.at(0).parameters), {110 * kDegree, 500});
  expect_near(numbers(molecule.angles.at(1).parameters), {100 * kDegree, 300});
  EXPECT_EQ(molecule.urey_bradleys.at(0).atoms, (std::array{2, 4}));
  expect_near(numbers(molecule.urey_bradleys[0].parameters), {0.25, 9000});
}

TEST_F(Terms, MakeExclusionsOnlyIfTheyAreChemicalBonds) {
  add_terms("[ bonds ]\n1 5 6 0.5 100\n1 5 10 0.1 0.2 0.3 100");
  EXPECT_EQ(peptide().exclusions[0], (std::vector{1, 2, 3}));
  add_terms("1 5 5");
  EXPECT_EQ(peptide().exclusions[0], (std::vector{1, 2, 3, 4}));
  EXPECT_EQ(peptide().bonds.size(), 5);
}

TEST_F(Terms, KeepTheWholeEnergyOfRyckaertBellemansAndFourierTorsions) {
  const Numbers c{9.28, 12.16, -13.12, -3.06, 26.24, -31.5};
  replace(top, "1 2 3 4 9", "1 2 3 4 3 9.28 12.16 -13.12 -3.06 26.24 -31.5\n2 3 4 5 5 1 2 3 4");
  for (const double phi : {0.0, 0.4, 1.3, -2.0, 2.7, kPi}) {
    double expected =
        (1 + std::cos(phi) + 2 * (1 - std::cos(2 * phi)) + 3 * (1 + std::cos(3 * phi)) + 4 * (1 - std::cos(4 * phi))) /
        2;
    for (int n = 0; n < 6; ++n) expected += c[n] * std::pow(std::cos(phi - kPi), n);
    EXPECT_NEAR(torsion_energy(peptide(), phi), expected, 1e-12);
  }
}

TEST_F(Terms, TakeTwoNamesAsTheOuterAtomsOfAHarmonicImproper) {
  add_dihedral_types("N CT 2 0 1\nCT H 2 35 2");
  add_terms("1 2 3 4 2");
  expect_near(numbers(peptide().impropers.at(0).parameters), {35 * kDegree, 2});
}

// The orders are those of grompp 2026.3.
TEST_F(Terms, FollowLeapsOrderFromTheSecondImproperOfATypeOn) {
  using Atoms = std::array<int, 4>;
  add_dihedral_types("X X N H 4 180 4 2");
  replace(top, "1 2 3 4 9", "1 2 3 4 4\n5 3 2 1 4");
  const auto orders = [&] { return std::vector{peptide().torsions.at(0).atoms, peptide().torsions.at(1).atoms}; };
  EXPECT_EQ(orders(), (std::vector<Atoms>{{0, 1, 2, 3}, {4, 2, 1, 0}}));
  add_types("#define _FF_AMBER_LEAP_ATOM_REORDERING");
  EXPECT_EQ(orders(), (std::vector<Atoms>{{3, 2, 1, 0}, {2, 4, 1, 0}}));
  add_dihedral_types(
      "[ moleculetype ]\nUnused 3\n[ atoms ]\n1 CT 1 A C 1\n2 CT 1 A C 1\n3 N 1 A N 1\n4 H 1 A H 1\n[ dihedrals ]\n1 2 "
      "3 4 4");
  EXPECT_EQ(orders()[0], (Atoms{2, 3, 1, 0}));
}

TEST_F(Terms, MatchCmapTypesForwardsAndByResidue) {
  add_types(
      "[ cmaptypes ]\nCT CT CT N H 1 2 2 0 0 0 0\nH-* N-ALA CT-ALA CT-* CT-* 1 2 2 1 1 1 1\n"
      "H-* N-GLY CT-GLY CT-ALA CT-* 1 2 2\\\n1 2\\\n3 4");
  add_terms("[ cmap ]\n1 2 3 4 5 1");
  const System system = read().system;
  ASSERT_EQ(system.cmap_grids.size(), 1);
  EXPECT_EQ(system.cmap_grids[0].energies, (Numbers{1, 2, 3, 4}));
  EXPECT_EQ(system.molecule_types[0].cmaps.at(0).parameters, 0);
  expect_errors(top, {{"N-GLY", "N-PRO", "[ cmaptypes ] has no grid for H N CT CT CT in residues GLY GLY GLY ALA ALA"},
                      {"2 2 0 0 0 0", "2 2 0 0 0", "a.top:10: the grid has 3 values instead of 4"},
                      {"2 2 0 0 0 0", "2 3 0 0 0 0 0 0", "a.top:10: the grid is not square"}});
}

TEST_F(Terms, RestrainATorsionOutsideItsFlatPart) {
  add_terms("[ dihedral_restraints ]\n1 2 3 4 1 170 20 50");
  const FlatWell well = peptide().torsion_restraints.at(0).parameters;
  expect_near({well.low, well.high, well.low_stiffness, well.high_stiffness}, {150 * kDegree, 190 * kDegree, 50, 50});
  EXPECT_GE(std::min(well.low - well.outer_low, well.outer_high - well.high), kPi);
  expect_errors(top, {{"170 20 50", "1 170 20 50 2", "a.top:39: a dihedral restraint has three parameters"}});
}

TEST_F(Terms, JoinMoleculesByGlobalNumbers) {
  add_types("[ bondtypes ]\nOW N 6 0.3 70");
  top += "[ intermolecular_interactions ]\n[ bonds ]\n9 12 6\n1 9 10 2 3 4 80\n";
  const BondedInteractions terms = read().system.between_molecules;
  EXPECT_EQ(terms.bonds.at(0).atoms, (std::array{8, 11}));
  expect_near(numbers(terms.bonds[0].parameters), {0.3, 70});
  const FlatWell well = terms.distance_restraints.at(0).parameters;
  expect_near({well.outer_low, well.low, well.high, well.outer_high, well.high_stiffness}, {0, 2, 3, 4, 80});
  expect_errors(top, {{"9 12 6", "9 13 6", "write an integer from 1 to 12"},
                      {"9 12 6", "9 12 1 1 1", "molecules cannot be bonded"},
                      {"9 12 6", "[ exclusions ]\n9 12", "only bonded terms can be between molecules"},
                      {"2 3 4 80", "2 4 3 80", "the bounds are out of order"}});
}

class PositionRestraints : public InputCase {
 public:
  PositionRestraints() {
    restraint_gro = gro;
    replace(*restraint_gro, "3.00000   4.00000", "6.00000   4.00000");
    insert_before("[ settles ]", "[ position_restraints ]\n1 1 10 0 30\n2 1 0 0 0");
  }

  [[nodiscard]] std::vector<PositionRestraint> restraints() const { return read().system.position_restraints; }
};

TEST_F(PositionRestraints, CountAtomsPerMoleculeAndHaveAConstantPerAxis) {
  ASSERT_EQ(restraints().size(), 2);
  const PositionRestraint second = restraints()[1];
  EXPECT_EQ(second.atom, 8);
  EXPECT_EQ(second.reference, (Vec3d{2, 2, 2}));
  EXPECT_EQ(second.stiffness, (Vec3d{10, 0, 30}));
}

TEST_F(PositionRestraints, ScaleFromTheirOwnBoxOnlyWithAll) {
  for (const auto& [scaling, x] : std::map<std::string, double>{{"no", 2}, {"com", 2}, {"all", 1}}) {
    overrides = {"refcoord-scaling=" + scaling};
    EXPECT_NEAR(restraints().at(1).reference.x, x, 1e-12) << scaling;
  }
}

TEST_F(PositionRestraints, MayHaveAFlatBottom) {
  add_terms("[ position_restraints ]\n1 2 6 0.5 7\n2 2 5 -0.4 8");
  const auto flat = restraints();
  EXPECT_TRUE(flat[0].shape == PositionRestraint::Shape::kKeepInside && flat[0].stiffness == (Vec3d{0, 7, 7}));
  EXPECT_TRUE(flat[1].shape == PositionRestraint::Shape::kKeepOutside && flat[1].stiffness == (Vec3d{0, 0, 8}));
  EXPECT_EQ(flat[1].radius, 0.4);
}

TEST_F(PositionRestraints, MoveWithThePointThatTheScalingNames) {
  EXPECT_EQ(restraints().at(1).centre, Vec3d{});
  overrides = {"refcoord-scaling=all"};
  EXPECT_EQ(restraints().at(1).centre, restraints().at(1).reference);
  // That of both waters, hydrogens included, and of no other molecule.
  overrides = {"refcoord-scaling=com"};
  EXPECT_LT(norm(restraints().at(1).centre - Vec3d{1.5 + 0.072 / 18, 1.5 + 0.096 / 18, 1.5}), 1e-12);
}

TEST_F(PositionRestraints, NeedReferencesThatSuitTheBarostat) {
  mdp += "pcoupl = berendsen\nref-p = 1\ncompressibility = 1e-5\n";
  EXPECT_TRUE(fails_only(read(), Check::kCoupling, "refcoord-scaling = no (the default) holds the references"));
  // Only z is scaled, and that is left free.
  overrides = {"pcoupltype=semiisotropic", "ref-p=1 1", "compressibility=0 1e-5"};
  replace(top, "10 0 30", "10 0 0");
  EXPECT_TRUE(read().objections.empty());
  restraint_gro.reset();
  EXPECT_TRUE(contains(error(), "a.top:46: position restraints need reference positions"));
}

// The peptide's first atom is a site on the others.
class VirtualSites : public InputCase {
 public:
  VirtualSites() { replace(top, "0.25  1.5", "0.25  0"); }

  VirtualSite site(std::string_view lines) {
    const std::string clean = top;
    add_terms(lines);
    const MoleculeType molecule = peptide();
    top = clean;
    return molecule.virtual_sites.at(0);
  }
};

TEST_F(VirtualSites, TakeTheModelsParameters) {
  using enum Construction;
  const std::map<std::string, std::pair<Construction, Numbers>> expected{
      {"1 ]\n1 2 1", {kLinear, {1}}},
      {"2 ]\n1 2 3 1 0.3", {kLinear, {0.7, 0.3}}},
      {"2 ]\n1 2 3 2 -0.1", {kFixedDistance2, {-0.1}}},
      {"3 ]\n1 2 3 4 1 0.1 0.2", {kLinear, {0.7, 0.1, 0.2}}},
      {"3 ]\n1 2 3 4 2 0.5 0.1", {kFixedDistance3, {0.5, 0.1}}},
      {"3 ]\n1 2 3 4 3 120 0.1", {kFixedAngle, {0.1, 120 * kDegree}}},
      {"3 ]\n1 2 3 4 -4 1 2 3", {kOutOfPlane, {1, 2, 3}}},
      {"4 ]\n1 2 3 4 5 2 1 2 3", {kNormal, {1, 2, 3}}},
      {"n ]\n1 1 2 3", {kLinear, {0.5, 0.5}}},
      {"n ]\n1 2 2 3", {kLinear, {14.5 / 27, 12.5 / 27}}},
      {"n ]\n1 3 2 1 3 4", {kLinear, {0.2, 0.8}}},
  };
  for (const auto& [lines, form] : expected) {
    SCOPED_TRACE(lines);
    const VirtualSite built = site("[ virtual_sites" + lines);
    EXPECT_EQ(built.construction, form.first);
    EXPECT_EQ(built.parents.at(0), 1);
    expect_near(built.parameters, form.second);
  }
}

TEST_F(VirtualSites, DeriveMissingParametersFromBondsAndAngles) {
  add_terms("[ bonds ]\n2 4 1\n2 5 1 0.28 1\n[ angles ]\n1 2 4 1\n1 2 5 1\n3 2 4 1 90 1");
  expect_near(site("[ virtual_sites3 ]\n1 2 3 5 2").parameters, {1.0 / 3, -0.1});
  expect_near(site("[ virtual_sites3 ]\n1 2 3 4 3").parameters, {0.1, 120 * kDegree});
  expect_near(site("[ virtual_sites3 ]\n1 2 3 4 -3").parameters, {0.1, -120 * kDegree});
  expect_near(site("[ virtual_sites3 ]\n1 2 3 4 4").parameters,
              {-0.05 / 0.14, -0.05 / 0.14, -std::sqrt(0.005) / 0.0196});
  expect_near(site("[ virtual_sites4 ]\n1 2 3 4 5 2").parameters, {1, 0.5, 0.1});
}

TEST_F(VirtualSites, LoseTheTermsThatTheirConstructionFixes) {
  mdp += "constraints = h-bonds\n";
  add_terms("1 2 3 5 9\n[ virtual_sites3 ]\n1 2 3 4 3");
  const MoleculeType molecule = peptide();
  EXPECT_TRUE(molecule.constraints.empty() && molecule.angles.empty());
  ASSERT_EQ(molecule.torsions.size(), 1);
  EXPECT_EQ(molecule.torsions[0].atoms[3], 4);
  EXPECT_EQ(molecule.exclusions[0], (std::vector{1, 2, 3}));
}

TEST_F(VirtualSites, LoseADihedralWhateverASiteOfAnotherKindDoes) {
  replace(top, "-1.0  12.5", "-1.0 0");
  add_terms("1 2 3 5 9\n[ virtual_sites3 ]\n1 2 3 4 1 0.1 0.2\n[ virtual_sites2 ]\n5 3 4 1 0.5");
  EXPECT_TRUE(peptide().torsions.empty());
}

TEST_F(VirtualSites, ComeAfterTheSitesThatTheyAreBuiltFrom) {
  replace(top, "-1.0  12.5", "-1.0 0");
  EXPECT_EQ(site("[ virtual_sites2 ]\n1 2 5 1 0.5\n5 3 4 1 0.5").atom, 4);
  add_terms("[ virtual_sites2 ]\n1 2 5 1 0.5\n5 1 4 1 0.5");
  EXPECT_TRUE(contains(error(), "a.top:39: this site depends on one that is built from itself"));
}

TEST_F(VirtualSites, RejectMistakes) {
  EXPECT_TRUE(contains(error(), "a.top:22: this particle is massless or of a virtual type, and nothing constructs it"));
  add_terms("[ virtual_sites3 ]\n1 2 3 4 1 0.1 0.2");
  expect_errors(top, {{"0.25  0", "0.25  1", "a.top:39: virtual site 1 has a mass"},
                      {"4 1 0.1 0.2", "4 1 0.1", "a.top:39: this construction has 2 parameters"},
                      {"4 1 0.1 0.2", "4 1", "a.top:39: the parameters of this construction do not follow"},
                      {"4 1 0.1 0.2", "4 4", "a.top:39: the site has no parameters, and atoms 3, 2 and 4 no angle"},
                      {"4 1 0.1 0.2", "4 -1 0.1 0.2", "a.top:39: function -1 of [ virtual_sites3 ] is not supported"},
                      {"; more terms", "1 2 3 5 1 0 0", "a.top:40: site 1 was constructed at"},
                      {"; more terms", "[ constraints ]\n1 5 1 0.2", "a.top:41: atom 1 has no mass"}});
}

}  // namespace
}  // namespace tessera
