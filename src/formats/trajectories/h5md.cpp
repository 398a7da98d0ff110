// H5MD 1.1, with its units module.
#include <algorithm>
#include <array>
#include <chrono>
#include <optional>

#include "formats/hdf5/safe_file.hpp"
#include "formats/trajectories/trajectory.hpp"

namespace tessera {
namespace {

using namespace hdf5;

constexpr hsize_t kScalarsPerChunk = 256;
constexpr hsize_t kMaxAtomsPerChunk = 1 << 20;
// A commit waits for the disk, so frames that come faster share one.
constexpr std::chrono::seconds kCommitInterval{1};

Handle open_or_create_group(hid_t parent, const char* name) {
  return has(parent, name) ? open(parent, name) : create_group(parent, name);
}

// A dataset that grows by one row a frame.
class Rows {
 public:
  Rows(hid_t parent, const char* name, hid_t type, const Shape& row, const char* unit)
      : type_(type),
        dataset_(has(parent, name) ? open(parent, name) : create(parent, name, row, unit)),
        shape_(shape_of(dataset_)) {}

  [[nodiscard]] hsize_t rows() const { return shape_[0]; }

  void resize(hsize_t rows) {
    shape_[0] = rows;
    check(H5Dset_extent(dataset_, shape_.data()));
  }

  void append(const void* values) {
    Shape start(shape_.size());
    Shape one_row = shape_;
    start[0] = rows();
    one_row[0] = 1;
    resize(rows() + 1);
    const Handle in_file(H5Dget_space(dataset_));
    check(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start.data(), nullptr, one_row.data(), nullptr));
    const Handle in_memory(H5Screate_simple(static_cast<int>(one_row.size()), one_row.data(), nullptr));
    check(H5Dwrite(dataset_, type_, in_memory, in_file, H5P_DEFAULT, values));
  }

 private:
  static Shape with_rows(hsize_t rows, Shape row) {
    row.insert(row.begin(), rows);
    return row;
  }

  [[nodiscard]] Handle create(hid_t parent, const char* name, const Shape& row, const char* unit) const {
    const Shape chunk = row.empty() ? Shape{kScalarsPerChunk} : Shape{1, std::min(row[0], kMaxAtomsPerChunk), row[1]};
    const int rank = static_cast<int>(chunk.size());
    const Handle properties = creation_properties(H5P_DATASET_CREATE);
    check(H5Pset_chunk(properties, rank, chunk.data()));
    const Handle space(H5Screate_simple(rank, with_rows(0, row).data(), with_rows(H5S_UNLIMITED, row).data()));
    Handle dataset(H5Dcreate2(parent, name, type_, space, H5P_DEFAULT, properties, H5P_DEFAULT));
    // The format asks for a fixed length, but MDAnalysis would not recognise that.
    if (unit != nullptr) set_texts(dataset, "unit", {unit});
    return dataset;
  }

  hid_t type_;
  Handle dataset_;
  Shape shape_;
};

struct Quantity {
  const char* name;
  const char* unit;
  std::vector<Vec3d> Frame::*values;
};

// A mark is the number of frames of each, and then a checksum of each one's last frame, which version 0.1 left out.
constexpr std::array<Quantity, 3> kQuantities{{{"position", "nm", &Frame::positions},
                                               {"velocity", "nm ps-1", &Frame::velocities},
                                               {"force", "kJ mol-1 nm-1", &Frame::forces}}};

// One vector per atom, with the steps and times at which they were taken.
struct Element {
  Element(hid_t parent, const Quantity& quantity, hsize_t atoms)
      : group(open_or_create_group(parent, quantity.name)),
        step(group, "step", H5T_NATIVE_INT64, {}, nullptr),
        time(group, "time", H5T_NATIVE_DOUBLE, {}, "ps"),
        value(group, "value", H5T_NATIVE_DOUBLE, {atoms, 3}, quantity.unit) {}

  Handle group;
  Rows step;
  Rows time;
  Rows value;
};

// Of the first few atoms in the last of these frames.
std::int64_t frame_checksum(hid_t particles, const Quantity& quantity, hsize_t frames) {
  constexpr hsize_t kAtoms = 10;
  if (frames == 0) return 0;
  const Handle values = open(open(particles, quantity.name), "value");
  const hsize_t atoms = std::min(shape_of(values).at(1), kAtoms);
  std::string bytes(atoms * sizeof(Vec3d), '\0');
  read_block(values, {frames - 1, 0, 0}, {1, atoms, 3}, bytes.data());
  return checksum(bytes);
}

// Returns the particles' group.
Handle lay_out(hid_t file) {
  const Handle h5md = create_group(file, "h5md");
  set_integers(h5md, "version", {1, 1});
  set_fixed_text(create_group(h5md, "author"), "name", "unknown");
  const Handle creator = create_group(h5md, "creator");
  set_fixed_text(creator, "name", "Tessera");
  set_fixed_text(creator, "version", TESSERA_VERSION);
  const Handle units = create_group(create_group(h5md, "modules"), "units");
  set_integers(units, "version", {1, 0});
  set_fixed_text(units, "system", "SI");
  return create_group(create_group(file, "particles"), "system");
}

class H5md : public Trajectory {
 public:
  H5md(const std::filesystem::path& path, int atoms, const FileMark& mark)
      : path_(path),
        atoms_(atoms),
        file_(path, mark.empty() ? OutputFile::Contents::kDiscard : OutputFile::Contents::kKeep),
        particles_(mark.empty() ? lay_out(file_) : open(file_, "particles/system")) {
    if (!mark.empty()) go_back_to(mark);
    file_.flush();
    file_.commit();
  }

