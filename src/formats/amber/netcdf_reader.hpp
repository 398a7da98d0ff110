// A NetCDF file of any variant, read by netCDF-C.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "formats/amber/netcdf_layout.hpp"

namespace tessera::netcdf {

// Throws InputError. Neither netCDF-C nor HDF5 may be in use on another thread.
class Reader {
 public:
  // A caller that has counted the whole records keeps to them, and the file may then lack the others.
  explicit Reader(const std::filesystem::path& path, const std::optional<Records>& counted = {});
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader();

  // These two are empty or 0 if the file lacks the name.
  [[nodiscard]] std::string text_attribute(const char* name) const;
  [[nodiscard]] std::size_t dimension(const char* name) const;

  [[nodiscard]] bool has(const char* variable) const;
  // The variable, or this record of it, must have `count` real values. They come multiplied by its scale_factor.
  [[nodiscard]] std::vector<double> reals(const char* variable, std::size_t count,
                                          std::optional<std::size_t> record = {}) const;
  // The same, into the caller's memory.
  void read(const char* variable, std::span<double> values, std::optional<std::size_t> record = {}) const;
  // One value, which may be stored as an integer.
  [[nodiscard]] double number(const char* variable, std::optional<std::size_t> record = {}) const;

  [[noreturn]] void fail(const std::string& message) const { throw InputError(file_, message); }

 private:
  enum class Stored { kAsReals, kAsAnyNumbers };

  void read(const char* variable, std::span<double> values, std::optional<std::size_t> record, Stored stored) const;
  void check(int status) const;
  [[nodiscard]] double scale(int variable) const;

  Location file_;
  int id_ = 0;
};

}  // namespace tessera::netcdf
