// The AMBER trajectory convention 1.0. chemfiles would drop the times. netCDF-C encodes each frame in memory: on a file
// it could not take frames back, as a resumed run and a full disk need.
#include "formats/trajectories/amber_netcdf.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include "formats/amber/cell.hpp"
#include "formats/amber/in_unit.hpp"
#include "formats/amber/netcdf_layout.hpp"
#include "formats/amber/netcdf_writer.hpp"
#include "formats/amber/units.hpp"
#include "formats/file_kind.hpp"
#include "formats/files/big_endian.hpp"
#include "formats/text.hpp"
#include "formats/trajectories/selection.hpp"

namespace tessera {
namespace {

constexpr const char* kStep = "step";

// A file of this frame alone.
netcdf::Dataset dataset_of(const Frame& frame, const CompressedOutput& output, NetcdfContents contents) {
  const std::size_t all_atoms = std::max({frame.positions.size(), frame.velocities.size(), frame.forces.size()});
  netcdf::Dataset file{
      {{"frame", netcdf::kUnlimited}, {"spatial", 3}, {"atom", output.atoms.empty() ? all_atoms : output.atoms.size()}},
      {{"Conventions", "AMBER"},
       {"ConventionVersion", "1.0"},
       {"program", "Tessera"},
       {"programVersion", TESSERA_VERSION}},
      {}};
  auto& variables = file.variables;
  const auto add_vectors = [&](const char* name, netcdf::Attributes attributes, std::vector<float> values) {
    variables.push_back({name, {"frame", "atom", "spatial"}, std::move(attributes), std::move(values)});
  };
  variables.push_back({"spatial", {"spatial"}, {}, "xyz"});
  variables.push_back({"time", {"frame"}, {{"units", "picosecond"}}, std::vector{static_cast<float>(frame.time)}});
  if (contents.positions) {
    add_vectors("coordinates", {{"units", "angstrom"}}, amber::in_unit<float>(selected_in_angstroms(frame, output), 1));
    amber::add_cell(amber::cell_of(frame.box), {"frame"}, file);
  }
  if (contents.velocities) {
    add_vectors("velocities",
                {{"units", "angstrom/picosecond"}, {"scale_factor", std::vector{amber::kTimeUnitsPerPicosecond}}},
                amber::in_unit<float>(selected(frame.velocities, output), amber::kVelocity));
  }
  if (contents.forces) {
    add_vectors("forces", {{"units", "kilocalorie/mole/angstrom"}},
                amber::in_unit<float>(selected(frame.forces, output), amber::kForce));
  }
  // The convention allows additions.
  variables.push_back({kStep, {"frame"}, {}, std::vector{static_cast<double>(frame.step)}});
  return file;
}

bool is_of_frames(const netcdf::Variable& variable) { return variable.dimensions.front() == "frame"; }

netcdf::RecordVariable layout_of(const netcdf::Variable& variable) {
  const auto bytes = [](const auto& values) { return static_cast<double>(values.size() * sizeof(values.front())); };
  return {variable.name, std::visit(bytes, variable.values)};
}

// With the variables of an existing file's frames, in its order. Only the step may get lost.
netcdf::Dataset arranged_as(const std::vector<netcdf::RecordVariable>& wanted, netcdf::Dataset file,
                            const std::filesystem::path& path) {
  const auto refuse = [&](const std::string& name) {
    throw InputError({path.string()}, fmt::format("this run cannot add to this file, whose frames differ from its own "
                                                  "in {}; write to another file",
                                                  excerpt(name)));
  };
  std::vector<netcdf::Variable> left = std::exchange(file.variables, {});
  std::erase_if(left, std::not_fn(is_of_frames));
  for (const netcdf::RecordVariable& next : wanted) {
    const auto variable = std::ranges::find(left, next, layout_of);
    if (variable == left.end()) refuse(next.name);
    file.variables.push_back(std::move(*variable));
    left.erase(variable);
  }
  if (!left.empty() && left.front().name != kStep) refuse(left.front().name);
  return file;
}

netcdf::Records records_of(const std::filesystem::path& path) {
  // The variant for over 4 GiB an array counts its frames in a wider field.
  const std::optional<netcdf::Records> records =
      begins_with(path, "CDF\5") ? std::nullopt : netcdf::classic_records(path);
  if (records) return *records;
  throw InputError({path.string()}, "this run can add only to a trajectory in classic NetCDF; write to another file");
}

netcdf::Dataset without_frames(netcdf::Dataset file) {
  for (netcdf::Variable& variable : file.variables) {
    if (is_of_frames(variable)) std::visit([](auto& values) { values.clear(); }, variable.values);
  }
  return file;
}

// Its mark is the file's, and then the number of frames.
class AmberNetcdf : public Trajectory {
 public:
  AmberNetcdf(const std::filesystem::path& path, CompressedOutput output, const FileMark& mark, NetcdfContents contents)
      : output_(std::move(output)), contents_(contents), file_(path, mark), frames_(mark.empty() ? 0 : mark.back()) {
    if (file_.size() == 0) return;
    write_frame_count();
    existing_ = records_of(path).variables;
  }

  void write(const Frame& frame) override {
    if ((contents_.positions && frame.positions.empty()) || (contents_.velocities && frame.velocities.empty()) ||
        (contents_.forces && frame.forces.empty()))
      return;
    netcdf::Dataset dataset = dataset_of(frame, output_, contents_);
    if (existing_) dataset = arranged_as(*existing_, std::move(dataset), file_.path());
    if (preamble_.empty()) preamble_ = netcdf::encode(without_frames(dataset));
    if (file_.size() == 0) file_.append(preamble_);
    // The header counts a frame only once it is whole.
    const std::string alone = netcdf::encode(dataset);
    file_.append(std::string_view(alone).substr(preamble_.size()));
    ++frames_;
    write_frame_count();
  }

  FileMark sync() override {
    file_.sync();
    FileMark mark = file_.mark();
    mark.push_back(frames_);
    return mark;
  }

 private:
  void write_frame_count() {
    constexpr int kOffset = 4;
    BigEndian count;
    count.word(frames_);
    file_.write_at(kOffset, count.bytes());
  }

  CompressedOutput output_;
  NetcdfContents contents_;
  OutputFile file_;
  std::int64_t frames_;
  std::optional<std::vector<netcdf::RecordVariable>> existing_;  // if an earlier job began the file
  std::string preamble_;                                         // all that precedes the first frame
};

}  // namespace

NetcdfContents contents_with_positions(const RunParameters& run) {
  if (run.writes_h5md) return {};
  const AmberOutput& amber = run.amber_output.value();
  return {.velocities = amber.velocities_with_positions && !run.minimisation, .forces = amber.forces_with_positions};
}

std::unique_ptr<Trajectory> open_amber_netcdf(const std::filesystem::path& path, const CompressedOutput& output,
                                              const FileMark& mark, NetcdfContents contents) {
  return std::make_unique<AmberNetcdf>(path, output, mark, contents);
}

FileMark end_of_amber_netcdf(const std::filesystem::path& path, NetcdfContents contents, int atoms, bool has_box) {
  const netcdf::Records records = records_of(path);
  const std::vector<Vec3d> zeros(atoms);
  const Box box = has_box ? Box{{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}} : Box{};
  arranged_as(records.variables, dataset_of({0, 0, box, zeros, zeros, zeros}, {}, contents), path);
  FileMark mark = OutputFile(path, OutputFile::Contents::kOnlyRead).mark_at(records.end);
  mark.push_back(static_cast<std::int64_t>(records.whole));
  return mark;
}

}  // namespace tessera
