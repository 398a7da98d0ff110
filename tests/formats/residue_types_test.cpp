#include "formats/gromacs/residue_types.hpp"

#include <algorithm>
#include <map>
#include <random>

#include "formats/text.hpp"
#include "tests/formats/input_case.hpp"
#include "tests/formats/scoped_variable.hpp"

namespace tessera {
namespace {

constexpr std::string_view kTypes = "GLY Protein\nALA Protein\nSOL Water\nNA Ion\n";

// The peptide's last two atoms are of a residue that a stock GROMACS lacks.
class ResidueTypesFile : public InputCase {
 public:
  void SetUp() override {
    InputCase::SetUp();
    for (int atom = 0; atom < 2; ++atom) replace(top, "8 ALA", "8 SEP");
    mdp += "nstxout-compressed = 1\ncompressed-x-grps = Protein\n";
  }

  [[nodiscard]] Inputs read_with(std::string_view more_types) const {
    write("library/residuetypes.dat", fmt::format("{}{}", kTypes, more_types));
    const ScopedVariable library("GMXLIB", folder / "library");
    return read();
  }
};

TEST_F(ResidueTypesFile, DecidesTheDefaultGroups) {
  const Inputs inputs = read_with("sep\tprotein ; phosphoserine\r\nSEP Other\n");
  EXPECT_EQ(inputs.parameters.compressed.atoms, (std::vector{0, 1, 2, 3, 4}));
  EXPECT_EQ(inputs.parameters.compressed.former_atoms, (std::vector{0, 1, 2}));
  EXPECT_EQ(std::ranges::count(inputs.notes, "compressed-x-grps: Protein has 5 atoms"), 1);
  EXPECT_EQ(inputs.corrections.at(0).part, part::kGroups);
}

TEST_F(ResidueTypesFile, CorrectsNothingWhereTheGroupsStay) {
  for (const char* more_types : {"", "SEP Lipid\n"}) {
    const Inputs inputs = read_with(more_types);
    EXPECT_EQ(inputs.parameters.compressed.atoms, (std::vector{0, 1, 2}));
    EXPECT_TRUE(inputs.corrections.empty() && inputs.parameters.compressed.former_atoms.empty());
  }
}

TEST_F(ResidueTypesFile, MayHaveTypesOfItsOwn) {
  overrides = {"compressed-x-grps=lipid"};
  EXPECT_EQ(read_with("SEP Lipid\n").parameters.compressed.atoms, (std::vector{3, 4}));
}

TEST_F(ResidueTypesFile, FailsACheckIfGroupsWorkOnlyWithoutIt) {
  overrides = {"comm-grps=Protein SEP"};
  EXPECT_TRUE(fails_only(read_with("SEP Protein\n"), Check::kIgnoredInput, "there is no group 'SEP'"));
}

TEST_F(ResidueTypesFile, IsReadOnlyWhereAGroupNeedsIt) {
  EXPECT_THROW(static_cast<void>(read_with("SEP\n")), InputError);
  ndx = "[ Protein ]\n1\n";
  EXPECT_EQ(read_with("SEP\n").parameters.compressed.atoms, std::vector{0});
}

TEST_F(ResidueTypesFile, LeavesDummyMassesOutOfTheirGroup) {
  replace(top, "GLY H ", "GLY MN1 ");
  overrides = {"compressed-x-grps=Prot-Masses"};
  const Inputs inputs = read_with("");
  EXPECT_EQ(inputs.parameters.compressed.atoms, (std::vector{1, 2}));
  EXPECT_EQ(inputs.corrections.size(), 1);
}

TEST_F(ResidueTypesFile, GivesEachResidueItsFirstType) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 20; ++trial) {
    std::map<std::string, std::string> expected;
    std::string text;
    for (int line = 0; line < 30; ++line) {
      const std::string residue = fmt::format("R{}", random() % 20);
      const std::string type = fmt::format("T{}", random() % 5);
      expected.emplace(residue, type);
      text += fmt::format("{}{}{}{}", random() % 2 == 0 ? residue : to_lower(residue),
                          std::array{" ", "\t", "  \t"}[random() % 3], type,
                          std::array{"\n", "\r\n", ";a b\n\n"}[random() % 3]);
    }
    write("types.dat", text);
    const ResidueTypes types(folder / "types.dat");
    for (const auto& [residue, type] : expected) EXPECT_EQ(types.of(residue), type);
    EXPECT_EQ(types.of("ALA"), "Other");
  }
}

}  // namespace
}  // namespace tessera
