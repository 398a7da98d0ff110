#pragma once

#include "formats/gromacs/pull/numbered_keys.hpp"
#include "model/pull.hpp"

namespace tessera {

// In the order of their numbers in a .tpr.
inline constexpr std::string_view kPullTypes =
    "umbrella constraint constant-force flat-bottom flat-bottom-high external-potential";
inline constexpr std::string_view kPullGeometries =
    "distance direction cylinder direction-periodic direction-relative angle dihedral angle-axis transformation";

// The next coordinate of `pull`, which has its groups. `start` is not applied yet. Throws InputError.
PullCoordinate read_coordinate(const Mdp& mdp, int number, Pull& pull, Messages& messages);

}  // namespace tessera
