#pragma once

#include "physics/mesh.hpp"

namespace tessera {

// The cheapest coarse level that adds no more than this to the estimated force error among uncorrelated charges. Its
// errors are in long waves, which a polar liquid has less of. It does not depend on the ranks, so all two-level layouts
// compute the same forces.
CoarseLevel choose_coarse_level(const MeshSetup& mesh, const Box& box, double allowed_error);

}  // namespace tessera
