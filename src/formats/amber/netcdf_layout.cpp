#include "formats/amber/netcdf_layout.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "formats/file_kind.hpp"
#include "formats/line_reader.hpp"

namespace tessera::netcdf {
namespace {

// Walks a header of the variants CDF-1, CDF-2 and CDF-5. Sizes are doubles, which cannot wrap around.
class Header {
 public:
  explicit Header(const std::filesystem::path& path)
      : where_{path.string()},
        stream_(open_input(path)),
        size_(static_cast<double>(std::filesystem::file_size(path))) {}

  std::optional<Records> walk(bool may_lack_records) {
    std::array<char, 4> magic{};
    stream_.read(magic.data(), magic.size());
    if (!std::string_view(magic.data(), magic.size()).starts_with(kClassicNetcdfMagic)) return std::nullopt;
    count_bytes_ = magic[3] == 5 ? 8 : 4;
    const double records = count();

    std::vector<double> dimensions;
    for_each_entry([&](const std::string& /*name*/) { dimensions.push_back(count()); });
    skip_attributes();
    double record_bytes = 0;
    double first_record = std::numeric_limits<double>::max();
    std::vector<RecordVariable> variables;
    for_each_entry([&](const std::string& name) {
      double values = 1;
      bool has_records = false;
      for (auto rank = static_cast<std::int64_t>(within_file(count())); rank > 0; --rank) {
        const double id = count();
        if (id >= static_cast<double>(dimensions.size())) fail();
        const double length = dimensions[static_cast<std::size_t>(id)];
        has_records |= length == 0;
        values *= std::max(length, 1.0);
      }
      skip_attributes();
      const double bytes = values * value_bytes();
      count();
      const double start = number(magic[3] == 1 ? 4 : 8);
      if (has_records) {
        variables.push_back({name, bytes});
        record_bytes += bytes;
        first_record = std::min(first_record, start);
      } else {
        within_file(start + bytes);
      }
    });
    if (record_bytes == 0) return Records{0, false};
    if (first_record > size_) variables.clear();
    first_record = std::min(first_record, size_);
    if (!may_lack_records) within_file(first_record + records * record_bytes);
    const double whole = std::min(records, std::floor((size_ - first_record) / record_bytes));
    const double end = whole > 0 ? first_record + whole * record_bytes : first_record;
    return Records{static_cast<std::size_t>(whole), whole < records || end < size_, static_cast<std::uint64_t>(end),
                   std::move(variables)};
  }

 private:
  [[noreturn]] void fail() const {
    throw InputError(where_, "the NetCDF file ends before its data does; is it damaged or truncated?");
  }

  double within_file(double bytes) const {
    if (bytes > size_) fail();
    return bytes;
  }

  double number(int bytes) {
    double value = 0;
    while (bytes-- > 0) value = 256 * value + stream_.get();
    if (!stream_) fail();
    return value;
  }

  double count() { return number(count_bytes_); }
  void skip(double bytes) {
    stream_.seekg((static_cast<std::streamoff>(within_file(bytes)) + 3) / 4 * 4, std::ios::cur);
  }

  std::string name() {
    std::string text(static_cast<std::size_t>(within_file(count())), ' ');
    stream_.read(text.data(), std::ssize(text));
    stream_.seekg(-std::ssize(text) & 3, std::ios::cur);
    return text;
  }

  double value_bytes() {
    constexpr std::array kBytesOfType{0, 1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
    const double type = number(4);
    if (type >= kBytesOfType.size()) fail();
    return kBytesOfType[static_cast<std::size_t>(type)];
  }

  // A list is a tag and a count, and each entry begins with its name.
  template <class ReadRest>
  void for_each_entry(ReadRest read_rest) {
    number(4);
    for (auto left = static_cast<std::int64_t>(within_file(count())); left > 0; --left) {
      read_rest(name());
    }
  }

  void skip_attributes() {
    for_each_entry([&](const std::string& /*name*/) {
      const double bytes = value_bytes();
      skip(bytes * count());
    });
  }

  Location where_;
  std::ifstream stream_;
  double size_;
  int count_bytes_ = 4;
};

}  // namespace

void check_classic_layout(const std::filesystem::path& path) { Header(path).walk(/*may_lack_records=*/false); }

std::optional<Records> classic_records(const std::filesystem::path& path) {
  return Header(path).walk(/*may_lack_records=*/true);
}

}  // namespace tessera::netcdf
