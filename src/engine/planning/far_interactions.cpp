#include "engine/planning/far_interactions.hpp"

#include <algorithm>

#include "model/connectivity.hpp"
#include "physics/bonded_terms.hpp"

namespace tessera {
namespace {

// Leaves room for bonds to stretch.
constexpr double kSafeShareOfCutoff = 0.8;

// For each atom, the later atoms that are within a given distance along the bonds.
class BondedNeighbours {
 public:
  BondedNeighbours(const MoleculeType& type, double reach) : later_(type.atoms.size()) {
    const std::vector<std::vector<Link>> all_links = links(type);
    std::vector<int> reached_from(type.atoms.size(), -1);
    std::vector<Link> found;
    for (int start = 0; start < std::ssize(later_); ++start) {
      found = {{start, 0}};
      reached_from[start] = start;
      for (std::size_t next = 0; next < found.size(); ++next) {
        const Link here = found[next];
        if (here.atom > start) later_[start].push_back(here.atom);
        for (const Link& link : all_links[here.atom]) {
          if (reached_from[link.atom] == start || here.length + link.length > reach) continue;
          reached_from[link.atom] = start;
          found.push_back({link.atom, here.length + link.length});
        }
      }
      std::ranges::sort(later_[start]);
    }
  }

  template <std::size_t N>
  [[nodiscard]] bool all_close(const std::array<int, N>& atoms) const {
    for (const int a : atoms) {
      for (const int b : atoms) {
        if (a < b && !std::ranges::binary_search(later_[a], b)) return false;
      }
    }
    return true;
  }

 private:
  std::vector<std::vector<int>> later_;
};

BondedInteractions take_far_interactions(MoleculeType& type, const NonbondedParameters& nonbonded) {
  const BondedNeighbours neighbours(type, kSafeShareOfCutoff * nonbonded.cutoff);
  BondedInteractions far;
  for_each_list(
      [&](auto& near_list, auto& far_list) {
        const auto is_far = [&](const auto& term) { return !neighbours.all_close(term.atoms); };
        std::copy_if(near_list.begin(), near_list.end(), std::back_inserter(far_list), is_far);
        std::erase_if(near_list, is_far);
      },
      type, far);

  if (nonbonded.electrostatics != Electrostatics::kPme) return far;
  for (int atom = 0; atom < std::ssize(type.atoms); ++atom) {
    for (const int other : type.exclusions[atom]) {
      const double charges = type.atoms[atom].charge * type.atoms[other].charge;
      if (atom < other && charges != 0 && !neighbours.all_close(std::array{atom, other}))
        far.distant_exclusions.push_back({{atom, other}, charges});
    }
  }
  return far;
}

}  // namespace

void separate_far_interactions(System& system, const NonbondedParameters& nonbonded) {
  std::vector<BondedInteractions> by_type;
  by_type.reserve(system.molecule_types.size());
  for (MoleculeType& type : system.molecule_types) by_type.push_back(take_far_interactions(type, nonbonded));

  system.for_each_molecule([&](const MoleculeType& type, int first) {
    for_each_list(
        [&](const auto& own, auto& global) {
          for (auto term : own) {
            for (int& atom : term.atoms) atom += first;
            global.push_back(term);
          }
        },
        by_type[&type - system.molecule_types.data()], system.between_molecules);
  });
}

FarSystem far_system(const System& system) {
  FarSystem far;
  std::vector<int>& numbers = far.global_numbers;
  MoleculeType& molecule = far.system.molecule_types.emplace_back();
  far.system.blocks = {{0, 1}};
  for_each_list(
      [&](const auto& global, auto& own) {
        own = global;
        for (const auto& term : global) numbers.insert(numbers.end(), term.atoms.begin(), term.atoms.end());
      },
      system.between_molecules, molecule);
  std::ranges::sort(numbers);
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());

  for_each_list(
      [&](const auto& /*global*/, auto& own) {
        for (auto& term : own) {
          for (int& atom : term.atoms)
            atom = static_cast<int>(std::ranges::lower_bound(numbers, atom) - numbers.begin());
        }
      },
      system.between_molecules, molecule);
  system.for_each_atom([&](const Atom& atom, int number) {
    if (molecule.atoms.size() < numbers.size() && numbers[molecule.atoms.size()] == number)
      molecule.atoms.push_back(atom);
  });
  return far;
}

}  // namespace tessera
