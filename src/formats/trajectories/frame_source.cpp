#include "formats/trajectories/frame_source.hpp"

#include <fmt/core.h>

#include "formats/file_kind.hpp"
#include "formats/trajectories/reading/frame_reader.hpp"

namespace tessera {

std::unique_ptr<FrameSource> open_frames(const std::filesystem::path& path, const System& system) {
  const FileKind kind = file_kind(path);
  const int atoms = system.atom_count();
  if (kind == FileKind::kXtc) return open_xtc_frames(path, atoms);
  if (kind == FileKind::kTrr) return open_trr_frames(path, atoms);
  if (kind == FileKind::kGro) return open_gro_frames(path, system);
  if (kind == FileKind::kNetcdf) return is_h5md(path) ? open_h5md_frames(path, atoms) : open_netcdf_frames(path, atoms);

  const std::string_view description = describe(kind);
  std::string cause = description.empty() ? "this is no trajectory of a known format"
                                          : fmt::format("this is {}, not a trajectory", description);
  if (kind == FileKind::kTextRestart) cause = "this is an AMBER restart in text";
  if (std::filesystem::is_empty(path)) cause = "the file is empty";
  throw InputError({path.string()}, cause + "; give an XTC, TRR, AMBER NetCDF, H5MD or .gro file with frames");
}

}  // namespace tessera
