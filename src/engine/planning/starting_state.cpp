#include "engine/planning/starting_state.hpp"

#include <algorithm>

#include "engine/output/whole_molecules.hpp"
#include "engine/planning/geometry.hpp"

namespace tessera {

StartingState::StartingState(const Inputs& inputs, const Box& box, bool makes_molecules_whole) : given_(inputs.state) {
  const auto has_sites = [](const MoleculeType& type) { return !type.virtual_sites.empty(); };
  if (!makes_molecules_whole && std::ranges::none_of(inputs.system.molecule_types, has_sites)) return;
  changed_ = given_;
  if (makes_molecules_whole) WholeMolecules(inputs.system, false).apply(*changed_);
  build_virtual_sites(inputs.system, box, *changed_);
}

}  // namespace tessera
