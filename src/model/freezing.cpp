#include "model/freezing.hpp"

#include <map>
#include <utility>

namespace tessera {

void freeze_atoms(std::span<const std::uint8_t> axes_of_atom, System& system, State& state) {
  std::vector<MoleculeType> types;
  std::vector<MoleculeBlock> blocks;
  std::map<std::pair<const MoleculeType*, std::vector<int>>, int> variants;
  system.for_each_molecule([&](const MoleculeType& type, int first) {
    std::vector<int> axes;
    axes.reserve(type.atoms.size());
    for (const Atom& atom : type.atoms) axes.push_back(atom.mass > 0 ? axes_of_atom[first + axes.size()] : 0);
    const auto [variant, is_new] = variants.try_emplace({&type, axes}, std::ssize(types));
    if (is_new) {
      std::vector<Atom>& atoms = types.emplace_back(type).atoms;
      for (std::size_t i = 0; i < atoms.size(); ++i) atoms[i].frozen = axes[i];
    }
    if (blocks.empty() || blocks.back().type != variant->second) blocks.push_back({variant->second, 0});
    ++blocks.back().count;
  });
  system.molecule_types = std::move(types);
  system.blocks = std::move(blocks);
  for (std::size_t atom = 0; atom < state.velocities.size(); ++atom)
    state.velocities[atom] = without_axes(state.velocities[atom], axes_of_atom[atom]);
}

}  // namespace tessera
