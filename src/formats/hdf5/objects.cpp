#include "formats/hdf5/objects.hpp"

namespace tessera::hdf5 {
namespace {

std::string innermost_message() {
  std::string message;
  const auto keep = [](unsigned, const H5E_error2_t* error, void* text) {
    *static_cast<std::string*>(text) = error->desc;
    return herr_t{0};
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_DOWNWARD, keep, &message);
  std::erase(message, '\n');
  return message;
}

Handle text_type() {
  Handle type(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(type, H5T_VARIABLE));
  return type;
}

std::size_t value_count(hid_t attribute) {
  return check(H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))));
}

}  // namespace

Error::Error() : std::runtime_error(innermost_message()) {}

void silence_library() {
  // After a failure, the library's own clean-up at exit could crash.
  H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

Handle creation_properties(hid_t kind) {
  Handle properties(H5Pcreate(kind));
  check(H5Pset_obj_track_times(properties, false));
  return properties;
}

Handle create_group(hid_t parent, const char* name) {
  return Handle(H5Gcreate2(parent, name, H5P_DEFAULT, creation_properties(H5P_GROUP_CREATE), H5P_DEFAULT));
}

Handle open(hid_t parent, const char* name) { return Handle(H5Oopen(parent, name, H5P_DEFAULT)); }

bool has(hid_t parent, const char* name) { return check(H5Lexists(parent, name, H5P_DEFAULT)) > 0; }

std::vector<std::string> member_names(hid_t group) {
  std::vector<std::string> names;
  const auto keep = [](hid_t, const char* name, const H5L_info_t*, void* list) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return herr_t{0};
  };
  check(H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, nullptr, keep, &names));
  return names;
}

Shape shape_of(hid_t dataset) {
  const Handle space(H5Dget_space(dataset));
  Shape shape(check(H5Sget_simple_extent_ndims(space)));
  check(H5Sget_simple_extent_dims(space, shape.data(), nullptr));
  return shape;
}

void read_block(hid_t dataset, const Shape& start, const Shape& shape, void* values) {
  const Handle in_file(H5Dget_space(dataset));
  check(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start.data(), nullptr, shape.data(), nullptr));
  const Handle in_memory(H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr));
  check(H5Dread(dataset, H5T_NATIVE_DOUBLE, in_memory, in_file, H5P_DEFAULT, values));
}

void set_attribute(hid_t object, const char* name, hid_t type, hsize_t count, const void* values) {
  const Handle space(H5Screate_simple(count == 1 ? 0 : 1, &count, nullptr));
  check(H5Awrite(Handle(H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT)), type, values));
}

void set_integers(hid_t object, const char* name, std::initializer_list<int> values) {
  set_attribute(object, name, H5T_NATIVE_INT, values.size(), values.begin());
}

void set_texts(hid_t object, const char* name, std::initializer_list<const char*> values) {
  set_attribute(object, name, text_type(), values.size(), values.begin());
}

void set_fixed_text(hid_t object, const char* name, const std::string& value, hsize_t count) {
  const Handle type(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(type, value.size() + 1));
  std::string values;
  for (hsize_t i = 0; i < count; ++i) values += value + '\0';
  set_attribute(object, name, type, count, values.data());
}

std::string get_text(hid_t object, const char* name) {
  char* stored = nullptr;
  check(H5Aread(Handle(H5Aopen(object, name, H5P_DEFAULT)), text_type(), &stored));
  std::string text = stored != nullptr ? stored : "";
  H5free_memory(stored);
  return text;
}

std::vector<std::string> get_texts_if_any(hid_t object, const char* name) {
  std::vector<std::string> texts;
  if (check(H5Aexists(object, name)) == 0) return texts;
  const Handle attribute(H5Aopen(object, name, H5P_DEFAULT));
  const Handle type(H5Aget_type(attribute));
  const std::size_t count = value_count(attribute);
  if (H5Tget_class(type) != H5T_STRING || count == 0) return texts;
  if (check(H5Tis_variable_str(type)) > 0) {
    std::vector<char*> stored(count);
    check(H5Aread(attribute, type, stored.data()));
    for (char* text : stored) {
      texts.emplace_back(text != nullptr ? text : "");
      H5free_memory(text);
    }
    return texts;
  }
  // The library takes off any padding, and ends each text.
  const std::size_t size = H5Tget_size(type) + 1;
  const Handle ended(H5Tcopy(type));
  check(H5Tset_size(ended, size));
  check(H5Tset_strpad(ended, H5T_STR_NULLTERM));
  std::string stored(count * size, '\0');
  check(H5Aread(attribute, ended, stored.data()));
  for (std::size_t i = 0; i < count; ++i) texts.emplace_back(&stored[i * size]);
  return texts;
}

std::optional<double> get_number_if_any(hid_t object, const char* name) {
  if (check(H5Aexists(object, name)) == 0) return std::nullopt;
  const Handle attribute(H5Aopen(object, name, H5P_DEFAULT));
  if (value_count(attribute) != 1) return std::nullopt;
  double value = 0;
  check(H5Aread(attribute, H5T_NATIVE_DOUBLE, &value));
  return value;
}

}  // namespace tessera::hdf5
