// What every text file must survive, and the topology's preprocessor.
#include <array>
#include <random>

#include "tests/formats/input_case.hpp"
#include "tests/formats/scoped_variable.hpp"

namespace tessera {
namespace {

std::string with_each(std::string_view text, char old_character, std::string_view new_text) {
  std::string result;
  for (const char c : text) result += c == old_character ? new_text : std::string_view(&c, 1);
  return result;
}

class TextFiles : public InputCase {
 public:
  void SetUp() override {
    InputCase::SetUp();
    replace(top, "N  CT 1 0.14 3000", "N CT 1 \\\n 0.14 3000");
    mdp += "comm-grps = Pair\ndt = 0.002\n";
    ndx = "[ Pair ]\n1 12\n";
  }

  std::array<std::string*, 4> texts() { return {&top, &gro, &mdp, &ndx.value()}; }

  void expect_clean_result() const {
    const Inputs inputs = read();
    EXPECT_EQ(inputs.system.atom_count(), 12);
    EXPECT_EQ(inputs.system.molecule_types[0].bonds[1].parameters.stiffness, 3000);
    EXPECT_EQ(inputs.state.box.vectors[2].z, 5);
    EXPECT_TRUE(inputs.state.velocities.empty());
    EXPECT_EQ(inputs.parameters.time_step, 0.002);
    EXPECT_EQ(inputs.parameters.motion_removal.value().groups.of_atom.back(), 0);
    EXPECT_TRUE(inputs.warnings.empty() && inputs.objections.empty());
  }
};

TEST_F(TextFiles, MayEndLinesWithCrlf) {
  for (std::string* text : texts()) *text = with_each(*text, '\n', "\r\n");
  expect_clean_result();
}

TEST_F(TextFiles, MayHaveTrailingBlanks) {
  for (std::string* text : texts()) *text = with_each(*text, '\n', " \t \n");
  expect_clean_result();
}

TEST_F(TextFiles, MayUseTabs) {
  for (std::string* text : {&top, &mdp, &ndx.value()}) *text = with_each(*text, ' ', "\t");
  expect_clean_result();
}

TEST_F(TextFiles, MayLackTheLastNewline) {
  for (std::string* text : texts()) text->pop_back();
  expect_clean_result();
}

TEST_F(TextFiles, MayStartWithAByteOrderMark) {
  for (std::string* text : texts()) text->insert(0, "\xEF\xBB\xBF");
  expect_clean_result();
}

TEST_F(TextFiles, MayHaveCommentsInAnyEncoding) {
  for (std::string* text : {&top, &mdp, &ndx.value()}) text->insert(0, "; \xC5 \xC3\x85\n");
  expect_clean_result();
}

TEST_F(TextFiles, AreNotBinaryAndDoNotEndLinesWithCrAlone) {
  using namespace std::string_view_literals;
  expect_errors(mdp, {{"PME", "P\0M\0E"sv, "a.mdp:1: this is not plain text"},
                      {"PME\n", "PME ; comment\r", "a.mdp:1: a carriage return is inside the line"}});
}

TEST_F(TextFiles, MustExistAndBeRegular) {
  const auto error_for = [&](const std::filesystem::path& path) -> std::string {
    try {
      read_inputs({path, path, path, {}, {}, {}}, purpose);
      return "";
    } catch (const InputError& error) {
      return error.what();
    }
  };
  EXPECT_TRUE(contains(error_for(folder / "absent"), "absent: cannot be opened"));
  EXPECT_TRUE(contains(error_for(folder), "is not a regular file"));
}

TEST_F(TextFiles, AreNoticedWhenSwappedOrEmpty) {
  const std::array names{"a.top", "a.gro", "a.mdp", "a.ndx"};
  for (std::size_t slot = 0; slot < names.size(); ++slot) {
    const std::string right = *texts()[slot];
    for (std::size_t other = 0; other < names.size(); ++other) {
      if (other == slot && texts()[slot] == &mdp) continue;  // all defaults, as in grompp
      *texts()[slot] = other == slot ? "" : *texts()[other];
      EXPECT_TRUE(contains(error(), names[slot])) << "given " << names[other];
    }
    *texts()[slot] = right;
  }
}

TEST_F(TextFiles, GiveAResultOrALocatedErrorAfterRandomDamage) {
  constexpr std::string_view kCharacters = "0123456789-+.e #;[]\\=\nX";
  std::mt19937 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    std::string& text = *texts()[trial % 4];
    const std::string clean = text;
    const std::size_t position = random() % text.size();
    const std::size_t removed = random() % 8 == 0 ? text.size() : random() % 3;
    text.replace(position, removed, random() % 3, kCharacters[random() % kCharacters.size()]);
    const std::string message = error();
    ASSERT_TRUE(message.empty() || message.starts_with(folder.string())) << message;
    text = clean;
  }
}

class Preprocessing : public InputCase {
 public:
  // Puts `text` before the topology, whose first bond then has the stiffness K.
  void prepend(std::string_view text) {
    replace(top, "0.10 4000", "0.10 K");
    top.insert(0, text);
  }

