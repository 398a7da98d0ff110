#pragma once

#include "formats/trajectories/trajectory.hpp"

namespace tessera {

// What each frame of an AMBER NetCDF file holds.
struct NetcdfContents {
  bool positions = true;  // with any box
  bool velocities = false;
  bool forces = false;
};

// Of the file that has the positions of a run of AMBER inputs.
NetcdfContents contents_with_positions(const RunParameters& run);

// As the other trajectories' openers. It skips frames that lack part of the contents.
std::unique_ptr<Trajectory> open_amber_netcdf(const std::filesystem::path& path, const CompressedOutput& output,
                                              const FileMark& mark = {}, NetcdfContents contents = {});

// The mark after the last whole frame of any program's file. Throws InputError unless such frames can follow it.
FileMark end_of_amber_netcdf(const std::filesystem::path& path, NetcdfContents contents, int atoms, bool has_box);

}  // namespace tessera
