#pragma once

#include <span>

#include "core/box.hpp"

namespace tessera {

// Brings together the pieces of one molecule that no bond connects, such as chains, each of which is whole. They meet
// where they come closest, and those that touch nothing come centre to centre. Pieces count from 0, and that one stays.
// The box is reduced.
void join_pieces(const Box& box, std::span<const int> piece_of, int pieces, std::span<Vec3d> positions);

}  // namespace tessera
