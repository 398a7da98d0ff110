// Files that a run writes. Every failure is thrown, and names the file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tessera {

// How far a file had got, in its writer's own terms. A checkpoint keeps it; an empty one starts the file afresh.
using FileMark = std::vector<std::int64_t>;

// Whether anything precedes it.
bool has_content(const FileMark& mark);
// For a file that does not grow: its length, and a checksum of all of it.
FileMark mark_of_all(const std::filesystem::path& path);

// Unbuffered, so a killed process loses nothing that it has written. If something else removes, replaces or resizes
// the file, the next sync fails, and mostly the next write.
class OutputFile {
 public:
  enum class Contents { kDiscard, kKeep, kOnlyRead };

  // Throws InputError if the file no longer has what came before the mark.
  static void check(const std::filesystem::path& path, const FileMark& mark);

  OutputFile(std::filesystem::path path, Contents contents);
  // Checks the mark, and drops what was appended after it.
  OutputFile(const std::filesystem::path& path, const FileMark& mark);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }
  // Zeros beyond the end.
  [[nodiscard]] std::string read_at(std::uint64_t offset, std::size_t count) const;
  [[nodiscard]] FileMark mark() const;
  [[nodiscard]] FileMark mark_at(std::uint64_t end) const;

  // All of the bytes or, if it throws, none.
  void append(std::string_view bytes);
  void write_at(std::uint64_t offset, std::string_view bytes);
  void resize(std::uint64_t size);
  // Returns once the disk has everything.
  void sync();
  // Throws unless its name still leads to this file, at this length.
  void check_in_place() const;

 private:
  void check_before_change() const;

  std::filesystem::path path_;
  int descriptor_;
  std::uint64_t size_ = 0;
  std::uint64_t unsynced_bytes_ = 0;
};

// The length of an open file, if `path` still leads to it.
std::optional<std::int64_t> size_if_named(int descriptor, const std::filesystem::path& path);

// CRC-32. `start` is the checksum of any bytes before these.
std::uint32_t checksum(std::string_view bytes, std::uint32_t start = 0);

// Grows with every write and sync that completes, which tells a slow disk from a dead one.
std::uint64_t disk_operations();

[[noreturn]] void refuse_changed_output(const std::filesystem::path& path);

// Whether the name leads to /dev/null, which must never be removed or replaced.
bool discards(const std::filesystem::path& path);

inline std::filesystem::path partial_file(const std::filesystem::path& path) { return path.string() + ".partial"; }

// `write` makes the file under the temporary name that it is given. That takes the place of `path` once it is whole and
// on the disk. Any file that was there becomes `backup`, if that is given.
void replace_file(const std::filesystem::path& path, const std::function<void(const std::filesystem::path&)>& write,
                  const std::filesystem::path& backup = {});

}  // namespace tessera
