// chemfiles only decompresses, a checked frame at a time. On the file itself it would index all frames by their
// unchecked sizes, and refuse steps beyond 2^31.
#include <fmt/core.h>

#include "formats/file_kind.hpp"
#include "formats/files/big_endian.hpp"
#include "formats/files/memory_file.hpp"
#include "formats/text_file.hpp"
#include "formats/trajectories/chemfiles_owned.hpp"
#include "formats/trajectories/reading/xdr_input.hpp"
#include "formats/trajectories/reading/xtc_packing.hpp"
#include "formats/trajectories/selection.hpp"

namespace tessera {
namespace {

constexpr std::size_t kMostUncompressedAtoms = 9;
constexpr std::size_t kMostBytesPerAtom = 13;

// With step, time and box all zero.
std::string blank_header(std::size_t atoms) {
  BigEndian header;
  header.characters(kXtcMagic);
  header.word(atoms);
  header.characters(std::string(11 * kXdrWord, '\0'));
  header.word(atoms);
  return header.bytes();
}

class XtcFrames : public FrameReader {
 public:
  XtcFrames(const std::filesystem::path& path, int atoms)
      : FrameReader(path, atoms), input_(path), header_(blank_header(atoms)) {
    chfl_set_warning_callback([](const char*) {});  // it would print its errors too
  }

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
    if (atoms() <= kMostUncompressedAtoms) {
      input_.read(frame.positions, sizeof(float));
    } else {
      stage_compressed_positions();
      decompress(frame.positions);
    }
    return true;
  }

  void stage_compressed_positions() {
    constexpr auto kDamaged = "the compressed positions are damaged; cut the file before this frame";
    const std::string packing(input_.bytes(kXtcPackingBytes));
    const std::size_t size = xdr_word(&packing[kXtcPackingBytes - kXdrWord]);
    if (size > kMostBytesPerAtom * atoms()) fail(kDamaged);
    const std::string_view bits = input_.bytes(BigEndian::padded(size));
    if (!is_sound_xtc_packing(packing, bits.substr(0, size), atoms())) fail(kDamaged);
    TextFile staged(memory_.path());
    staged.write(header_ + packing);
    staged.write(bits);
  }

  void decompress(std::vector<Vec3d>& positions) const {
    const chemfiles::Owned<CHFL_TRAJECTORY> reader(chfl_trajectory_with_format(memory_.path().c_str(), 'r', "XTC"));
    chfl_vector3d* stored = nullptr;
    std::uint64_t count = 0;
    if (!reader || !decoded_ || chfl_trajectory_read(reader.get(), decoded_.get()) != CHFL_SUCCESS ||
        chfl_frame_positions(decoded_.get(), &stored, &count) != CHFL_SUCCESS) {
      fail(fmt::format("the positions cannot be decompressed ({}); is the file damaged?", chfl_last_error()));
    }
    // Rounding gives back the very floats that GROMACS reads.
    const auto in_nm = [](double angstroms) { return static_cast<float>(angstroms * (1 / kAngstromsPerNm)); };
    for (std::size_t atom = 0; atom < count; ++atom)
      positions[atom] = {in_nm(stored[atom][0]), in_nm(stored[atom][1]), in_nm(stored[atom][2])};
  }

  XdrInput input_;
  std::string header_;
  MemoryFile memory_;
  chemfiles::Owned<CHFL_FRAME> decoded_{chfl_frame()};
};

}  // namespace

std::unique_ptr<FrameSource> open_xtc_frames(const std::filesystem::path& path, int atoms) {
  return std::make_unique<XtcFrames>(path, atoms);
}

}  // namespace tessera
