// Each file is read back while its writer is still open, by a library that did not lay it out.
#include "formats/trajectories/amber_netcdf.hpp"

#include <chemfiles.h>
#include <hdf5.h>

#include <bit>
#include <cmath>
#include <fstream>
#include <random>
#include <span>

#include "tests/formats/folder_case.hpp"

namespace tessera {
namespace {

using Numbers = std::vector<double>;

constexpr int kAtoms = 20;
constexpr Box kBox{{{{3, 0, 0}, {1, 4, 0}, {-1, 0.5, 5}}}};

std::vector<Vec3d> vectors(double offset) {
  std::vector<Vec3d> values(kAtoms);
  for (int atom = 0; atom < kAtoms; ++atom) values[atom] = {offset + atom / 7.0, -std::sqrt(atom), 0.1};
  return values;
}

Frame frame_at(std::int64_t step, Box box = kBox) { return {step, step * 0.25, box, vectors(step * 0.01), {}, {}}; }

Numbers read_dataset(const std::filesystem::path& path, const std::string& name) {
  const hid_t file = H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
  const hid_t dataset = H5Dopen2(file, ("/particles/system/" + name).c_str(), H5P_DEFAULT);
  const hid_t space = H5Dget_space(dataset);
  Numbers values(dataset < 0 ? 0 : H5Sget_simple_extent_npoints(space));
  H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data());
  for (const hid_t id : {space, dataset, file}) H5Idec_ref(id);
  return values;
}

// Their positions and boxes, in nm.
std::vector<Frame> read_frames(const std::filesystem::path& path) {
  const std::unique_ptr<CHFL_TRAJECTORY, void (*)(const void*)> file(chfl_trajectory_open(path.c_str(), 'r'),
                                                                     chfl_free);
  if (!file) throw std::runtime_error(chfl_last_error());
  std::uint64_t count = 0;
  chfl_trajectory_nsteps(file.get(), &count);
  std::vector<Frame> frames(count);
  for (Frame& frame : frames) {
    CHFL_FRAME* const read = chfl_frame();
    EXPECT_EQ(chfl_trajectory_read(file.get(), read), CHFL_SUCCESS);
    chfl_vector3d* positions = nullptr;
    chfl_frame_positions(read, &positions, &count);
    for (const double* x : std::span(positions, count)) frame.positions.push_back(0.1 * Vec3d{x[0], x[1], x[2]});
    CHFL_CELL* const cell = chfl_cell_from_frame(read);
    chfl_vector3d matrix[3];
    chfl_cell_matrix(cell, matrix);
    for (int i = 0; i < 3; ++i) frame.box.vectors[i] = 0.1 * Vec3d{matrix[0][i], matrix[1][i], matrix[2][i]};
    chfl_free(cell);
    chfl_free(read);
  }
  return frames;
}

std::string big_endian(std::uint32_t word) {
  return {static_cast<char>(word >> 24), static_cast<char>(word >> 16), static_cast<char>(word >> 8),
          static_cast<char>(word)};
}

std::string big_endian(float value) { return big_endian(std::bit_cast<std::uint32_t>(value)); }

using Open = std::unique_ptr<Trajectory> (*)(const std::filesystem::path&, const FileMark&);
constexpr std::array<Open, 3> kOpeners{
    [](const auto& path, const auto& mark) { return open_h5md(path, kAtoms, mark); },
    [](const auto& path, const auto& mark) { return open_xtc(path, {}, mark); },
    [](const auto& path, const auto& mark) { return open_amber_netcdf(path, {}, mark); }};

class Trajectories : public FolderCase {
 public:
  [[nodiscard]] Inputs read() const override { return {}; }

