// The AMBER conventions for trajectories and for restarts.
#include <cmath>

#include "formats/amber/cell_box.hpp"
#include "formats/amber/netcdf_reader.hpp"
#include "formats/amber/units.hpp"
#include "formats/trajectories/reading/frame_reader.hpp"

namespace tessera {
namespace {

// NetCDF fills what was never written with about 1e37, which a scale_factor may have changed.
bool is_unwritten(double value) { return std::isfinite(value) && value > 1e30; }

class NetcdfFrames : public FrameReader {
 public:
  NetcdfFrames(const std::filesystem::path& path, int atoms)
      : FrameReader(path, atoms), records_(netcdf::classic_records(path)), reader_(path, records_) {
    const std::string conventions = reader_.text_attribute("Conventions");
    if (conventions.find("AMBER") == std::string::npos)
      fail("this NetCDF or HDF5 file follows neither AMBER's conventions nor H5MD; give a trajectory that does");
    check_atom_count(reader_.dimension("atom"));
    is_restart_ = conventions.find("AMBERRESTART") != std::string::npos;
    frames_ = is_restart_ ? 1 : reader_.dimension("frame");
    if (records_ && !is_restart_) frames_ = std::min(frames_, records_->whole);
    if (!reader_.has("coordinates")) frames_ = 0;
  }

 private:
  bool read(Frame& frame) override {
    if (index() == frames_) {
      if (records_ && records_->is_cut_short && !is_restart_) throw CutShort();
      return false;
    }
    values_.resize(3 * atoms());
    reader_.read("coordinates", values_, record());
    if (index() + 1 == frames_ && is_unwritten(values_.back())) throw CutShort();
    frame.positions.resize(atoms());
    for (std::size_t i = 0; i < atoms(); ++i)
      frame.positions[i] = amber::kAngstrom * Vec3d{values_[3 * i], values_[3 * i + 1], values_[3 * i + 2]};
    if (reader_.has("cell_lengths")) frame.box = amber::box_of(triple("cell_lengths"), triple("cell_angles"), file());
    frame.time = number("time").value_or(frame.time);
    if (const auto step = number("step")) frame.step = as_step(*step);
    return true;
  }

  [[nodiscard]] std::optional<std::size_t> record() const {
    return is_restart_ ? std::nullopt : std::optional(index());
  }

  [[nodiscard]] Vec3d triple(const char* variable) const {
    const std::vector<double> values = reader_.reals(variable, 3, record());
    if (index() + 1 == frames_ && is_unwritten(values[2])) throw CutShort();
    return {values[0], values[1], values[2]};
  }

  [[nodiscard]] std::optional<double> number(const char* variable) const {
    if (!reader_.has(variable)) return std::nullopt;
    const double value = reader_.number(variable, record());
    return is_unwritten(value) ? std::nullopt : std::optional(value);
  }

  std::optional<netcdf::Records> records_;
  netcdf::Reader reader_;
  bool is_restart_ = false;
  std::size_t frames_ = 0;
  std::vector<double> values_;
};

}  // namespace

std::unique_ptr<FrameSource> open_netcdf_frames(const std::filesystem::path& path, int atoms) {
  return std::make_unique<NetcdfFrames>(path, atoms);
}

}  // namespace tessera
