#include "engine/forces/free_energy/listed_system.hpp"

#include <algorithm>

#include "model/end_states.hpp"

namespace tessera {
namespace {

std::vector<std::array<int, 2>> perturbed_exclusions(const MoleculeType& type, bool with_uncharged) {
  std::vector<std::array<int, 2>> pairs;
  for (int atom = 0; atom < std::ssize(type.atoms); ++atom) {
    if (!type.atoms[atom].ends) continue;
    const auto own = ends_of(type.atoms[atom]).charges;
    for (const int other : type.exclusions[atom]) {
      if (other < atom && type.atoms[other].ends) continue;
      const auto others = ends_of(type.atoms[other]).charges;
      if (with_uncharged || own[0] * others[0] != 0 || own[1] * others[1] != 0) pairs.push_back({atom, other});
    }
  }
  return pairs;
}

}  // namespace

ListedSystem::ListedSystem(const System& system, bool has_dispersion_mesh) {
  PerturbedInteractions all = all_perturbed_interactions(system);
  terms = std::move(all.terms);
  pairs = std::move(all.pairs);
  system.for_each_molecule([&](const MoleculeType& type, int first) {
    for (const auto [a, b] : perturbed_exclusions(type, has_dispersion_mesh))
      exclusions.push_back({first + a, first + b});
  });
  system.for_each_atom([&](const Atom& atom, int number) {
    if (const auto [a, b] = ends_of(atom).charges; a != b) charges.push_back({number, a, b - a});
  });

  const auto for_each_mention = [&](auto visit) {
    for (PerturbedTerm& term : terms) std::ranges::for_each(term.atoms, visit);
    for (PerturbedPair& pair : pairs) std::ranges::for_each(pair.atoms, visit);
    for (auto& pair : exclusions) std::ranges::for_each(pair, visit);
    for (ChargeChange& charge : charges) visit(charge.place);
  };
  std::vector<int>& numbers = global_numbers;
  for_each_mention([&](int atom) { numbers.push_back(atom); });
  std::ranges::sort(numbers);
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  for_each_mention(
      [&](int& atom) { atom = static_cast<int>(std::ranges::lower_bound(numbers, atom) - numbers.begin()); });
  system.for_each_atom([&](const Atom& atom, int number) {
    if (ends.size() < numbers.size() && numbers[ends.size()] == number) ends.push_back(ends_of(atom));
  });
}

}  // namespace tessera
