#include "engine/jobs/atom_label.hpp"

#include <fmt/core.h>

#include "formats/gromacs/gro.hpp"

namespace tessera {

// Numbered as in the configuration that is saved; AMBER counts residues from the first.
std::string atom_label(const Inputs& inputs, int wanted) {
  const Atom* found = nullptr;
  std::int64_t residue = 0;
  inputs.system.for_each_molecule([&](const MoleculeType& type, int first) {
    for (int i = 0; i < std::ssize(type.atoms) && first + i <= wanted; ++i) {
      found = &type.atoms[i];
      if (i == 0 || found->residue_number != type.atoms[i - 1].residue_number) ++residue;
    }
  });
  if (inputs.configuration_format == ConfigurationFormat::kGro) residue = gro_residue_number(inputs.system, wanted);
  return fmt::format("atom {} ({} of {} {})", wanted + 1, found->name, found->residue_name, residue);
}

}  // namespace tessera
