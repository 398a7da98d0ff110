#include <random>

#include "amber_case.hpp"
#include "formats/amber/atoms_within.hpp"
#include "formats/amber/mask.hpp"

namespace tessera {
namespace {

class MaskTest : public AmberCase {
 public:
  void set_mask(std::string_view mask) { set_mdin(fmt::format("ntr=1, restraint_wt=2, restraintmask=\"{}\"", mask)); }

  std::vector<int> selection(std::string_view mask) {
    set_mask(mask);
    std::vector<int> atoms;
    for (const auto& [atom, weight] : weights()) atoms.push_back(atom);
    return atoms;
  }
};

TEST_F(MaskTest, MasksSelect) {
  const std::map<std::string_view, std::vector<int>> cases{
      {"@CA,C", {3, 4}},
      {"@ca, n", {2, 3}},
      {"@2-3,5,14-99", {2, 3, 5, 14}},
      {":ALA,Na+", {4, 5, 10}},
      {":0-1", {1, 2, 3}},
      {":1-3&@CA,C,N,", {2, 3, 4}},
      {"@CA,,C", {3, 4}},
      {":1-3@H=", {1, 7, 8}},
      {"@C? | @E*W", {3, 5, 9, 14}},
      {"@%CX,OW", {3, 6, 11}},
      {"!:WAT,Na+ & !@H=", {2, 3, 4, 5}},
      {"@N | :2 & @CB", {2, 5}},
      {"(@N | :2) & @CB", {5}},
      {":1-2 & !:1@CA,N", {1, 4, 5}},
      {"@N<@1.2", {1, 2}},
      {"@N<@1.5", {1, 2, 3}},
      {"@CA<:1.5", {1, 2, 3, 4, 5}},
      {":1>@20", {10, 11, 12, 13, 14}},
      {"!:1<@20", {10, 11, 12, 13, 14}},
      {"@CB | @N<@1.2", {1, 2, 5}},
      {"* & :* & !!@1", {1}},
  };
  for (const auto& [mask, atoms] : cases) EXPECT_EQ(selection(mask), atoms) << mask;
}

TEST_F(MaskTest, AMaskRestrainsToTheReferenceAndReportsItsCount) {
  set_mask(":Na+");
  const Inputs inputs = read();
  const PositionRestraint restraint = inputs.system.position_restraints.at(0);
  EXPECT_EQ(restraint.reference, inputs.state.positions[9]);
  EXPECT_DOUBLE_EQ(restraint.stiffness.x, 2 * kPerSquareAngstrom);
  EXPECT_TRUE(has_message(inputs.notes, "restraintmask ':Na+' matches 1 atoms"));
  set_mask("@P");
  EXPECT_TRUE(fails_only(read(), Check::kEmptySelection, "a.mdin:3: restraintmask '@P' matches no atom"));
  gives_reference = false;
  EXPECT_TRUE(contains(error(), "a.mdin:3: ntr = 1 needs reference positions; give them with -r"));
}

TEST_F(MaskTest, RefusesBadMasks) {
  for (const std::string& mask :
       std::vector<std::string>{"CA", "@", ":,3", ":3-1", ":1-", "(@CA", "@CA)", "@CA &", "@CA :1", ":1<5", ":1<@",
                                ":1<@-1", "@/H", std::string(40, '!') + "*", "@" + std::string(5000, 'C')}) {
    set_mask(mask);
    EXPECT_TRUE(contains(error(), "a.mdin:3: the mask '")) << mask;
  }
}

TEST_F(MaskTest, AStarIsPartOfATypeOrOfANameThatHasOne) {
  EXPECT_EQ(selection("@C*"), (std::vector{3, 4, 5}));
  EXPECT_EQ(selection("@%C*"), std::vector<int>{});
  replace(prmtop, "CX  C   CT  ", "CX  C*  CT  ");
  replace(prmtop, "CA  C   CB  ", "CA  C   C*  ");
  EXPECT_EQ(selection("@%C*"), std::vector{4});
  EXPECT_EQ(selection("@C*"), std::vector{5});
}

TEST_F(MaskTest, SaysWhereSandersReadingSurprises) {
  EXPECT_EQ(selection("@1-5,CA"), std::vector{3});
  EXPECT_TRUE(is_one_message(read().warnings, "has '1-5' among names"));
  set_mask("@10-14,CA");
  EXPECT_TRUE(fails_only(read(), Check::kIgnoredInput, "has '10-14' among names"));
  EXPECT_EQ(selection("@C=A"), (std::vector{3, 4, 5}));
  EXPECT_TRUE(is_one_message(read().warnings, "ends at its '='"));
  EXPECT_EQ(selection("@*W").size(), 14);
  EXPECT_TRUE(is_one_message(read().warnings, "starts with '*' and so is all"));
}

TEST_F(MaskTest, DistancesComeFromTheReferenceOnlyIfAsked) {
  set_mask("@N<@1.2");
  ASSERT_EQ(error(), "");
  replace(restart, "   1.0000000   2.0000000   3.0000000", "   0.0000000   2.0000000   3.0000000");
  write("reference.rst7", restart);
  InputFiles moved = files();
  moved.restraint_coordinates = folder / "reference.rst7";
  EXPECT_EQ(read_inputs(moved, purpose).system.position_restraints.size(), 2);
  moved.overrides = {"mask_from_ref=1"};
  EXPECT_EQ(read_inputs(moved, purpose).system.position_restraints.size(), 1);
}

class RandomMasks : public testing::Test {
 public:
  using Selection = std::vector<bool>;

