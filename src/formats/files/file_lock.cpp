#include "formats/files/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <system_error>
#include <utility>

#include "core/error.hpp"
#include "formats/files/output_file.hpp"

namespace tessera {
namespace {

// False only if another job has it. fcntl's locks reach across nodes where flock's do not, as on GPFS; this kind
// belongs to the descriptor, so closing another one of the same file does not drop it.
bool lock(int descriptor) {
  // Version 0.1 knows only flock. Some file systems let the two kinds conflict, so it is let go in between.
  if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return false;
  flock(descriptor, LOCK_UN);
  struct flock whole_file {};
  whole_file.l_type = F_WRLCK;
  if (fcntl(descriptor, F_OFD_SETLK, &whole_file) != 0 && (errno == EAGAIN || errno == EACCES)) return false;
  flock(descriptor, LOCK_EX | LOCK_NB);
  return true;
}

}  // namespace

FileLock::FileLock(std::filesystem::path path) : path_(std::move(path)) {
  while (!acquire()) close(descriptor_);
}

FileLock::~FileLock() {
  if (is_held() && (has_claimed_ || claims_ == 0)) unlink(path_.c_str());
  close(descriptor_);
}

void FileLock::claim() {
  if (ftruncate(descriptor_, claims_ + 1) != 0)
    throw std::system_error(errno, std::generic_category(), path_.string() + ": cannot write");
  ++claims_;
  has_claimed_ = true;
}

void FileLock::check() const {
  if (is_held()) return;
  throw std::runtime_error(path_.string() +
                           ": this lock was removed or taken by another job, so this job writes no more");
}

bool FileLock::acquire() {
  descriptor_ = open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor_ < 0) throw InputError({path_.string()}, std::string("cannot write: ") + std::strerror(errno));
  if (!lock(descriptor_)) {
    close(descriptor_);
    throw InputError({path_.string()},
                     "another job is writing these outputs; wait for it to end, or choose another -o");
  }
  // The last holder may have removed the file after it was opened here.
  const std::optional<std::int64_t> size = size_if_named(descriptor_, path_);
  claims_ = size.value_or(0);
  return size.has_value();
}

bool FileLock::is_held() const { return size_if_named(descriptor_, path_) == claims_; }

}  // namespace tessera
