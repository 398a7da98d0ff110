#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

namespace tessera {

// What kind of molecule each residue belongs to: Protein, DNA, RNA, Water, Ion, or a kind of the user's own.
class ResidueTypes {
 public:
  // Those of an unedited GROMACS.
  static const ResidueTypes& stock();

  // Reads a residuetypes.dat. Throws InputError.
  explicit ResidueTypes(const std::filesystem::path& file);

  // "Other" for a residue that is not listed. Case is ignored.
  [[nodiscard]] std::string_view of(std::string_view residue) const;

 private:
  ResidueTypes();

  std::unordered_map<std::string, std::string> types_;
};

// The residuetypes.dat that GROMACS would read.
std::optional<std::filesystem::path> find_residue_types();

}  // namespace tessera
