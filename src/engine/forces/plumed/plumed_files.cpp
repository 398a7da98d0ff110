#include "engine/forces/plumed/plumed_files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <system_error>

#include "core/error.hpp"
#include "formats/files/output_file.hpp"
#include "formats/text.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kEntry = "plumed_file ";

struct stat status_of(const fs::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) status = {};
  return status;
}

// Of the last bytes before a mark, so that its cost does not grow with the run.
std::int64_t checksum_before(const fs::path& path, std::int64_t length) {
  constexpr std::int64_t kBytes = 1 << 12;
  std::string bytes(std::min(length, kBytes), '\0');
  std::ifstream file(path, std::ios::binary);
  file.seekg(length - std::ssize(bytes)).read(bytes.data(), std::ssize(bytes));
  return file ? std::int64_t{checksum(bytes, 0)} : -1;
}

void sync_file(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return;
  const int error = fdatasync(descriptor) == 0 ? 0 : errno;
  close(descriptor);
  if (error != 0) throw std::system_error(error, std::generic_category(), path.string() + ": cannot write");
}

}  // namespace

std::vector<fs::path> PlumedFiles::open_now() {
  std::vector<fs::path> paths;
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc/self/fd")) {
    const int flags = fcntl(static_cast<int>(parse_integer(entry.path().filename().string()).value_or(-1)), F_GETFL);
    std::error_code closed;
    const fs::path path = fs::read_symlink(entry.path(), closed);
    if (flags >= 0 && (flags & O_ACCMODE) != O_RDONLY && fs::is_regular_file(path, closed)) paths.push_back(path);
  }
  return paths;
}

void PlumedFiles::watch(const std::vector<fs::path>& before) {
  marks_.clear();
  for (const fs::path& path : open_now()) {
    // A compressed file cannot be cut.
    if (std::ranges::count(before, path) > 0 || path.extension() == ".gz") continue;
    const fs::path relative = path.lexically_relative(fs::current_path());
    marks_[*relative.begin() == ".." ? path : relative].inode = status_of(path).st_ino;
  }
}

void PlumedFiles::drop_rewritten() {
  std::erase_if(marks_, [](const auto& entry) { return status_of(entry.first).st_ino != entry.second.inode; });
}

void PlumedFiles::mark() {
  drop_rewritten();
  for (auto& [path, mark] : marks_) mark.length = status_of(path).st_size;
}

void PlumedFiles::drop_new_rows() {
  drop_rewritten();
  for (const auto& [path, mark] : marks_) {
    std::ifstream file(path, std::ios::binary);
    file.seekg(mark.length);
    std::int64_t end = mark.length;
    for (std::string line; std::getline(file, line) && line.starts_with("#!");) end += std::ssize(line) + 1;
    fs::resize_file(path, end);
  }
}

void PlumedFiles::save(Snapshot& snapshot) const {
  for (const auto& [path, mark] : marks_) {
    const bool is_watched = mark.inode != 0;
    if (is_watched && status_of(path).st_ino != mark.inode) continue;
    if (is_watched) sync_file(path);
    snapshot.integers[std::string(kEntry) + path.string()] = {
        mark.length, is_watched ? checksum_before(path, mark.length) : mark.checksum};
  }
}

void PlumedFiles::restore(const Snapshot& snapshot) {
  marks_.clear();
  for (const auto& [name, values] : snapshot.integers) {
    if (name.starts_with(kEntry)) marks_[name.substr(kEntry.size())] = {values.at(0), 0, values.at(1)};
  }
}

void PlumedFiles::cut_back() const {
  // PLUMED itself misses a file that it needs.
  const auto exists = [](const auto& entry) { return fs::exists(entry.first); };
  for (const auto& entry : marks_) {
    const auto& [path, mark] = entry;
    if (!exists(entry) || checksum_before(path, mark.length) == mark.checksum) continue;
    throw InputError({path.string()}, "this file of PLUMED's is not as the checkpoint left it; restore it");
  }
  for (const auto& entry : marks_) {
    if (exists(entry)) fs::resize_file(entry.first, entry.second.length);
  }
}

}  // namespace tessera