  [[nodiscard]] double k() const { return read().system.molecule_types[0].bonds[0].parameters.stiffness; }
};

TEST_F(Preprocessing, NestsConditions) {
  prepend(R"(#define A
#define B
#undef B
#ifdef A
  # ifndef B ; blanks and comments are fine
    #define K 1
  #else
    #define K 2
  #endif
#else
  #include "absent.itp"
  #ifdef B
  #else
    #define K 3
  #endif
#endif
)");
  EXPECT_EQ(k(), 1);
}

TEST_F(Preprocessing, ReplacesWholeWordsByNumbersOrLists) {
  prepend("#define K 7 ; comment\n#define C 99\n#define torsion 180 -K 2\n#define torsion_2 0 0 0\n");
  replace(top, "1 2 3 4 9", "1 2 3 4 9 torsion");
  EXPECT_EQ(k(), 7);
  EXPECT_EQ(read().system.molecule_types[0].torsions.at(0).parameters.amplitude, -7);
}

TEST_F(Preprocessing, TakesMacrosFromTheMdpAndObjectsToUnusedOnes) {
  prepend("#ifdef FLAG\n#endif\n");
  mdp += "define = -DK=12.5 -DFLAG -DPOSRSE\n";
  EXPECT_EQ(k(), 12.5);
  EXPECT_TRUE(fails_only(read(), Check::kUnusedDefine, "a.mdp:2: the topology does not use -DPOSRSE"));
}

TEST_F(Preprocessing, SkipsABanner) {
  prepend("****\n* Please cite [1] *\n****\n#define K 5\n");
  EXPECT_EQ(k(), 5);
}

TEST_F(Preprocessing, ContinuesACommentAsGromppDoesButObjects) {
  replace(top, "4 5 1\n", "; C:\\\n4 5 1\n");
  const Inputs inputs = read();
  EXPECT_EQ(inputs.system.molecule_types[0].bonds.size(), 3);
  EXPECT_TRUE(fails_only(inputs, Check::kIgnoredInput, "a.top:32: this line is a comment"));
}

TEST_F(Preprocessing, WarnsOfTextAfterADirective) {
  replace(top, "[ bonds ]", "[bonds] of the peptide");
  EXPECT_TRUE(is_one_message(read().warnings, "a.top:27: the text after the directive"));
  replace(top, "of the peptide\n", "");
  EXPECT_TRUE(fails_only(read(), Check::kIgnoredInput, "a.top:27: the data after the directive"));
}

TEST_F(Preprocessing, SearchesFoldersInOrder) {
  prepend("#include \"test.ff/forcefield.itp\"\n");
  mdp += fmt::format("include = -I{}/included\n", folder.string());
  const ScopedVariable library("GMXLIB", fmt::format("{0}/first::{0}/second", folder.string()));
  const ScopedVariable data("GMXDATA", folder / "data");
  const ScopedVariable path("PATH", folder / "prefix/bin");
  write("prefix/bin/gmx", "");
  EXPECT_TRUE(contains(error(), fmt::format("a.top:1: cannot find \"test.ff/forcefield.itp\" in {0}, {0}/included, "
                                            "{0}/first, {0}/second, {0}/data/top,",
                                            folder.string())));

  int rank = 0;
  for (const std::string place : {"prefix/share/gromacs/top", "data/top", "second", "first", "included", "."}) {
    write(place + "/test.ff/forcefield.itp", "#include <beside.itp>\n");
    write(place + "/test.ff/beside.itp", fmt::format("#define K {}\n", ++rank));
    EXPECT_EQ(k(), rank) << place;
  }
}

TEST_F(Preprocessing, LocatesErrorsInIncludedFiles) {
  write("bad.itp", "\n[ bonds ]\n1 6 1\n");
  expect_errors(top, {{"; more terms", "#include \"bad.itp\"", "bad.itp:3: the atom in column 2 is '6'"}});
}

TEST_F(Preprocessing, StopsIncludesAndMacrosThatMultiply) {
  std::string macros;
  for (int level = 0; level < 12; ++level) {
    const std::string next = fmt::format("M{}", level + 1);
    macros += fmt::format("#define M{0} {1} {1} {1} {1}\n", level, next);
    write(fmt::format("M{}", level), with_each("....", '.', "#include \"" + next + "\"\n"));
  }
  write("M12", "");
  macros += "M0";
  expect_errors(top, {{"; more types", macros, "a.top:21: the line grows past 1 MiB"},
                      {"; more types", "#include \"M0\"", "there are over 100000 includes"}});
}

TEST_F(Preprocessing, RejectsMistakes) {
  write("loop.itp", "#include \"loop.itp\"\n");
  expect_errors(top, {
                         {"; more types", "#include \"loop.itp\"", "loop.itp:1: includes nest over 32 deep"},
                         {"; more types", "#include loop.itp", "a.top:9: write #include \"FILE\""},
                         {"; more types", "#ifdef A", "a.top:9: this condition has no #endif"},
                         {"; more types", "#ifdef", "a.top:9: the macro's name is missing"},
                         {"; more types", "#endif", "a.top:9: #endif has no #ifdef"},
                         {"; more types", "#ifdef A\n#else\n#else", "a.top:11: this is the condition's second #else"},
                         {"; more types", "#if 0", "a.top:9: topologies have no #if"},
                         {"; more types", "# remark", "a.top:9: 'remark' is not a preprocessor command"},
                         {"; more types", "#error too old", "a.top:9: the topology says #error too old"},
                         {"; more types", "#define A A\nA", "a.top:10: macros nest over 16 deep"},
                         {"[ bonds ]", "[ bonds", "a.top:27: the directive has no closing"},
                     });
}

}  // namespace
}  // namespace tessera
