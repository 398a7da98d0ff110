#include "engine/output/amber/amber_series.hpp"

#include "engine/output/amber/mden.hpp"
#include "engine/output/amber/mdout.hpp"
#include "engine/output/series_writers.hpp"
#include "formats/trajectories/amber_netcdf.hpp"

namespace tessera {
namespace {

using Path = std::filesystem::path;

Series netcdf(const Inputs& inputs, const char* suffix, NetcdfContents contents, std::int64_t interval) {
  const auto open = [contents](const Path& path, const Inputs& run, const FileMark& mark) {
    return frame_writer(open_amber_netcdf(path, run.parameters.compressed, mark, contents));
  };
  const auto end = [contents](const Path& path, const Inputs& run) {
    const int selected = static_cast<int>(run.parameters.compressed.atoms.size());
    return end_of_amber_netcdf(path, contents, selected > 0 ? selected : run.system.atom_count(),
                               run.state.box != Box{});
  };
  const Needs needs{.positions = contents.positions, .velocities = contents.velocities, .forces = contents.forces};
  return {suffix, {frames(inputs, needs, interval)}, open, OutputFile::check, end};
}

}  // namespace

std::vector<Series> amber_series(const Inputs& inputs) {
  const RunParameters& run = inputs.parameters;
  const NetcdfContents joined = contents_with_positions(run);
  const bool has_velocities = !run.writes_h5md && !joined.velocities && !run.minimisation;
  const bool has_forces = !run.writes_h5md && !joined.forces;
  return {
      mdout_series(run), mden_series(inputs),
      netcdf(inputs, amber_suffix::kPositions, joined, run.output.compressed_positions),
      netcdf(inputs, amber_suffix::kVelocities, {.positions = false, .velocities = true},
             has_velocities ? run.output.velocities : 0),
      netcdf(inputs, amber_suffix::kForces, {.positions = false, .forces = true}, has_forces ? run.output.forces : 0)};
}

}  // namespace tessera
