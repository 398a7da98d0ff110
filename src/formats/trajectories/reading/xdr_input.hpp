// The big-endian numbers of GROMACS's binary files.
#pragma once

#include <arpa/inet.h>

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

#include "formats/line_reader.hpp"
#include "formats/trajectories/reading/frame_reader.hpp"

namespace tessera {

inline constexpr std::size_t kXdrWord = 4;

inline std::uint32_t xdr_word(const char* bytes) {
  std::uint32_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return ntohl(word);
}

// `size` is that of a float or of a double.
inline double xdr_real(const char* bytes, std::size_t size) {
  if (size == sizeof(float)) return std::bit_cast<float>(xdr_word(bytes));
  return std::bit_cast<double>(std::uint64_t{xdr_word(bytes)} << 32U | xdr_word(bytes + kXdrWord));
}

// Throws CutShort where the file ends too soon.
class XdrInput {
 public:
  explicit XdrInput(const std::filesystem::path& path) : file_{path.string()}, stream_(open_input(path)) {}

  bool at_end() { return stream_.peek() == std::ifstream::traits_type::eof() && !stream_.bad(); }

  // Valid until the next read.
  std::string_view bytes(std::size_t count) {
    if (buffer_.size() < count) buffer_.resize(count);
    if (stream_.read(buffer_.data(), static_cast<std::streamsize>(count))) return {buffer_.data(), count};
    if (stream_.bad()) throw InputError(file_, "reading failed; check the file system");
    throw CutShort();
  }

  void skip(std::size_t count) {
    if (count == 0) return;
    stream_.seekg(static_cast<std::streamoff>(count) - 1, std::ios::cur);
    bytes(1);  // a seek alone may pass the end
  }

  std::uint32_t word() { return xdr_word(bytes(kXdrWord).data()); }
  double real(std::size_t size) { return xdr_real(bytes(size).data(), size); }

  void read(std::span<Vec3d> vectors, std::size_t size) {
    const char* at = bytes(3 * size * vectors.size()).data();
    for (Vec3d& vector : vectors) {
      vector = {xdr_real(at, size), xdr_real(at + size, size), xdr_real(at + 2 * size, size)};
      at += 3 * size;
    }
  }

 private:
  Location file_;
  std::ifstream stream_;
  std::string buffer_;
};

}  // namespace tessera
