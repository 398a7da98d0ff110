// &wt and &rst.
#include <numbers>

#include "amber_case.hpp"

namespace tessera {
namespace {

class AmberRestraintTest : public AmberCase {
 public:
  // As steps and temperatures.
  std::vector<std::array<double, 2>> schedule(std::string_view records) {
    set_mdin("ntt=1, temp0=50, nmropt=1, dt=0.5, t=10", fmt::format("{}\n&wt type='END' /\n", records));
    const HeatBath bath = read().parameters.thermostat.value().baths.at(0);
    std::vector<std::array<double, 2>> points;
    points.reserve(bath.annealing.size());
    for (const auto [time, temperature] : bath.annealing) points.push_back({(time - 10) / 0.5, temperature});
    return points;
  }
};

TEST_F(AmberRestraintTest, Temp0RecordsRampAndLeaveOtherStepsAtTemp0) {
  using Points = std::vector<std::array<double, 2>>;
  EXPECT_EQ(schedule(""), Points{});
  EXPECT_EQ(schedule("&wt type='TEMP0', istep2=40, value2=300 /\n&wt TYPE='temp0', istep1=41, value1=310 /"),
            (Points{{0, 0}, {40, 300}, {41, 310}}));
  EXPECT_EQ(schedule("&wt type='TEMP0', istep1=20, istep2=60, value1=300, value2=600 /"),
            (Points{{0, 50}, {19, 50}, {20, 300}, {60, 600}, {61, 50}}));
  expect_errors(mdin, {
                          {"TEMP0", "BOND", "a.mdin:5: &wt type = 'bond' is not supported"},
                          {"istep1", "istep", "a.mdin:5: 'istep' is not a key of &wt; did you mean istep1?"},
                          {"istep2=60", "istep2=10", "a.mdin:5: this TEMP0 record runs backwards"},
                          {"istep2=60", "imult=1", "a.mdin:5: imult in &wt is not supported"},
                          {"'END'", "'TEMP0', istep1=30", "a.mdin:6: this TEMP0 record overlaps"},
                      });
}

TEST_F(AmberRestraintTest, RecordsAfterEndAreReported) {
  EXPECT_TRUE(schedule("&wt type='END' /\n&wt type='TEMP0', value1=9 /").empty());
  EXPECT_TRUE(has_message(read().warnings, "a.mdin:6: this &wt follows type = 'END'"));
}

TEST_F(AmberRestraintTest, RstValuesCarryOverButAtomsDoNot) {
  set_mdin("nmropt=1", "&wt type='END' /\nDISANG = a.rest\n");
  disang += "&rst iat=1,2,3, rk2=0 /\n&rst iat=0 /\n";
  const BondedInteractions restraints = read().system.between_molecules;
  const auto& [ends, distance] = restraints.distance_restraints.at(0);
  EXPECT_EQ(ends, (std::array{1, 9}));
  EXPECT_DOUBLE_EQ(distance.outer_high, 0.4);
  EXPECT_DOUBLE_EQ(distance.low_stiffness, 10 * kPerSquareAngstrom);
  const auto& [atoms, torsion] = restraints.torsion_restraints.at(0);
  EXPECT_EQ(atoms, (std::array{0, 1, 2, 3}));
  EXPECT_DOUBLE_EQ(torsion.low, std::numbers::pi / 90);
  EXPECT_DOUBLE_EQ(torsion.high_stiffness, 2 * 20 * 4.184);
  EXPECT_EQ(restraints.angle_restraints.at(0).parameters.high, torsion.high);
  EXPECT_EQ(restraints.angle_restraints.at(0).parameters.low_stiffness, 0);
}

TEST_F(AmberRestraintTest, RstRecordsMayStandInTheMdinAndNeedNmropt) {
  set_mdin("nmropt=1", "&wt type='END' /\n" + disang);
  EXPECT_EQ(read().system.between_molecules.distance_restraints.size(), 1);
  overrides = {"nmropt=0"};
  EXPECT_TRUE(read().system.between_molecules.distance_restraints.empty());
  EXPECT_TRUE(is_one_message(read().warnings, "no effect without nmropt = 1"));
}

TEST_F(AmberRestraintTest, DisangIsSoughtInTheWorkingDirectoryFirst) {
  set_mdin("nmropt=1", "DISANG=a.rest\n");
  write("work/a.rest", "&rst iat=1,2,3 /");
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(folder / "work");
  EXPECT_EQ(read().system.between_molecules.angle_restraints.size(), 1);
  std::filesystem::current_path(before);
}

TEST_F(AmberRestraintTest, ObjectsToADisangFileWithoutRecords) {
  set_mdin("nmropt=1", "DISANG=a.rest\n");
  disang = "";
  EXPECT_TRUE(fails_only(read(), Check::kEmptySelection, "a.mdin:5: the DISANG file 'a.rest' has no &rst record"));
  disang = "&rst iat=0 /";
  EXPECT_TRUE(read().objections.empty());
}

TEST_F(AmberRestraintTest, NamesTheMistakeInDisang) {
  set_mdin("nmropt=1", "DISANG=a.rest\n");
  expect_errors(mdin, {
                          {"a.rest", "b.rest", "a.mdin:5: the DISANG file 'b.rest' is neither"},
                          {"DISANG", "NOESY", "a.mdin:5: the redirection noesy is not supported"},
                      });
  expect_errors(disang,
                {
                    {"iat=2,10", "iat=2,15", "a.rest:2: iat has '15'; list atoms from 1 to 14"},
                    {"iat=2,10", "iat=-1,10", "a.rest:2: iat(1) asks for a group; list its atoms in igr1"},
                    {"iat=2,10", "iat=-1,10, igr1=3,15", "a.rest:2: igr1 has '15'"},
                    {"iat=2,10", "iat=1,2, iresid=1, atnam='X','O'", "residue 1 has no atom 'X'; correct atnam(1)"},
                    {"iat=2,10", "iat=-1,10, igr1=2,3, ir6=1", "ir6 = 1 is not supported"},
                    {"r1=1", "nstep1=5, nstep2=3", "this restraint ends before it starts"},
                    {"r1=1", "fxyz=0,0,0", "fxyz leaves out every axis"},
                    {"iat=2,10", "iat=2,2", "a.rest:2: iat is not a distance, an angle or a torsion"},
                    {"iat=2,10", "", "a.rest:2: this record has no iat"},
                    {"r1=1", "r1=3", "a.rest:2: the bounds are out of order"},
                    {"r1=1", "r1=inf", "a.rest:2: r1 = 'inf' is not valid"},
                    {"r1=1", "irstyp=1", "a.rest:2: irstyp in &rst is not supported"},
                    {"&rst", "rst", "a.rest:2: this line is outside any &rst record"},
                });
}

}  // namespace
}  // namespace tessera
