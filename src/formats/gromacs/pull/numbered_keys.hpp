#pragma once

#include <string>
#include <string_view>

#include "formats/gromacs/mdp.hpp"

namespace tessera {

// The keys of one pull group or coordinate, such as pull-coord2-k, by what follows the number. They throw InputError.
class NumberedKeys {
 public:
  NumberedKeys(const Mdp& mdp, std::string_view kind, int number);

  [[nodiscard]] std::string key(std::string_view name) const { return stem_ + std::string(name); }
  [[nodiscard]] bool has(std::string_view name) const { return mdp_.is_given(key(name)); }
  [[nodiscard]] std::string_view text(std::string_view name, std::string_view otherwise = "") const;
  [[nodiscard]] double real(std::string_view name, double otherwise = 0) const;
  [[nodiscard]] Vec3d vector(std::string_view name) const;
  // Its place among the choices, of which the first is the default.
  [[nodiscard]] int choice(std::string_view name, std::string_view choices) const;
  [[noreturn]] void fail(std::string_view name, std::string_view complaint) const;

 private:
  const Mdp& mdp_;
  std::string stem_;
};

// Refuses the pull-* keys that do not exist, and objects to those beyond the numbers of groups and coordinates.
void check_numbered_keys(const Mdp& mdp, int groups, int coordinates, Messages& messages);

}  // namespace tessera
