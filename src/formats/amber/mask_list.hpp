// What follows ':', '@' or '@%' in a mask: names, or numbers and ranges, with commas between them.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/messages.hpp"

namespace tessera::amber {

// A mask, as its messages name it.
struct MaskSource {
  std::string_view text;
  Location where;
  Messages& messages;

  [[nodiscard]] std::string about(std::string_view complaint) const;
  [[noreturn]] void fail(std::string_view complaint) const { throw InputError(where, about(complaint)); }
};

// Residues or atoms, or the atoms by their types.
struct MaskItems {
  std::size_t count;
  std::function<std::string_view(std::size_t)> name;
  bool are_types = false;
};

// For each item, whether the list has it. Throws InputError.
std::vector<bool> select_listed(std::string_view list, const MaskItems& items, const MaskSource& mask);

}  // namespace tessera::amber
