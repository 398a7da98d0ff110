// Groups, and the other text that may follow an mdin's &cntrl.
#include <random>

#include "amber_case.hpp"

namespace tessera {
namespace {

using GroupTest = AmberCase;

TEST_F(GroupTest, GroupsFollowTheRedirectionsWithOrWithoutAnEndMark) {
  constexpr std::string_view kGroups =
      "Hold the peptide & more\n2.5\nRES 1 1 -2 2\nATOM 10\nEND\n"
      "\n1.0\nFIND\nO * * WAT\n* C M *\nSEARCH\nRES 2 20000\nEND\n"
      "Nothing\n9\nFIND\nP31 * * PC\nSEARCH\nRES 1 5\nEND\nEND\n";
  const std::map<int, float> expected{{1, 2.5}, {2, 2.5}, {3, 2.5}, {4, 1}, {5, 2.5}, {6, 1}, {10, 2.5}, {11, 1}};
  for (const std::string_view mark : {"", "&end\n"}) {
    set_mdin("ntr=1, nmropt=1", fmt::format("&wt type='END' /\nDISANG=a.rest\nLISTIN=POUT\n{}{}", mark, kGroups));
    EXPECT_EQ(weights(), expected);
    EXPECT_TRUE(fails_only(read(), Check::kEmptySelection, "restraint group 3 matches no atom"));
  }
}

TEST_F(GroupTest, NamesTheMistakeInAGroup) {
  set_mdin("ntr=1", "Title\n1.0\nRES 1 2\nEND\nEND\n");
  expect_errors(mdin, {
                          {"1.0\n", "", "a.mdin:5: 'Title' is not a group's weight"},
                          {"RES 1 2", "RES 2 1", "a.mdin:7: 'RES 2 1' is not a list of ranges"},
                          {"RES 1 2", "RES 1 2\nLRES 1 2", "a.mdin:8: 'LRES 1 2' is not a list of ranges"},
                          {"RES 1 2", "FIND\nCA *", "a.mdin:8: 'CA *' is not a filter"},
                          {"END\nEND\n", "", "a.mdin:5: this group is incomplete"},
                          {"Title\n1.0\nRES 1 2\n", "", "a.mdin:3: ntr = 1 names no atoms"},
                      });
}

TEST_F(GroupTest, FiltersHoldUpToTheNextFindOrNfind) {
  set_mdin("ntr=1", "Title\n2\nRES 4\nFIND\nCA * * *\nSEARCH\nRES 1 2\nNFIND\nATOM 6\nEND\nEND\n");
  EXPECT_EQ(weights(), (std::map<int, float>{{3, 2}, {6, 2}, {10, 2}}));
}

TEST_F(GroupTest, TextBetweenNamelistsIsPassedOver) {
  set_mdin("ntr=1, nmropt=1", "Now the heating\n&wt type='END' /\nTitle\n2\nRES 4\nEND\nEND\n");
  EXPECT_EQ(weights(), (std::map<int, float>{{10, 2}}));
  EXPECT_TRUE(is_one_message(read().warnings, "a.mdin:5: 'Now the heating' is outside the namelists"));
}

// A line of a group. Its atoms get the weight.
std::string random_range(std::mt19937& random, float weight, std::map<int, float>& expected) {
  constexpr std::array kResidueOfAtom{1, 1, 1, 2, 2, 3, 3, 3, 3, 4, 5, 5, 5, 5};
  const bool by_residue = random() % 2 == 0;
  const int first = 1 + static_cast<int>(random() % (by_residue ? 5 : 14));
  const int last = first + static_cast<int>(random() % 3);
  for (int atom = 1; atom <= 14; ++atom) {
    const int number = by_residue ? kResidueOfAtom[atom - 1] : atom;
    if (number >= first && number <= last) expected[atom] = weight;
  }
  return fmt::format(" {} {}  {}\r\n", by_residue ? "RES" : "ATOM", first, last);
}

TEST_F(GroupTest, RandomGroupsGiveTheirWeightsWhateverComesBefore) {
  constexpr std::array kRemarks{"", "Some text\n", "\n", "! RES 1 5\n", "END\n", "3.5\nand more\n"};
  constexpr std::array kTitles{"Hold them", "", "RES", "10 kcal"};
  std::array<std::string_view, 4> blocks{"&ewald order=5 /\n", "&wt type='END' /\n", "DISANG=a.rest\n",
                                         "LISTIN=POUT\n"};
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    std::string tail;
    std::ranges::shuffle(blocks, random);
    for (const std::string_view block : blocks)
      tail += fmt::format("{}{}", kRemarks[random() % kRemarks.size()], block);
    std::map<int, float> expected;
    for (auto groups = 1 + random() % 3; groups-- > 0;) {
      const float weight = 0.5F * static_cast<float>(1 + random() % 20);
      tail += fmt::format("{}\n{}\n", kTitles[random() % kTitles.size()], weight);
      for (auto lines = 1 + random() % 3; lines-- > 0;) tail += random_range(random, weight, expected);
      tail += "END\n";
    }
    set_mdin("ntr=1, nmropt=1", tail + (trial % 2 == 0 ? "END\n" : ""));
    ASSERT_EQ(weights(), expected) << mdin;
    ASSERT_EQ(read().system.between_molecules.distance_restraints.size(), 1) << mdin;
  }
}

}  // namespace
}  // namespace tessera
