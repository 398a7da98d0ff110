// What an input file is, judged by its content alone.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "formats/inputs.hpp"

namespace tessera {

inline constexpr std::string_view kClassicNetcdfMagic = "CDF";
inline constexpr std::string_view kHdf5Magic = "\x89HDF";
inline constexpr std::string_view kXtcMagic{"\0\0\x07\xCB", 4};    // 1995
inline constexpr std::string_view kTrrMagic{"\0\0\x07\xC9", 4};    // 1993
inline constexpr std::string_view kCptMagic{"\0\x02\x9F\x29", 4};  // 171817

// kNetcdf is also any HDF5 file, as NetCDF-4 files are.
enum class FileKind {
  kUnknown,
  kTop,
  kGro,
  kMdp,
  kPrmtop,
  kTextRestart,
  kNetcdf,
  kMdin,
  kXtc,
  kTrr,
  kTpr,
  kCpt,
  kPdb,
  kG96
};

enum class Family { kGromacs, kAmber };

// Looks at the start of the file. Throws InputError if it cannot be read.
FileKind file_kind(const std::filesystem::path& path);
bool begins_with(const std::filesystem::path& path, std::string_view magic);
std::string head_of(const std::filesystem::path& path, std::size_t size);
// Throws InputError, which ends with the advice, unless the file is of this kind.
void expect_kind(const std::filesystem::path& path, FileKind kind, std::string_view advice);

// Such as "a GROMACS topology". Empty unless it is a kind that a run starts from.
std::string_view describe(FileKind kind);

// Throws InputError if the files are of both families, or one is in another's place. A file of no known kind is left
// to its reader, which can say more.
Family family_of(const InputFiles& files);

}  // namespace tessera
