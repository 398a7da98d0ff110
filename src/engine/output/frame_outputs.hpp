#pragma once

#include "engine/jobs/request.hpp"
#include "engine/output/series_files.hpp"
#include "formats/files/file_lock.hpp"

namespace tessera {

// The files of `energy --trajectory`: those series of a run that need only its rows.
class FrameOutputs {
 public:
  // Throws InputError for files that it may not replace. None is changed before the first row.
  FrameOutputs(const FramesRequest& request, const Inputs& inputs);

  void write(const EnergyRow& row);
  // Returns once the disk has everything.
  void finish() { files_.value().sync(); }

 private:
  void make_room();

  const Inputs& inputs_;
  OutputNames names_;
  FileLock lock_;
  std::optional<SeriesFiles> files_;
};

}  // namespace tessera
