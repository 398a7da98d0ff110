#include "cli/mdrun_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "formats/text.hpp"

namespace tessera {
namespace {

struct FileOption {
  std::string_view name;
  std::string_view default_stem;
  std::string_view extensions;        // the first is the default
  std::string_view other_extensions;  // which mdrun takes, and this version does not
  std::string_view help;
};

constexpr auto kFileOptions = std::to_array<FileOption>({
    {"-s", "topol", ".tpr", "", "The run input, from gmx grompp"},
    {"-cpi", "state", ".cpt", "", "Go on from this checkpoint, if it exists; Tessera's or GROMACS's"},
    {"-rerun", "rerun", ".xtc .trr .gro .h5md .nc", ".cpt .g96 .pdb .tng", "Compute the energies of these frames"},
    {"-plumed", "plumed", ".dat", "", "A PLUMED input; PLUMED_KERNEL names the library"},
    {"-o", "traj", ".trr", ".cpt .tng .h5md", "Positions, velocities and forces"},
    {"-x", "traj_comp", ".xtc", ".tng", "Compressed positions"},
    {"-cpo", "state", ".cpt", "", "The checkpoint"},
    {"-c", "confout", ".gro .pdb .g96", ".brk .ent .esp", "The last configuration; also .pdb or .g96"},
    {"-e", "ener", ".edr", "", "Energies"},
    {"-dhdl", "dhdl", ".xvg", "", "dH/dlambda, and the differences to other states"},
    {"-px", "pullx", ".xvg", "", "The values of the pull coordinates"},
    {"-pf", "pullf", ".xvg", "", "Their forces"},
    {"-g", "md", ".log", "", "The log. Tessera's own outputs are named after it"},
});

}  // namespace

Options MdrunFiles::options() {
  Options options{text("-deffnm", "NAME", common_name_, "The default name of all files")};
  for (const FileOption& file : kFileOptions) {
    const std::string name(file.name);
    options.push_back({name, "FILE",
                       fmt::format("{} ({}{})", file.help, file.default_stem, before(' ', file.extensions)),
                       [this, name](const std::string& word) { given_[name] = word; }, Arity::kValueOptional});
  }
  return options;
}

std::filesystem::path MdrunFiles::path(const std::string& option) const {
  const FileOption& file = *std::ranges::find(kFileOptions, option, &FileOption::name);
  std::string name = is_given(option) ? given_.at(option) : "";
  if (name.empty()) {
    name = common_name_.empty() ? file.default_stem : common_name_;
    if (tags_pull_files() && file.default_stem.starts_with("pull")) name += fmt::format("_{}", file.default_stem);
  } else if (const std::string extension = std::filesystem::path(name).extension();
             lists_word(file.extensions, extension)) {
    return name;
  } else if (lists_word(file.other_extensions, extension)) {
    throw InputError({fmt::format("tessera mdrun: {} {}", option, name)},
                     fmt::format("this version lacks that format here; use one of {}", file.extensions));
  }
  const std::vector<std::string_view> extensions = split_words(file.extensions);
  if (option == "-rerun") {
    std::error_code absent;
    for (const std::string_view extension : extensions) {
      if (std::filesystem::exists(name + std::string(extension), absent)) return name.append(extension);
    }
  }
  return name.append(extensions.front());
}

}  // namespace tessera
