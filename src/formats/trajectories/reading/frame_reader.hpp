// What the readers of all trajectory formats share.
#pragma once

#include <cstdint>

#include "formats/messages.hpp"
#include "formats/trajectories/frame_source.hpp"

namespace tessera {

// Thrown by a reader whose file ends within the frame.
struct CutShort : std::exception {};

// Counts and checks the frames that a format's reader gives, and names the frame in its errors.
class FrameReader : public FrameSource {
 public:
  std::optional<Frame> next() final;
  [[nodiscard]] std::vector<std::string> warnings() const final { return messages_.warnings; }

 protected:
  FrameReader(const std::filesystem::path& path, int atoms) : file_{path.string()}, atoms_(atoms) {}

  // Fills in a frame whose step and time are its index. False at the end. Throws InputError or CutShort.
  virtual bool read(Frame& frame) = 0;

  [[nodiscard]] const Location& file() const { return file_; }
  [[nodiscard]] std::size_t atoms() const { return atoms_; }
  [[nodiscard]] std::size_t index() const { return index_; }

  void warn(std::string warning) { messages_.warnings.push_back(std::move(warning)); }
  [[noreturn]] void fail(const std::string& message) const { throw InputError(file_, message); }
  void check_atom_count(std::uint64_t found) const;
  [[nodiscard]] std::int64_t as_step(double number) const;

 private:
  void check(const Frame& frame) const;
  [[nodiscard]] InputError in_this_frame(const InputError& error) const;

  Location file_;
  std::size_t atoms_;
  std::size_t index_ = 0;
  bool has_ended_ = false;
  Messages messages_;
};

// Tells it from NetCDF. Throws InputError for an HDF5 file that does not open.
bool is_h5md(const std::filesystem::path& path);

std::unique_ptr<FrameSource> open_xtc_frames(const std::filesystem::path& path, int atoms);
enum class TrrVelocities { kSkipped, kRead };
std::unique_ptr<FrameSource> open_trr_frames(const std::filesystem::path& path, int atoms,
                                             TrrVelocities velocities = TrrVelocities::kSkipped);
std::unique_ptr<FrameSource> open_netcdf_frames(const std::filesystem::path& path, int atoms);
std::unique_ptr<FrameSource> open_h5md_frames(const std::filesystem::path& path, int atoms);
std::unique_ptr<FrameSource> open_gro_frames(const std::filesystem::path& path, const System& system);

}  // namespace tessera
