// A mask by itself, which reaches its lists and distances sooner than a whole mdin does.
#include <cstdint>

#include "formats/amber/mask.hpp"
#include "formats/amber/restart.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tessera;
  static const std::filesystem::path sample = TESSERA_TESTS_DIR "/formats/amber_sample";
  static const amber::Prmtop prmtop = amber::read_prmtop(sample / "a.prmtop");
  static const Restart restart =
      read_restart(sample / "a.rst7", static_cast<int>(prmtop.atoms.size()), prmtop.box_shape);
  Messages messages;
  try {
    select_atoms({{reinterpret_cast<const char*>(data), size}, {"mask"}, messages}, prmtop, restart.state.positions);
  } catch (const InputError&) {
  }
  return 0;
}
