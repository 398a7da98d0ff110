// A box as AMBER's files have it.
#pragma once

#include <string>
#include <vector>

#include "core/box.hpp"
#include "formats/amber/netcdf_writer.hpp"

namespace tessera::amber {

// Both are empty in vacuum.
struct Cell {
  std::vector<double> lengths;  // in angstroms
  std::vector<double> angles;   // in degrees
};

Cell cell_of(const Box& box);

// As the NetCDF conventions have it. In a trajectory, `outer` is the dimension of the frames.
void add_cell(const Cell& cell, const std::vector<std::string>& outer, netcdf::Dataset& file);

}  // namespace tessera::amber
