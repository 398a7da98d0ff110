#include "formats/checkpoint/checkpoint_store.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/error.hpp"

namespace tessera {

std::optional<Checkpoint> CheckpointStore::load(std::vector<std::string>& warnings) {
  const bool has_previous = std::filesystem::exists(previous_);
  std::string trouble = "this checkpoint is missing";
  try {
    if (std::filesystem::exists(latest_)) {
      Checkpoint checkpoint = read_checkpoint(latest_);
      latest_is_later_ = has_previous && checkpoint.step > last_step_.value_or(checkpoint.step);
      if (!latest_is_later_) return checkpoint;
      trouble = "another simulation of the set lacks the checkpoint of this step";
    }
    if (!has_previous) return std::nullopt;
  } catch (const DamagedCheckpoint& damage) {
    latest_is_damaged_ = true;
    trouble = fmt::format("this checkpoint is damaged ({})", damage.what());
  }

  const auto give_up = [&](const char* fallback) {
    return InputError({latest_.string()},
                      fmt::format("{}, and {}; restore a copy, or add --overwrite to start again", trouble, fallback));
  };
  if (!has_previous) throw give_up("there is no previous one");
  try {
    Checkpoint checkpoint = read_checkpoint(previous_);
    warnings.push_back(fmt::format("{}: {}; falling back to {}, of step {}", latest_.string(), trouble,
                                   previous_.string(), checkpoint.step));
    return checkpoint;
  } catch (const DamagedCheckpoint&) {
    throw give_up("the previous one is damaged");
  }
}

void CheckpointStore::drop_later() {
  if (std::exchange(latest_is_later_, false)) std::filesystem::rename(previous_, latest_);
}

void CheckpointStore::save(const Checkpoint& checkpoint) {
  replace_file(
      latest_, [&](const std::filesystem::path& path) { write_checkpoint(path, checkpoint); },
      latest_is_damaged_ ? std::filesystem::path() : previous_);
  latest_is_damaged_ = false;
}

}  // namespace tessera
