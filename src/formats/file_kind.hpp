// What an input file is, judged by its content alone.
#pragma once

#include <filesystem>
#include <string_view>

#include "formats/inputs.hpp"

namespace tessera {

inline constexpr std::string_view kClassicNetcdfMagic = "CDF";

enum class FileKind { kUnknown, kTop, kGro, kMdp, kPrmtop, kTextRestart, kNetcdf, kMdin };

enum class Family { kGromacs, kAmber };

// Looks at the start of the file. Throws InputError if it cannot be read.
FileKind file_kind(const std::filesystem::path& path);

// Throws InputError if the files are of both families, or one is in another's place. A file of no known kind is left
// to its reader, which can say more.
Family family_of(const InputFiles& files);

}  // namespace tessera
