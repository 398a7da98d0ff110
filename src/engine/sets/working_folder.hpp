#pragma once

#include <filesystem>
#include <system_error>

namespace tessera {

// Makes a folder the process's working folder for a while, so that names within inputs start there too.
class WorkingFolder {
 public:
  explicit WorkingFolder(const std::filesystem::path& folder) { std::filesystem::current_path(folder); }
  WorkingFolder(const WorkingFolder&) = delete;
  WorkingFolder& operator=(const WorkingFolder&) = delete;
  ~WorkingFolder() {
    std::error_code removed;
    std::filesystem::current_path(before_, removed);
  }

 private:
  std::filesystem::path before_ = std::filesystem::current_path();
};

}  // namespace tessera
