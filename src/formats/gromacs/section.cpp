#include "formats/gromacs/section.hpp"

#include <fmt/core.h>

#include "formats/text.hpp"

namespace tessera {
namespace {

constexpr int kMaxFunction = 99;

}  // namespace

Fields::Fields(const TopologyLine& line) : line_(&line), words_(split_words(line.text)) {}

std::string_view Fields::word(std::size_t column, std::string_view what) const {
  if (column >= size()) fail(fmt::format("the line ends before {} in column {}; complete it", what, column + 1));
  return words_[column];
}

std::span<const std::string_view> Fields::first_words(std::size_t count, std::string_view what) const {
  if (count > size()) fail(fmt::format("the line must start with {} {}; complete it", count, what));
  return std::span(words_).first(count);
}

double Fields::real(std::size_t column, std::string_view what) const {
  const std::string_view text = word(column, what);
  if (const auto value = parse_real(text)) return *value;
  fail(fmt::format("{} in column {} is {}; write a finite number, or define it if it is a macro", what, column + 1,
                   excerpt(text)));
}

int Fields::integer(std::size_t column, std::string_view what, int min, int max) const {
  const std::string_view text = word(column, what);
  const auto value = parse_integer(text);
  if (value && *value >= min && *value <= max) return static_cast<int>(*value);
  fail(fmt::format("{} in column {} is {}; write an integer from {} to {}", what, column + 1, excerpt(text), min, max));
}

int Fields::atom(std::size_t column, int count) const {
  if (count == 0) fail("the molecule has no atoms yet; put [ atoms ] first");
  return integer(column, "the atom", 1, count) - 1;
}

void Fields::refuse(std::string_view feature) const {
  fail(fmt::format("{} is not supported by this version", feature));
}

int Fields::function(std::size_t column) const {
  return column < size() ? integer(column, "the function", 1, kMaxFunction) : 1;
}

}  // namespace tessera
