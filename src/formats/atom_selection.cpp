#include "formats/atom_selection.hpp"

#include <algorithm>

#include "formats/amber/mask.hpp"
#include "formats/gromacs/index_groups.hpp"
#include "formats/text.hpp"

namespace tessera {

std::vector<int> select_atoms(const std::string& text, const InputFiles& files, Inputs& inputs) {
  const Location where{"the selection " + excerpt(text)};
  Messages messages;
  std::vector<int> atoms;
  if (inputs.configuration_format == ConfigurationFormat::kGro) {
    atoms = IndexGroups(inputs.system, files.index, messages).atoms_of({"--plugin", {text}, where});
  } else {
    const std::vector<bool> is_selected =
        amber::select_atoms({text, where, messages}, amber::read_prmtop(files.topology), inputs.state.positions);
    for (int atom = 0; atom < std::ssize(is_selected); ++atom) {
      if (is_selected[atom]) atoms.push_back(atom);
    }
  }
  if (atoms.empty()) throw InputError(where, "it has no atoms; correct it");
  std::ranges::move(messages.notes, std::back_inserter(inputs.notes));
  std::ranges::move(messages.warnings, std::back_inserter(inputs.warnings));
  std::ranges::move(messages.objections, std::back_inserter(inputs.objections));
  return atoms;
}

}  // namespace tessera
