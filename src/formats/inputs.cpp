#include "formats/inputs.hpp"

#include <utility>

#include "formats/amber/amber_inputs.hpp"
#include "formats/file_kind.hpp"
#include "formats/gromacs/gromacs_inputs.hpp"
#include "formats/gromacs/tpr/tpr_inputs.hpp"
#include "formats/messages.hpp"
#include "formats/opened_inputs.hpp"
#include "formats/soundness/soundness.hpp"

namespace tessera {
namespace {

Inputs read_text(const InputFiles& files, Purpose purpose, Messages& messages) {
  Inputs inputs = family_of(files) == Family::kAmber ? amber::read_amber(files, purpose, messages)
                                                     : read_gromacs(files, purpose, messages);
  if (purpose == Purpose::kRun)
    check_soundness(inputs.system, inputs.parameters, {files.parameters.string()}, messages);
  return inputs;
}

}  // namespace

Inputs read_inputs(const InputFiles& files, Purpose purpose) {
  Messages messages;
  OpenedInputs opened;
  Inputs inputs = files.are_one_file() ? read_tpr(files, purpose, messages) : read_text(files, purpose, messages);
  inputs.notes = std::move(messages.notes);
  inputs.warnings = std::move(messages.warnings);
  inputs.objections = std::move(messages.objections);
  inputs.corrections = std::move(messages.corrections);
  inputs.files_read = opened.paths();
  return inputs;
}

}  // namespace tessera
