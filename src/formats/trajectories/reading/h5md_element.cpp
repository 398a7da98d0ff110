#include "formats/trajectories/reading/h5md_element.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "formats/text.hpp"

namespace tessera::h5md {
namespace {

using namespace hdf5;

struct Unit {
  std::string_view names;
  double size;  // in nm or ps
};

constexpr Unit kLengths[]{{"nm nanometer nanometers", 1},
                          {"A Angstrom Angstroms \xC3\x85", 0.1},
                          {"pm", 1e-3},
                          {"fm", 1e-6},
                          {"um", 1e3},
                          {"m", 1e9}};
constexpr Unit kTimes[]{{"ps picosecond picoseconds", 1}, {"fs", 1e-3},         {"ns", 1e3}, {"us", 1e6},
                        {"s sec second", 1e12},           {"AKMA", 4.888821e-2}};

// A unit is a name, perhaps after a factor.
std::optional<double> unit_of(hid_t dataset, std::span<const Unit> known, const Location& file) {
  const std::vector<std::string> texts = get_texts_if_any(dataset, "unit");
  const auto words = split_words(texts.empty() ? std::string_view() : texts.front());
  if (words.empty()) return std::nullopt;
  const std::optional<double> factor = words.size() == 2 ? parse_real(words.front()) : 1;
  const auto unit = std::ranges::find_if(known, [&](const Unit& one) { return lists_word(one.names, words.back()); });
  if (words.size() <= 2 && factor > 0 && unit != known.end()) return *factor * unit->size;
  throw InputError(file, fmt::format("the unit {} is not known; write the file in nm and ps", excerpt(texts.front())));
}

}  // namespace

Element::Element(hid_t parent, const char* name, const Location& file)
    : file_(file),
      object_(open(parent, name)),
      is_constant_(H5Iget_type(object_) == H5I_DATASET),
      values_(is_constant_ ? open(parent, name) : open(object_, "value")),
      row_shape_(shape_of(values_)) {
  if (is_constant_ || row_shape_.empty()) return;
  whole_rows_ = begun_rows_ = row_shape_.front();
  row_shape_.erase(row_shape_.begin());
  open_clock("step", step_);
  open_clock("time", time_);
  if (time_) time_unit_ = unit_of(time_->dataset, kTimes, file_).value_or(1);
}

void Element::open_clock(const char* name, std::optional<Clock>& clock) {
  if (!has(object_, name)) return;
  Handle dataset = open(object_, name);
  const Shape shape = shape_of(dataset);
  if (shape.size() > 1) throw InputError(file_, fmt::format("'{}' is not a list of numbers, as H5MD asks", name));
  clock.emplace(Clock{std::move(dataset), shape});
  if (shape.empty()) return;
  whole_rows_ = std::min(whole_rows_, shape.front());
  begun_rows_ = std::max(begun_rows_, shape.front());
}

std::optional<double> Element::length_unit() const { return unit_of(values_, kLengths, file_); }

void Element::read(hsize_t row, void* values) const {
  Shape shape = row_shape_;
  if (!is_constant_) shape.insert(shape.begin(), 1);
  Shape start(shape.size());
  if (!is_constant_) start.front() = row;
  read_block(values_, start, shape, values);
}

double Element::Clock::at(hsize_t row) const {
  double value = 0;
  if (!shape.empty()) {
    read_block(dataset, {row}, {1}, &value);
    return value;
  }
  check(H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, &value));
  return get_number_if_any(dataset, "offset").value_or(0) + static_cast<double>(row) * value;
}

}  // namespace tessera::h5md
