// The AMBER trajectory convention 1.0. chemfiles would drop the times. netCDF-C encodes each frame in memory: on a file
// it could not take frames back, as a resumed run and a full disk need.
#include <string>
#include <string_view>
#include <utility>

#include "formats/amber/cell.hpp"
#include "formats/amber/netcdf_writer.hpp"
#include "formats/files/big_endian.hpp"
#include "formats/trajectories/selection.hpp"
#include "formats/trajectories/trajectory.hpp"

namespace tessera {
namespace {

// A file of this frame alone. Resumed runs append to older files, so the frame's variables keep their types and order.
netcdf::Dataset dataset_of(const Frame& frame, const std::vector<Vec3d>& positions) {
  std::vector<float> coordinates;
  coordinates.reserve(3 * positions.size());
  for (const Vec3d position : positions) {
    for (int axis = 0; axis < 3; ++axis) coordinates.push_back(static_cast<float>(position[axis]));
  }
  netcdf::Dataset file{{{"frame", netcdf::kUnlimited}, {"spatial", 3}, {"atom", positions.size()}},
                       {{"Conventions", "AMBER"},
                        {"ConventionVersion", "1.0"},
                        {"program", "Tessera"},
                        {"programVersion", TESSERA_VERSION}},
                       {}};
  auto& variables = file.variables;
  variables.push_back({"spatial", {"spatial"}, {}, "xyz"});
  variables.push_back({"time", {"frame"}, {{"units", "picosecond"}}, std::vector{static_cast<float>(frame.time)}});
  variables.push_back({"coordinates", {"frame", "atom", "spatial"}, {{"units", "angstrom"}}, std::move(coordinates)});
  amber::add_cell(amber::cell_of(frame.box), {"frame"}, file);
  // The convention allows additions.
  variables.push_back({"step", {"frame"}, {}, std::vector{static_cast<double>(frame.step)}});
  return file;
}

netcdf::Dataset without_frames(netcdf::Dataset file) {
  for (netcdf::Variable& variable : file.variables) {
    if (variable.dimensions.front() == "frame") std::visit([](auto& values) { values.clear(); }, variable.values);
  }
  return file;
}

// Its mark is the file's, and then the number of frames.
class AmberNetcdf : public Trajectory {
 public:
  AmberNetcdf(const std::filesystem::path& path, CompressedOutput output, const FileMark& mark)
      : output_(std::move(output)), file_(path, mark), frames_(mark.empty() ? 0 : mark.back()) {
    if (frames_ > 0) write_frame_count();
  }

  void write(const Frame& frame) override {
    if (frame.positions.empty()) return;
    const netcdf::Dataset dataset = dataset_of(frame, selected_in_angstroms(frame, output_));
    if (preamble_.empty()) preamble_ = netcdf::encode(without_frames(dataset));
    if (file_.size() == 0) file_.append(preamble_);
    // The header counts a frame only once it is whole.
    const std::string alone = netcdf::encode(dataset);
    file_.append(std::string_view(alone).substr(preamble_.size()));
    ++frames_;
    write_frame_count();
  }

  FileMark sync() override {
    file_.sync();
    FileMark mark = file_.mark();
    mark.push_back(frames_);
    return mark;
  }

 private:
  void write_frame_count() {
    constexpr int kOffset = 4;
    BigEndian count;
    count.word(frames_);
    file_.write_at(kOffset, count.bytes());
  }

  CompressedOutput output_;
  OutputFile file_;
  std::int64_t frames_;
  std::string preamble_;  // all that precedes the first frame
};

}  // namespace

std::unique_ptr<Trajectory> open_amber_netcdf(const std::filesystem::path& path, const CompressedOutput& output,
                                              const FileMark& mark) {
  return std::make_unique<AmberNetcdf>(path, output, mark);
}

}  // namespace tessera
