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
  // From here on, `load` passes over a latest one that is beyond this step.
  void limit_to(std::optional<std::int64_t> step) { last_step_ = step; }
  // Removes one that has been passed over. That must come before the outputs are cut back, since it vouches for them.
  void drop_later();
  void save(const Checkpoint& checkpoint);

 private:
  std::filesystem::path latest_;
  std::filesystem::path previous_;
  std::optional<std::int64_t> last_step_;
  bool latest_is_damaged_ = false;
  bool latest_is_later_ = false;
};

}  // namespace tessera
