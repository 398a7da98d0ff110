#include "formats/gromacs/preprocessor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include "formats/gromacs/macros.hpp"
#include "formats/line_reader.hpp"
#include "formats/text.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxIncludeDepth = 32;
constexpr int kMaxIncludes = 100'000;
constexpr std::size_t kMaxTotalBytes = std::size_t{1} << 31;

// The first word, and what follows it.
std::pair<std::string_view, std::string_view> split_off_word(std::string_view text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t\"<"));
  return {word, trim(text.substr(word.size()))};
}

struct Condition {
  Location opened_at;
  bool enclosing_is_active;
  bool holds;
  bool in_else = false;
};

struct OpenFile {
  explicit OpenFile(const fs::path& file) : path(file), name(std::make_shared<std::string>(file)), reader(file) {}

  [[nodiscard]] bool is_active() const {
    return conditions.empty() || (conditions.back().enclosing_is_active && conditions.back().holds);
  }

  fs::path path;
  std::shared_ptr<const std::string> name;
  LineReader reader;
  std::vector<Condition> conditions;
};

class Preprocessor {
 public:
  Preprocessor(const PreprocessorOptions& options, Messages& messages) : options_(&options), messages_(&messages) {}

  std::vector<Section> run(const fs::path& path) {
    for (const auto& [name, value] : options_->macros) macros_.define(name, value);
    files_.emplace_back(path);
    while (!files_.empty()) {
      if (file().reader.advance()) {
        take_line(trim(file().reader.line()));
      } else {
        close_file();
      }
    }
    for (const auto& [name, value] : options_->macros) {
      if (!macros_.is_unused(name)) continue;
      messages_->object(Check::kUnusedDefine, options_->macros_given_at,
                        fmt::format("the topology does not use -D{}; check its spelling", name));
    }
    return std::move(sections_);
  }

 private:
  OpenFile& file() { return files_.back(); }
  [[noreturn]] void fail(const std::string& message) const { files_.back().reader.fail(message); }

  void count_bytes(std::size_t bytes) {
    total_bytes_ += bytes;
    if (total_bytes_ > kMaxTotalBytes) fail("the topology grows past 2 GiB here; define each molecule type once");
  }

  void take_line(std::string_view text) {
    count_bytes(text.size() + 1);
    if (text.starts_with('#')) {
      obey(trim(before(';', text).substr(1)));
    } else if (file().is_active()) {
      join_line(text);
    }
  }

  // As in grompp, lines are joined before comments go, so a backslash also continues a comment.
  void join_line(std::string_view text) {
    if (pending_.text.empty()) pending_ = {{}, file().name, file().reader.where().line};
    if (pending_has_comment_ && !before(';', text).empty()) {
      messages_->object(Check::kIgnoredInput, file().reader.where(),
                        "this line is a comment, since the comment above ends in a backslash; remove that, or start "
                        "this line with ';'");
    }
    if (!pending_has_comment_) pending_.text += text;
    pending_has_comment_ |= text.find(';') != std::string_view::npos;
    if (!text.ends_with('\\')) {
      finish_line();
    } else if (!pending_has_comment_) {
      pending_.text.back() = ' ';
    }
  }

  void finish_line() {
    TopologyLine line{std::string(before(';', pending_.text)), pending_.file, pending_.number};
    pending_.text.clear();
    pending_has_comment_ = false;
    const std::size_t written_bytes = line.text.size();
    macros_.expand(line);
    if (line.text.size() > written_bytes) count_bytes(line.text.size() - written_bytes);
    if (line.text.starts_with('[')) {
      start_section(std::move(line));
    } else if (!line.text.empty() && !sections_.empty()) {
      line.asks_for_leap_order = macros_.test("_FF_AMBER_LEAP_ATOM_REORDERING");
      sections_.back().lines.push_back(std::move(line));
    }
  }

  void start_section(TopologyLine header) {
    if (header.text.find(']') == std::string::npos) header.fail("the directive has no closing ']'; add it");
    const std::vector<std::string_view> rest = split_words(after(']', header.text));
    if (std::ranges::any_of(rest, [](std::string_view word) { return word[0] == '#' || parse_real(word); })) {
      messages_->object(Check::kIgnoredInput, header.where(),
                        "the data after the directive is ignored; give it a line of its own");
    } else if (!rest.empty()) {
      messages_->warn(header.where(), "the text after the directive is ignored");
    }
    std::string directive = plain_spelling(before(']', after('[', header.text)));
    sections_.push_back({std::move(directive), std::move(header), {}});
  }

