#include "cli/standard_streams.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <stdexcept>
#include <system_error>

namespace tessera {

void reserve_standard_streams() {
  // For reading, so that a write still fails.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

// std::cout writes through stdout.
void finish_standard_output() {
  constexpr const char* kProblem = "standard output: cannot write";
  if (std::fflush(stdout) != 0) throw std::system_error(errno, std::generic_category(), kProblem);
  if (std::ferror(stdout) != 0) throw std::runtime_error(kProblem);
}

}  // namespace tessera
