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
  // A letter for each stored value: r for a real and i for an integer, as capitals if they have no use here. b is a
  // real of state B, and L one that only later versions have. None for a function that is not supported.
  std::optional<std::string_view> layout{};
};

inline constexpr int kKeptPair = 36;  // of couple-intramol = no
inline constexpr int kLennardJones = 37;

inline constexpr auto kFunctions = std::to_array<Function>({
    {0, "bonds", 1, "rrbb"},
    {1, "bonds", 2, "rrbb"},
    {2, "bonds", 3, "rrrbbb"},
    {3, "bonds", 4, "rrr"},
    {4, "bonds", 5, ""},
    {5, "bonds", 6, "rrbb"},
    {6, "bonds", 7, "rr"},
    {7, "bonds", 8},
    {8, "bonds", 9},
    {9, "bonds", 10, "rrrrbbbb"},
    {10, "angles", 1, "rrbb"},
    {11, "angles", 2, "rrbb"},
    {12, "angles", 10, "rrLL"},
    {13, "angles", 9},
    {14, "angles", 3, "rrr"},
    {15, "angles", 4, "rrrr"},
    {16, "angles", 5, "rrrrbbbb"},
    {17, "angles", 6, "rrrrrr"},
    {18, "angles", 8},
    {19, "dihedrals", 1, "rrbbi"},
    {20, "dihedrals", 3, "rrrrrrbbbbbb"},
    {21, "dihedrals", 10, "rrLL"},
    {22, "dihedrals", 11, "rrrrrrLLLLLL"},
    {23, "dihedrals", 5, "RrrrrRRbbbbR"},  // converted to function 3
    {24, "dihedrals", 2, "rrbb"},
    {25, "dihedrals", 4, "rrbbi"},
    {26, "dihedrals", 8},
    {27, "cmap", 1, "iI"},
    {33, "pairs", 1, "rrbb"},
    {35, "pairs", 2, "rrrrr"},
    {kKeptPair, "pairs_nb", 1, "rrrr"},
    {kLennardJones, "nonbond_params", 1, "rr"},
    {38, "nonbond_params", 2},
    {48, "polarization", 1},
    {49, "water_polarization", 1},
    {50, "thole_polarization", 1},
    {51, "polarization", 2},
    {52, "position_restraints", 1, "RRRrrrRRRbbb"},
    {53, "position_restraints", 2, "iRRRrr"},
    {54, "distance_restraints", 1, "iirrrr"},
    {56, "orientation_restraints", 1},
    {58, "angle_restraints", 1, "rrbbi"},
    {59, "angle_restraints_z", 1, "rrbbi"},
    {60, "dihedral_restraints", 1, "rrrbbb"},
    {62, "constraints", 1, "rb"},
    {63, "constraints", 2, "rb"},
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
