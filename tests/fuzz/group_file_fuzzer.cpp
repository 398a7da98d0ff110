#include "formats/amber/group_file.hpp"
#include "fuzz_file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tessera;
  return fuzz_file(data, size, [](const std::filesystem::path& path) { amber::read_group_file(path); });
}
