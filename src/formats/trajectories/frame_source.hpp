// Trajectory files of any program, read frame by frame.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/trajectories/trajectory.hpp"
#include "model/system.hpp"

namespace tessera {

// Frames have no velocities or forces. Where the file has no step or no time, the frame's index from 0 stands in.
// Neither netCDF-C nor HDF5 may be in use on another thread while a source is opened, read or destroyed.
class FrameSource {
 public:
  virtual ~FrameSource() = default;
  // The next frame with positions, or nothing at the end. Throws InputError that names the file and the frame.
  virtual std::optional<Frame> next() = 0;
  // What the user should know, such as a last frame that was cut short.
  [[nodiscard]] virtual std::vector<std::string> warnings() const { return {}; }
};

// Tells XTC, TRR, AMBER NetCDF, H5MD and .gro by the content. `system` must outlive the source. Throws InputError.
// A file without one whole frame is an error, here or in the first next().
std::unique_ptr<FrameSource> open_frames(const std::filesystem::path& path, const System& system);

}  // namespace tessera
