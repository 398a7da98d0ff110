#include "formats/inputs.hpp"

#include <utility>

#include "formats/amber/mdin_meaning.hpp"
#include "formats/amber/nmr.hpp"
#include "formats/amber/position_restraints.hpp"
#include "formats/file_kind.hpp"
#include "formats/gromacs/gromacs_inputs.hpp"
#include "formats/messages.hpp"
#include "formats/opened_inputs.hpp"
#include "formats/soundness/soundness.hpp"

namespace tessera {
namespace {

Inputs read_amber(const InputFiles& files, Purpose purpose, Messages& messages) {
  if (files.index) throw InputError({files.index->string()}, "AMBER input takes no index file; leave out -n");
  const amber::Mdin mdin(files.parameters, files.overrides, purpose);
  const amber::Prmtop prmtop = amber::read_prmtop(files.topology);
  const int atoms = static_cast<int>(prmtop.atoms.size());
  Restart restart = read_restart(files.coordinates, atoms, prmtop.box_shape);

  Inputs inputs;
  inputs.configuration_format =
      mdin.integer("ntxo") == 1 ? ConfigurationFormat::kAmberText : ConfigurationFormat::kAmberNetcdf;
  inputs.state = starting_state(mdin, std::move(restart.state), files.coordinates);
  inputs.parameters = run_parameters(mdin, prmtop, inputs.state.box, restart.time, messages);
  inputs.system = build_system(prmtop, hydrogen_bonds(mdin));
  inputs.system.position_restraints =
      position_restraints(mdin, prmtop, inputs.system, files.restraint_coordinates, messages);
  inputs.system.between_molecules = nmr_restraints(mdin, atoms, messages);
  inputs.system.far_terms_take_nearest_image = inputs.state.box == Box{};  // vacuum keeps all images further off
  mdin.report_ignored(messages);
  inputs.echo = mdin.echo();
  return inputs;
}

}  // namespace

Inputs read_inputs(const InputFiles& files, Purpose purpose) {
  Messages messages;
  OpenedInputs opened;
  Inputs inputs = family_of(files) == Family::kAmber ? read_amber(files, purpose, messages)
                                                     : read_gromacs(files, purpose, messages);
  if (purpose == Purpose::kRun)
    check_soundness(inputs.system, inputs.parameters, {files.parameters.string()}, messages);
  inputs.notes = std::move(messages.notes);
  inputs.warnings = std::move(messages.warnings);
  inputs.objections = std::move(messages.objections);
  inputs.corrections = std::move(messages.corrections);
  inputs.files_read = opened.paths();
  return inputs;
}

}  // namespace tessera
