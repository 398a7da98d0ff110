#pragma once

#include <filesystem>

namespace tessera::netcdf {

// Throws InputError if a classic NetCDF file is shorter than its header says. netCDF-C would read zeros for missing
// values, and crashes on a header that lists more than the file can hold.
void check_classic_layout(const std::filesystem::path& path);

}  // namespace tessera::netcdf
