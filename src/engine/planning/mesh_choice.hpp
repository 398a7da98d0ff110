#pragma once

#include "engine/planning/layout_choice.hpp"
#include "model/system.hpp"
#include "physics/mesh.hpp"

namespace tessera {

// The cheapest splitting, order and grid whose estimated force error is below that of the PME settings as given. It
// has a coarse level if the layout may use one.
MeshSetup choose_mesh(const System& system, const RunParameters& parameters, const Box& box,
                      const RankLayout& layout = {});

// The same for LJ-PME, whose mesh is yet to be given a component's strength.
MeshSetup choose_dispersion_mesh(const RunParameters& parameters, const Box& box);

}  // namespace tessera
