#include "formats/line_reader.hpp"

#include <system_error>

#include "formats/opened_inputs.hpp"

namespace tessera {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

}  // namespace

std::ifstream open_input(const std::filesystem::path& path) {
  const Location file{path.string()};
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(path, error);
  if (error) throw InputError(file, "cannot be opened (" + error.message() + "); check the path");
  // A pipe or a device could keep us waiting for ever.
  if (!std::filesystem::is_regular_file(status)) throw InputError(file, "is not a regular file; check the path");
  std::ifstream stream(path, std::ios::binary);
  if (!stream) throw InputError(file, "cannot be opened; check its permissions");
  OpenedInputs::note(path);
  return stream;
}

LineReader::LineReader(const std::filesystem::path& path) : stream_(open_input(path)), where_{path.string()} {}

bool LineReader::advance() {
  if (!std::getline(stream_, line_)) {
    if (stream_.bad()) fail("reading failed after this line; check the file system");
    return false;
  }
  if (++where_.line == 1 && line_.starts_with(kByteOrderMark)) line_.erase(0, kByteOrderMark.size());
  while (line_.ends_with('\r')) line_.pop_back();
  if (line_.find('\0') != std::string::npos) fail("this is not plain text; give an uncompressed ASCII or UTF-8 file");
  if (line_.find('\r') != std::string::npos) fail("a carriage return is inside the line; end lines with LF or CRLF");
  return true;
}

}  // namespace tessera
