// NetCDF files, laid out in memory by netCDF-C. The caller writes the bytes, with the care that all outputs get.
#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace tessera::netcdf {

using Values = std::variant<std::string, std::vector<float>, std::vector<double>>;
using Attributes = std::vector<std::pair<std::string, Values>>;

// The length of the dimension that counts records.
inline constexpr std::size_t kUnlimited = 0;

struct Dimension {
  std::string name;
  std::size_t length;
};

struct Variable {
  std::string name;
  std::vector<std::string> dimensions;  // the slowest first
  Attributes attributes;
  Values values;  // along the unlimited dimension: one record, or none
};

struct Dataset {
  std::vector<Dimension> dimensions;
  Attributes attributes;
  std::vector<Variable> variables;
};

// In the classic format with 64-bit offsets. Neither netCDF-C nor HDF5 may be in use on another thread.
std::string encode(const Dataset& dataset);

}  // namespace tessera::netcdf
