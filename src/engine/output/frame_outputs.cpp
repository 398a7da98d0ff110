#include "engine/output/frame_outputs.hpp"

#include <fmt/core.h>

#include "engine/output/output_checks.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;

OutputNames names_of(const FramesRequest& request, const Inputs& inputs) {
  if (!has_folder(request.prefix))
    throw InputError({"-o " + request.prefix}, "give the start of a file name, in a folder that exists");
  OutputNames names{request.prefix, true, declared_series(inputs), request.named};
  std::erase_if(names.series,
                [](const Series& series) { return series.cadences.front().needs.atoms() || !series.is_on(); });
  protect_inputs(names.path(OutputNames::kLock), inputs.files_read, "-o");
  for (const Series& series : names.series) {
    const fs::path path = names.path(series.suffix);
    protect_inputs(path, inputs.files_read, "-o");
    if (!fs::exists(path)) continue;
    if (request.named.empty() && fs::exists(names.path(CheckpointStore::kLatest)))
      throw InputError({path.string()}, "this is the output of a run; choose another -o");
    if (!request.overwrite)
      throw InputError({path.string()}, "this output exists; choose another -o, or add --overwrite");
  }
  return names;
}

}  // namespace

FrameOutputs::FrameOutputs(const FramesRequest& request, const Inputs& inputs)
    : inputs_(inputs), names_(names_of(request, inputs)), lock_(names_.path(OutputNames::kLock)) {}

// No checkpoint tells whose the earlier files are, so all are kept.
void FrameOutputs::make_room() {
  lock_.claim();
  for (const Series& series : names_.series) {
    const fs::path path = names_.path(series.suffix);
    if (!fs::exists(path)) continue;
    const fs::path backup = backup_of(path);
    fs::rename(path, backup);
    fmt::print(stderr, "{} is kept as {}\n", path.string(), backup.string());
  }
}

void FrameOutputs::write(const EnergyRow& row) {
  if (!files_) {
    make_room();
    files_.emplace(names_, inputs_, FileMarks{});
  }
  lock_.check();
  const Needs rows{.row = true};
  files_->write({std::vector(names_.series.size(), rows), rows}, row, {});
}

}  // namespace tessera
