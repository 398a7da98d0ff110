// The text around an mdin's namelists, and the groups in it, whatever the keys say.
#include "formats/amber/groups.hpp"
#include "formats/amber/mdin_tail.hpp"
#include "fuzz_file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tessera;
  static const amber::Prmtop prmtop = amber::read_prmtop(TESSERA_TESTS_DIR "/formats/amber_sample/a.prmtop");
  return fuzz_file(data, size, [](const std::filesystem::path& path) {
    read_groups(amber::tail_of(amber::read_namelists(path), 0).group_lines, prmtop);
  });
}
