#include "formats/checkpoint/fingerprint.hpp"

#include "formats/gromacs/wildcard_echo.hpp"
#include "tests/formats/folder_case.hpp"

namespace tessera {
namespace {

NamedTexts with_pull_keys(const std::map<std::string, std::string>& given) {
  Inputs inputs;
  inputs.echo = wildcard_echo("pull-*", given);
  return fingerprint_of(inputs);
}

TEST(Fingerprint, NoticesAWildcardKeyThatChangesComesOrGoes) {
  const NamedTexts before = with_pull_keys({{"pull-coord1-k", "1000"}});
  EXPECT_TRUE(differences(before, with_pull_keys({{"Pull_Coord1_K", "1e3"}})).empty());
  EXPECT_TRUE(is_one_message(differences(before, with_pull_keys({{"pull-coord1-k", "500"}})), "was 1000, is 500"));
  EXPECT_TRUE(is_one_message(differences(before, with_pull_keys({})), "pull-*"));
  EXPECT_TRUE(is_one_message(differences(with_pull_keys({}), before), "pull-*"));
}

TEST(Fingerprint, PassesOverACorrectedPartOnlyForVersion01) {
  const NamedTexts now{{part::kExclusions, "new"}, {part::kAtoms, "new"}, {part::kGroups, "same"}};
  const std::vector<Correction> corrections{{part::kExclusions, "they are rebuilt"}, {part::kGroups, "no matter"}};
  Checkpoint earlier;
  earlier.fingerprint = {{part::kExclusions, "old"}, {part::kAtoms, "old"}, {part::kGroups, "same"}};

  earlier.program = "Tessera 0.10.0";
  EXPECT_TRUE(adopt_corrections(earlier, now, corrections).empty());
  EXPECT_EQ(differences(earlier.fingerprint, now).size(), 2);
  earlier.program = "Tessera 0.1.1";
  EXPECT_TRUE(is_one_message(adopt_corrections(earlier, now, corrections), "they are rebuilt"));
  EXPECT_TRUE(is_one_message(differences(earlier.fingerprint, now), part::kAtoms));
}

}  // namespace
}  // namespace tessera
