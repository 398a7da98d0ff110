#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace tessera {

// A place in the user's input: a file and line, or with line 0 a whole file or an option.
struct Location {
  std::string source;
  long line = 0;

  [[nodiscard]] std::string text() const { return line > 0 ? source + ":" + std::to_string(line) : source; }
};

// Bad input or usage: exit status 2. The message says what is wrong, and what to do.
class InputError : public std::runtime_error {
 public:
  InputError(const Location& where, const std::string& message) : std::runtime_error(where.text() + ": " + message) {}
  // Several faults, a line each, that already begin with their locations.
  explicit InputError(const std::vector<std::string>& faults) : std::runtime_error(as_lines(faults)) {}

 private:
  static std::string as_lines(const std::vector<std::string>& faults) {
    std::string text;
    for (const std::string& fault : faults) text += (text.empty() ? "" : "\n") + fault;
    return text;
  }
};

// A failure that all ranks have agreed on, so they can end in good order and report it once.
class SharedError : public std::runtime_error {
 public:
  static constexpr int kFailure = 1;
  static constexpr int kBadInput = 2;

  explicit SharedError(const std::string& message, int status = kFailure)
      : std::runtime_error(message), status_(status) {}
  [[nodiscard]] int status() const { return status_; }

 private:
  int status_;
};

}  // namespace tessera