  void write(const Frame& frame) override {
    on_file(path_, "cannot write", [&] {
      for (std::size_t i = 0; i < kQuantities.size(); ++i) append(elements_[i], kQuantities[i], frame);
      append_box(frame);
      file_.flush();
    });
    if (std::chrono::steady_clock::now() >= next_commit_) commit();
  }

  FileMark sync() override {
    commit();
    FileMark mark;
    for (const auto& element : elements_) mark.push_back(element ? static_cast<std::int64_t>(element->step.rows()) : 0);
    on_file(path_, "cannot read", [&] {
      for (std::size_t i = 0; i < kQuantities.size(); ++i)
        mark.push_back(frame_checksum(particles_, kQuantities[i], mark[i]));
    });
    return mark;
  }

 private:
  void commit() {
    file_.commit();
    next_commit_ = std::chrono::steady_clock::now() + kCommitInterval;
  }

  void go_back_to(const FileMark& mark) {
    for (std::size_t i = 0; i < kQuantities.size(); ++i) {
      const hsize_t frames = mark.at(i);
      if (frames == 0 && !has(particles_, kQuantities[i].name)) continue;
      Element& element = elements_[i].emplace(particles_, kQuantities[i], atoms_);
      for (Rows* rows : {&element.value, &element.step, &element.time}) rows->resize(frames);
    }
    if (has(open(particles_, "box"), "edges")) edges().resize(mark.front());
  }

  // An element appears with its first frame, since readers expect none to be empty.
  void append(std::optional<Element>& element, const Quantity& quantity, const Frame& frame) {
    static_assert(sizeof(Vec3d) == 3 * sizeof(double));
    const std::vector<Vec3d>& values = frame.*quantity.values;
    if (values.empty()) return;
    if (values.size() != atoms_) throw std::logic_error(path_.string() + ": a frame has the wrong number of atoms");
    if (!element) element.emplace(particles_, quantity, atoms_);
    element->value.append(values.data());
    element->step.append(&frame.step);
    element->time.append(&frame.time);
  }

  void append_box(const Frame& frame) {
    const bool is_periodic = frame.box != Box{};
    if (!has(particles_, "box")) {
      const Handle box = create_group(particles_, "box");
      set_integers(box, "dimension", {3});
      set_fixed_text(box, "boundary", is_periodic ? "periodic" : "none", 3);
    }
    if (is_periodic && !frame.positions.empty()) edges().append(frame.box.vectors.data());
  }

  Rows& edges() {
    if (edges_) return *edges_;
    const Handle group = open_or_create_group(particles_, "box/edges");
    if (!has(group, "step")) {
      check(H5Lcreate_hard(particles_, "position/step", group, "step", H5P_DEFAULT, H5P_DEFAULT));
      check(H5Lcreate_hard(particles_, "position/time", group, "time", H5P_DEFAULT, H5P_DEFAULT));
    }
    return edges_.emplace(group, "value", H5T_NATIVE_DOUBLE, Shape{3, 3}, "nm");
  }

  std::filesystem::path path_;
  hsize_t atoms_;
  SafeFile file_;
  Handle particles_;
  std::optional<Rows> edges_;
  std::array<std::optional<Element>, kQuantities.size()> elements_;
  std::chrono::steady_clock::time_point next_commit_;
};

}  // namespace

void check_h5md(const std::filesystem::path& path, const FileMark& mark) {
  if (!has_content(mark)) return;
  if (!std::filesystem::is_regular_file(path)) refuse_changed_output(path);
  silence_library();
  try {
    const SafeFile file(path, OutputFile::Contents::kOnlyRead);
    const Handle particles = open(file, "particles/system");
    for (std::size_t i = 0; i < kQuantities.size(); ++i) {
      const hsize_t frames = mark.at(i);
      if (frames == 0) continue;
      const Shape shape = shape_of(open(open(particles, kQuantities[i].name), "value"));
      if (shape.size() != 3 || shape[0] < frames) refuse_changed_output(path);
      const std::size_t sum = kQuantities.size() + i;
      if (sum < mark.size() && mark[sum] != frame_checksum(particles, kQuantities[i], frames))
        refuse_changed_output(path);
    }
  } catch (const Error&) {
    refuse_changed_output(path);
  }
}

std::unique_ptr<Trajectory> open_h5md(const std::filesystem::path& path, int atoms, const FileMark& mark) {
  check_h5md(path, mark);
  return on_file(path, "cannot write",
                 [&] { return std::make_unique<H5md>(path, atoms, has_content(mark) ? mark : FileMark{}); });
}

}  // namespace tessera
