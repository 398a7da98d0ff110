#include "formats/gromacs/index_groups.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "formats/gromacs/default_groups.hpp"
#include "formats/line_reader.hpp"
#include "formats/text.hpp"

namespace tessera {
namespace {

using Members = std::vector<std::vector<int>>;  // of each group

void check_count(std::size_t groups, const Location& where) {
  if (groups > kMaxAtomGroups)
    throw InputError(where, fmt::format("there are over {} groups; merge some", kMaxAtomGroups));
}

AtomGroups partition_of(int atom_count, const GroupNames& named, const Members& members, Leftovers leftovers) {
  const auto& [key, names, where] = named;
  const auto rest = static_cast<std::uint8_t>(names.size());
  AtomGroups groups{{names.begin(), names.end()}, std::vector<std::uint8_t>(atom_count, rest)};
  for (std::uint8_t group = 0; group < rest; ++group) {
    for (const int atom : members[group]) {
      std::uint8_t& owner = groups.of_atom[atom];
      if (owner != rest && owner != group) {
        throw InputError(where, fmt::format("atom {} is in both {} and {}; name groups that do not overlap", atom + 1,
                                            names[owner], names[group]));
      }
      owner = group;
    }
  }

  const auto first_leftover = std::ranges::find(groups.of_atom, rest);
  if (first_leftover == groups.of_atom.end()) return groups;
  if (leftovers == Leftovers::kAreAnError) {
    throw InputError(
        where, fmt::format("these groups leave out {} atoms, from atom {} on; name groups that cover the system",
                           std::ranges::count(groups.of_atom, rest), first_leftover - groups.of_atom.begin() + 1));
  }
  groups.names.emplace_back("rest");
  check_count(groups.names.size(), where);
  return groups;
}

std::vector<int> union_of(const Members& members) {
  std::vector<int> atoms;
  for (const std::vector<int>& group : members) atoms.insert(atoms.end(), group.begin(), group.end());
  std::ranges::sort(atoms);
  atoms.erase(std::unique(atoms.begin(), atoms.end()), atoms.end());
  return atoms;
}

void report_sizes(const GroupNames& groups, const Members& members, Messages& messages) {
  std::vector<std::string> sizes;
  for (std::size_t group = 0; group < members.size(); ++group) {
    sizes.push_back(fmt::format("{} has {} atoms", groups.names[group], members[group].size()));
    if (!members[group].empty()) continue;
    messages.object(
        Check::kEmptySelection, groups.where,
        fmt::format("group {} has no atoms; correct the index file, or leave the group out", groups.names[group]));
  }
  messages.notes.push_back(fmt::format("{}: {}", groups.key, fmt::join(sizes, ", ")));
}

}  // namespace

IndexGroups::IndexGroups(const System& system, const std::optional<std::filesystem::path>& index_file,
                         Messages& messages)
    : system_(&system), messages_(&messages) {
  if (index_file) read(*index_file);
}

IndexGroups::IndexGroups(const System& system, MembersByKey settled, Messages& messages)
    : system_(&system), messages_(&messages), types_file_(std::nullopt), settled_(std::move(settled)) {}

void IndexGroups::read(const std::filesystem::path& index_file) {
  const int atom_count = system_->atom_count();
  LineReader reader(index_file);
  while (reader.advance()) {
    const std::string_view text = before(';', reader.line());
    if (text.starts_with('[')) {
      const std::string_view name = before(']', text.substr(1));
      if (!text.ends_with(']') || name.empty()) reader.fail("this is not a group's header; write [ NAME ]");
      listed_.push_back({std::string(name), {}});
      continue;
    }
    for (const std::string_view word : split_words(text)) {
      if (listed_.empty()) reader.fail("text precedes the first [ group ]; give an .ndx file");
      const std::int64_t number = parse_integer(word).value_or(0);
      if (number < 1 || number > atom_count) {
        reader.fail(fmt::format("{} is not an atom from 1 to {}; give an index file made for this system",
                                excerpt(word), atom_count));
      }
      listed_.back().atoms.push_back(static_cast<int>(number - 1));
    }
  }
  if (listed_.empty()) reader.fail("the file has no groups; give an .ndx file");
}

const IndexGroups::Group* IndexGroups::find_listed(std::string_view name) const {
  const auto found =
      std::ranges::find_if(listed_, [&](const Group& group) { return equal_ignoring_case(group.name, name); });
  return found == listed_.end() ? nullptr : &*found;
}

// Null unless these groups depend on a residuetypes.dat that sorts one of the system's residues in a way of its own.
const ResidueTypes* IndexGroups::edited_types(const GroupNames& groups) {
  const auto needs_types = [&](std::string_view name) {
    return find_listed(name) == nullptr && !equal_ignoring_case(name, "System");
  };
  if (!types_file_ || std::ranges::none_of(groups.names, needs_types)) return nullptr;
  if (!types_) {
    types_.emplace(*types_file_);
    messages_->notes.push_back(fmt::format("residue types are from {}", types_file_->string()));
  }
  for (const MoleculeType& molecule : system_->molecule_types) {
    for (const Atom& atom : molecule.atoms) {
      if (types_->of(atom.residue_name) != ResidueTypes::stock().of(atom.residue_name)) return &*types_;
    }
  }
  return nullptr;
}

Members IndexGroups::members(const GroupNames& groups, const ResidueTypes& types) const {
  if (const auto settled = settled_.find(groups.key); settled != settled_.end()) return settled->second;
  Members members;
  for (const std::string_view name : groups.names) {
    const Group* const listed = find_listed(name);
    members.push_back(listed != nullptr ? listed->atoms : default_group(*system_, name, types));
    if (listed != nullptr || !members.back().empty()) continue;

    std::vector<std::string> names = default_group_names(*system_, types);
    for (const Group& group : listed_) {
      if (std::ranges::find(names, group.name) == names.end()) names.push_back(group.name);
    }
    throw InputError(groups.where,
                     fmt::format("there is no group {}; define it in an index file (-n), or use one of: {}",
                                 excerpt(name), fmt::join(names, ", ")));
  }
  return members;
}

// As version 0.1 had them, if that may be otherwise and `combine` accepts them.
template <class Combine>
std::optional<Members> IndexGroups::former_members(GroupNames groups, bool has_edited_types, Combine combine) const {
  bool may_differ = has_edited_types;
  for (std::string_view& name : groups.names) {
    if (!equal_ignoring_case(name, "Prot-Masses") || find_listed(name) != nullptr) continue;
    name = "Protein";
    may_differ = true;
  }
  if (!may_differ) return std::nullopt;
  try {
    Members former = members(groups, ResidueTypes::stock());
    static_cast<void>(combine(former));
    return former;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

// Returns what `combine` makes of the groups' members, and what it made of them in version 0.1 if that differs.
template <class Combine>
auto IndexGroups::look_up(const GroupNames& groups, Combine combine) {
  const ResidueTypes* const edited = edited_types(groups);
  std::optional<Members> former = former_members(groups, edited != nullptr, combine);
  Members found;
  try {
    found = members(groups, edited != nullptr ? *edited : ResidueTypes::stock());
    if (former) static_cast<void>(combine(found));
  } catch (const InputError& error) {
    if (!former || edited == nullptr) throw;
    messages_->objections.push_back(
        {Check::kIgnoredInput,
         fmt::format("{}. These groups work only if {} is ignored", error.what(), types_file_.value_or("").string())});
    found = *former;
  }
  report_sizes(groups, found, *messages_);
  if (former == found) former.reset();
  if (former)
    messages_->corrected(part::kGroups, fmt::format("{} now has the atoms that GROMACS gives it", groups.key));
  return std::pair(combine(found), former ? std::optional(combine(*former)) : std::nullopt);
}

void IndexGroups::select(const GroupNames& groups, CompressedOutput& output) {
  auto [atoms, former_atoms] = look_up(groups, union_of);
  if (atoms.empty())
    throw InputError(groups.where, fmt::format("{} has no atoms; name a group that has some", groups.key));
  output.atoms = std::move(atoms);
  if (former_atoms && former_atoms->size() != output.atoms.size()) output.former_atoms = std::move(*former_atoms);
}

std::vector<int> IndexGroups::atoms_of(const GroupNames& group) {
  return look_up(group, [](const Members& members) { return members.at(0); }).first;
}

AtomGroups IndexGroups::partition(const GroupNames& groups, Leftovers leftovers) {
  check_count(groups.names.size(), groups.where);
  const auto combine = [&](const Members& members) {
    return partition_of(system_->atom_count(), groups, members, leftovers);
  };
  AtomGroups found = look_up(groups, combine).first;
  // Outputs name a group as it is defined, not as it was asked for.
  for (std::size_t i = 0; i < groups.names.size() && !settled_.contains(groups.key); ++i) {
    const Group* const listed = find_listed(groups.names[i]);
    found.names[i] = listed != nullptr ? listed->name : default_group_spelling(*system_, groups.names[i]);
  }
  return found;
}

}  // namespace tessera
