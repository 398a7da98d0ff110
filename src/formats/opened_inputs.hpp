#pragma once

#include <filesystem>
#include <set>
#include <utility>
#include <vector>

namespace tessera {

// While it lives, it lists the files that open_input opens on this thread. So no reader can forget to name one.
class OpenedInputs {
 public:
  OpenedInputs() : outer_(std::exchange(current(), this)) {}
  OpenedInputs(const OpenedInputs&) = delete;
  OpenedInputs& operator=(const OpenedInputs&) = delete;
  ~OpenedInputs() { current() = outer_; }

  static void note(const std::filesystem::path& path) {
    if (current() != nullptr && current()->seen_.insert(path).second) current()->paths_.push_back(path);
  }

  // In the order of their first opening.
  [[nodiscard]] const std::vector<std::filesystem::path>& paths() const { return paths_; }

 private:
  static OpenedInputs*& current() {
    thread_local OpenedInputs* list = nullptr;
    return list;
  }

  OpenedInputs* outer_;
  std::set<std::filesystem::path> seen_;
  std::vector<std::filesystem::path> paths_;
};

}  // namespace tessera
