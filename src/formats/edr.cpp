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

std::string edr_header(std::span<const EdrValue> values) {
  BigEndian out;
  out.word(kFileMagic);
  out.word(kVersion);
  out.word(values.size());
  for (const EdrValue& value : values) {
    out.text(value.name);
    out.text(value.unit);
  }
  return out.bytes();
}

std::size_t edr_terms(std::string_view start) {
  std::size_t terms = 0;
  for (const char byte : start.substr(kEdrCountEnd - 4, 4)) terms = terms << 8U | static_cast<unsigned char>(byte);
  return terms;
}

std::string edr_frame(std::int64_t step, std::int64_t steps_covered, double time, double time_step,
                      std::span<const EdrValue> values) {
  constexpr int kSummedSteps = 0;
  constexpr int kExtraBlocks = 0;
  BigEndian out;
  out.single_real(kVersionedFrame);
  out.word(kFrameMagic);
  out.word(kVersion);
  out.double_real(time);
  out.word(step, 8);
  out.word(kSummedSteps);
  out.word(steps_covered, 8);
  out.double_real(time_step);
  out.word(values.size());
  out.word(kUnused);
  out.word(kExtraBlocks);
  out.word(values.size() * 4 * sizeof(float));  // from which readers tell the precision
  out.word(kUnused);
  out.word(kUnused);
  for (const EdrValue& value : values) out.single_real(value.value);
  return out.bytes();
}

}  // namespace tessera
