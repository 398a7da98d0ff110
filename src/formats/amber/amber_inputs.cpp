#include "formats/amber/amber_inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "formats/amber/belly.hpp"
#include "formats/amber/exclusions.hpp"
#include "formats/amber/mdin_ignored.hpp"
#include "formats/amber/mdin_meaning.hpp"
#include "formats/amber/nmr.hpp"
#include "formats/amber/position_restraints.hpp"
#include "formats/earlier_end.hpp"

namespace tessera::amber {
namespace {

// sander wraps the molecules that the prmtop declares, and users merge chains there to keep them together.
CentreWrapping centre_wrapping(const Prmtop& prmtop, const Inputs& inputs) {
  const System& system = inputs.system;
  std::vector<std::int64_t> declared_ends;
  for (std::int64_t end = 0; const int size : prmtop.molecule_sizes) declared_ends.push_back(end += std::max(size, 0));
  const bool is_declared = !declared_ends.empty() && declared_ends.back() == system.atom_count();
  CentreWrapping wrapping{{}, prmtop.is_octahedron};
  system.for_each_molecule([&](const MoleculeType& type, int first) {
    const int end = first + static_cast<int>(type.atoms.size());
    if (!is_declared || std::ranges::binary_search(declared_ends, end)) wrapping.ends.push_back(end);
  });
  if (inputs.parameters.biases.pull) wrapping.ties = ties_of(*inputs.parameters.biases.pull);
  return wrapping;
}

std::optional<std::filesystem::path> reference_file(const Mdin& mdin, const InputFiles& files) {
  if (!files.by_pmemds_options) return files.restraint_coordinates;
  if (mdin.integer("ntr") == 0) return std::nullopt;
  if (const std::filesystem::path& file = files.restraint_coordinates.value(); !std::filesystem::exists(file)) {
    mdin.fail("ntr", fmt::format("needs reference positions, but there is no {}; give them with -ref, which may name "
                                 "the same file as -c",
                                 file.string()));
  }
  return files.restraint_coordinates;
}

System system_of(const Mdin& mdin, Prmtop& prmtop, Messages& messages) {
  HydrogenBonds bonds{};
  mdin.attempt([&] { bonds = hydrogen_bonds(mdin); });
  mdin.attempt([&] {
    if (mdin.integer("chngmask") == 1) rebuild_exclusions(prmtop, messages);
  });
  if (prmtop.repeats_pairs)
    messages.corrected(part::kBondedTerms, "a 1-4 pair that several torsions claim now counts once, as in sander");
  mdin.attempt([&] {
    if (mdin.integer("lj1264") == 0) prmtop.lj.c4.clear();
  });
  return build_system(prmtop, bonds);
}

}  // namespace

Inputs read_amber(const InputFiles& files, Purpose purpose, Messages& messages) {
  if (files.index) throw InputError({files.index->string()}, "AMBER input takes no index file; leave out -n");
  const Mdin mdin(files.parameters, files.overrides, purpose);
  Prmtop prmtop;
  std::optional<Restart> restart;
  mdin.attempt([&] {
    prmtop = read_prmtop(files.topology);
    restart = read_restart(files.coordinates, static_cast<int>(prmtop.atoms.size()), prmtop.box_shape);
    if (files.start) restart->state = read_earlier_end(*files.start, static_cast<int>(prmtop.atoms.size()), messages);
  });
  if (!restart) mdin.throw_faults();
  return interpret(mdin, std::move(prmtop), restart.value(), files, messages);
}

Inputs interpret(const Mdin& mdin, Prmtop prmtop, const Restart& restart, const InputFiles& files, Messages& messages) {
  Inputs inputs;
  System& system = inputs.system;
  mdin.attempt([&] { inputs.state = starting_state(mdin, restart.state, files.coordinates); });
  inputs.parameters = run_parameters(mdin, prmtop, restart.state.box, restart.time, messages);
  mdin.attempt([&] {
    system = system_of(mdin, prmtop, messages);
    system.position_restraints =
        position_restraints(mdin, prmtop, system, restart.state.positions, reference_file(mdin, files), messages);
  });
  mdin.attempt([&] { add_nmr_restraints(mdin, prmtop, inputs, messages); });
  mdin.attempt([&] {
    if (mdin.integer("plumed") == 0) return;
    inputs.parameters.biases.plumed = mdin.text("plumedfile");
    if (mdin.text("plumedfile").empty()) mdin.fail("plumedfile", "names no file; give PLUMED's input");
  });
  mdin.throw_faults();
  freeze_around_belly(mdin, prmtop, inputs, messages);

  system.far_terms_take_nearest_image = inputs.state.box == Box{};  // vacuum keeps all images further off
  if (mdin.integer("iwrap") == 1) inputs.parameters.centre_wrapping = centre_wrapping(prmtop, inputs);
  inputs.configuration_format =
      mdin.integer("ntxo") == 1 ? ConfigurationFormat::kAmberText : ConfigurationFormat::kAmberNetcdf;
  report_ignored(mdin, inputs.parameters, messages);
  inputs.echo = mdin.echo();
  return inputs;
}

}  // namespace tessera::amber
