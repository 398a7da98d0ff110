#include "formats/earlier_end.hpp"

#include <fmt/core.h>

#include "formats/checkpoint/checkpoint.hpp"
#include "formats/file_kind.hpp"
#include "formats/gromacs/configuration.hpp"
#include "formats/gromacs/cpt.hpp"
#include "formats/trajectories/reading/frame_reader.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;

struct End {
  State state;
  std::int64_t step;
};

End end_of_trr(const fs::path& path, int atoms, Messages& messages) {
  const std::unique_ptr<FrameSource> frames = open_trr_frames(path, atoms, TrrVelocities::kRead);
  End end{};
  while (std::optional<Frame> frame = frames->next()) {
    if (frame->velocities.empty() && !end.state.velocities.empty()) continue;
    end = {{frame->box, std::move(frame->positions), std::move(frame->velocities)}, frame->step};
  }
  for (std::string& warning : frames->warnings()) messages.warnings.push_back(std::move(warning));
  if (end.state.velocities.empty())
    messages.warn({path.string()}, "no frame has both positions and velocities; the last positions are used");
  return end;
}

End end_of_checkpoint(const fs::path& path) {
  try {
    Checkpoint checkpoint = read_checkpoint(path);
    if (checkpoint.configuration) return {std::move(*checkpoint.configuration), checkpoint.step};
    throw InputError(
        {path.string()},
        checkpoint.ending == Ending::kNone
            ? "this run has not finished; finish it, or give its .cpt"
            : fmt::format("{} kept no last configuration in this checkpoint; leave out -t", checkpoint.program));
  } catch (const DamagedCheckpoint& damage) {
    throw InputError({path.string()}, fmt::format("this checkpoint is damaged ({}); restore a copy", damage.what()));
  }
}

End end_of(const fs::path& path, int atoms, Messages& messages) {
  const FileKind kind = file_kind(path);
  if (kind == FileKind::kTrr) return end_of_trr(path, atoms, messages);
  if (kind == FileKind::kCpt) {
    Cpt cpt = read_cpt(path);
    return {std::move(cpt.state), cpt.step};
  }
  if (begins_with(path, "Tessera ") && head_of(path, 1 << 12).find('\0') != std::string::npos)
    return end_of_checkpoint(path);
  throw InputError({path.string()}, "this is not a checkpoint of Tessera, a .cpt or a .trr; give one of these with -t");
}

}  // namespace

State read_earlier_end(const fs::path& path, int atoms, Messages& messages) {
  End end = end_of(path, atoms, messages);
  check_atom_count(std::ssize(end.state.positions), atoms, {path.string()});
  check_vectors(end.state, {path.string()});
  messages.notes.push_back(fmt::format("the start is step {} of {}", end.step, path.string()));
  return std::move(end.state);
}

}  // namespace tessera
