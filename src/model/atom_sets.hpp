#pragma once

#include <vector>

namespace tessera {

// Sets of atoms without any in common. An atom's place is its index in `numbers`.
struct AtomSets {
  std::vector<int> numbers;  // global ones, set after set
  std::vector<int> set_of_place;
  std::vector<int> middles;  // a place in each set

  // For atoms of the molecule that starts at this number. Returns their first place.
  int add(const std::vector<int>& atoms, int first_number) {
    const int first_place = size();
    for (const int atom : atoms) numbers.push_back(first_number + atom);
    set_of_place.resize(numbers.size(), count());
    middles.push_back(first_place + static_cast<int>(atoms.size()) / 2);
    return first_place;
  }

  [[nodiscard]] int size() const { return static_cast<int>(numbers.size()); }
  [[nodiscard]] int count() const { return static_cast<int>(middles.size()); }
};

}  // namespace tessera
