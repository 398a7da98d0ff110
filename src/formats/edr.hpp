// GROMACS's energy file: version 5, in single precision.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace tessera {

// A file starts with the number of its terms, and then names each.
std::string edr_start(std::size_t terms);
std::string edr_name(std::string_view name, std::string_view unit);

struct EdrFrame {
  std::int64_t step;
  std::int64_t steps_covered;  // since the frame before
  double time;
  double time_step;
  std::span<const double> values;

  // Over the samples among those steps. The format leaves out the sums of fewer than two.
  std::int64_t samples = 0;
  std::span<const double> sums{};
  std::span<const double> squared_deviations{};  // from their mean
};

// The bytes that each frame begins with. They tell the precision.
std::string edr_frame_start();
std::string edr_frame(const EdrFrame& frame);

}  // namespace tessera
