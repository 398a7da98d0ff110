#include "formats/checkpoint/checkpoint.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "formats/checkpoint/seal.hpp"
#include "formats/hdf5/safe_file.hpp"

namespace tessera {
namespace {

using namespace hdf5;

constexpr std::int64_t kFormatVersion = 3;

hid_t type_of(double /*value*/) { return H5T_NATIVE_DOUBLE; }
hid_t type_of(std::int64_t /*value*/) { return H5T_NATIVE_INT64; }
hid_t type_of(std::uint64_t /*value*/) { return H5T_NATIVE_UINT64; }
template <class T>
hid_t type_of(Vec3<T> vector) {
  static_assert(sizeof(vector) == 3 * sizeof(T));
  return type_of(vector.x);
}

void set_number(hid_t object, const char* name, std::int64_t value) {
  set_attribute(object, name, H5T_NATIVE_INT64, 1, &value);
}

std::int64_t get_number(hid_t object, const char* name) {
  std::int64_t value = 0;
  check(H5Aread(Handle(H5Aopen(object, name, H5P_DEFAULT)), H5T_NATIVE_INT64, &value));
  return value;
}

template <class T>
void put_array(hid_t parent, const char* name, const std::vector<T>& values) {
  const Shape shape = std::is_arithmetic_v<T> ? Shape{values.size()} : Shape{values.size(), 3};
  const Handle space(H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr));
  const Handle dataset(
      H5Dcreate2(parent, name, type_of(T{}), space, H5P_DEFAULT, creation_properties(H5P_DATASET_CREATE), H5P_DEFAULT));
  if (!values.empty()) check(H5Dwrite(dataset, type_of(T{}), H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
}

template <class T>
void get_array(hid_t parent, const char* name, std::vector<T>& values) {
  const Handle dataset = open(parent, name);
  values.resize(shape_of(dataset).at(0));
  // With a space of its own, the library refuses a dataset of any other size.
  const hsize_t numbers = values.size() * (std::is_arithmetic_v<T> ? 1 : 3);
  const Handle space(H5Screate_simple(1, &numbers, nullptr));
  if (numbers > 0) check(H5Dread(dataset, type_of(T{}), space, H5S_ALL, H5P_DEFAULT, values.data()));
}

// HDF5 takes a slash for a path, and "." for the group itself, and has no empty name. These get a URL's escapes.
std::string escaped(const std::string& name) {
  if (name.empty()) return "%";
  std::string link;
  for (const char c : name) {
    const bool is_special = c == '/' || c == '%' || c == '\0' || name == ".";
    link += is_special ? fmt::format("%{:02X}", static_cast<int>(c)) : std::string(1, c);
  }
  return link;
}

std::string unescaped(const std::string& link) {
  if (link == "%") return "";
  std::string name;
  for (std::size_t i = 0; i < link.size(); i += link[i] == '%' ? 3 : 1)
    name += link[i] == '%' ? static_cast<char>(std::stoi(link.substr(i + 1, 2), nullptr, 16)) : link[i];
  return name;
}

template <class T>
void put_arrays(hid_t parent, const char* group_name, const std::map<std::string, std::vector<T>>& arrays) {
  const Handle group = create_group(parent, group_name);
  for (const auto& [name, values] : arrays) put_array(group, escaped(name).c_str(), values);
}

// For the library's iterations over links and attributes.
template <class Info>
herr_t collect_name(hid_t /*parent*/, const char* name, const Info* /*info*/, void* names) {
  static_cast<std::vector<std::string>*>(names)->emplace_back(name);
  return 0;
}

template <class T>
void get_arrays(hid_t parent, const char* group_name, std::map<std::string, std::vector<T>>& arrays) {
  const Handle group = open(parent, group_name);
  std::vector<std::string> names;
  check(H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect_name<H5L_info_t>, &names));
  for (const std::string& name : names) get_array(group, name.c_str(), arrays[unescaped(name)]);
}

void put_texts(hid_t parent, const char* group_name, const NamedTexts& texts) {
  const Handle group = create_group(parent, group_name);
  for (const auto& [name, text] : texts) set_texts(group, name.c_str(), {text.c_str()});
}

NamedTexts get_texts(hid_t parent, const char* group_name) {
  const Handle group = open(parent, group_name);
  std::vector<std::string> names;
  check(H5Aiterate2(group, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect_name<H5A_info_t>, &names));
  NamedTexts texts;
  for (const std::string& name : names) texts[name] = get_text(group, name.c_str());
  return texts;
}

void put_job(hid_t group, const Checkpoint& checkpoint) {
  set_number(group, "part", checkpoint.part);
  set_number(group, "in_parts", checkpoint.in_parts ? 1 : 0);
}

void put_snapshot(hid_t group, const Snapshot& snapshot) {
  set_number(group, "step", snapshot.step);
  put_array(group, "positions", snapshot.positions);
  put_array(group, "velocities", snapshot.velocities);
  put_arrays(group, "reals", snapshot.reals);
  put_arrays(group, "integers", snapshot.integers);
  if (!snapshot.atom_vectors.empty()) put_arrays(group, "secants", snapshot.atom_vectors);
  if (!snapshot.matrix.empty()) put_array(group, "inverse_hessian", snapshot.matrix);
}

Snapshot get_snapshot(hid_t group) {
  Snapshot snapshot;
  snapshot.step = get_number(group, "step");
  get_array(group, "positions", snapshot.positions);
  get_array(group, "velocities", snapshot.velocities);
  get_arrays(group, "reals", snapshot.reals);
  get_arrays(group, "integers", snapshot.integers);
  if (has(group, "secants")) get_arrays(group, "secants", snapshot.atom_vectors);
  if (has(group, "inverse_hessian")) get_array(group, "inverse_hessian", snapshot.matrix);
  return snapshot;
}

void put_configuration(hid_t group, const State& state) {
  put_array(group, "box", std::vector(state.box.vectors.begin(), state.box.vectors.end()));
  put_array(group, "positions", state.positions);
  put_array(group, "velocities", state.velocities);
}

State get_configuration(hid_t group) {
  State state;
  std::vector<Vec3d> box;
  get_array(group, "box", box);
  state.box = {{box.at(0), box.at(1), box.at(2)}};
  get_array(group, "positions", state.positions);
  get_array(group, "velocities", state.velocities);
  return state;
}

}  // namespace

void write_checkpoint(const std::filesystem::path& path, const Checkpoint& checkpoint) {
  on_file(path, "cannot write", [&] {
    SafeFile file(path, OutputFile::Contents::kDiscard, kSealBytes);
    set_number(file, "format_version", kFormatVersion);
    set_texts(file, "program", {"Tessera " TESSERA_VERSION});
    set_number(file, "step", checkpoint.step);
    set_number(file, "ending", static_cast<std::int64_t>(checkpoint.ending));
    set_number(file, "drawn_seed", static_cast<std::int64_t>(checkpoint.drawn_seed));
    put_texts(file, "fingerprint", checkpoint.fingerprint);
    put_texts(file, "chosen", checkpoint.chosen);
    put_arrays(file, "outputs", checkpoint.outputs);
    put_arrays(file, "results", checkpoint.results);
    put_arrays(file, "beginnings", checkpoint.beginnings);
    put_job(create_group(file, "job"), checkpoint);
    if (checkpoint.snapshot) put_snapshot(create_group(file, "state"), *checkpoint.snapshot);
    if (checkpoint.configuration) put_configuration(create_group(file, "configuration"), *checkpoint.configuration);
    if (!checkpoint.final_states.empty()) put_arrays(file, "final_states", checkpoint.final_states);
    file.flush();
    file.commit();
  });
  seal(path);
}

Checkpoint read_checkpoint(const std::filesystem::path& path) {
  check_seal(path);
  return on_file(path, "cannot read", [&] {
    const Handle access(H5Pcreate(H5P_FILE_ACCESS));
    check(H5Pset_file_locking(access, false, true));  // some parallel file systems have none
    const Handle file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access));
    if (const std::int64_t version = get_number(file, "format_version"); version > kFormatVersion) {
      throw InputError({path.string()}, fmt::format("this checkpoint is of format {}; go on with {} or later", version,
                                                    get_text(file, "program")));
    }

    Checkpoint checkpoint;
    checkpoint.program = get_text(file, "program");
    checkpoint.step = get_number(file, "step");
    checkpoint.ending = static_cast<Ending>(get_number(file, "ending"));
    checkpoint.drawn_seed = get_number(file, "drawn_seed");
    checkpoint.fingerprint = get_texts(file, "fingerprint");
    checkpoint.chosen = get_texts(file, "chosen");
    get_arrays(file, "outputs", checkpoint.outputs);
    if (has(file, "results")) get_arrays(file, "results", checkpoint.results);
    if (has(file, "beginnings")) get_arrays(file, "beginnings", checkpoint.beginnings);
    if (has(file, "job")) {
      checkpoint.part = get_number(open(file, "job"), "part");
      checkpoint.in_parts = get_number(open(file, "job"), "in_parts") != 0;
    }
    if (has(file, "state")) checkpoint.snapshot = get_snapshot(open(file, "state"));
    if (has(file, "configuration")) checkpoint.configuration = get_configuration(open(file, "configuration"));
    if (has(file, "final_states")) get_arrays(file, "final_states", checkpoint.final_states);
    return checkpoint;
  });
}

}  // namespace tessera
