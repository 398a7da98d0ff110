// H5MD 1.0 and 1.1. A SafeFile also reads what a killed run left in its journal, and needs no lock that a writer holds.
#include <fmt/core.h>

#include <algorithm>

#include "formats/file_kind.hpp"
#include "formats/hdf5/safe_file.hpp"
#include "formats/trajectories/reading/frame_reader.hpp"
#include "formats/trajectories/reading/h5md_element.hpp"

namespace tessera {
namespace {

using namespace hdf5;

template <class Action>
auto decoding(const Location& file, Action action) {
  silence_library();
  try {
    return action();
  } catch (const Error& error) {
    throw InputError(file, fmt::format("the file cannot be decoded ({}); is it damaged or truncated?", error.what()));
  }
}

class H5mdFrames : public FrameReader {
 public:
  H5mdFrames(const std::filesystem::path& path, int atoms)
      : FrameReader(path, atoms),
        hdf5_(path, OutputFile::Contents::kOnlyRead),
        particles_(group_of_all_atoms()),
        positions_(particles_, "position", file()) {
    const std::optional<double> unit = positions_.length_unit();
    if (!unit) fail("the positions have no unit; give them the attribute 'unit', such as nm or Angstrom");
    position_unit_ = *unit;
    if (has(particles_, "id") && H5Iget_type(open(particles_, "id")) == H5I_GROUP)
      fail("the atoms' ids change with time; write the atoms in the topology's order, without ids");
    if (has(particles_, "box")) open_edges(open(particles_, "box"));
  }

 private:
  [[nodiscard]] Handle group_of_all_atoms() const {
    constexpr auto kNoPositions = "this H5MD file has no positions in three dimensions; give a trajectory that has";
    if (!has(hdf5_, "particles")) fail(kNoPositions);
    const Handle groups = open(hdf5_, "particles");
    std::optional<hsize_t> most_atoms;
    for (const std::string& name : member_names(groups)) {
      Handle group = open(groups, name.c_str());
      if (H5Iget_type(group) != H5I_GROUP || !has(group, "position")) continue;
      const Shape shape = h5md::Element(group, "position", file()).row_shape();
      if (shape == Shape{atoms(), 3}) return group;
      if (shape.size() == 2 && shape[1] == 3) most_atoms = std::max(most_atoms.value_or(0), shape[0]);
    }
    if (most_atoms) check_atom_count(*most_atoms);
    fail(kNoPositions);
  }

  void open_edges(hid_t box) {
    const std::vector<std::string> boundaries = get_texts_if_any(box, "boundary");
    const auto open_sides = std::ranges::count(boundaries, "none");
    if (open_sides > 0 && open_sides == std::ssize(boundaries)) return;
    if (open_sides > 0) fail("the box is periodic along some axes only; give one that is periodic along all or none");
    if (!has(box, "edges")) return;
    const h5md::Element& edges = edges_.emplace(box, "edges", file());
    if (edges.row_shape() != Shape{3} && edges.row_shape() != Shape{3, 3})
      fail("the box's edges are neither three lengths nor three vectors, as H5MD asks");
    edge_unit_ = edges.length_unit().value_or(position_unit_);
  }

  bool read(Frame& frame) override {
    if (index() == positions_.begun_rows()) return false;
    if (index() == positions_.whole_rows()) throw CutShort();
    decoding(file(), [&] {
      frame.step = as_step(positions_.step(index()));
      frame.time = positions_.time(index());
      if (edges_) frame.box = read_box(*edges_, frame.step);
      frame.positions.resize(atoms());
      positions_.read(index(), frame.positions.data());
    });
    if (position_unit_ != 1) {
      for (Vec3d& position : frame.positions) position = position_unit_ * position;
    }
    return true;
  }

  Box read_box(const h5md::Element& edges, std::int64_t step) {
    Box box{};
    edges.read(edges.is_constant() ? 0 : box_row(edges, step), box.vectors.data());
    if (edges.row_shape().size() == 1) {
      const Vec3d lengths = box.vectors[0];
      box = {{{{lengths.x, 0, 0}, {0, lengths.y, 0}, {0, 0, lengths.z}}}};
    }
    for (Vec3d& vector : box.vectors) vector = edge_unit_ * vector;
    return box;
  }

  // A box may also be stored at steps without positions.
  hsize_t box_row(const h5md::Element& edges, std::int64_t step) {
    while (next_box_row_ < edges.whole_rows()) {
      const hsize_t row = next_box_row_++;
      if (as_step(edges.step(row)) == step) return row;
    }
    if (index() + 1 == positions_.begun_rows()) throw CutShort();
    fail(fmt::format("there is no box for step {}; write the box with every frame", step));
  }

  SafeFile hdf5_;
  Handle particles_;
  h5md::Element positions_;
  std::optional<h5md::Element> edges_;
  double position_unit_ = 1;
  double edge_unit_ = 1;
  hsize_t next_box_row_ = 0;
};

}  // namespace

bool is_h5md(const std::filesystem::path& path) {
  if (!begins_with(path, kHdf5Magic)) return false;
  return decoding({path.string()}, [&] { return has(SafeFile(path, OutputFile::Contents::kOnlyRead), "h5md"); });
}

std::unique_ptr<FrameSource> open_h5md_frames(const std::filesystem::path& path, int atoms) {
  return decoding({path.string()}, [&] { return std::make_unique<H5mdFrames>(path, atoms); });
}

}  // namespace tessera
