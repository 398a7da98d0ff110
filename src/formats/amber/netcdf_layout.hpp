#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

namespace tessera::netcdf {

// Throws InputError if a classic NetCDF file is shorter than its header says. netCDF-C would read zeros for missing
// values, and crashes on a header that lists more than the file can hold.
void check_classic_layout(const std::filesystem::path& path);

struct Records {
  std::size_t whole;  // that the header counts and the file holds
  bool is_cut_short;  // another is counted or begun
};

// Empty unless the file is classic NetCDF. Throws as check_classic_layout does, except for missing records.
std::optional<Records> classic_records(const std::filesystem::path& path);

}  // namespace tessera::netcdf
