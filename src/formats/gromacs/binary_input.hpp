// The big-endian contents of a .tpr or .cpt file. No count in it is believed unless the bytes are there.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/box.hpp"
#include "core/error.hpp"

namespace tessera {

// All functions throw InputError.
class BinaryInput {
 public:
  explicit BinaryInput(const std::filesystem::path& path);

  [[nodiscard]] const Location& file() const { return file_; }
  [[nodiscard]] std::size_t left() const { return bytes_.size() - at_; }
  [[nodiscard]] std::size_t real_size() const { return real_size_; }
  void set_real_size(std::int64_t size);

  std::string_view bytes(std::uint64_t count);
  std::uint64_t whole(std::size_t size);
  int integer() { return static_cast<int>(whole(4)); }
  std::int64_t long_integer() { return static_cast<std::int64_t>(whole(8)); }
  // From 0 up to, but without, `end`.
  int index(std::size_t end);
  // Of the items that follow, which take at least `item_size` bytes each.
  std::size_t count(std::size_t item_size);
  std::vector<int> integers(std::size_t count);
  // Finite, and within what text files may hold.
  double real(std::size_t size);
  double real() { return real(real_size_); }
  // The shortest decimal that rounds to the stored value, which is the one that the user wrote.
  std::string real_text(std::size_t size);
  std::vector<Vec3d> vectors(std::size_t count);
  Box box();
  void skip_integers(std::uint64_t count) { bytes(4 * count); }
  void skip_reals(std::uint64_t count) { bytes(real_size_ * count); }

  // XDR's has a short length and is padded; the body of a .tpr has a long length and no padding.
  std::string_view xdr_text();
  std::string_view packed_text() { return bytes(whole(8)); }
  bool packed_flag() { return whole(1) != 0; }

  [[noreturn]] void damaged(std::string_view sign) const;
  [[noreturn]] void refuse(std::string_view feature) const;

 private:
  Location file_;
  std::string bytes_;
  std::size_t at_ = 0;
  std::size_t real_size_ = sizeof(float);
};

}  // namespace tessera
