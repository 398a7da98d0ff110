// pmemd's options for several simulations in one job.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cli/command_line.hpp"

namespace tessera {

class PmemdGroups {
 public:
  // Makes a simulation's request from its line's options, and from the suffix of its default names.
  using Translator = std::function<MemberRequest(const std::vector<std::string>& words, const std::string& suffix)>;

  // They refer to this object.
  Options options();
  // For a line of the group file, where only the options of replica exchange may stand.
  Options exchange_options();
  // Leaves the set as it is if no groups are asked for. Throws InputError.
  void make_set(const Translator& translate, SetRequest& set);

 private:
  int count_ = 0;
  std::optional<std::filesystem::path> file_;
  std::optional<RemKind> kind_;
  std::filesystem::path log_ = "rem.log";
};

}  // namespace tessera
