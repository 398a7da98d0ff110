// HDF5's C interface, with ownership and exceptions.
#pragma once

#include <hdf5.h>

#include <filesystem>
#include <initializer_list>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace tessera::hdf5 {

using Shape = std::vector<hsize_t>;

// Carries the most specific of the library's messages.
struct Error : std::runtime_error {
  Error();
};

template <class Result>
Result check(Result result) {
  if (result < 0) throw Error();
  return result;
}

// Owns any kind of HDF5 object.
class Handle {
 public:
  explicit Handle(hid_t id) : id_(check(id)) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  ~Handle() {
    if (id_ != H5I_INVALID_HID) H5Idec_ref(id_);
  }

  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

// Each thread must call this before it uses the library.
void silence_library();

// Runs `action`, and puts the file's name and `problem` before the library's errors.
template <class Action>
auto on_file(const std::filesystem::path& path, const char* problem, Action action) {
  silence_library();
  try {
    return action();
  } catch (const Error& error) {
    throw std::runtime_error(path.string() + ": " + problem + ": " + error.what());
  }
}

// Without time stamps, so that a rerun gives the same bytes.
Handle creation_properties(hid_t kind);

Handle create_group(hid_t parent, const char* name);
Handle open(hid_t parent, const char* name);
bool has(hid_t parent, const char* name);
std::vector<std::string> member_names(hid_t group);
Shape shape_of(hid_t dataset);

// The block of this shape that begins at `start`, as doubles.
void read_block(hid_t dataset, const Shape& start, const Shape& shape, void* values);

// A single value is a scalar.
void set_attribute(hid_t object, const char* name, hid_t type, hsize_t count, const void* values);
void set_integers(hid_t object, const char* name, std::initializer_list<int> values);
// Of variable length.
void set_texts(hid_t object, const char* name, std::initializer_list<const char*> values);
// `count` times the same text, with a type of its length.
void set_fixed_text(hid_t object, const char* name, const std::string& value, hsize_t count = 1);
std::string get_text(hid_t object, const char* name);
// Of fixed or variable length. Empty if there is no such attribute.
std::vector<std::string> get_texts_if_any(hid_t object, const char* name);
// Empty unless the attribute exists and has one value.
std::optional<double> get_number_if_any(hid_t object, const char* name);

}  // namespace tessera::hdf5
