#include <chemfiles.h>
#include <fmt/core.h>

#include <stdexcept>
#include <string>

#include "formats/files/memory_file.hpp"
#include "formats/trajectories/chemfiles_owned.hpp"
#include "formats/trajectories/selection.hpp"
#include "formats/trajectories/trajectory.hpp"

namespace tessera {
namespace {

using chemfiles::Owned;

// The big-endian word after the magic number, or 0 for an empty file.
std::size_t atoms_in(const OutputFile& file) {
  std::size_t atoms = 0;
  for (const char byte : file.read_at(4, 4)) atoms = atoms << 8U | static_cast<unsigned char>(byte);
  return atoms;
}

// chemfiles maps its file into memory: it cannot flush, and a full disk would be a bus error. So it only compresses
// each frame into a scratch file, whose bytes are then appended.
class Xtc : public Trajectory {
 public:
  Xtc(const std::filesystem::path& path, CompressedOutput output, const FileMark& mark)
      : output_(std::move(output)), file_(path, mark), frame_(own(chfl_frame())) {
    if (!output_.former_atoms.empty() && atoms_in(file_) == output_.former_atoms.size())
      output_.atoms = output_.former_atoms;
  }

  void write(const Frame& frame) override {
    if (frame.positions.empty()) return;
    check(chfl_frame_set_step(frame_.get(), frame.step));
    set_property("time", frame.time);
    set_property("xtc_precision", output_.precision);
    set_box(frame.box);
    set_positions(selected_in_angstroms(frame, output_));
    file_.append(compress());
  }

  FileMark sync() override {
    file_.sync();
    return file_.mark();
  }

 private:
  [[noreturn]] void fail() const {
    throw std::runtime_error(fmt::format("{}: cannot write: {}", file_.path().string(), chfl_last_error()));
  }

  void check(chfl_status status) const {
    if (status != CHFL_SUCCESS) fail();
  }

  template <class T>
  Owned<T> own(T* object) const {
    if (object == nullptr) fail();
    return Owned<T>(object);
  }

  void set_property(const char* name, double value) {
    check(chfl_frame_set_property(frame_.get(), name, own(chfl_property_double(value)).get()));
  }

  void set_box(const Box& box) {
    chfl_vector3d matrix[3];  // the box vectors are its columns
    for (int row = 0; row < 3; ++row) {
      for (int column = 0; column < 3; ++column) matrix[row][column] = kAngstromsPerNm * box.vectors[column][row];
    }
    check(chfl_frame_set_cell(frame_.get(), own(chfl_cell_from_matrix(matrix)).get()));
  }

  void set_positions(const std::vector<Vec3d>& positions) {
    chfl_vector3d* stored = nullptr;
    std::uint64_t count = positions.size();
    check(chfl_frame_resize(frame_.get(), count));
    check(chfl_frame_positions(frame_.get(), &stored, &count));
    for (std::size_t atom = 0; atom < count; ++atom) {
      for (int axis = 0; axis < 3; ++axis) stored[atom][axis] = positions[atom][axis];
    }
  }

  [[nodiscard]] std::string compress() const {
    const MemoryFile scratch;
    Owned<CHFL_TRAJECTORY> writer = own(chfl_trajectory_with_format(scratch.path().c_str(), 'w', "XTC"));
    check(chfl_trajectory_write(writer.get(), frame_.get()));
    writer.reset();  // which cuts the file to its length
    const OutputFile written(scratch.path(), OutputFile::Contents::kOnlyRead);
    return written.read_at(0, written.size());
  }

  CompressedOutput output_;
  OutputFile file_;
  Owned<CHFL_FRAME> frame_;
};

}  // namespace

std::unique_ptr<Trajectory> open_xtc(const std::filesystem::path& path, const CompressedOutput& output,
                                     const FileMark& mark) {
  return std::make_unique<Xtc>(path, output, mark);
}

}  // namespace tessera