  void obey(std::string_view text) {
    const auto [command, argument] = split_off_word(text);
    if (command == "ifdef" || command == "ifndef") {
      const std::string_view name = macro_name(argument);
      const bool defined = file().is_active() && macros_.test(name);
      file().conditions.push_back({file().reader.where(), file().is_active(), defined == (command == "ifdef")});
    } else if (command == "else" || command == "endif") {
      end_branch(command);
    } else if (command == "if" || command == "elif") {
      fail(fmt::format("topologies have no #{}; use #ifdef, #ifndef and #else", command));
    } else if (file().is_active()) {
      obey_if_active(command, argument);
    }
  }

  void obey_if_active(std::string_view command, std::string_view argument) {
    if (command == "include") {
      include(argument);
    } else if (command == "define") {
      macros_.define(macro_name(argument), split_off_word(argument).second);
    } else if (command == "undef") {
      macros_.undefine(macro_name(argument));
    } else if (command == "error") {
      fail(fmt::format("the topology says #error {}", argument));
    } else {
      fail(fmt::format("{} is not a preprocessor command; start a comment with ';'", excerpt(command)));
    }
  }

  [[nodiscard]] std::string_view macro_name(std::string_view argument) const {
    const std::string_view name = split_off_word(argument).first;
    if (name.empty()) fail("the macro's name is missing; add it");
    return name;
  }

  void end_branch(std::string_view command) {
    std::vector<Condition>& conditions = file().conditions;
    if (conditions.empty()) fail(fmt::format("#{} has no #ifdef or #ifndef in this file; remove it", command));
    if (command == "endif") {
      conditions.pop_back();
    } else {
      if (std::exchange(conditions.back().in_else, true)) fail("this is the condition's second #else; remove it");
      conditions.back().holds = !conditions.back().holds;
    }
  }

  void include(std::string_view argument) {
    const std::size_t end = argument.find_first_of("\">", 1);
    if (argument.find_first_of("\"<") != 0 || end == std::string_view::npos) fail("write #include \"FILE\"");
    const fs::path path = locate(argument.substr(1, end - 1));
    // A file may include itself under a condition, so only the depth tells a cycle.
    if (files_.size() > kMaxIncludeDepth) {
      fail(fmt::format("includes nest over {} deep; break the include cycle through {}", kMaxIncludeDepth,
                       path.filename().string()));
    }
    if (++includes_ > kMaxIncludes) fail(fmt::format("there are over {} includes; merge some files", kMaxIncludes));
    files_.emplace_back(path);
  }

  [[nodiscard]] fs::path locate(std::string_view name) const {
    std::vector<fs::path> folders{files_.back().path.parent_path()};
    folders.insert(folders.end(), options_->folders.begin(), options_->folders.end());
    std::vector<std::string> tried;
    for (const fs::path& folder : folders) {
      std::error_code unreadable;
      if (fs::is_regular_file(folder / name, unreadable)) return folder / name;
      tried.push_back(folder.empty() ? "." : folder.string());
    }
    fail(fmt::format("cannot find \"{}\" in {}; put it beside this file, or add its folder to GMXLIB", name,
                     fmt::join(tried, ", ")));
  }

  void close_file() {
    if (!pending_.text.empty()) finish_line();
    if (!file().conditions.empty()) {
      throw InputError(file().conditions.back().opened_at, "this condition has no #endif in its file; add one");
    }
    files_.pop_back();
  }

  const PreprocessorOptions* options_;
  Messages* messages_;
  std::vector<OpenFile> files_;
  Macros macros_;
  TopologyLine pending_;  // while backslashes continue it
  bool pending_has_comment_ = false;
  std::vector<Section> sections_;
  std::size_t total_bytes_ = 0;
  int includes_ = 0;
};

}  // namespace

std::vector<Section> preprocess(const fs::path& path, const PreprocessorOptions& options, Messages& messages) {
  return Preprocessor(options, messages).run(path);
}

}  // namespace tessera
