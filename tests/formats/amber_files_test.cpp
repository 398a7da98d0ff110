// Restarts, and what holds for all of AMBER's files.
#include <cmath>
#include <random>

#include "amber_case.hpp"
#include "formats/amber/restart.hpp"

namespace tessera {
namespace {

constexpr std::string_view kBoxLine = "  30.0000000  40.0000000  50.0000000  90.0000000  90.0000000  90.0000000\n";
constexpr std::array kFormats{ConfigurationFormat::kAmberText, ConfigurationFormat::kAmberNetcdf};

void expect_near(std::span<const Vec3d> found, std::span<const Vec3d> expected, double tolerance) {
  ASSERT_EQ(found.size(), expected.size());
  for (std::size_t i = 0; i < found.size(); ++i) EXPECT_LE(norm(found[i] - expected[i]), tolerance) << i;
}

class AmberFilesTest : public AmberCase {
 public:
  void drop_velocities() {
    const std::size_t start = restart.find("   0.0100000");
    restart.erase(start, restart.find(kBoxLine) - start);
  }

  [[nodiscard]] std::string written(const State& state, ConfigurationFormat format) const {
    write_restart(folder / "written", System{}, state, 12.5, format);
    return contents_of(folder / "written");
  }

  [[nodiscard]] static std::string error_of(const InputFiles& files) {
    try {
      read_inputs(files, Purpose::kRun);
      return "";
    } catch (const InputError& error) {
      return error.what();
    }
  }
};

TEST_F(AmberFilesTest, TakesPositionsVelocitiesTimeAndBoxFromTheRestart) {
  set_mdin("irest=1, ntx=5");
  const Inputs inputs = read();
  EXPECT_DOUBLE_EQ(inputs.state.positions.at(9).y, -0.5);
  EXPECT_DOUBLE_EQ(inputs.state.velocities.at(0).z, 0.03 * 2.0455);
  EXPECT_EQ(inputs.state.box, (Box{{Vec3d{3, 0, 0}, {0, 4, 0}, {0, 0, 5}}}));
  EXPECT_EQ(inputs.parameters.time_at_step_zero, 25);
}

TEST_F(AmberFilesTest, ReadsParmEdsNetcdfCopyOfTheRestartUnderAnySuffix) {
  set_mdin("irest=1, ntx=5");
  const State text = read().state;
  restart = amber_sample("a.ncrst");
  const Inputs inputs = read();
  expect_near(inputs.state.positions, text.positions, 1e-14);
  expect_near(inputs.state.velocities, text.velocities, 1e-8);  // its scale factor is a float
  EXPECT_EQ(inputs.state.box, text.box);
  EXPECT_EQ(inputs.parameters.time_at_step_zero, 25);
}

TEST_F(AmberFilesTest, ReadsACompressedNetcdf4CopyToo) {
  set_mdin("irest=1, ntx=5");
  restart = amber_sample("a.ncrst");
  const State classic = read().state;
  restart = amber_sample("a.nc4");
  const State found = read().state;
  EXPECT_EQ(found.positions, classic.positions);
  EXPECT_EQ(found.velocities, classic.velocities);
  EXPECT_EQ(found.box, classic.box);
}

TEST_F(AmberFilesTest, ReadsTouchingFieldsAndBlankLastLines) {
  replace(restart, "   1.0000000   2.0000000", "-100.1234567-200.1234567");
  restart += "  \r\n\n";
  EXPECT_DOUBLE_EQ(read().state.positions[0].y, -20.01234567);
}

TEST_F(AmberFilesTest, CountsLinesToFindVelocitiesAndBox) {
  const std::string whole = restart;
  replace(restart, kBoxLine, "");
  EXPECT_TRUE(contains(error(), "a.rst7 has no box"));
  set_mdin("ntb=0, ntx=5");
  EXPECT_EQ(read().state.velocities.size(), 14);

  restart = whole;
  drop_velocities();
  set_mdin("");
  EXPECT_NEAR(read().state.box.volume(), 60, 1e-12);
  set_mdin("irest=1, ntx=5");
  EXPECT_TRUE(contains(error(), "a.mdin:3: irest = 1 needs velocities, but"));
}

TEST_F(AmberFilesTest, AsksTheTopologyWhatFollowsTwoAtoms) {
  write("two", fmt::format("title\n    2\n{0}{0}", kBoxLine));
  EXPECT_EQ(read_restart(folder / "two", 2, BoxShape::kNone).state.velocities.size(), 2);
  EXPECT_NEAR(read_restart(folder / "two", 2, BoxShape::kRectangular).state.box.volume(), 60, 1e-12);
}

TEST_F(AmberFilesTest, WritesAnOctahedronBackAsItCame) {
  constexpr std::string_view kOctahedron = "  34.0825769  34.0825769  34.0825769 109.4712190 109.4712190 109.4712190\n";
  replace(restart, kBoxLine, kOctahedron);
  const State state = read().state;
  EXPECT_NEAR(state.box.volume(), std::pow(3.40825769, 3) * 4 / std::sqrt(27), 1e-5);
  EXPECT_TRUE(written(state, ConfigurationFormat::kAmberText).ends_with(kOctahedron));
}

TEST_F(AmberFilesTest, RestartsRoundTrip) {
  std::mt19937 random(1);
  const auto draw = [&](double size) {
    std::uniform_real_distribution<double> uniform(-size, size);
    return Vec3d{uniform(random), uniform(random), uniform(random)};
  };
  for (int trial = 0; trial < 200; ++trial) {
    const int atoms = 1 + static_cast<int>(random() % 8);
    const bool has_box = random() % 2 == 0;
    const bool has_velocities = random() % 2 == 0;
    const Vec3d skew = draw(2);
    State state;
    if (has_box) state.box.vectors = {{{3, 0, 0}, {skew.x, 4, 0}, {skew.y, skew.z, 5}}};
    for (int atom = 0; atom < atoms; ++atom) {
      state.positions.push_back(draw(90));
      if (has_velocities) state.velocities.push_back(draw(5));
    }
    for (const ConfigurationFormat format : kFormats) {
      write("any.suffix", written(state, format));
      const Restart found = read_restart(folder / "any.suffix", atoms, has_box ? BoxShape::kOblique : BoxShape::kNone);
      const double tolerance = format == ConfigurationFormat::kAmberText ? 2e-7 : 1e-13;
      EXPECT_EQ(found.time, 12.5);
      expect_near(found.state.positions, state.positions, tolerance);
      expect_near(found.state.velocities, state.velocities, tolerance);
      expect_near(found.state.box.vectors, state.box.vectors, tolerance);
    }
  }
}

TEST_F(AmberFilesTest, WritesFarAtomsWithFewerDecimalsAndNothingNotFinite) {
  State state = read().state;
  state.positions[1] = {-1234.5, 999.999999999, 1};
  restart = written(state, ConfigurationFormat::kAmberText);
  EXPECT_TRUE(contains(restart, "-12345.0000010000.000000  10.0000000\n"));
  expect_near(read().state.positions, state.positions, 1e-7);
  state.positions[1].z = NAN;
  for (const ConfigurationFormat format : kFormats)
    EXPECT_THROW(std::ignore = written(state, format), std::runtime_error);
}

TEST_F(AmberFilesTest, NamesTheMistakeInATextRestart) {
  expect_errors(
      restart, {
                   {"  25.0000000", "************", "a.rst7:7: the position of atom 10 overflowed"},
                   {"   0.0700000", "         NaN", "a.rst7:11: the velocity of atom 3 has '         NaN'"},
                   {"   14  0.25", "   15  0.25", "a.rst7:2: the file has 15 atoms and the topology 14"},
                   {"  20.1500000  20.0000000", "", "a.rst7:9: the positions end after 40 numbers"},
                   {"   0.4100000   0.4200000", "", "a.rst7:17: the velocities end after 40 numbers"},
                   {"  90.0000000\n", "  90.0", "a.rst7:17: the box has '  90.0'"},
                   {"  90.0000000\n", "\n", "a.rst7:17: the box should be three lengths and three angles"},
                   {"  90.0000000\n", " 180.0000000\n", "a.rst7:17: lengths 30 40 50 and angles 90 90 180 make no box"},
                   {"  90.0000000\n", "  90.0000000\n   1.0000000\n", "a.rst7:18: numbers follow the box"},
               });
}

TEST_F(AmberFilesTest, NamesTheMistakeInANetcdfRestart) {
  const std::string whole = restart = written(read().state, ConfigurationFormat::kAmberNetcdf);
  ASSERT_EQ(error(), "");
  expect_errors(
      restart,
      {
          {"AMBERRESTART", std::string_view("AMBER\0\0\0\0\0\0\0", 12),
           "a.rst7: this NetCDF file is not an AMBER restart"},
          {"CDF\2", "\x89HDF", "a.rst7: the file cannot be decoded"},
          {std::string_view("atom\0\0\0\16", 8), "atom\177\1\1\1", "a.rst7: the NetCDF file ends before its data"},
          {std::string_view("atom\0\0\0\16", 8), std::string_view("atom\0\0\0\15", 8), "a.rst7: the file has 13 atoms"},
          {"coordinates", "coordinated", "a.rst7: there is no variable 'coordinates' of 42 real numbers"},
          {"\x40\x39", "\xff\xf9", "a.rst7: 'coordinates' has -nan for atom 10"},
      });
  for (std::size_t size = 0; size < whole.size(); size += 5) {
    restart = whole.substr(0, size);
    ASSERT_TRUE(contains(error(), "a.rst7")) << size;
  }
}

TEST_F(AmberFilesTest, TellsSwappedAndMixedFiles) {
  ASSERT_EQ(error(), "");
  write("top", "; a comment\n#include \"forcefield.itp\"\n");
  write("gro", "title\n1\n    1SOL     OW    1   0.100   0.200   0.300\n1 1 1\n");
  write("mdp", "; a comment\nnsteps = 1\n");
  const auto error_with = [&](auto place, std::string_view name) {
    InputFiles changed = files();
    changed.*place = folder / name;
    return error_of(changed);
  };
  EXPECT_TRUE(contains(error_with(&InputFiles::topology, "a.rst7"),
                       "a.rst7: this is an AMBER restart, which goes with -c, not -p"));
  EXPECT_TRUE(
      contains(error_with(&InputFiles::coordinates, "a.mdin"), "an AMBER mdin file, which goes with -f, not -c"));
  EXPECT_TRUE(contains(error_with(&InputFiles::restraint_coordinates, "a.prmtop"), "which goes with -p, not -r"));
  EXPECT_TRUE(
      contains(error_with(&InputFiles::topology, "top"), "top is a GROMACS topology; give files of one family"));
  EXPECT_TRUE(contains(error_with(&InputFiles::coordinates, "gro"), "gro: this is a GROMACS .gro file, but"));
  EXPECT_TRUE(contains(error_with(&InputFiles::parameters, "mdp"), "mdp: this is a GROMACS .mdp file, but"));
  EXPECT_TRUE(contains(error_with(&InputFiles::index, "top"), "leave out -n"));
}

TEST_F(AmberFilesTest, TakesCrlfTrailingBlanksAndNoLastNewline) {
  mdin = amber_sample("a.mdin");
  const Inputs clean = read();
  for (std::string* const text : {&prmtop, &restart, &mdin, &disang}) {
    std::string untidy;
    for (std::string_view rest = *text; !rest.empty();) untidy += fmt::format("{} \t\r\n", take_until('\n', rest));
    *text = untidy.substr(0, untidy.size() - 2);
  }
  const Inputs inputs = read();
  EXPECT_EQ(inputs.echo, clean.echo);
  EXPECT_EQ(inputs.notes, clean.notes);
  EXPECT_EQ(inputs.state.positions, clean.state.positions);
  EXPECT_EQ(inputs.system.molecule_types.size(), clean.system.molecule_types.size());
}

TEST_F(AmberFilesTest, AnyDamageIsAcceptedOrNamesItsFile) {
  constexpr std::string_view kCharacters = " \n-.,0129e*/&!='%@:()";
  mdin = amber_sample("a.mdin");
  const std::array texts{&prmtop, &restart, &mdin, &disang};
  std::mt19937 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    if (trial == 1000) {
      restart = written(read().state, ConfigurationFormat::kAmberNetcdf);
      overrides = {"restraintmask="};
    }
    std::string& text = *texts[trial % texts.size()];
    const std::string clean = text;
    const std::size_t position = random() % text.size();
    const std::size_t removed = random() % 3;
    const std::size_t added = random() % 2 == 0 ? removed : 1;
    text.replace(position, removed, added, kCharacters[random() % kCharacters.size()]);
    const std::string message = error();
    ASSERT_TRUE(message.empty() || message.starts_with(folder.string())) << message;
    text = clean;
  }
}

}  // namespace
}  // namespace tessera
