#include "formats/amber/netcdf_writer.hpp"

#include <netcdf.h>
#include <netcdf_mem.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <stdexcept>

#include "formats/hdf5/objects.hpp"

namespace tessera::netcdf {
namespace {

void check(int status) {
  if (status != NC_NOERR) throw std::runtime_error(std::string("cannot encode NetCDF: ") + nc_strerror(status));
}

struct RawValues {
  nc_type type;
  std::size_t count;
  const void* data;
};

RawValues raw(const Values& values) {
  const nc_type type = std::array{NC_CHAR, NC_FLOAT, NC_DOUBLE}.at(values.index());
  return std::visit([&](const auto& items) { return RawValues{type, items.size(), items.data()}; }, values);
}

void put_attributes(int file, int owner, const Attributes& attributes) {
  for (const auto& [name, values] : attributes) {
    const auto [type, count, data] = raw(values);
    check(nc_put_att(file, owner, name.c_str(), type, count, data));
  }
}

void define(int file, const Dataset& dataset) {
  int id = 0;
  for (const auto& [name, length] : dataset.dimensions) check(nc_def_dim(file, name.c_str(), length, &id));
  put_attributes(file, NC_GLOBAL, dataset.attributes);
  for (const Variable& variable : dataset.variables) {
    std::vector<int> shape;
    for (const std::string& name : variable.dimensions) check(nc_inq_dimid(file, name.c_str(), &shape.emplace_back()));
    const int rank = static_cast<int>(shape.size());
    check(nc_def_var(file, variable.name.c_str(), raw(variable.values).type, rank, shape.data(), &id));
    put_attributes(file, id, variable.attributes);
  }
  check(nc_enddef(file));
}

void put_values(int file, const Dataset& dataset) {
  for (int id = 0; id < std::ssize(dataset.variables); ++id) {
    const Variable& variable = dataset.variables[id];
    std::vector<std::size_t> counts;
    for (const std::string& name : variable.dimensions) {
      const std::size_t length = std::ranges::find(dataset.dimensions, name, &Dimension::name)->length;
      counts.push_back(length == kUnlimited ? 1 : length);
    }
    const std::vector<std::size_t> starts(counts.size());
    const RawValues values = raw(variable.values);
    if (values.count > 0) check(nc_put_vara(file, id, starts.data(), counts.data(), values.data));
  }
}

}  // namespace

std::string encode(const Dataset& dataset) {
  hdf5::silence_library();  // netCDF-C starts it
  int file = 0;
  check(nc_create_mem("in memory", NC_64BIT_OFFSET, 0, &file));
  try {
    define(file, dataset);
    put_values(file, dataset);
  } catch (const std::runtime_error&) {
    nc_abort(file);
    throw;
  }
  NC_memio image{};
  check(nc_close_memio(file, &image));
  const std::unique_ptr<void, decltype(&std::free)> memory(image.memory, std::free);
  return {static_cast<const char*>(memory.get()), image.size};
}

}  // namespace tessera::netcdf
