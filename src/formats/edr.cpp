#include "formats/edr.hpp"

#include "formats/files/big_endian.hpp"

namespace tessera {
namespace {

constexpr int kVersion = 5;
constexpr int kFileMagic = -55555;
constexpr int kFrameMagic = -7777777;
// Stands where the first version had the time.
constexpr double kVersionedFrame = -2e10;
constexpr int kUnused = 0;

}  // namespace

std::string edr_start(std::size_t terms) {
  BigEndian out;
  out.word(kFileMagic);
  out.word(kVersion);
  out.word(terms);
  return out.bytes();
}

std::string edr_name(std::string_view name, std::string_view unit) {
  BigEndian out;
  out.text(name);
  out.text(unit);
  return out.bytes();
}

std::string edr_frame_start() {
  BigEndian out;
  out.single_real(kVersionedFrame);
  out.word(kFrameMagic);
  return out.bytes();
}

std::string edr_frame(const EdrFrame& frame) {
  constexpr int kExtraBlocks = 0;
  const std::size_t terms = frame.values.size();
  const bool has_sums = frame.samples > 1;
  BigEndian out;
  out.characters(edr_frame_start());
  out.word(kVersion);
  out.double_real(frame.time);
  out.word(frame.step, 8);
  out.word(has_sums ? frame.samples : 0);
  out.word(frame.steps_covered, 8);
  out.double_real(frame.time_step);
  out.word(terms);
  out.word(kUnused);
  out.word(kExtraBlocks);
  out.word(terms * 4 * sizeof(float));  // from which readers tell the precision
  out.word(kUnused);
  out.word(kUnused);
  for (std::size_t i = 0; i < terms; ++i) {
    out.single_real(frame.values[i]);
    if (!has_sums) continue;
    out.single_real(frame.squared_deviations[i]);
    out.single_real(frame.sums[i]);
  }
  return out.bytes();
}

}  // namespace tessera
