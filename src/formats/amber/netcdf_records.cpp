// check_classic_layout only says yes or no, so it is asked about sparse copies of the header with other counts and
// sizes.
#include "formats/amber/netcdf_records.hpp"

#include <algorithm>

#include "formats/amber/netcdf_layout.hpp"
#include "formats/file_kind.hpp"
#include "formats/files/big_endian.hpp"
#include "formats/files/memory_file.hpp"
#include "formats/line_reader.hpp"
#include "formats/text_file.hpp"

namespace tessera::netcdf {

std::optional<Records> classic_records(const std::filesystem::path& path) {
  constexpr std::size_t kCountOffset = 4;
  constexpr std::size_t kMostHeaderBytes = 1 << 20;
  if (!begins_with(path, kClassicNetcdfMagic)) return std::nullopt;
  std::string head(kMostHeaderBytes, '\0');
  open_input(path).read(head.data(), std::ssize(head));
  const std::uint64_t size = std::filesystem::file_size(path);
  const int count_bytes = head[3] == 5 ? 8 : 4;
  std::uint64_t counted = 0;
  for (const char byte : head.substr(kCountOffset, count_bytes))
    counted = counted << 8U | static_cast<unsigned char>(byte);

  const MemoryFile memory;
  const auto holds = [&](std::uint64_t records, std::uint64_t bytes) {
    BigEndian count;
    count.word(records, count_bytes);
    TextFile(memory.path())
        .write(std::string_view(head.replace(kCountOffset, count_bytes, count.bytes())).substr(0, size));
    std::filesystem::resize_file(memory.path(), bytes);
    try {
      check_classic_layout(memory.path());
      return true;
    } catch (const InputError&) {
      return false;
    }
  };
  if (!holds(0, size)) {
    check_classic_layout(path);  // which names the fault, unless the header is longer than the copy
    return Records{counted, false};
  }
  std::uint64_t whole = 0;
  for (std::uint64_t most = std::min(counted, size); whole < most;) {
    const std::uint64_t middle = most - (most - whole) / 2;
    if (holds(middle, size)) {
      whole = middle;
    } else {
      most = middle - 1;
    }
  }
  return Records{whole, whole < counted || (whole > 0 && holds(whole, size - 1))};
}

}  // namespace tessera::netcdf
