// mdrun's file options, with its rules for defaults and extensions.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "cli/option.hpp"

namespace tessera {

class MdrunFiles {
 public:
  // They refer to this object. -deffnm is among them.
  Options options();

  [[nodiscard]] bool is_given(const std::string& option) const { return given_.contains(option); }
  // With -deffnm alone the two pull files would have one name, so they are NAME_pullx.xvg and NAME_pullf.xvg.
  [[nodiscard]] bool tags_pull_files() const { return !common_name_.empty() && !is_given("-px") && !is_given("-pf"); }
  // Throws InputError for a format that this version does not write or read.
  [[nodiscard]] std::filesystem::path path(const std::string& option) const;

 private:
  std::string common_name_;
  std::map<std::string, std::string> given_;  // empty for an option without a name
};

}  // namespace tessera
