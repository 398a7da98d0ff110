#include "formats/gromacs/tpr/tpr_inputs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/gromacs/configuration.hpp"
#include "formats/gromacs/free_energy/mdp_free_energy.hpp"
#include "formats/gromacs/free_energy/start.hpp"
#include "formats/gromacs/mdp_freezing.hpp"
#include "formats/gromacs/mdp_meaning.hpp"
#include "formats/gromacs/pull/mdp_pull.hpp"
#include "formats/gromacs/tpr/system.hpp"
#include "formats/text.hpp"

namespace tessera {
namespace {

// What these did is in the topology and the velocities, and the file does not tell their values.
constexpr std::string_view kKeysOfGrompp =
    "constraints mass-repartition-factor gen-vel gen-temp gen-seed couple-moltype couple-lambda0 couple-lambda1 "
    "couple-intramol";

constexpr auto kGroupKeys = std::to_array<std::pair<tpr::GroupKind, std::string_view>>({
    {tpr::kBaths, "tc-grps"},
    {tpr::kEnergies, "energygrps"},
    {tpr::kFrozen, "freezegrps"},
    {tpr::kMotion, "comm-grps"},
    {tpr::kCompressed, "compressed-x-grps"},
});

// Of the first groups; the rest is never frozen.
std::string frozen_axes(const tpr::Settings& settings, std::size_t groups) {
  std::string line = "freezedim =";
  for (std::size_t i = 0; i < std::min(3 * groups, settings.frozen_axes.size()); ++i)
    line += settings.frozen_axes[i] != 0 ? " Y" : " N";
  return line;
}

// Adds the groups' names to the settings, and returns their atoms.
IndexGroups::MembersByKey name_groups(tpr::Contents& contents) {
  IndexGroups::MembersByKey by_key;
  for (auto& [key, atoms] : contents.settings.pull_groups) by_key[key] = {std::move(atoms)};
  for (const auto& [kind, key] : kGroupKeys) {
    const tpr::Groups& groups = contents.topology.groups[kind];
    std::vector<std::string> names = groups.names;
    // grompp gives this name to the atoms that no group has.
    if (!names.empty() && names.back() == "rest" && (kind != tpr::kBaths || names.size() == 1)) names.pop_back();
    if (names.empty()) continue;
    if (kind == tpr::kFrozen) contents.settings.assignments.push_back(frozen_axes(contents.settings, names.size()));
    if (kind == tpr::kCompressed) names = {fmt::format("{}", fmt::join(names, "+"))};  // it has merged these
    contents.settings.assignments.push_back(fmt::format("{} = {}", key, fmt::join(names, " ")));
    std::vector<std::vector<int>>& members = by_key[std::string(key)];
    members.resize(names.size());
    for (int atom = 0; atom < std::ssize(contents.state.positions); ++atom) {
      if (groups.of(atom) < members.size()) members[groups.of(atom)].push_back(atom);
    }
  }
  return by_key;
}

// Of all atoms, as the file has them.
std::vector<Vec3d> stored_references(const tpr::Topology& topology) {
  std::vector<Vec3d> references;
  for (const auto& [molecules, own, in_b] : topology.blocks) {
    const std::size_t end = references.size() + molecules.count * topology.molecules[molecules.type].atoms.size();
    references.insert(references.end(), own.begin(), own.end());
    references.resize(end);
  }
  return references;
}

std::vector<PositionRestraint> position_restraints(const tpr::Contents& contents, const Topology& topology,
                                                   const Mdp& mdp) {
  if (std::ranges::all_of(topology.restraints, [](const auto& lines) { return lines.empty(); })) return {};
  std::vector<PositionRestraint> restraints =
      place_position_restraints(topology.system, topology.restraints, stored_references(contents.topology));
  const Box& box = contents.state.box;
  if (mdp.is("refcoord-scaling", "all")) {
    for (PositionRestraint& each : restraints) each.centre = each.reference = box.to_cartesian(each.reference);
  } else if (mdp.is("refcoord-scaling", "com")) {
    const std::vector<Vec3d>& centres = contents.settings.restraint_centres;
    const bool is_by_group = contents.version >= tpr::kWithRestraintCentres;
    for (PositionRestraint& each : restraints) {
      const std::size_t group = is_by_group ? contents.topology.groups[tpr::kMotion].of(each.atom) : 0;
      if (group >= centres.size()) mdp.fail("refcoord-scaling", "lacks a centre; make the file again");
      each.centre = box.to_cartesian(centres[group]);
      each.reference += each.centre;
    }
  }
  return restraints;
}

void check_overrides(const InputFiles& files) {
  for (const std::string& assignment : files.overrides) {
    const MdpKey* const key = find_mdp_key(before('=', assignment));
    if (key == nullptr || key->name.starts_with("gen-")) continue;
    const bool names_groups =
        std::ranges::count(kGroupKeys, key->name, [](const auto& entry) { return entry.second; }) > 0 ||
        (key->name == "pull-*" && plain_spelling(before('=', assignment)).ends_with("name"));
    if (names_groups || lists_word(kKeysOfGrompp, key->name) ||
        lists_word("define include refcoord-scaling free-energy nwall wall-atomtype", key->name))
      throw InputError({"--set " + assignment},
                       "grompp has applied this key; change the .mdp file, and run that again");
  }
}

}  // namespace

Inputs read_tpr(const InputFiles& files, Purpose purpose, Messages& messages) {
  const Location file{files.topology.string()};
  if (files.index || files.restraint_coordinates || files.start)
    throw InputError(file, "a .tpr has its groups, references and start within it; leave out -n, -r and -t");
  check_overrides(files);
  tpr::Contents contents = tpr::read_contents(files.topology);
  IndexGroups::MembersByKey members = name_groups(contents);
  InputFaults faults;
  const Mdp mdp(file.source, contents.settings.assignments, files.overrides, purpose, faults);
  faults.throw_if_any();
  check_configuration(contents.state, file);

  Topology topology = tpr::interpret(contents.topology, perturbs(mdp), file);
  Inputs inputs;
  faults.attempt([&] {
    IndexGroups groups(topology.system, std::move(members), messages);
    inputs.parameters = run_parameters(mdp, contents.state.box, groups, messages);
    add_pull(mdp, topology.system, contents.state, groups, inputs.parameters, messages);
    topology.system.position_restraints = position_restraints(contents, topology, mdp);
    freeze_groups(mdp, groups, topology.system, contents.state);
  });
  faults.throw_if_any();
  inputs.system = std::move(topology.system);
  inputs.state = std::move(contents.state);

  messages.objections.clear();
  start_free_energy(mdp, inputs, messages);
  messages.notes.push_back(fmt::format("{} is from {}", file.source, excerpt(contents.program)));
  inputs.echo = mdp.echo();
  std::erase_if(inputs.echo, [&](const std::string& line) {
    return lists_word(kKeysOfGrompp, before('=', line)) && !mdp.is_given(before('=', line));
  });
  return inputs;
}

}  // namespace tessera
