// The kinds of interaction in a .tpr, by the directive and function that a topology gives them.
#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace tessera::tpr {

struct Function {
  int number;  // in the file
  std::string_view directive;
  int function;
  // A letter for each stored value: r for a real and i for an integer, as capitals if they have no use here. L is an R
  // that only later versions have. None for a function that is not supported.
  std::optional<std::string_view> layout{};
};

inline constexpr int kLennardJones = 37;

inline constexpr auto kFunctions = std::to_array<Function>({
    {0, "bonds", 1, "rrRR"},
    {1, "bonds", 2, "rrRR"},
    {2, "bonds", 3, "rrrRRR"},
    {3, "bonds", 4, "rrr"},
    {4, "bonds", 5, ""},
    {5, "bonds", 6, "rrRR"},
    {6, "bonds", 7, "rr"},
    {7, "bonds", 8},
    {8, "bonds", 9},
    {9, "bonds", 10, "rrrrRRRR"},
    {10, "angles", 1, "rrRR"},
    {11, "angles", 2, "rrRR"},
    {12, "angles", 10, "rrLL"},
    {13, "angles", 9},
    {14, "angles", 3, "rrr"},
    {15, "angles", 4, "rrrr"},
    {16, "angles", 5, "rrrrRRRR"},
    {17, "angles", 6, "rrrrrr"},
    {18, "angles", 8},
    {19, "dihedrals", 1, "rrRRi"},
    {20, "dihedrals", 3, "rrrrrrRRRRRR"},
    {21, "dihedrals", 10, "rrLL"},
    {22, "dihedrals", 11, "rrrrrrLLLLLL"},
    {23, "dihedrals", 5, "RrrrrRRRRRRR"},  // converted to function 3
    {24, "dihedrals", 2, "rrRR"},
    {25, "dihedrals", 4, "rrRRi"},
    {26, "dihedrals", 8},
    {27, "cmap", 1, "iI"},
    {33, "pairs", 1, "rrRR"},
    {35, "pairs", 2, "rrrrr"},
    {36, "pairs_nb", 1},
    {kLennardJones, "nonbond_params", 1, "rr"},
    {38, "nonbond_params", 2},
    {48, "polarization", 1},
    {49, "water_polarization", 1},
    {50, "thole_polarization", 1},
    {51, "polarization", 2},
    {52, "position_restraints", 1, "RRRrrrRRRRRR"},
    {53, "position_restraints", 2, "iRRRrr"},
    {54, "distance_restraints", 1, "iirrrr"},
    {56, "orientation_restraints", 1},
    {58, "angle_restraints", 1, "rrRRi"},
    {59, "angle_restraints_z", 1, "rrRRi"},
    {60, "dihedral_restraints", 1, "rrrRRR"},
    {62, "constraints", 1, "rR"},
    {63, "constraints", 2, "rR"},
    {64, "settles", 1, "rr"},
    {65, "virtual_sites1", 1, ""},
    {66, "virtual_sites2", 1, "r"},
    {67, "virtual_sites2", 2, "r"},
    {68, "virtual_sites3", 1, "rr"},
    {69, "virtual_sites3", 2, "rr"},
    {70, "virtual_sites3", 3, "rr"},
    {71, "virtual_sites3", 4, "rrr"},
    {72, "virtual_sites4", 1},
    {73, "virtual_sites4", 2, "rrr"},
    {74, "virtual_sitesn", 3, "Ir"},
});

}  // namespace tessera::tpr
