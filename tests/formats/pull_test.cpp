#include <cmath>
#include <random>

#include "formats/gromacs/pull/formula_parser.hpp"
#include "formats/text.hpp"
#include "input_case.hpp"
#include "physics/pull/formula.hpp"

namespace tessera {
namespace {

struct Evaluated {
  double value;
  std::array<double, 2> gradient;
};

Evaluated evaluated(const std::string& text, std::array<double, 2> x) {
  std::vector<FormulaNode> nodes;
  parse_formula(text, 2, {"formula"}, nodes);
  std::vector<NodeWork> work(nodes.size());
  const int end = static_cast<int>(nodes.size());
  Evaluated result{evaluate_formula(nodes.data(), work.data(), 0, end, 7, [&](int i) { return x.at(i); }), {}};
  differentiate_formula(nodes.data(), work.data(), 0, end, 1,
                        [&](int i, double part) { result.gradient.at(i) += part; });
  return result;
}

TEST(FormulaTest, HasThePrecedenceOfMuParser) {
  const std::vector<std::pair<std::string, double>> cases{
      {"-x1^2", -4},         {"2^3^2", 512},     {"x2 - x1 - 1", 0},         {"12 / x1 / x2", 2},
      {"x1^-1 + 1e-1", 0.6}, {"(t)", 7},         {"1 || 0 && 0", 1},         {"x1 >= x2 ? 1 : x1 != 2 ? 2 : 3", 3},
      {"avg(1, x1, x2)", 2}, {"log10(1E+3)", 3}, {"ln(_e) + log2(8)", 4},    {"min(t, x2, 5) * rint(1.6)", 6},
      {"x1 + 1 == x2", 1},   {"sum(x1)", 2},     {"atan2(1, 0) / _pi", 0.5}, {"x2 > x1", 1}};
  for (const auto& [text, value] : cases) EXPECT_DOUBLE_EQ(evaluated(text, {2, 3}).value, value) << text;
}

// NOLINTNEXTLINE(misc-no-recursion)
std::string random_formula(std::mt19937& random, int depth) {
  const auto pick = [&](std::string_view words) {
    const std::vector<std::string_view> all = split_words(words);
    return std::string(all[random() % all.size()]);
  };
  if (depth == 0) return pick("x1 x2 x1 x2 0.7");
  const std::string a = random_formula(random, depth - 1);
  // The arguments stay where each function is smooth.
  return fmt::format(
      fmt::runtime(
          pick("({0}+{1}) ({0}-{1}) ({0}*{1}) ({0}/(2+sin({1}))) (2+cos({0}))^tanh({1}) atan2({0},3+atan({1})) "
               "asin(sin({0})/2)*acos(cos({1})/2) tan(tanh({0}))+sinh(sin({1})) cosh(sin({0}))*asinh({1}) "
               "acosh(3+sin({0}))-atanh(sin({1})/2) log(2+sin({0}))*exp(cos({1})) sqrt(abs(sin({0})-2))")),
      a, random_formula(random, depth - 1));
}

TEST(FormulaTest, GradientsAreThoseOfTheValues) {
  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp)
  for (int trial = 0; trial < 300; ++trial) {
    const std::string text = random_formula(random, 1 + trial % 3);
    for (int i = 0; i < 2; ++i) {
      constexpr double kStep = 1e-6;
      std::array above{0.4, -0.9};
      std::array below = above;
      const double slope = evaluated(text, above).gradient.at(i);
      above.at(i) += kStep;
      below.at(i) -= kStep;
      EXPECT_NEAR(slope, (evaluated(text, above).value - evaluated(text, below).value) / (2 * kStep), 1e-6) << text;
    }
  }
}

TEST(FormulaTest, DamagedTextIsReadOrRefused) {
  std::mt19937 random(2);  // NOLINT(cert-msc51-cpp)
  int refused = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::string text = random_formula(random, 2);
    text[random() % text.size()] = "()^-,e.?:x9 &"[random() % 13];
    try {
      evaluated(text, {1, 2});
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 1000);
  EXPECT_THROW(evaluated(std::string(100000, '('), {}), InputError);
  EXPECT_THROW(evaluated(std::string(100000, '-'), {}), InputError);
}

class PullTest : public InputCase {
 public:
  PullTest() {
    ndx = "[ A ]\n1 2 3\n[ B ]\n6 7 8\n";
    mdp +=
        "pull = yes\npull-ngroups = 2\npull-group1-name = A\npull_group2_name = B\nPull-Coord1-Groups = 1 2\n"
        "pull-coord1-k = 100\npull-coord1-dim = N N Y\n";
  }
};

TEST_F(PullTest, StartAddsTheFirstValueAndAnySpellingOverrides) {
  overrides = {"pull_coord1_k=7", "pull-coord1-start=yes", "pull-coord1-init=0.25"};
  const FlatWell well = read().parameters.biases.pull.value().coordinates.at(0).well;
  EXPECT_NEAR(well.low, 0.95, 1e-9);
  EXPECT_EQ(well.high_stiffness, 7);
}

TEST_F(PullTest, ObjectsToKeysWithoutEffect) {
  mdp += "pull-coord2-k = 5\n";
  EXPECT_TRUE(fails_only(read(), Check::kIgnoredInput, "pull-coord2-k = 5 has no effect; raise pull-ncoords"));
}

TEST_F(PullTest, NamesTheMistake) {
  constexpr const char* kStiffness = "pull-coord1-k = 100";
  expect_errors(mdp, {
                         {kStiffness, "pull-coord1-kk = 1", "a.mdp:7: 'pull-coord1-kk' is not an mdp key"},
                         {kStiffness, "pull-nstxot = 1", "did you mean pull-nstxout?"},
                         {kStiffness, "pull_coord1_dim = Y Y Y", "a.mdp:8: pull-coord1-dim was already given"},
                         {kStiffness, "pull-coord1-k = stiff", "a.mdp:7: pull-coord1-k = stiff is not valid"},
                         {kStiffness, "pull-coord1-geometry = direction", "pull-coord1-vec, which is not set"},
                         {kStiffness, "pull-coord1-geometry = angle", "must list 4 groups"},
                         {kStiffness, "pull-coord1-type = external-potential", "is not supported"},
                         {kStiffness, "pull-coord1-init = -1", "the reference of pull coordinate 1 is negative"},
                         {kStiffness, "pull-group1-weights = 1 2", "a number for each of the group's 3 atoms"},
                         {kStiffness, "pull-group1-weights = 0 0 0", "leaves the group without mass"},
                         {kStiffness, "pull-group1-pbcatom = 13", "is past the system's 12 atoms"},
                         {"Groups = 1 2", "Groups = 1 3", "is out of range"},
                         {"Groups = 1 2", "Groups = 2 2", "from a group to itself"},
                         {"ngroups = 2", "ngroups = 3", "pull-group3-name, which is not set"},
                         {"name = A", "name = C", "there is no group 'C'"},
                         {"N N Y", "N N N", "needs at least 1 Y"},
                     });
}

}  // namespace
}  // namespace tessera
