// Small trajectories in each format, and what open_frames makes of them.
#pragma once

#include <random>

#include "formats/files/big_endian.hpp"
#include "formats/gromacs/gro.hpp"
#include "formats/trajectories/amber_netcdf.hpp"
#include "formats/trajectories/frame_source.hpp"
#include "tests/formats/folder_case.hpp"

namespace tessera {

using Frames = std::vector<Frame>;

enum class FrameFormat { kXtc, kTrr, kDoubleTrr, kNetcdf, kGro, kH5md };

inline System system_of(int atoms) {
  System system;
  system.molecule_types.emplace_back().atoms.assign(atoms, {"C", "MOL", 1});
  system.blocks = {{0, 1}};
  return system;
}

// Atoms come in close threes, as in water, which XTC packs in runs.
inline Frames sample_frames(int count, int atoms = 30, double spread = 3, unsigned seed = 1) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> any(-1, 1);
  Frames frames;
  for (int i = 0; i < count; ++i) {
    Frame frame{100 + 10 * i, 2 + 0.25 * i, {{{{3.0 + i, 0, 0}, {1, 4, 0}, {-1, 0.5, 5}}}}, {}, {}, {}};
    for (int atom = 0; atom < atoms; ++atom) {
      const Vec3d offset{any(random), any(random), any(random)};
      frame.positions.push_back(atom % 3 == 0 ? spread * offset : frame.positions.back() + 0.05 * offset);
    }
    frames.push_back(frame);
  }
  return frames;
}

inline std::string trr_bytes(const Frame& frame, std::size_t real) {
  BigEndian out;
  const auto put = [&](double value) { real == sizeof(float) ? out.single_real(value) : out.double_real(value); };
  const auto bytes = [&](const auto& vectors) { return 3 * real * vectors.size(); };
  out.word(1993);
  out.word(13);
  out.text("GMX_trn_file");
  for (const std::size_t word : std::initializer_list<std::size_t>{
           0, 0, 9 * real, 0, 0, 0, 0, bytes(frame.positions), bytes(frame.velocities), 0,
           std::max(frame.positions.size(), frame.velocities.size()), static_cast<std::size_t>(frame.step), 0})
    out.word(word);
  put(frame.time);
  put(0);
  for (const auto& block : {{frame.box.vectors.begin(), frame.box.vectors.end()}, frame.positions, frame.velocities}) {
    for (const Vec3d vector : block) put(vector.x), put(vector.y), put(vector.z);
  }
  return out.bytes();
}

class FramesCase : public FolderCase {
 public:
  struct Outcome {
    Frames frames;
    std::vector<std::string> warnings;
    std::string error;
  };

  [[nodiscard]] Inputs read() const override { return {}; }

  [[nodiscard]] std::string bytes_of(FrameFormat format, const Frames& frames) const {
    using enum FrameFormat;
    const std::filesystem::path path = folder / "written";
    const int atoms = static_cast<int>(frames.front().positions.size());
    std::string bytes;
    if (format == kTrr || format == kDoubleTrr) {
      for (const Frame& frame : frames) bytes += trr_bytes(frame, format == kTrr ? sizeof(float) : sizeof(double));
    } else if (format == kGro) {
      System system = system_of(atoms);
      for (const Frame& frame : frames) {
        system.title = fmt::format("Protein t=1 t= {:.5f} step= {}", frame.time, frame.step);
        State state;
        state.box = frame.box;
        state.positions = frame.positions;
        write_gro(path, system, state);
        bytes += contents_of(path);
      }
    } else {
      const auto file = format == kXtc    ? open_xtc(path, {})
                        : format == kH5md ? open_h5md(path, atoms)
                                          : open_amber_netcdf(path, {});
      for (const Frame& frame : frames) file->write(frame);
      file->sync();
      bytes = contents_of(path);
    }
    return bytes;
  }

  [[nodiscard]] Outcome outcome_of(std::string_view bytes, int atoms = 30) const {
    write("frames", bytes);
    const System system = system_of(atoms);
    Outcome outcome;
    try {
      const auto source = open_frames(folder / "frames", system);
      while (auto frame = source->next()) outcome.frames.push_back(*frame);
      EXPECT_FALSE(source->next());
      outcome.warnings = source->warnings();
    } catch (const InputError& error) {
      outcome.error = error.what();
      EXPECT_TRUE(outcome.error.starts_with((folder / "frames").string())) << outcome.error;
    }
    return outcome;
  }

  static void expect_same(const Frames& found, const Frames& expected, double tolerance) {
    ASSERT_EQ(found.size(), expected.size());
    for (std::size_t i = 0; i < found.size(); ++i) {
      EXPECT_EQ(found[i].step, expected[i].step);
      EXPECT_DOUBLE_EQ(found[i].time, expected[i].time);
      for (int axis = 0; axis < 3; ++axis)
        EXPECT_LE(norm(found[i].box.vectors[axis] - expected[i].box.vectors[axis]), std::min(tolerance, 1e-6));
      ASSERT_EQ(found[i].positions.size(), expected[i].positions.size());
      for (std::size_t atom = 0; atom < found[i].positions.size(); ++atom)
        ASSERT_LE(norm(found[i].positions[atom] - expected[i].positions[atom]), tolerance);
    }
  }
};

}  // namespace tessera
