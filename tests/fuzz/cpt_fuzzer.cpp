#include "formats/gromacs/cpt.hpp"
#include "fuzz_file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return tessera::fuzz_file(data, size, tessera::read_cpt);
}
