// Namelists, masks, groups and &wt. The &rst records of a DISANG file take the same path from the mdin itself.
#include "formats/amber/amber_inputs.hpp"
#include "fuzz_file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tessera;
  static const std::filesystem::path sample = TESSERA_TESTS_DIR "/formats/amber_sample";
  static const amber::Prmtop prmtop = amber::read_prmtop(sample / "a.prmtop");
  static const int atoms = static_cast<int>(prmtop.atoms.size());
  static const Restart restart = read_restart(sample / "a.rst7", atoms, prmtop.box_shape);
  static const InputFiles files{{}, sample / "a.rst7", {}, {}, sample / "a.rst7", {}};
  return fuzz_file(data, size, [](const std::filesystem::path& path) {
    Messages messages;
    interpret(amber::Mdin(path, {}, Purpose::kRun), prmtop, restart, files, messages);
  });
}
