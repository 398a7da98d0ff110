#include "engine/output/output_checks.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <system_error>

#include "core/error.hpp"

namespace tessera {

namespace fs = std::filesystem;

bool has_folder(const fs::path& path) {
  return path.has_filename() && fs::is_directory(fs::absolute(path).parent_path());
}

void protect_inputs(const fs::path& output, std::span<const fs::path> inputs, const std::string& option) {
  std::error_code absent;
  if (!fs::exists(output, absent)) return;
  for (const fs::path& input : inputs) {
    if (!fs::equivalent(output, input, absent)) continue;
    throw InputError({output.string()},
                     fmt::format("this input{} would be overwritten; choose another {}",
                                 output == input ? "" : ", read as " + input.string() + ",", option));
  }
}

void check_output_file(const fs::path& output, std::span<const fs::path> inputs, const std::string& option) {
  const Location where{option + " " + output.string()};
  std::error_code absent;
  const fs::file_status status = fs::status(output, absent);
  if (!has_folder(output) || fs::is_directory(status)) throw InputError(where, "name a file in a folder that exists");
  protect_inputs(output, inputs, option);
  if (fs::is_fifo(status)) return;  // its reader would take a trial for the end

  const int descriptor = open(output.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor < 0) throw InputError(where, fmt::format("cannot write: {}", std::strerror(errno)));
  // Some devices open, and then refuse even this.
  const int cause = write(descriptor, "", 0) < 0 ? errno : 0;
  close(descriptor);
  if (!fs::exists(status)) fs::remove(fs::canonical(output));
  if (cause != 0) throw std::system_error(cause, std::generic_category(), where.text() + ": cannot write");
}

fs::path backup_of(const fs::path& path) {
  for (int number = 1;; ++number) {
    fs::path backup = path.parent_path() / fmt::format("#{}.{}#", path.filename().string(), number);
    if (!fs::exists(fs::symlink_status(backup))) return backup;
  }
}

}  // namespace tessera
