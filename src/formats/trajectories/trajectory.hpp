// Trajectory files, which can be read while they grow. Errors are thrown, and name the file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

#include "core/box.hpp"
#include "formats/files/output_file.hpp"
#include "model/run_parameters.hpp"

namespace tessera {

// Of all atoms, in input order. An empty vector is not part of this frame.
struct Frame {
  std::int64_t step;
  double time;
  Box box;  // all zero in vacuum
  std::vector<Vec3d> positions, velocities, forces;
};

class Trajectory {
 public:
  virtual ~Trajectory() = default;
  virtual void write(const Frame& frame) = 0;
  // Returns once the disk has every frame.
  virtual FileMark sync() = 0;
};

// Throws InputError if the file no longer has the frames before the mark. OutputFile::check serves for the others.
void check_h5md(const std::filesystem::path& path, const FileMark& mark);

// These go on from the mark, or without one replace any file at `path`.
// XTC holds only positions, and skips frames without them.
std::unique_ptr<Trajectory> open_h5md(const std::filesystem::path& path, int atoms, const FileMark& mark = {});
std::unique_ptr<Trajectory> open_trr(const std::filesystem::path& path, int atoms, const FileMark& mark = {});
std::unique_ptr<Trajectory> open_xtc(const std::filesystem::path& path, const CompressedOutput& output,
                                     const FileMark& mark = {});

}  // namespace tessera
