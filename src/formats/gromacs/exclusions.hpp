#pragma once

#include <vector>

#include "core/error.hpp"

namespace tessera {

// Keeps time and memory linear in the atoms, whatever the bonds.
inline constexpr int kMaxExclusionsPerAtom = 1000;

// For each atom, some other atoms. Symmetric.
using AtomGraph = std::vector<std::vector<int>>;

void connect(AtomGraph& graph, int a, int b);

// For each atom, in order: those up to `depth` bonds away, and those `listed`. `molecule` locates errors.
AtomGraph build_exclusions(const AtomGraph& bonds, int depth, const AtomGraph& listed, const Location& molecule);

}  // namespace tessera
