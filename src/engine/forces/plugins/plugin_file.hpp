#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace tessera {

// The part of a fingerprint that has a line for each plugin.
inline constexpr const char* kPluginNamesPart = "the plugins";

// The LIBRARY of LIBRARY[:ARGUMENTS].
std::string plugin_name(const std::string& specification);

// Where that library lies. Empty if it cannot be found, which loading it will report.
std::optional<std::filesystem::path> plugin_file(const std::string& specification);

}  // namespace tessera
