// GROMACS's energy file: version 5, in single precision, without sums over the steps between frames.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace tessera {

struct EdrValue {
  std::string_view name;
  std::string_view unit;
  double value;
};

// The file starts with the names and units that every frame then has.
std::string edr_header(std::span<const EdrValue> values);

// Their number, from this many bytes at the start of a file.
inline constexpr std::size_t kEdrCountEnd = 12;
std::size_t edr_terms(std::string_view start);

// `steps_covered` counts from the frame before.
std::string edr_frame(std::int64_t step, std::int64_t steps_covered, double time, double time_step,
                      std::span<const EdrValue> values);

}  // namespace tessera
