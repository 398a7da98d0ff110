// PLUMED keeps its state in files that it adds to. Cutting those back to a snapshot lets the run go on from there, with
// each hill and each row once.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "model/snapshot.hpp"

namespace tessera {

class PlumedFiles {
 public:
  // The regular files that this process has open for writing.
  static std::vector<std::filesystem::path> open_now();

  // Those that have been opened since `before`.
  void watch(const std::vector<std::filesystem::path>& before);
  // These two need the files flushed. The second keeps a header that follows a mark.
  void mark();
  void drop_new_rows();
  // Returns once the disk has all up to the marks.
  void save(Snapshot& snapshot) const;

  // Takes the marks from a snapshot.
  void restore(const Snapshot& snapshot);
  // Drops what follows the marks. Throws InputError for a file that has changed before its mark.
  void cut_back() const;

 private:
  struct Mark {
    std::int64_t length = 0;
    std::uint64_t inode = 0;     // of a file that is watched
    std::int64_t checksum = -1;  // of one that has been restored
  };

  // Forgets those that PLUMED has replaced as a whole, as it does a grid.
  void drop_rewritten();

  std::map<std::filesystem::path, Mark> marks_;  // from the working folder, if they are within it
};

}  // namespace tessera
