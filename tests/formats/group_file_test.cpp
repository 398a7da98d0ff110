#include "formats/amber/group_file.hpp"

#include <random>

#include "tests/formats/folder_case.hpp"

namespace tessera {
namespace {

using Words = std::vector<std::string>;

class GroupFile : public FolderCase {
 public:
  [[nodiscard]] std::vector<amber::GroupLine> lines() const {
    write("groups", text);
    return amber::read_group_file(folder / "groups");
  }

  [[nodiscard]] Inputs read() const override {
    static_cast<void>(lines());
    return {};
  }

  std::string text = "\xEF\xBB\xBF# two\r\n\r\n-O -i 'my run.in'\t-o a#1 # the first\r\n  -i \"it's\"";
};

TEST_F(GroupFile, IsReadAsUsersSaveIt) {
  const std::vector<amber::GroupLine> found = lines();
  ASSERT_EQ(found.size(), 2);
  EXPECT_EQ(found[0].words, (Words{"-O", "-i", "my run.in", "-o", "a#1"}));
  EXPECT_EQ(found[1].words, (Words{"-i", "it's"}));
  EXPECT_EQ(found[1].where.line, 4);
}

TEST_F(GroupFile, NamesTheLineOfAMistake) {
  using namespace std::string_view_literals;
  expect_errors(text, {{"run.in'", "run.in", "groups:3: this quote is not closed"},
                       {"-O", "-\0"sv, "groups:3: this is not plain text"}});
}

TEST_F(GroupFile, GivesBackAnyWordsThatWereQuoted) {
  constexpr std::string_view kLetters = "ab-# \t'\xC3\xA9\\";
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<Words> written(1 + random() % 4);
    text.clear();
    for (Words& words : written) {
      words.resize(1 + random() % 5);
      for (std::string& word : words) {
        for (auto length = random() % 6; length > 0; --length) word += kLetters[random() % kLetters.size()];
        text += fmt::format("\"{}\"{}", word, random() % 2 == 0 ? " " : "\t ");
      }
      text += random() % 2 == 0 ? "\n" : "# \"\r\n\n";
    }
    std::vector<Words> found;
    for (const amber::GroupLine& line : lines()) found.push_back(line.words);
    ASSERT_EQ(found, written) << text;
  }
}

}  // namespace
}  // namespace tessera
