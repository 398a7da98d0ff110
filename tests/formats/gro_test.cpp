#include "formats/gromacs/gro.hpp"

#include <cmath>

#include "tests/formats/input_case.hpp"

namespace tessera {
namespace {

class Gro : public InputCase {
 public:
  // Makes the system one ion, whose line has `fields` after the labels.
  void use_one_atom(std::string_view fields) {
    top = kTopology;
    replace(top, "Peptide 1\nWater 2\n", "");
    gro = fmt::format("\n1\n    1NA      NA    1{}\n3 3 3\n", fields);
  }

  [[nodiscard]] std::string written(const Inputs& inputs) const {
    write_gro(folder / "out.gro", inputs.system, inputs.state);
    return contents_of(folder / "out.gro");
  }

  [[nodiscard]] std::string write_error(const std::string& name, const Inputs& inputs) const {
    try {
      write_gro(folder / name, inputs.system, inputs.state);
      return "";
    } catch (const std::runtime_error& error) {
      return error.what();
    }
  }
};

TEST_F(Gro, ReadsPositionsAsGiven) {
  const State state = read().state;
  ASSERT_EQ(state.positions.size(), 12);
  EXPECT_EQ(state.positions.back(), (Vec3d{2.5, -0.5, 1.5}));
  EXPECT_TRUE(state.velocities.empty());
  EXPECT_EQ(state.box, (Box{{{{3, 0, 0}, {0, 4, 0}, {0, 0, 5}}}}));
}

TEST_F(Gro, ReadsFieldsThatTouch) {
  use_one_atom("-100.1251000.250-200.500-10.1250100.2500-20.5000");
  EXPECT_EQ(read().state.positions[0], (Vec3d{-100.125, 1000.25, -200.5}));
  EXPECT_EQ(read().state.velocities.at(0), (Vec3d{-10.125, 100.25, -20.5}));
}

TEST_F(Gro, ReadsAnyPrecision) {
  use_one_atom("   0.123456   1.000001  -2.000002  0.1234567  0.0000000 -1.0000001");
  EXPECT_EQ(read().state.positions[0], (Vec3d{0.123456, 1.000001, -2.000002}));
  EXPECT_EQ(read().state.velocities.at(0), (Vec3d{0.1234567, 0, -1.0000001}));
}

TEST_F(Gro, ReadsAndWritesATriclinicBox) {
  replace(gro, "   5.00000\n", "   5.00000   0.00000   0.00000   1.00000   0.00000  -1.50000   2.00000\n");
  const Inputs inputs = read();
  EXPECT_EQ(inputs.state.box, (Box{{{{3, 0, 0}, {1, 4, 0}, {-1.5, 2, 5}}}}));
  EXPECT_EQ(written(inputs), gro);
}

TEST_F(Gro, ObjectsOnceToNamesThatDiffer) {
  replace(gro, "HW1    7", " H1    7");
  replace(gro, "HW2    8", " H2    8");
  EXPECT_TRUE(fails_only(read(), Check::kAtomNames,
                         "a.gro:9: atom 7 is H1 here and HW1 in the topology (names that differ: 2)"));
}

TEST_F(Gro, StartsAtomsWithoutVelocitiesAtRest) {
  replace(gro, "0.500   0.400   0.400", "0.500   0.400   0.400  1.0000  2.0000  3.0000");
  const Inputs inputs = read();
  std::vector<Vec3d> expected(12);
  expected[4] = {1, 2, 3};
  EXPECT_EQ(inputs.state.velocities, expected);
  EXPECT_TRUE(is_one_message(inputs.warnings, "a.gro:3: only some atoms have velocities"));
}

TEST_F(Gro, WarnsOfFurtherFrames) {
  gro += "\n \n";
  EXPECT_TRUE(read().warnings.empty());
  gro += kConfiguration;
  EXPECT_TRUE(is_one_message(read().warnings, "a.gro:18: text follows the box"));
}

TEST_F(Gro, RejectsMistakes) {
  constexpr std::string_view kBox = "   3.00000   4.00000   5.00000\n";
  constexpr std::string_view kIon = "   11NA      NA   12   2.500  -0.500   1.500\n";
  const std::string ending = fmt::format("{}{}", kIon, kBox);
  const std::string extra_atom = fmt::format("{}{}", kIon, kIon);
  expect_errors(gro,
                {
                    {"   12\n", "   13\n", "a.gro:2: the file has 13 atoms and the topology 12"},
                    {"   12\n", "twelve\n", "a.gro:2: 'twelve' is not an atom count"},
                    {"   0.100   0.200", "     nan   0.200", "a.gro:3: this atom line lacks three finite coordinates"},
                    {"   0.100   0.200", " 0.1 0.2", "a.gro:3: the decimal points are unevenly spaced"},
                    {"   2.500", "     nan", "a.gro:14: the position of atom 12 has 'nan' in columns 21 to 28"},
                    {"  -0.500", "********", "a.gro:14: the position of atom 12 has '********'"},
                    {"   2.500", "    2.500", "a.gro:14: the position of atom 12 has"},
                    {"   1.500\n", "   1.5\n", "a.gro:14: the line is too short for the position"},
                    {"   1.500\n", "   1.500  0.1000\n", "a.gro:14: the line is too short for the velocity"},
                    {kIon, "", "a.gro:14: the line is too short for the position of atom 12 of 12"},
                    {kIon, extra_atom, "a.gro:15: the box should follow the 12 atoms"},
                    {ending, "", "a.gro:13: the file ends after 11 of 12 atoms"},
                    {kBox, "", "a.gro:14: the file ends before the box"},
                    {kBox, "3 inf 3", "a.gro:15: the box should follow"},
                    {kBox, "0 0 0", "a.gro:15: the box is flat"},
                    {kBox, "3 3 3 3 0 3 0 0 0", "a.gro:15: the box is flat"},
                });
}

TEST_F(Gro, WritesWhatGromacsWould) {
  EXPECT_EQ(written(read()), kConfiguration);
  use_one_atom("   1.000   2.000   3.000  0.1000 -0.2000  0.3000");
  EXPECT_TRUE(contains(written(read()), "\n    1NA      NA    1   1.000   2.000   3.000  0.1000 -0.2000  0.3000\n"));
}

TEST_F(Gro, WrapsNumbersOnWritingAndGoesByOrderOnReading) {
  Inputs inputs = read();
  inputs.system.blocks.back().count = 100'000;
  inputs.state.positions.resize(inputs.system.atom_count());
  inputs.state.positions.back() = {1, 2, 3};
  gro = written(inputs);
  EXPECT_TRUE(contains(gro,
                       "\n99998NA      NA99999   0.000   0.000   0.000\n99999NA      NA    0   0.000   0.000   0.000\n"
                       "    0NA      NA    1"));
  replace(top, "Water 2\nSodium 1", "Water 2\nSodium 100000");
  EXPECT_EQ(read().state.positions, inputs.state.positions);
}

TEST_F(Gro, KeepsLongNamesAndLargeValuesInTheirColumns) {
  replace(top, "7 GLY CA", "-123456 GLYCINE CALPHA");
  Inputs inputs = read();
  inputs.state.positions[2] = {-1234.5, 123456.75, 0};
  inputs.state.velocities.resize(12, {-999.5, 0, 1});
  gro = written(inputs);
  EXPECT_TRUE(contains(gro, "\n-3456GLYCICALPH    3 -1234.500123456.750     0.000 -999.5000"));
  const Inputs again = read();
  EXPECT_EQ(again.state.positions, inputs.state.positions);
  EXPECT_EQ(again.state.velocities, inputs.state.velocities);
  EXPECT_TRUE(again.warnings.empty() && again.objections.empty());
}

TEST_F(Gro, NamesTheFileThatItCannotWrite) {
  Inputs inputs = read();
  EXPECT_TRUE(contains(write_error("absent/out.gro", inputs), "absent/out.gro: cannot be written"));
  inputs.state.positions[3].y = NAN;
  EXPECT_TRUE(contains(write_error("out.gro", inputs), "out.gro: not written"));
}

}  // namespace
}  // namespace tessera
