// A NetCDF file of any variant, read whole and decoded by netCDF-C.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "core/error.hpp"

namespace tessera::netcdf {

// Throws InputError. Neither netCDF-C nor HDF5 may be in use on another thread.
class Reader {
 public:
  explicit Reader(const std::filesystem::path& path);
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader();

  // These two are empty or 0 if the file lacks the name.
  [[nodiscard]] std::string text_attribute(const char* name) const;
  [[nodiscard]] std::size_t dimension(const char* name) const;

  [[nodiscard]] bool has(const char* variable) const;
  // The variable must have `count` real values. They come multiplied by its scale_factor.
  std::vector<double> reals(const char* variable, std::size_t count);

  [[noreturn]] void fail(const std::string& message) const { throw InputError(file_, message); }

 private:
  void check(int status) const;
  [[nodiscard]] bool holds_reals(int variable, std::size_t count) const;
  std::vector<double> values(int variable, std::size_t count, char padding);
  [[nodiscard]] double scale(int variable) const;

  Location file_;
  std::size_t size_;
  std::string image_;  // the file, and perhaps padding
  int id_ = 0;
};

}  // namespace tessera::netcdf
