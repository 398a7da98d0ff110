#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

namespace tessera::netcdf {

struct Records {
  std::size_t whole;  // that the header counts and the file holds
  bool is_cut_short;  // another is counted or begun
};

// Empty unless the file is classic NetCDF. Throws InputError as check_classic_layout does, except for missing records.
std::optional<Records> classic_records(const std::filesystem::path& path);

}  // namespace tessera::netcdf
