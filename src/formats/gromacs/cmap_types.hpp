#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "formats/gromacs/section.hpp"
#include "formats/messages.hpp"
#include "model/system.hpp"

namespace tessera {

inline constexpr int kMinCmapSize = 2;
inline constexpr int kMaxCmapSize = 360;

// The grids of [ cmaptypes ], numbered from 0 in the order of definition.
class CmapTypes {
 public:
  static constexpr std::size_t kAtoms = 5;
  using Names = std::array<std::string_view, kAtoms>;

  void define(const Fields& fields, Messages& messages);

  // The first grid that fits. Unlike other types, these read in one direction only.
  [[nodiscard]] std::optional<int> find(const Names& atom_types, const Names& residues) const;
  [[nodiscard]] int count() const { return static_cast<int>(types_.size()); }
  [[nodiscard]] const CmapGrid& grid(int number) const { return types_[number].grid; }

 private:
  struct Type {
    Names atom_types;
    Names residues;  // empty for any residue
    CmapGrid grid;
    const TopologyLine* line;
  };

  std::vector<Type> types_;
};

// Gives the system the grids that its terms use, and renumbers the terms to match.
void keep_used_cmap_grids(System& system, const std::function<CmapGrid(int)>& grid_of);

}  // namespace tessera
