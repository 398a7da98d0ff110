#include "formats/gromacs/binary_input.hpp"

#include <fmt/core.h>

#include <cmath>

#include "formats/files/big_endian.hpp"
#include "formats/text.hpp"
#include "formats/trajectories/reading/xdr_input.hpp"

namespace tessera {

BinaryInput::BinaryInput(const std::filesystem::path& path) : file_{path.string()} {
  std::ifstream stream = open_input(path);
  bytes_.resize(std::filesystem::file_size(path));
  if (!stream.read(bytes_.data(), std::ssize(bytes_))) throw InputError(file_, "reading failed; check the file system");
}

void BinaryInput::set_real_size(std::int64_t size) {
  if (size != sizeof(float) && size != sizeof(double)) damaged("its precision is neither single nor double");
  real_size_ = size;
}

std::string_view BinaryInput::bytes(std::uint64_t count) {
  if (count > left()) {
    throw InputError(file_, fmt::format("the file ends too soon, after {} bytes; it is truncated or damaged, so copy "
                                        "or make it again",
                                        bytes_.size()));
  }
  at_ += count;
  return {bytes_.data() + at_ - count, count};
}

std::uint64_t BinaryInput::whole(std::size_t size) {
  std::uint64_t value = 0;
  for (const char byte : bytes(size)) value = value << 8U | static_cast<unsigned char>(byte);
  return value;
}

int BinaryInput::index(std::size_t end) {
  const std::uint64_t value = whole(kXdrWord);
  if (value >= end) damaged("an index is out of range");
  return static_cast<int>(value);
}

std::size_t BinaryInput::count(std::size_t item_size) {
  const std::uint64_t value = whole(kXdrWord);
  if (value * item_size > left()) bytes(value * item_size);
  return value;
}

std::vector<int> BinaryInput::integers(std::size_t count) {
  const char* const words = bytes(kXdrWord * count).data();
  std::vector<int> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = static_cast<int>(xdr_word(words + kXdrWord * i));
  return values;
}

double BinaryInput::real(std::size_t size) {
  const double value = xdr_real(bytes(size).data(), size);
  if (!(std::abs(value) <= kMaxInputMagnitude)) damaged(fmt::format("a number is {}", value));
  return value;
}

std::string BinaryInput::real_text(std::size_t size) {
  const double value = real(size);
  return size == sizeof(float) ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{}", value);
}

std::vector<Vec3d> BinaryInput::vectors(std::size_t count) {
  if (3 * count * real_size_ > left()) skip_reals(3 * count);
  std::vector<Vec3d> values(count);
  for (Vec3d& value : values) value = {real(), real(), real()};
  return values;
}

Box BinaryInput::box() {
  const std::vector<Vec3d> rows = vectors(3);
  return {{rows[0], rows[1], rows[2]}};
}

std::string_view BinaryInput::xdr_text() {
  const std::size_t length = count(1);
  return bytes(BigEndian::padded(length)).substr(0, length);
}

void BinaryInput::damaged(std::string_view sign) const {
  throw InputError(file_, fmt::format("the file is damaged: {}, before byte {}; copy or make it again", sign, at_));
}

void BinaryInput::refuse(std::string_view feature) const {
  throw InputError(file_, fmt::format("{} is not supported by this version", feature));
}

}  // namespace tessera