  static void expect_frames(const std::filesystem::path& path, const std::vector<Frame>& expected, double tolerance) {
    const std::vector<Frame> frames = read_frames(path);
    ASSERT_EQ(frames.size(), expected.size());
    for (std::size_t i = 0; i < frames.size(); ++i) {
      ASSERT_EQ(frames[i].positions.size(), expected[i].positions.size());
      for (std::size_t atom = 0; atom < frames[i].positions.size(); ++atom) {
        EXPECT_LT(norm(frames[i].positions[atom] - expected[i].positions[atom]), tolerance);
      }
      for (int axis = 0; axis < 3; ++axis)
        EXPECT_LT(norm(frames[i].box.vectors[axis] - expected[i].box.vectors[axis]), 1e-6);
    }
  }
};

TEST_F(Trajectories, H5mdKeepsEachQuantityAtItsOwnSteps) {
  const auto trajectory = open_h5md(folder / "a.h5md", kAtoms);
  trajectory->write({0, 1.5, kBox, vectors(0), vectors(1), {}});
  trajectory->write({5, 2.5, kBox, {}, vectors(2), vectors(3)});
  trajectory->write({5'000'000'000, 3.5, kBox, vectors(4), {}, {}});
  trajectory->sync();
  const std::filesystem::path path = folder / "a.h5md";

  EXPECT_EQ(read_dataset(path, "position/step"), (Numbers{0, 5e9}));
  EXPECT_EQ(read_dataset(path, "velocity/time"), (Numbers{1.5, 2.5}));
  EXPECT_EQ(read_dataset(path, "box/edges/time"), (Numbers{1.5, 3.5}));
  EXPECT_EQ(read_dataset(path, "box/edges/value").at(9 + 6), -1);
  EXPECT_EQ(read_dataset(path, "position/value").at(3 * kAtoms + 3), vectors(4)[1].x);
  EXPECT_EQ(read_dataset(path, "force/value").size(), 3 * kAtoms);
}

TEST_F(Trajectories, H5mdHasNoEdgesInVacuum) {
  open_h5md(folder / "a.h5md", kAtoms)->write(frame_at(1, {}));
  EXPECT_EQ(read_dataset(folder / "a.h5md", "position/time"), Numbers{0.25});
  EXPECT_TRUE(read_dataset(folder / "a.h5md", "box/edges/value").empty());
}

TEST_F(Trajectories, XtcHasStepTimeBoxAndThePrecisionAskedFor) {
  const auto trajectory = open_xtc(folder / "a.xtc", {{}, 1e5});
  trajectory->write(frame_at(10));
  trajectory->write({15, 0, kBox, {}, vectors(0), {}});
  trajectory->write(frame_at(20));
  expect_frames(folder / "a.xtc", {frame_at(10), frame_at(20)}, 1e-5);
  const std::string header = big_endian(1995U) + big_endian(std::uint32_t{kAtoms}) + big_endian(20U) + big_endian(5.0F);
  EXPECT_NE(contents_of(folder / "a.xtc").find(header), std::string::npos);
}

// Chains of any length and bond, so that runs end and the differences' bits change in every way.
TEST_F(Trajectories, XtcHoldsAnyChainsToHalfItsPrecision) {
  std::mt19937 random(1);
  const auto between = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
  const auto within = [&](double reach) { return reach * Vec3d{between(-1, 1), between(-1, 1), between(-1, 1)}; };
  for (int trial = 0; trial < 300; ++trial) {
    SCOPED_TRACE(trial);
    const double precision = std::pow(10, trial % 7);
    const double spread = std::pow(10, between(-1, 2.5));
    Frame frame = frame_at(1);
    frame.positions.clear();
    while (std::ssize(frame.positions) <= trial) {
      const double bond = std::pow(10, between(-2, 0));
      frame.positions.push_back(within(spread));
      for (auto left = random() % 12; left > 0; --left)
        frame.positions.push_back(frame.positions.back() + within(bond));
    }
    open_xtc(folder / "a.xtc", {{}, precision})->write(frame);
    expect_frames(folder / "a.xtc", {frame}, 0.5 * std::sqrt(3) / precision + 4e-7 * (spread + 10));
  }
}

TEST_F(Trajectories, XtcTakesUnderFourBytesForAnAtomOfWater) {
  constexpr int kWaters = 1000;
  std::mt19937 random(1);
  std::uniform_real_distribution<double> in_box(0, 10);
  Frame frame = frame_at(1);
  frame.positions.clear();
  for (int i = 0; i < kWaters; ++i) {
    const Vec3d oxygen{in_box(random), in_box(random), in_box(random)};
    frame.positions.insert(frame.positions.end(),
                           {oxygen, oxygen + Vec3d{0.096, 0, 0}, oxygen + Vec3d{-0.024, 0.093, 0}});
  }
  open_xtc(folder / "a.xtc", {})->write(frame);
  EXPECT_LT(std::filesystem::file_size(folder / "a.xtc"), 4 * 3 * kWaters);
}

TEST_F(Trajectories, XtcRefusesPositionsThatItCannotHold) {
  for (const double far : {1.5e6, 3e6, std::nan("")}) {
    Frame frame = frame_at(1);
    frame.positions[3].y = far;
    frame.positions[4].y = -far;
    EXPECT_THROW(open_xtc(folder / "a.xtc", {})->write(frame), std::runtime_error);
    EXPECT_EQ(std::filesystem::file_size(folder / "a.xtc"), 0);
  }
}

TEST_F(Trajectories, NetcdfCutAnywhereIsAddedToAfterItsWholeFramesOrRefused) {
  const std::filesystem::path path = folder / "a.nc";
  std::vector<std::size_t> ends;
  for (const auto trajectory = open_amber_netcdf(path, {}); const int step : {1, 2, 3}) {
    trajectory->write(frame_at(step));
    ends.push_back(std::filesystem::file_size(path));
  }
  const std::string clean = contents_of(path);
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const std::size_t size = random() % (clean.size() + 1);
    SCOPED_TRACE(size);
    write("a.nc", clean.substr(0, size));
    if (size < 2 * ends[0] - ends[1]) {
      EXPECT_THROW(end_of_amber_netcdf(path, {}, kAtoms, true), InputError);
      continue;
    }
    EXPECT_THROW(end_of_amber_netcdf(path, {.forces = true}, kAtoms, true), InputError);
    EXPECT_THROW(end_of_amber_netcdf(path, {}, kAtoms, false), InputError);
    open_amber_netcdf(path, {}, end_of_amber_netcdf(path, {}, kAtoms, true))->write(frame_at(9));
    std::vector<Frame> expected;
    for (int i = 0; i < 3 && ends[i] <= size; ++i) expected.push_back(frame_at(i + 1));
    expected.push_back(frame_at(9));
    expect_frames(path, expected, 1e-6);
  }
}

TEST_F(Trajectories, NetcdfHasTimeAndABoxUnlessInVacuum) {
  for (const Box& box : {kBox, Box{}}) {
    const auto trajectory = open_amber_netcdf(folder / "a.nc", {});
    trajectory->write(frame_at(100, box));
    trajectory->write(frame_at(200, box));
    expect_frames(folder / "a.nc", {frame_at(100, box), frame_at(200, box)}, 1e-6);
    EXPECT_NE(contents_of(folder / "a.nc").find(big_endian(50.0F) + big_endian(20.0F)), std::string::npos);
  }
}

TEST_F(Trajectories, KeepOnlyTheSelectedAtoms) {
  Frame selected = frame_at(1);
  selected.positions = {selected.positions[2], selected.positions[17]};
  open_xtc(folder / "a.xtc", {{2, 17}})->write(frame_at(1));
  open_amber_netcdf(folder / "a.nc", {{2, 17}})->write(frame_at(1));
  for (const char* name : {"a.xtc", "a.nc"}) expect_frames(folder / name, {selected}, 1e-6);
}

// With enough frames for an index of several levels.
TEST_F(Trajectories, H5mdGoesOnFromAMark) {
  const std::filesystem::path path = folder / "a.h5md";
  const auto add = [](Trajectory& trajectory, int begin, int end, int offset) {
    for (int step = begin; step < end; ++step) trajectory.write({step, 0, kBox, vectors(step + offset), {}, {}});
    return trajectory.sync();
  };
  auto trajectory = open_h5md(path, kAtoms);
  const FileMark mark = add(*trajectory, 0, 300, 0);
  add(*trajectory, 300, 700, 1000);
  trajectory.reset();
  add(*open_h5md(path, kAtoms, mark), 300, 600, 0);

  const Numbers steps = read_dataset(path, "position/step");
  const Numbers values = read_dataset(path, "position/value");
  ASSERT_EQ(steps.size(), 600);
  ASSERT_EQ(values.size(), 600 * 3 * kAtoms);
  for (int step = 0; step < 600; ++step) {
    ASSERT_EQ(steps[step], step);
    ASSERT_EQ(values[step * 3 * kAtoms], step);
  }
  EXPECT_EQ(read_dataset(path, "box/edges/value").size(), 600 * 9);
}

TEST_F(Trajectories, RefuseToGoOnInAFileThatLacksTheirFrames) {
  const std::filesystem::path path = folder / "a";
  for (const Open open : kOpeners) {
    auto trajectory = open(path, {});
    trajectory->write(frame_at(1));
    trajectory->write(frame_at(2));
    const FileMark mark = trajectory->sync();
    trajectory.reset();

    open(path, {})->write(frame_at(1));
    EXPECT_THROW(open(path, mark), InputError);
    std::ofstream(path) << std::string(100'000, 'x');
    EXPECT_THROW(open(path, mark), InputError);
    EXPECT_EQ(std::filesystem::file_size(path), 100'000);
    std::filesystem::remove(path);
    EXPECT_THROW(open(path, mark), InputError);
    EXPECT_FALSE(std::filesystem::exists(path));
  }
}

TEST_F(Trajectories, NameTheFileThatTheyCannotWrite) {
  for (const std::filesystem::path& path : {folder / "missing/a", std::filesystem::path("/dev/full")}) {
    for (const Open open : kOpeners) {
      try {
        open(path, {})->write(frame_at(0));
        ADD_FAILURE() << path;
      } catch (const std::runtime_error& error) {
        EXPECT_TRUE(contains(error.what(), path.string() + ": cannot write"));
      }
    }
  }
}

}  // namespace
}  // namespace tessera
