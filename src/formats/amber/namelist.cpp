#include "formats/amber/namelist.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "formats/line_reader.hpp"
#include "formats/text.hpp"

namespace tessera::amber {
namespace {

constexpr std::string_view kEndsAWord = " \t,=/!&$'\"";

bool is_comment(std::string_view text) { return text.starts_with('!') || text.starts_with('#'); }
bool is_delimiter(std::string_view text) { return text.starts_with('&') || text.starts_with('$'); }

bool is_stray_end(std::string_view line) { return lists_word("/ &end $end", before('!', line)); }

class NamelistParser {
 public:
  explicit NamelistParser(const std::filesystem::path& path) : reader_(path) {}

  NamelistFile parse() {
    NamelistFile file;
    while (next_line()) {
      if (rest_.empty() || is_comment(rest_) || is_stray_end(rest_)) continue;
      if (is_delimiter(rest_) && rest_.size() > 1 && is_letter(rest_[1])) {
        file.namelists.push_back(parse_namelist());
      } else {
        file.other_lines.push_back({std::string(rest_), reader_.where()});
      }
    }
    return file;
  }

 private:
  bool next_line() {
    const bool has_line = reader_.advance();
    rest_ = has_line ? trim(reader_.line()) : "";
    return has_line;
  }

  Namelist parse_namelist() {
    rest_.remove_prefix(1);
    Namelist list{to_lower(take_word()), reader_.where(), {}};
    while (!take_end(list)) {
      if (rest_.front() == '=') reader_.fail("this '=' has no key before it; write KEY = VALUE");
      const bool is_quoted = rest_.front() == '\'' || rest_.front() == '"';
      const Location where = reader_.where();
      std::string word = is_quoted ? take_quoted() : take_word();
      skip_separators(list);
      if (!is_quoted && rest_.starts_with('=')) {
        rest_.remove_prefix(1);
        list.assignments.push_back({to_lower(word), {}, where});
      } else if (list.assignments.empty()) {
        throw InputError(
            where, fmt::format("{} is not a setting; write KEY = VALUE, or start a comment with '!'", excerpt(word)));
      } else {
        list.assignments.back().values.push_back(std::move(word));
      }
    }
    std::erase_if(list.assignments, [](const Assignment& assignment) { return assignment.values.empty(); });
    return list;
  }

  // Moves on to the next word or mark, on whichever line.
  void skip_separators(const Namelist& list) {
    for (;;) {
      rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(" \t,")));
      if (!rest_.empty() && !is_comment(rest_)) return;
      if (!next_line()) fail_unclosed(list);
    }
  }

  bool take_end(const Namelist& list) {
    skip_separators(list);
    const bool is_slash = rest_.starts_with('/');
    if (!is_slash && !is_delimiter(rest_)) return false;
    rest_.remove_prefix(1);
    if (!is_slash) {
      if (const std::string word = to_lower(take_word()); !word.empty() && word != "end") fail_unclosed(list);
    }
    // Fortran drops the rest of the line, which would lose a setting without a word.
    if (const std::string_view lost = before('#', before('!', rest_)); lost.find('=') != std::string_view::npos) {
      reader_.fail(fmt::format("{} follows the end of the namelist; move it, or remove the end mark", excerpt(lost)));
    }
    return true;
  }

  [[noreturn]] static void fail_unclosed(const Namelist& list) {
    throw InputError(list.where, fmt::format("the namelist {} is not closed; end it with '/'", excerpt(list.name)));
  }

  std::string take_word() {
    const std::string_view word = rest_.substr(0, rest_.find_first_of(kEndsAWord));
    rest_.remove_prefix(word.size());
    return std::string(word);
  }

  // A string may go on over lines, and a doubled quote stands for itself.
  std::string take_quoted() {
    const Location start = reader_.where();
    const char quote = rest_.front();
    std::string text;
    for (rest_.remove_prefix(1);; rest_.remove_prefix(1)) {
      while (rest_.find(quote) == std::string_view::npos) {
        text += rest_;
        if (!next_line()) throw InputError(start, "a quote is opened here and never closed; close it");
      }
      text += take_until(quote, rest_);
      if (!rest_.starts_with(quote)) return text;
      text += quote;
    }
  }

  LineReader reader_;
  std::string_view rest_;  // of the current line
};

}  // namespace

NamelistFile read_namelists(const std::filesystem::path& path) { return NamelistParser(path).parse(); }

}  // namespace tessera::amber
