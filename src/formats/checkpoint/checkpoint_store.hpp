#pragma once

#include "formats/checkpoint/checkpoint.hpp"

namespace tessera {

// A run's checkpoint, and the one before it.
class CheckpointStore {
 public:
  static constexpr const char* kLatest = ".checkpoint.h5";
  static constexpr const char* kPrevious = ".checkpoint.previous.h5";

  CheckpointStore(std::filesystem::path latest, std::filesystem::path previous)
      : latest_(std::move(latest)), previous_(std::move(previous)) {}

  [[nodiscard]] const std::filesystem::path& path() const { return latest_; }

  // The newest that is sound, with a warning if that is not the latest. Empty if there are none at all. Throws
  // InputError if none can be used.
  std::optional<Checkpoint> load(std::vector<std::string>& warnings);
  void save(const Checkpoint& checkpoint);

 private:
  std::filesystem::path latest_;
  std::filesystem::path previous_;
  bool latest_is_damaged_ = false;
};

}  // namespace tessera