  [[nodiscard]] Selection select(const std::string& mask) const {
    Messages messages;
    return amber::select_atoms({mask, {"mask"}, messages}, prmtop, positions);
  }

  // A list of names or of ranges, with the atoms that it stands for.
  std::pair<std::string, Selection> list() {
    const bool by_residue = random() % 2 == 0;
    const bool by_name = random() % 2 == 0;
    const auto number = [&](std::size_t i) { return 1 + (by_residue ? prmtop.atoms[i].residue : static_cast<int>(i)); };
    const auto name = [&](std::size_t i) {
      return by_residue ? prmtop.residue_names[prmtop.atoms[i].residue] : prmtop.atoms[i].name;
    };
    std::string text = by_residue ? ":" : "@";
    Selection atoms(prmtop.atoms.size());
    for (auto entries = 1 + random() % 3; entries-- > 0;) {
      const std::size_t chosen = random() % atoms.size();
      const int last = number(chosen) + static_cast<int>(random() % 3);
      text += by_name ? to_lower(name(chosen)) : fmt::format("{}-{}", number(chosen), last);
      if (entries > 0 || random() % 4 == 0) text += ", ";
      for (std::size_t i = 0; i < atoms.size(); ++i) {
        if (by_name ? name(i) == name(chosen) : number(i) >= number(chosen) && number(i) <= last) atoms[i] = true;
      }
    }
    return {text, atoms};
  }

  std::mt19937 random{1};
  amber::Prmtop prmtop = amber::read_prmtop(TESSERA_AMBER_SAMPLE_DIR "/a.prmtop");
  std::vector<Vec3d> positions{prmtop.atoms.size()};
};

TEST_F(RandomMasks, ListsAndOperatorsMeanTheirSets) {
  for (int trial = 0; trial < 500; ++trial) {
    const auto [a, in_a] = list();
    const auto [b, in_b] = list();
    const auto [c, in_c] = list();
    Selection plain(in_a.size());
    Selection bracketed(in_a.size());
    for (std::size_t i = 0; i < plain.size(); ++i) {
      plain[i] = in_a[i] || (!in_b[i] && in_c[i]);
      bracketed[i] = !(in_a[i] || in_b[i]) && in_c[i];
    }
    ASSERT_EQ(select(a), in_a) << a;
    ASSERT_EQ(select(fmt::format("{}|!{}&{}", a, b, c)), plain) << a << b << c;
    ASSERT_EQ(select(fmt::format("!({} | {}) & {}", a, b, c)), bracketed) << a << b << c;
  }
}

TEST_F(RandomMasks, AnyTextIsReadOrNamedInAnError) {
  constexpr std::string_view kAlphabet = "::@@%,-*=?&|!()<>. 0129CAH";
  int accepted = 0;
  for (int trial = 0; trial < 20000; ++trial) {
    std::string mask(1 + random() % 8, ' ');
    for (char& letter : mask) letter = kAlphabet[random() % kAlphabet.size()];
    try {
      ASSERT_EQ(select(mask).size(), prmtop.atoms.size()) << mask;
      ++accepted;
    } catch (const InputError& error) {
      ASSERT_TRUE(contains(error.what(), "mask: the mask ")) << mask;
    }
  }
  EXPECT_GT(accepted, 100);
}

TEST(AtomsWithin, AgreesWithASearchOfAllPairs) {
  std::mt19937 random(1);
  // On a lattice, many share a coordinate.
  const auto coordinate = [&] { return static_cast<double>(random() % 12); };
  for (int trial = 0; trial < 100; ++trial) {
    std::vector<Vec3d> positions(1 + random() % 200);
    std::vector<bool> selected;
    for (Vec3d& position : positions) {
      position = {coordinate(), coordinate(), coordinate()};
      selected.push_back(random() % 5 == 0);
    }
    const double distance = coordinate() / 2;
    std::vector<bool> expected(positions.size());
    for (std::size_t i = 0; i < positions.size(); ++i) {
      for (std::size_t j = 0; j < positions.size(); ++j) {
        if (selected[j] && norm2(positions[i] - positions[j]) < distance * distance) expected[i] = true;
      }
    }
    ASSERT_EQ(amber::atoms_within(distance, selected, positions), expected) << trial;
  }
}

}  // namespace
}  // namespace tessera
