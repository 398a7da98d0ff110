// What any option that names an output must pass, before the work begins.
#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace tessera {

[[nodiscard]] bool has_folder(const std::filesystem::path& path);

// Throws InputError if the output is one of the inputs, by whatever name or link.
void protect_inputs(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs,
                    const std::string& option);

// For an option that names one file: also throws if that cannot be written. It changes nothing.
void check_output_file(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs,
                       const std::string& option);

// A free name, of GROMACS's form, so that no backup replaces another.
std::filesystem::path backup_of(const std::filesystem::path& path);

}  // namespace tessera
