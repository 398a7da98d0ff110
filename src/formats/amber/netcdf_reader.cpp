#include "formats/amber/netcdf_reader.hpp"

#include <fmt/core.h>
#include <netcdf.h>

#include "formats/hdf5/objects.hpp"

namespace tessera::netcdf {

Reader::Reader(const std::filesystem::path& path, const std::optional<Records>& counted) : file_{path.string()} {
  if (!counted) check_classic_layout(path);
  hdf5::silence_library();  // netCDF-C starts it
  // It would take some relative names for URLs.
  check(nc_open(std::filesystem::canonical(path).c_str(), NC_NOWRITE, &id_));
}

Reader::~Reader() { nc_close(id_); }

void Reader::check(int status) const {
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

std::vector<double> Reader::reals(const char* variable, std::size_t count, std::optional<std::size_t> record) const {
  std::vector<double> values(count);
  read(variable, values, record);
  return values;
}

void Reader::read(const char* variable, std::span<double> values, std::optional<std::size_t> record) const {
  read(variable, values, record, Stored::kAsReals);
}

double Reader::number(const char* variable, std::optional<std::size_t> record) const {
  double value = 0;
  read(variable, {&value, 1}, record, Stored::kAsAnyNumbers);
  return value;
}

void Reader::read(const char* variable, std::span<double> values, std::optional<std::size_t> record,
                  Stored stored) const {
  const std::size_t count = values.size();
  int id = 0;
  nc_type type = NC_NAT;
  int rank = 0;
  if (nc_inq_varid(id_, variable, &id) == NC_NOERR) check(nc_inq_var(id_, id, nullptr, &type, &rank, nullptr, nullptr));
  std::vector<int> dimensions(rank);
  std::vector<std::size_t> start(rank);
  std::vector<std::size_t> lengths(rank);
  if (rank > 0) check(nc_inq_vardimid(id_, id, dimensions.data()));
  for (int i = 0; i < rank; ++i) check(nc_inq_dimlen(id_, dimensions[i], &lengths[i]));
  if (record && rank > 0) std::tie(start[0], lengths[0]) = std::pair(*record, 1);

  double found = 1;  // which cannot wrap around
  for (const std::size_t length : lengths) found *= static_cast<double>(length);
  const bool type_suits = stored == Stored::kAsReals ? type == NC_FLOAT || type == NC_DOUBLE : type != NC_NAT;
  if (!type_suits || found != static_cast<double>(count))
    fail(fmt::format("there is no variable '{}' of {} real numbers; write the file again", variable, count));
  check(nc_get_vara_double(id_, id, start.data(), lengths.data(), values.data()));
  const double factor = scale(id);
  if (factor == 1) return;
  for (double& value : values) value *= factor;
}

double Reader::scale(int variable) const {
  constexpr auto kName = "scale_factor";
  double factor = 1;
  std::size_t length = 0;
  if (nc_inq_attlen(id_, variable, kName, &length) != NC_NOERR) return factor;
  if (length != 1) fail("a scale_factor is not one number; write the file again");
  check(nc_get_att_double(id_, variable, kName, &factor));
  return factor;
}

}  // namespace tessera::netcdf
