#include "formats/amber/group_file.hpp"

#include <string_view>
#include <utility>

#include "formats/line_reader.hpp"
#include "formats/text.hpp"

namespace tessera::amber {
namespace {

std::vector<std::string> words_of(const LineReader& reader) {
  std::vector<std::string> words;
  for (std::string_view rest = trim(reader.line()); !rest.empty() && rest.front() != '#'; rest = trim(rest)) {
    const bool is_quoted = rest.front() == '"' || rest.front() == '\'';
    const std::size_t end = is_quoted ? rest.find(rest.front(), 1) : rest.find_first_of(" \t");
    if (is_quoted && end == std::string_view::npos) reader.fail("this quote is not closed; close it on the same line");
    words.emplace_back(is_quoted ? rest.substr(1, end - 1) : rest.substr(0, end));
    rest.remove_prefix(end == std::string_view::npos ? rest.size() : end + 1);
  }
  return words;
}

}  // namespace

std::vector<GroupLine> read_group_file(const std::filesystem::path& path) {
  std::vector<GroupLine> lines;
  for (LineReader reader(path); reader.advance();) {
    if (std::vector<std::string> words = words_of(reader); !words.empty())
      lines.push_back({reader.where(), std::move(words)});
  }
  return lines;
}

}  // namespace tessera::amber
