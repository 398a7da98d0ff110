#include "formats/amber/cell.hpp"

#include <cmath>

#include "formats/amber/units.hpp"

namespace tessera::amber {

Cell cell_of(const Box& box) {
  if (box == Box{}) return {};
  const auto degrees = [](Vec3d u, Vec3d v) { return std::atan2(norm(cross(u, v)), dot(u, v)) / kDegree; };
  const auto& [a, b, c] = box.vectors;
  return {{norm(a) / kAngstrom, norm(b) / kAngstrom, norm(c) / kAngstrom},
          {degrees(b, c), degrees(a, c), degrees(a, b)}};
}

void add_cell(const Cell& cell, const std::vector<std::string>& outer, netcdf::Dataset& file) {
  if (cell.lengths.empty()) return;
  const auto shape = [&](const char* inner) {
    std::vector<std::string> dimensions = outer;
    dimensions.emplace_back(inner);
    return dimensions;
  };
  file.dimensions.insert(file.dimensions.end(), {{"cell_spatial", 3}, {"cell_angular", 3}, {"label", 5}});
  file.variables.push_back({"cell_spatial", {"cell_spatial"}, {}, "abc"});
  file.variables.push_back({"cell_angular", {"cell_angular", "label"}, {}, "alphabeta gamma"});
  file.variables.push_back({"cell_lengths", shape("cell_spatial"), {{"units", "angstrom"}}, cell.lengths});
  file.variables.push_back({"cell_angles", shape("cell_angular"), {{"units", "degree"}}, cell.angles});
}

}  // namespace tessera::amber
