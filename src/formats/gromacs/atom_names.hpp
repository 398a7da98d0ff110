#pragma once

#include <string>
#include <string_view>

#include "formats/messages.hpp"
#include "model/system.hpp"

namespace tessera {

// Whether they differ only as file formats make them: in case, by truncation, or by digits moved to the front.
bool are_alike_atom_names(std::string_view a, std::string_view b);

// Compares a configuration's names with the topology's, and objects once for all that differ.
class NameCheck {
 public:
  explicit NameCheck(const System& system) : system_(system) {}

  // Of the next atom. Any beyond the system's are passed over.
  void compare(std::string_view name, const Location& where);
  void report(Messages& messages) const;

 private:
  const System& system_;
  std::size_t block_ = 0;
  std::size_t within_block_ = 0;
  int compared_ = 0;
  int misnamed_ = 0;
  Location first_;
  std::string detail_;
};

}  // namespace tessera
