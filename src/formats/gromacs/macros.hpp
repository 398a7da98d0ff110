#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "formats/gromacs/section.hpp"

namespace tessera {

// The #defines of a topology.
class Macros {
 public:
  void define(std::string_view name, std::string_view value) { macros_[std::string(name)] = value; }
  void undefine(std::string_view name) { macros_.erase(std::string(name)); }
  // Whether it is defined. Asking counts as a use.
  bool test(std::string_view name);
  [[nodiscard]] bool is_unused(std::string_view name) const { return !used_.contains(name); }

  // Replaces whole words, also within the macros' values. As in grompp, a macro without a value stays.
  void expand(TopologyLine& line);

 private:
  void append_expanded(std::string_view text, int depth, TopologyLine& line);

  std::map<std::string, std::string, std::less<>> macros_;
  std::set<std::string, std::less<>> used_;
};

}  // namespace tessera
