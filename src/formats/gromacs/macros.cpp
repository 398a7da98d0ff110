#include "formats/gromacs/macros.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "formats/text.hpp"

namespace tessera {
namespace {

constexpr int kMaxMacroDepth = 16;
constexpr std::size_t kMaxLineBytes = std::size_t{1} << 20;

bool is_name_character(char c) { return is_letter(c) || is_digit(c) || c == '_'; }

}  // namespace

bool Macros::test(std::string_view name) {
  if (!macros_.contains(name)) return false;
  if (is_unused(name)) used_.emplace(name);
  return true;
}

void Macros::expand(TopologyLine& line) { append_expanded(std::exchange(line.text, {}), 0, line); }

// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded
void Macros::append_expanded(std::string_view text, int depth, TopologyLine& line) {
  if (depth > kMaxMacroDepth) line.fail(fmt::format("macros nest over {} deep; does one use itself?", kMaxMacroDepth));
  while (!text.empty()) {
    const std::string_view name(text.begin(), std::ranges::find_if_not(text, is_name_character));
    const std::string_view piece = name.empty() ? text.substr(0, 1) : name;
    const auto macro = name.empty() ? macros_.end() : macros_.find(name);
    if (macro != macros_.end() && !macro->second.empty()) {
      test(name);
      append_expanded(macro->second, depth + 1, line);
    } else {
      line.text += piece;
    }
    if (line.text.size() > kMaxLineBytes) line.fail("the line grows past 1 MiB; shorten it or its macros");
    text.remove_prefix(piece.size());
  }
}

}  // namespace tessera
