#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace tessera::netcdf {

// Throws InputError if a classic NetCDF file is shorter than its header says. netCDF-C would read zeros for missing
// values, and crashes on a header that lists more than the file can hold.
void check_classic_layout(const std::filesystem::path& path);

struct RecordVariable {
  std::string name;
  double bytes;  // in one record

  bool operator==(const RecordVariable&) const = default;
};

struct Records {
  std::size_t whole;                        // that the header counts and the file holds
  bool is_cut_short;                        // another is counted or begun
  std::uint64_t end = 0;                    // of the whole ones
  std::vector<RecordVariable> variables{};  // in their order within a record; none if the file ends too soon
};

// Empty unless the file is classic NetCDF. Throws as check_classic_layout does, except for missing records.
std::optional<Records> classic_records(const std::filesystem::path& path);

}  // namespace tessera::netcdf
