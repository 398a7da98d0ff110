#include "formats/files/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <system_error>
#include <utility>

#include "core/error.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;

// Bounds the work of any one call, so that even a slow disk shows progress.
constexpr std::size_t kMaxUnsyncedBytes = std::size_t{32} << 20;
// A mark recognises its file by this many bytes before it.
constexpr std::uint64_t kMarkedBytes = 256;

std::atomic<std::uint64_t> operations = 0;

[[noreturn]] void fail(const fs::path& path, const char* problem = "cannot write") {
  const int cause = errno;
  throw std::system_error(cause, std::generic_category(), path.string() + ": " + problem);
}

// A new name is on the disk only once its folder is. Some file systems cannot sync one, and need not.
void sync_folder_of(const fs::path& path) {
  const int folder = open(fs::absolute(path).parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return;
  fsync(folder);
  close(folder);
}

OutputFile::Contents contents_for(const fs::path& path, const FileMark& mark) {
  OutputFile::check(path, mark);
  return mark.empty() ? OutputFile::Contents::kDiscard : OutputFile::Contents::kKeep;
}

int flags_for(OutputFile::Contents contents) {
  if (contents == OutputFile::Contents::kOnlyRead) return O_RDONLY;
  return O_RDWR | O_CREAT | (contents == OutputFile::Contents::kKeep ? 0 : O_TRUNC);
}

}  // namespace

bool has_content(const FileMark& mark) {
  return std::ranges::any_of(mark, [](std::int64_t entry) { return entry > 0; });
}

FileMark mark_of_all(const fs::path& path) {
  constexpr std::uint64_t kPieceBytes = 1 << 20;
  const OutputFile file(path, OutputFile::Contents::kOnlyRead);
  std::uint32_t sum = 0;
  for (std::uint64_t done = 0; done < file.size(); done += kPieceBytes)
    sum = checksum(file.read_at(done, std::min(kPieceBytes, file.size() - done)), sum);
  return {static_cast<std::int64_t>(file.size()), sum};
}

OutputFile::OutputFile(fs::path path, Contents contents)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), flags_for(contents) | O_CLOEXEC, 0666)) {
  struct stat status {};
  if (descriptor_ < 0 || fstat(descriptor_, &status) != 0)
    fail(path_, contents == Contents::kOnlyRead ? "cannot read" : "cannot write");
  size_ = status.st_size;
}

OutputFile::OutputFile(const fs::path& path, const FileMark& mark) : OutputFile(path, contents_for(path, mark)) {
  if (!mark.empty()) resize(mark.front());
}

void OutputFile::check(const fs::path& path, const FileMark& mark) {
  const std::uint64_t end = mark.empty() ? 0 : mark.front();
  if (end == 0) return;
  if (!fs::is_regular_file(path)) refuse_changed_output(path);
  const OutputFile file(path, Contents::kOnlyRead);
  if (end > file.size() || file.mark_at(end).back() != mark.at(1)) refuse_changed_output(path);
}

OutputFile::~OutputFile() { close(descriptor_); }

std::string OutputFile::read_at(std::uint64_t offset, std::size_t count) const {
  std::string bytes(count, '\0');
  for (std::size_t done = 0; done < count;) {
    const ssize_t got = pread(descriptor_, bytes.data() + done, count - done, static_cast<off_t>(offset + done));
    if (got == 0) break;
    if (got < 0 && errno != EINTR) fail(path_, "cannot read");
    done += std::max<ssize_t>(got, 0);
  }
  ++operations;
  return bytes;
}

FileMark OutputFile::mark() const { return mark_at(size_); }

FileMark OutputFile::mark_at(std::uint64_t end) const {
  const std::uint64_t count = std::min(end, kMarkedBytes);
  return {static_cast<std::int64_t>(end), checksum(read_at(end - count, count))};
}

void OutputFile::append(std::string_view bytes) {
  const std::uint64_t end = size_;
  try {
    write_at(end, bytes);
  } catch (const std::system_error&) {
    if (ftruncate(descriptor_, static_cast<off_t>(end)) == 0) size_ = end;
    throw;
  }
}

void OutputFile::write_at(std::uint64_t offset, std::string_view bytes) {
  while (!bytes.empty()) {
    check_before_change();
    const ssize_t written =
        pwrite(descriptor_, bytes.data(), std::min(bytes.size(), kMaxUnsyncedBytes), static_cast<off_t>(offset));
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) fail(path_);
    ++operations;
    bytes.remove_prefix(written);
    offset += written;
    size_ = std::max(size_, offset);
    unsynced_bytes_ += written;
    if (unsynced_bytes_ >= kMaxUnsyncedBytes) sync();
  }
}

void OutputFile::resize(std::uint64_t size) {
  check_before_change();
  if (size != size_ && ftruncate(descriptor_, static_cast<off_t>(size)) != 0) fail(path_);
  size_ = size;
}

void OutputFile::sync() {
  // EINVAL means a device, which has nothing to sync.
  if (fdatasync(descriptor_) != 0 && errno != EINVAL) fail(path_);
  ++operations;
  unsynced_bytes_ = 0;
  check_in_place();
}

void OutputFile::check_in_place() const {
  const std::optional<std::int64_t> size = size_if_named(descriptor_, path_);
  if (size && (std::cmp_equal(*size, size_) || !fs::is_regular_file(path_))) return;
  throw std::runtime_error(path_.string() + ": something else has " + (size ? "changed" : "removed or replaced") +
                           " this output during the run; put it back to go on, or add --overwrite to start again");
}

// A write would hide a truncation behind a hole. This spares the look-up of the name, which is slow on a cluster.
void OutputFile::check_before_change() const {
  struct stat status {};
  if (fstat(descriptor_, &status) != 0) fail(path_);
  if (status.st_nlink == 0 || std::cmp_not_equal(status.st_size, size_)) check_in_place();
}

std::optional<std::int64_t> size_if_named(int descriptor, const fs::path& path) {
  struct stat held {};
  struct stat named {};
  if (fstat(descriptor, &held) != 0 || stat(path.c_str(), &named) != 0 || held.st_ino != named.st_ino) return {};
  return held.st_size;
}

std::uint32_t checksum(std::string_view bytes, std::uint32_t start) {
  return bytes.empty() ? start : crc32_z(start, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

std::uint64_t disk_operations() { return operations; }

void refuse_changed_output(const fs::path& path) {
  throw InputError({path.string()},
                   "this output is missing or has changed since the checkpoint; put it back to go on with the run, or "
                   "add --overwrite to start again");
}

bool discards(const fs::path& path) {
  std::error_code absent;
  return fs::canonical(path, absent) == "/dev/null";
}

void replace_file(const fs::path& path, const std::function<void(const fs::path&)>& write, const fs::path& backup) {
  if (discards(path)) return;
  const fs::path temporary = partial_file(path);
  try {
    write(temporary);
    OutputFile(temporary, OutputFile::Contents::kKeep).sync();
  } catch (const std::exception&) {
    unlink(temporary.c_str());
    throw;
  }
  if (!backup.empty() && rename(path.c_str(), backup.c_str()) != 0 && errno != ENOENT) fail(backup);
  if (rename(temporary.c_str(), path.c_str()) != 0) fail(path);
  sync_folder_of(path);
}

}  // namespace tessera
