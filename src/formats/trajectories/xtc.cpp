#include <fmt/core.h>

#include <stdexcept>
#include <string>

#include "formats/file_kind.hpp"
#include "formats/trajectories/selection.hpp"
#include "formats/trajectories/trajectory.hpp"
#include "formats/trajectories/xtc_packer.hpp"

namespace tessera {
namespace {

// The big-endian word after the magic number, or 0 for an empty file.
std::size_t atoms_in(const OutputFile& file) {
  std::size_t atoms = 0;
  for (const char byte : file.read_at(4, 4)) atoms = atoms << 8U | static_cast<unsigned char>(byte);
  return atoms;
}

class Xtc : public Trajectory {
 public:
  Xtc(const std::filesystem::path& path, CompressedOutput output, const FileMark& mark)
      : output_(std::move(output)), file_(path, mark) {
    if (!output_.former_atoms.empty() && atoms_in(file_) == output_.former_atoms.size())
      output_.atoms = output_.former_atoms;
  }

  void write(const Frame& frame) override {
    if (frame.positions.empty()) return;
    output_.atoms.empty() ? write(frame, frame.positions) : write(frame, selected(frame.positions, output_));
  }

  FileMark sync() override {
    file_.sync();
    return file_.mark();
  }

 private:
  void write(const Frame& frame, std::span<const Vec3d> positions) {
    BigEndian out;
    out.characters(kXtcMagic);
    out.word(positions.size());
    out.word(frame.step);
    out.single_real(frame.time);
    out.single_reals(frame.box.vectors);
    out.word(positions.size());
    if (positions.size() <= xtc::kMostUncompressedAtoms) {
      out.single_reals(positions);
    } else if (!packer_.pack(positions, static_cast<float>(output_.precision), out)) {
      throw std::runtime_error(
          fmt::format("{}: the positions of step {} are too far apart for this format; lower compressed-x-precision",
                      file_.path().string(), frame.step));
    }
    file_.append(out.bytes());
  }

  CompressedOutput output_;
  OutputFile file_;
  XtcPacker packer_;
};

}  // namespace

std::unique_ptr<Trajectory> open_xtc(const std::filesystem::path& path, const CompressedOutput& output,
                                     const FileMark& mark) {
  return std::make_unique<Xtc>(path, output, mark);
}

}  // namespace tessera
