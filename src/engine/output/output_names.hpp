#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/output/series.hpp"
#include "formats/checkpoint/checkpoint_store.hpp"

namespace tessera {

// The suffixes of a run's files, some of which depend on the family of its inputs.
struct OutputNames {
  static constexpr const char* kLog = ".log";
  static constexpr const char* kSummary = ".summary.json";
  static constexpr const char* kLock = ".lock";

  std::string prefix;
  bool gromacs = true;
  std::vector<Series> series;

  [[nodiscard]] const char* configuration() const { return gromacs ? ".gro" : ".rst7"; }
  [[nodiscard]] const char* last_good() const { return gromacs ? ".last-good.gro" : ".last-good.rst7"; }

  // Those that vouch for the others come first.
  [[nodiscard]] std::vector<std::string> all() const {
    std::vector<std::string> suffixes{kSummary, CheckpointStore::kPrevious, CheckpointStore::kLatest, kLog};
    for (const Series& one : series) suffixes.push_back(one.suffix);
    suffixes.insert(suffixes.end(), {configuration(), last_good()});
    return suffixes;
  }

  // With the names that the job uses only for a while.
  [[nodiscard]] std::vector<std::filesystem::path> paths() const {
    std::vector<std::filesystem::path> found{path(kLock)};
    for (const std::string& suffix : all()) found.insert(found.end(), {path(suffix), partial_file(path(suffix))});
    return found;
  }

  [[nodiscard]] std::filesystem::path path(const std::string& suffix) const { return prefix + suffix; }
};

}  // namespace tessera
