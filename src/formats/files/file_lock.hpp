#pragma once

#include <cstdint>
#include <filesystem>

namespace tessera {

// A file that one job at a time can hold. The system releases it however the process ends. Where the file system has
// no locks between nodes, a second job gets it too, and the first learns of that by its next check.
class FileLock {
 public:
  // Throws InputError if another job holds it.
  explicit FileLock(std::filesystem::path path);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  // Before the first change to what it guards.
  void claim();
  // Throws if the file has been removed or replaced, or another job has claimed it.
  void check() const;

 private:
  bool acquire();
  [[nodiscard]] bool is_held() const;

  std::filesystem::path path_;
  int descriptor_ = -1;
  std::int64_t claims_ = 0;  // the file's length
  bool has_claimed_ = false;
};

}  // namespace tessera
