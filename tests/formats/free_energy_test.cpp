// State B and the lambdas, as the reader leaves them in the model.
#include <algorithm>
#include <cmath>
#include <random>

#include "formats/text.hpp"
#include "model/end_states.hpp"
#include "tests/formats/input_case.hpp"

namespace tessera {
namespace {

class FreeEnergyInput : public InputCase {
 public:
  FreeEnergyInput() {
    mdp += "free-energy = yes\nsc-alpha = 0.5\ninit-lambda-state = 1\n";
    mdp += "fep-lambdas = 0 0.5 1\ncoul-lambdas = 0 0.25 1\n";
  }

  void perturb_third_atom() { replace(top, "0.5  12.5", "0.5  12.5 N 0.1 14.5"); }
};

TEST_F(FreeEnergyInput, MixesChargesAndMassesByTheirOwnLambdas) {
  perturb_third_atom();
  const Atom atom = peptide().atoms[2];
  EXPECT_DOUBLE_EQ(atom.charge, 0.4);
  EXPECT_DOUBLE_EQ(atom.mass, 13.5);
  EXPECT_EQ(atom.ends.value().lj_types[1], peptide().atoms[1].lj_type);
}

TEST_F(FreeEnergyInput, TakesMissingParametersFromTheTypesInBOrElseWarns) {
  perturb_third_atom();
  const Inputs inputs = read();
  const auto bonds = perturbed_bonds(inputs.system.molecule_types[0].perturbed, 1);
  ASSERT_EQ(bonds.size(), 1);
  EXPECT_EQ(bonds[0].atoms, (std::array{2, 3}));
  EXPECT_EQ(bonds[0].parameters.rest, 0.14);
  EXPECT_TRUE(contains(inputs.warnings.at(0), "no parameters for this term's types in state B"));
}

TEST_F(FreeEnergyInput, RefusesWhatCannotChange) {
  add_terms("[ dihedrals ]\n2 3 4 5 9 0 1 2 0 1 3");
  EXPECT_TRUE(contains(error(), "the multiplicity must be one integer in both states"));
  top = kTopology;
  add_terms("[ angles ]\n2 3 4 10 100 20 110 20");
  EXPECT_TRUE(contains(error(), "a state B of this function is not supported"));
  top = kTopology;
  replace(top, "SOL OW  1", "SOL OW  1 -0.8 16 N");
  EXPECT_TRUE(contains(error(), "which [ settles ] cannot"));
}

TEST_F(FreeEnergyInput, MovingLambdasPassThroughTheStatesAndStop) {
  mdp += "delta-lambda = 0.01\n";
  const FreeEnergyParameters parameters = read().parameters.free_energy.value();
  EXPECT_DOUBLE_EQ(parameters.at(0)[Lambda::kCoul], 0.25);
  EXPECT_DOUBLE_EQ(parameters.at(25)[Lambda::kCoul], 0.625);
  EXPECT_DOUBLE_EQ(parameters.at(25)[Lambda::kVdw], 0.75);
  EXPECT_DOUBLE_EQ(parameters.at(1000)[Lambda::kCoul], 1);
}

void expect_sound(const Inputs& inputs) {
  const System& system = inputs.system;
  system.for_each_atom([&](const Atom& atom, int /*number*/) {
    EXPECT_GT(atom.mass, 0);
    EXPECT_LT(std::ranges::max(ends_of(atom).lj_types), system.lj.types);
  });
  for (const PerturbedTerm& term : all_perturbed_interactions(system).terms)
    EXPECT_LT(std::ranges::max(term.atoms), system.atom_count());
  if (!inputs.parameters.free_energy) return;
  for (const double lambda : inputs.parameters.free_energy->at(0).values) EXPECT_TRUE(lambda >= 0 && lambda <= 1);
}

TEST_F(FreeEnergyInput, AnyExchangeOfWordsGivesASoundSystemOrALocatedError) {
  constexpr int kTrials = 300;
  perturb_third_atom();
  add_terms("[ dihedrals ]\n2 3 4 5 9 0 1 2 30 2 2\n[ constraints ]\n1 3 2 0.2 0.21\n[ pairs ]\n1 4 1 0.3 0.1 0.2 0.2");
  mdp += "couple-moltype = Sodium\ncouple-lambda1 = none\n";
  std::mt19937 random(1);
  int accepted = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    std::string& text = trial % 3 == 0 ? mdp : top;
    const std::string clean = text;
    const std::vector<std::string_view> words = split_words(clean);
    const auto any_word = [&] { return before('\n', words[random() % words.size()]); };
    const std::string_view word = any_word();
    text.replace(word.data() - clean.data(), word.size(), any_word());
    try {
      expect_sound(read());
      ++accepted;
    } catch (const InputError& error) {
      ASSERT_TRUE(std::string_view(error.what()).starts_with(folder.string())) << error.what();
    }
    text = clean;
  }
  EXPECT_GT(accepted, kTrials / 10);
}

}  // namespace
}  // namespace tessera
