#include "formats/file_kind.hpp"
#include "formats/files/big_endian.hpp"
#include "formats/trajectories/reading/xdr_input.hpp"
#include "formats/trajectories/reading/xtc_packing.hpp"
#include "formats/trajectories/xtc_layout.hpp"

namespace tessera {
namespace {

class XtcFrames : public FrameReader {
 public:
  XtcFrames(const std::filesystem::path& path, int atoms) : FrameReader(path, atoms), input_(path) {}

 private:
  bool read(Frame& frame) override {
    if (input_.at_end()) return false;
    if (input_.bytes(kXdrWord) != kXtcMagic) fail("no XTC frame begins here; is the file damaged?");
    check_atom_count(input_.word());
    frame.step = input_.word();
    frame.time = input_.real(sizeof(float));
    input_.read(frame.box.vectors, sizeof(float));
    if (input_.word() != atoms()) fail("the two atom counts differ; is the file damaged?");
    frame.positions.resize(atoms());
    if (atoms() <= xtc::kMostUncompressedAtoms) {
      input_.read(frame.positions, sizeof(float));
    } else {
      decompress(frame.positions);
    }
    return true;
  }

  void decompress(std::vector<Vec3d>& positions) {
    constexpr auto kDamaged = "the compressed positions are damaged; cut the file before this frame";
    const std::string packing(input_.bytes(kXtcPackingBytes));
    const std::size_t size = xdr_word(&packing[kXtcPackingBytes - kXdrWord]);
    if (size > xtc::kMostBytesPerAtom * atoms()) fail(kDamaged);
    const std::string_view bits = input_.bytes(BigEndian::padded(size));
    if (!unpack_xtc(packing, bits.substr(0, size), positions)) fail(kDamaged);
  }

  XdrInput input_;
};

}  // namespace

std::unique_ptr<FrameSource> open_xtc_frames(const std::filesystem::path& path, int atoms) {
  return std::make_unique<XtcFrames>(path, atoms);
}

}  // namespace tessera
