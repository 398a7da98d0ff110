#include "formats/amber/netcdf_reader.hpp"

#include <fmt/core.h>
#include <netcdf.h>
#include <netcdf_mem.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "formats/file_kind.hpp"
#include "formats/hdf5/objects.hpp"
#include "formats/line_reader.hpp"

namespace tessera::netcdf {
namespace {

constexpr auto kTruncated = "the NetCDF file ends before its data does; is it truncated?";

}  // namespace

// From a file on disk, netCDF-C would read zeros beyond the end. From memory it fails, but it reads a classic header in
// blocks that may pass the end of a sound file, so that kind gets some padding.
Reader::Reader(const std::filesystem::path& path) : file_{path.string()} {
  constexpr std::size_t kHeaderBlock = 4096;
  std::ifstream stream = open_input(path);
  image_.resize(size_ = std::filesystem::file_size(path));
  if (!stream.read(image_.data(), std::ssize(image_))) fail("reading failed; check the file system");
  if (image_.starts_with(kClassicNetcdfMagic)) image_.resize(size_ + kHeaderBlock);
  hdf5::silence_library();  // netCDF-C starts it
  check(nc_open_mem("in memory", NC_NOWRITE, image_.size(), image_.data(), &id_));
}

Reader::~Reader() { nc_close(id_); }

void Reader::check(int status) const {
  if (status == EPERM) fail(kTruncated);  // it may not extend the memory
  if (status != NC_NOERR)
    fail(fmt::format("the file cannot be decoded ({}); is it damaged or truncated?", nc_strerror(status)));
}

std::string Reader::text_attribute(const char* name) const {
  nc_type type = NC_NAT;
  std::size_t length = 0;
  if (nc_inq_att(id_, NC_GLOBAL, name, &type, &length) != NC_NOERR) return "";
  std::string text;
  if (type == NC_CHAR) {
    text.resize(length);
    check(nc_get_att_text(id_, NC_GLOBAL, name, text.data()));
  } else if (char* string = nullptr; type == NC_STRING && length == 1) {
    check(nc_get_att_string(id_, NC_GLOBAL, name, &string));
    if (string != nullptr) text = string;
    nc_free_string(1, &string);
  }
  return text;
}

std::size_t Reader::dimension(const char* name) const {
  std::size_t length = 0;
  if (int id = 0; nc_inq_dimid(id_, name, &id) == NC_NOERR) check(nc_inq_dimlen(id_, id, &length));
  return length;
}

bool Reader::has(const char* variable) const {
  int id = 0;
  return nc_inq_varid(id_, variable, &id) == NC_NOERR;
}

std::vector<double> Reader::reals(const char* variable, std::size_t count) {
  int id = 0;
  if (nc_inq_varid(id_, variable, &id) != NC_NOERR || !holds_reals(id, count))
    fail(fmt::format("there is no variable '{}' of {} real numbers; write the restart again", variable, count));
  // Values that depend on the padding are not in the file.
  std::vector<double> reals = values(id, count, '\0');
  if (std::memcmp(reals.data(), values(id, count, '\x7f').data(), count * sizeof(double)) != 0) fail(kTruncated);
  const double factor = scale(id);
  for (double& value : reals) value *= factor;
  return reals;
}

bool Reader::holds_reals(int variable, std::size_t count) const {
  nc_type type = NC_NAT;
  int rank = 0;
  check(nc_inq_var(id_, variable, nullptr, &type, &rank, nullptr, nullptr));
  std::vector<int> dimensions(rank);
  check(nc_inq_vardimid(id_, variable, dimensions.data()));
  double found = 1;  // which cannot wrap around
  for (const int dimension : dimensions) {
    std::size_t length = 0;
    check(nc_inq_dimlen(id_, dimension, &length));
    found *= static_cast<double>(length);
  }
  return (type == NC_FLOAT || type == NC_DOUBLE) && found == static_cast<double>(count);
}

std::vector<double> Reader::values(int variable, std::size_t count, char padding) {
  std::fill(image_.data() + size_, image_.data() + image_.size(), padding);
  std::vector<double> values(count);
  check(nc_get_var_double(id_, variable, values.data()));
  return values;
}

double Reader::scale(int variable) const {
  constexpr auto kName = "scale_factor";
  double factor = 1;
  std::size_t length = 0;
  if (nc_inq_attlen(id_, variable, kName, &length) != NC_NOERR) return factor;
  if (length != 1) fail("a scale_factor is not one number; write the restart again");
  check(nc_get_att_double(id_, variable, kName, &factor));
  return factor;
}

}  // namespace tessera::netcdf
