#include <span>

#include "formats/file_kind.hpp"
#include "formats/files/big_endian.hpp"
#include "formats/trajectories/trajectory.hpp"
#include "formats/trajectories/trr_layout.hpp"

namespace tessera {
namespace {

// In single precision, as GROMACS's usual build writes it.
std::string encoded(const Frame& frame, int atoms) {
  constexpr int kEnergies = 0;
  constexpr double kLambda = 0;
  std::array<std::span<const Vec3d>, trr::kBlocks> blocks;
  blocks[trr::kBox] = frame.box.vectors;
  blocks[trr::kX] = frame.positions;
  blocks[trr::kV] = frame.velocities;
  blocks[trr::kF] = frame.forces;

  BigEndian out;
  out.characters(kTrrMagic);
  out.characters(trr::kVersion);
  for (const std::span<const Vec3d> block : blocks) out.word(block.size() * 3 * sizeof(float));
  out.word(atoms);
  out.word(frame.step);
  out.word(kEnergies);
  out.single_real(frame.time);
  out.single_real(kLambda);
  for (const std::span<const Vec3d> block : blocks) out.single_reals(block);
  return out.bytes();
}

class Trr : public Trajectory {
 public:
  Trr(const std::filesystem::path& path, int atoms, const FileMark& mark) : file_(path, mark), atoms_(atoms) {}

  void write(const Frame& frame) override { file_.append(encoded(frame, atoms_)); }

  FileMark sync() override {
    file_.sync();
    return file_.mark();
  }

 private:
  OutputFile file_;
  int atoms_;
};

}  // namespace

std::unique_ptr<Trajectory> open_trr(const std::filesystem::path& path, int atoms, const FileMark& mark) {
  return std::make_unique<Trr>(path, atoms, mark);
}

}  // namespace tessera
