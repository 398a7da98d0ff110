#include <algorithm>
#include <cmath>

#include "formats/amber/netcdf_writer.hpp"
#include "formats/amber/restart.hpp"
#include "formats/hdf5/objects.hpp"
#include "tests/formats/frames_case.hpp"

namespace tessera {
namespace {

using enum FrameFormat;

class EachFrameFormat : public FramesCase, public testing::WithParamInterface<FrameFormat> {
 public:
  // The most that the format's rounding moves an atom.
  static double tolerance() {
    if (GetParam() == kXtc || GetParam() == kGro) return 0.0005 * std::sqrt(3);
    return GetParam() == kTrr || GetParam() == kNetcdf ? 1e-6 : 0;
  }
};

INSTANTIATE_TEST_SUITE_P(Frames, EachFrameFormat, testing::Values(kXtc, kTrr, kDoubleTrr, kNetcdf, kGro, kH5md));

TEST_P(EachFrameFormat, GivesBackWhatWasWritten) {
  for (const int atoms : {1, 9, 10, 500}) {
    const Frames frames = sample_frames(3, atoms);
    const Outcome outcome = outcome_of(bytes_of(GetParam(), frames), atoms);
    EXPECT_EQ(outcome.error, "");
    EXPECT_TRUE(outcome.warnings.empty());
    expect_same(outcome.frames, frames, tolerance());
  }
}

TEST_P(EachFrameFormat, KeepsAVacuumAndALateStep) {
  Frames frames = sample_frames(1);
  frames[0].box = {};
  frames[0].step = 3'000'000'000;
  expect_same(outcome_of(bytes_of(GetParam(), frames)).frames, frames, tolerance());
}

TEST_P(EachFrameFormat, NamesAWrongAtomCount) {
  const std::string bytes = bytes_of(GetParam(), sample_frames(2));
  EXPECT_TRUE(contains(outcome_of(bytes, 31).error, "30 atoms and the topology 31; if it holds only a group"));
  EXPECT_TRUE(contains(outcome_of(bytes, 29).error, "30 atoms and the topology 29; give the matching file"));
}

TEST_P(EachFrameFormat, GivesTheWholeFramesOfAnyTruncation) {
  const Frames frames = sample_frames(3);
  const std::string bytes = bytes_of(GetParam(), frames);
  const Frames all = outcome_of(bytes).frames;
  const std::vector ends{bytes_of(GetParam(), {frames[0]}).size(), bytes_of(GetParam(), {frames[0], frames[1]}).size(),
                         bytes.size()};
  std::mt19937 random(2);
  for (int trial = 0; trial < 400; ++trial) {
    const std::size_t size = trial < 200 ? ends[1] - 100 + trial : random() % bytes.size();
    SCOPED_TRACE(size);
    const Outcome outcome = outcome_of(bytes.substr(0, size));
    const std::size_t last_newline = GetParam() == kGro ? 1 : 0;
    const auto whole = std::ranges::count_if(ends, [&](std::size_t end) { return end - last_newline <= size; });
    if (GetParam() == kGro && whole == 0 && outcome.error.empty()) {
      EXPECT_GT(size, bytes.rfind('\n', ends[0] - 2));  // nothing tells how long the first box is
    } else if (whole == 0 || GetParam() == kH5md) {
      EXPECT_NE(outcome.error, "");
    } else {
      expect_same(outcome.frames, {all.begin(), all.begin() + whole}, 0);
      if (size <= ends[whole - 1] && GetParam() != kNetcdf) {
        EXPECT_TRUE(outcome.warnings.empty());
      } else {
        EXPECT_TRUE(is_one_message(outcome.warnings, fmt::format("frame {} is cut short", whole)));
      }
    }
  }
}

using FrameSources = FramesCase;

// HDF5 is left out: the library itself does not survive all damage.
TEST_F(FrameSources, DamageGivesFiniteFramesOrAnErrorAndPrintsNothing) {
  std::mt19937 random(3);
  testing::internal::CaptureStderr();
  for (const FrameFormat format : {kXtc, kTrr, kDoubleTrr, kNetcdf, kGro}) {
    const std::string clean = bytes_of(format, sample_frames(2));
    int refused = 0;
    for (int trial = 0; trial < 1000; ++trial) {
      std::string bytes = clean;
      for (int i = 0; i <= trial % 3; ++i) bytes[random() % bytes.size()] = static_cast<char>(random());
      const Outcome outcome = outcome_of(bytes);
      refused += outcome.error.empty() ? 0 : 1;
      for (const Frame& frame : outcome.frames) {
        EXPECT_EQ(frame.positions.size(), 30);
        for (const Vec3d position : frame.positions) EXPECT_TRUE(std::isfinite(norm(position)));
      }
    }
    EXPECT_GT(refused, 0);
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST_F(FrameSources, NameTheFrameAndAtomThatIsNotFinite) {
  Frames frames = sample_frames(3);
  frames[1].positions[4].y = NAN;
  for (const FrameFormat format : {kTrr, kDoubleTrr, kNetcdf, kH5md})
    EXPECT_TRUE(contains(outcome_of(bytes_of(format, frames)).error, "frames: frame 1: atom 5 is at"));
  std::string gro = bytes_of(kGro, sample_frames(2));
  gro.replace(gro.rfind("    C    5") + 10, 8, "     nan");
  EXPECT_TRUE(contains(outcome_of(gro).error, "frames:40: frame 1: the position of atom 5 has 'nan'"));
}

TEST_F(FrameSources, SayWhatElseAFileIs) {
  EXPECT_TRUE(contains(outcome_of("").error, "the file is empty"));
  EXPECT_TRUE(contains(outcome_of("[ defaults ]\n").error, "a GROMACS topology, not a trajectory"));
  EXPECT_TRUE(contains(outcome_of(std::string(99, '\0')).error, "no trajectory of a known format"));
  EXPECT_TRUE(contains(outcome_of(netcdf::encode({{{"x", 1}}, {}, {}})).error, "neither AMBER's conventions nor H5MD"));
}

TEST_F(FrameSources, XtcOfAnySpreadIsSound) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    const int atoms = 10 + 7 * static_cast<int>(seed);
    const double spread = 0.01 * std::pow(1.3, seed);  // up to where each axis gets bits of its own
    const Frames frames = sample_frames(1, atoms, spread, seed);
    expect_same(outcome_of(bytes_of(kXtc, frames), atoms).frames, frames, 0.0005 * std::sqrt(3) + 4e-7 * spread);
  }
}

TEST_F(FrameSources, TrrSkipsFramesWithoutPositions) {
  Frames frames = sample_frames(3);
  frames[0].velocities = frames[0].positions;
  std::swap(frames[1].positions, frames[1].velocities);
  expect_same(outcome_of(bytes_of(kDoubleTrr, frames)).frames, {frames[0], frames[2]}, 0);
  EXPECT_TRUE(contains(outcome_of(trr_bytes(frames[1], 4)).error, "no frame with positions"));
}

TEST_F(FrameSources, GroTakesBlankTitlesAnyPrecisionAndALastLineWithoutNewline) {
  const std::string text =
      "\n1\n    1MOL      C    1   1.23456   2.00000   3.00000\n 4 4 4\n"
      "cut=9\r\n1\r\n    1MOL      C    1   1.000   2.000   3.000\r\n 5 5 5";
  for (const char* ending : {"", "\n", "\n\n \n\n"}) {
    const Outcome outcome = outcome_of(text + ending, 1);
    EXPECT_TRUE(outcome.warnings.empty());
    expect_same(outcome.frames,
                {{0, 0, {{{{4, 0, 0}, {0, 4, 0}, {0, 0, 4}}}}, {{1.23456, 2, 3}}, {}, {}},
                 {1, 1, {{{{5, 0, 0}, {0, 5, 0}, {0, 0, 5}}}}, {{1, 2, 3}}, {}, {}}},
                0);
  }
}

TEST_F(FrameSources, NetcdfIsScaledAndWarnsOfAFrameNotYetCounted) {
  const std::string bytes = netcdf::encode({{{"frame", netcdf::kUnlimited}, {"atom", 1}, {"spatial", 3}},
                                            {{"Conventions", "AMBER"}},
                                            {{"coordinates",
                                              {"frame", "atom", "spatial"},
                                              {{"scale_factor", std::vector{2.0}}},
                                              std::vector{5.F, 10.F, 20.F}}}});
  expect_same(outcome_of(bytes, 1).frames, {{0, 0, {}, {{1, 2, 4}}, {}, {}}}, 0);
  EXPECT_TRUE(outcome_of(bytes, 1).warnings.empty());
  EXPECT_TRUE(is_one_message(outcome_of(bytes + "more", 1).warnings, "frame 1 is cut short"));
}

TEST_F(FrameSources, ANetcdfRestartIsOneFrame) {
  Frames frames = sample_frames(1);
  frames[0].step = 0;
  State state;
  state.box = frames[0].box;
  state.positions = frames[0].positions;
  write_restart(folder / "restart", system_of(30), state, frames[0].time, ConfigurationFormat::kAmberNetcdf);
  const Outcome outcome = outcome_of(contents_of(folder / "restart"));
  expect_same(outcome.frames, frames, 1e-14);
  EXPECT_TRUE(outcome.warnings.empty());
}

// Two frames of one atom in a fixed cuboid, at a fixed interval, after a group of other atoms.
void write_foreign_h5md(const std::filesystem::path& path, const char* unit) {
  using namespace hdf5;
  const auto dataset = [](hid_t parent, const char* name, const Shape& shape, std::vector<double> values) {
    const Handle space(H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr));
    Handle made(H5Dcreate2(parent, name, H5T_IEEE_F32BE, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    check(H5Dwrite(made, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
    return made;
  };
  const Handle file(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
  create_group(file, "h5md");
  const Handle particles = create_group(file, "particles");
  dataset(create_group(particles, "a"), "position", {2, 3}, {0, 0, 0, 0, 0, 0});
  const Handle group = create_group(particles, "b");
  const Handle position = create_group(group, "position");
  set_fixed_text(dataset(position, "value", {2, 1, 3}, {10, 20, 40, 5, 10, 20}), "unit", unit);
  set_integers(dataset(position, "step", {}, {50}), "offset", {7});
  set_texts(dataset(position, "time", {}, {500}), "unit", {"fs"});
  set_texts(dataset(create_group(group, "box"), "edges", {3}, {3, 4, 5}), "unit", {"nm"});
}

TEST_F(FrameSources, H5mdOfOtherProgramsHasItsOwnUnitsAndLayout) {
  const auto outcome_in = [&](const char* unit) {
    write_foreign_h5md(folder / "foreign", unit);
    return outcome_of(contents_of(folder / "foreign"), 1);
  };
  const Box box{{{{3, 0, 0}, {0, 4, 0}, {0, 0, 5}}}};
  for (const char* unit : {"Angstrom", "0.1 nm"})
    expect_same(outcome_in(unit).frames, {{7, 0, box, {{1, 2, 4}}, {}, {}}, {57, 0.5, box, {{0.5, 1, 2}}, {}, {}}}, 0);
  EXPECT_TRUE(contains(outcome_in("sigma").error, "the unit 'sigma' is not known"));
  EXPECT_TRUE(contains(outcome_in("").error, "the positions have no unit"));
}

}  // namespace
}  // namespace tessera
