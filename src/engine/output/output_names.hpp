#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/output/series.hpp"
#include "formats/checkpoint/checkpoint_store.hpp"

namespace tessera {

// The names of a run's files. Each is known by its suffix, some of which depend on the family of the inputs.
struct OutputNames {
  static constexpr const char* kLog = ".log";
  static constexpr const char* kSummary = ".summary.json";
  static constexpr const char* kLock = ".lock";
  static constexpr const char* kCpt = ".cpt";
  static constexpr const char* kPreviousCpt = "_prev.cpt";  // kept only if it is named by itself
  // Only if it is named. It tells of the latest job, and so belongs to no run.
  static constexpr const char* kInfo = ".mdinfo";

  std::string prefix;
  bool gromacs = true;
  std::vector<Series> series;
  std::map<std::string, std::filesystem::path> named{};  // in place of PREFIX + suffix
  std::optional<std::int64_t> part{};                    // if each job has files of its own
  bool tags_pull_files = false;                          // as in OutputRequest
  bool has_cpt = false;
  std::filesystem::path folder{};  // where relative names start

  [[nodiscard]] const char* configuration() const { return gromacs ? ".gro" : ".rst7"; }
  [[nodiscard]] const char* last_good() const { return gromacs ? ".last-good.gro" : ".last-good.rst7"; }

  // The suffixes of the files that belong to the run. Those that vouch for the others come first.
  [[nodiscard]] std::vector<std::string> all() const;
  // With the names that the job uses only for a while.
  [[nodiscard]] std::vector<std::filesystem::path> paths() const;
  [[nodiscard]] std::filesystem::path path(const std::string& suffix) const;
};

}  // namespace tessera
