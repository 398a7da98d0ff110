#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/gromacs/residue_types.hpp"
#include "formats/messages.hpp"
#include "model/run_parameters.hpp"
#include "model/system.hpp"

namespace tessera {

// What becomes of atoms that are in none of the named groups.
enum class Leftovers { kAreAnError, kFormRestGroup };

// The groups that a key of the parameter file names.
struct GroupNames {
  std::string_view key;
  std::vector<std::string_view> names;
  Location where;
};

// The groups that a parameter file can name: those of an .ndx file, then the default ones. Case is ignored, and the
// first match wins. All functions throw InputError.
class IndexGroups {
 public:
  using MembersByKey = std::map<std::string, std::vector<std::vector<int>>, std::less<>>;

  // `system` and `messages` must outlive it.
  IndexGroups(const System& system, const std::optional<std::filesystem::path>& index_file, Messages& messages);
  // With the atoms of each group that these keys name, whatever the names.
  IndexGroups(const System& system, MembersByKey settled, Messages& messages);

  // Fills in the atoms of all the groups, each once and in order.
  void select(const GroupNames& groups, CompressedOutput& output);
  // Of the one group, as it lists them.
  [[nodiscard]] std::vector<int> atoms_of(const GroupNames& group);
  [[nodiscard]] AtomGroups partition(const GroupNames& groups, Leftovers leftovers);

 private:
  struct Group {
    std::string name;
    std::vector<int> atoms;
  };

  void read(const std::filesystem::path& index_file);
  [[nodiscard]] const Group* find_listed(std::string_view name) const;
  [[nodiscard]] const ResidueTypes* edited_types(const GroupNames& groups);
  template <class Combine>
  std::optional<std::vector<std::vector<int>>> former_members(GroupNames groups, bool has_edited_types,
                                                              Combine combine) const;
  template <class Combine>
  auto look_up(const GroupNames& groups, Combine combine);
  [[nodiscard]] std::vector<std::vector<int>> members(const GroupNames& groups, const ResidueTypes& types) const;

  const System* system_;
  Messages* messages_;
  std::optional<std::filesystem::path> types_file_ = find_residue_types();
  std::optional<ResidueTypes> types_;  // once a group needs them
  std::vector<Group> listed_;
  MembersByKey settled_;
};

}  // namespace tessera
