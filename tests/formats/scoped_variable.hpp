#pragma once

#include <cstdlib>
#include <optional>
#include <string>

namespace tessera {

// Sets an environment variable for its own lifetime.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value) : name_(name) {
    if (const char* const old_value = std::getenv(name)) old_value_ = old_value;
    setenv(name, value.c_str(), 1);
  }
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable() { old_value_ ? setenv(name_, old_value_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> old_value_;
};

}  // namespace tessera
