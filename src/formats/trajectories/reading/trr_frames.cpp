// chemfiles would round the doubles by taking them through angstroms.
#include "formats/file_kind.hpp"
#include "formats/trajectories/reading/xdr_input.hpp"
#include "formats/trajectories/trr_layout.hpp"

namespace tessera {
namespace {

using namespace trr;

class TrrFrames : public FrameReader {
 public:
  TrrFrames(const std::filesystem::path& path, int atoms, TrrVelocities velocities)
      : FrameReader(path, atoms), input_(path), velocities_(velocities) {}

 private:
  bool read(Frame& frame) override {
    while (frame.positions.empty()) {
      if (input_.at_end()) return false;
      read_any_frame(frame);
    }
    return true;
  }

  void read_any_frame(Frame& frame) {
    if (input_.bytes(kXdrWord) != kTrrMagic || input_.bytes(kVersion.size()) != kVersion)
      fail("no TRR frame begins here; is the file damaged?");
    Sizes sizes{};
    for (std::size_t& size : sizes) size = input_.word();
    check_atom_count(input_.word());
    const std::size_t real = real_size(sizes);
    frame.step = input_.word();
    input_.word();  // the number of energies
    frame.time = input_.real(real);
    input_.real(real);  // lambda

    frame.box = {};
    if (sizes[kBox] > 0) input_.read(frame.box.vectors, real);
    input_.skip(sizes[kVirial] + sizes[kPressure]);
    if (sizes[kX] > 0) frame.positions.resize(atoms());
    input_.read(frame.positions, real);
    const bool takes_velocities = velocities_ == TrrVelocities::kRead && sizes[kX] > 0 && sizes[kV] > 0;
    if (takes_velocities) frame.velocities.resize(atoms());
    input_.read(frame.velocities, real);
    input_.skip((takes_velocities ? 0 : sizes[kV]) + sizes[kF]);
  }

  // Only the sizes of the blocks tell the precision.
  [[nodiscard]] std::size_t real_size(const Sizes& sizes) const {
    const Sizes reals{0, 0, 9, 9, 9, 0, 0, 3 * atoms(), 3 * atoms(), 3 * atoms()};
    for (const std::size_t real : {sizeof(float), sizeof(double)}) {
      const auto fits = [&](std::size_t size, std::size_t count) { return size == 0 || size == count * real; };
      if (std::equal(sizes.begin(), sizes.end(), reals.begin(), fits)) return real;
    }
    fail("the sizes in the header fit neither single nor double precision; is the file damaged?");
  }

  XdrInput input_;
  TrrVelocities velocities_;
};

}  // namespace

std::unique_ptr<FrameSource> open_trr_frames(const std::filesystem::path& path, int atoms, TrrVelocities velocities) {
  return std::make_unique<TrrFrames>(path, atoms, velocities);
}

}  // namespace tessera
