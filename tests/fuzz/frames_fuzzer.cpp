#include "formats/trajectories/amber_netcdf.hpp"
#include "formats/trajectories/frame_source.hpp"
#include "fuzz_file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tessera;
  constexpr int kSampleAtoms = 14;
  constexpr int kMostFrames = 100;  // a small HDF5 file can stand for any number
  System system;
  system.molecule_types.emplace_back().atoms.resize(kSampleAtoms);
  system.blocks = {{0, 1}};
  fuzz_file(data, size, [](const std::filesystem::path& path) { end_of_amber_netcdf(path, {}, kSampleAtoms, true); });
  return fuzz_file(data, size, [&](const std::filesystem::path& path) {
    const auto source = open_frames(path, system);
    for (int frame = 0; frame < kMostFrames && source->next();) ++frame;
  });
}
