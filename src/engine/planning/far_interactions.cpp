#include "engine/planning/far_interactions.hpp"

#include <algorithm>

#include "engine/planning/bonded_neighbours.hpp"
#include "physics/bonded_terms.hpp"
#include "physics/dispersion_components.hpp"

namespace tessera {
namespace {

// Leaves room for bonds to stretch.
constexpr double kSafeShareOfCutoff = 0.8;
constexpr double kUsualStretch = 1.5;

using LinksByAtom = std::vector<std::vector<Link>>;

// By molecule type. A link counts as its rest length, unless some copy starts with it far longer.
std::vector<LinksByAtom> links_as_started(const System& system, const Box& box, const std::vector<Vec3d>& positions) {
  std::vector<LinksByAtom> by_type;
  by_type.reserve(system.molecule_types.size());
  for (const MoleculeType& type : system.molecule_types) by_type.push_back(links(type));
  system.for_each_molecule([&](const MoleculeType& type, int first) {
    LinksByAtom& all = by_type[&type - system.molecule_types.data()];
    for (int atom = 0; atom < std::ssize(all); ++atom) {
      for (Link& link : all[atom]) {
        const Vec3d plain = positions[first + link.atom] - positions[first + atom];
        const double usual = kUsualStretch * link.length;
        if (norm2(plain) <= square(usual)) continue;
        if (const double length = norm(box.nearest_image(plain)); length > usual) link.length = length;
      }
    }
  });
  return by_type;
}

// For each atom, the later atoms that it shares a term with, or an exclusion if those count.
std::vector<std::vector<int>> later_partners(const MoleculeType& type, bool with_exclusions) {
  std::vector<std::vector<int>> later(type.atoms.size());
  const auto add = [&](int atom, const auto& others) {
    std::ranges::copy_if(others, std::back_inserter(later[atom]), [&](int other) { return other > atom; });
  };
  for_each_list(
      [&](const auto& list) {
        for (const auto& term : list) {
          for (const int atom : term.atoms) add(atom, term.atoms);
        }
      },
      type);
  for (int atom = 0; with_exclusions && atom < std::ssize(later); ++atom) add(atom, type.exclusions[atom]);
  return later;
}

std::int64_t count_far_terms(const System& system, const std::vector<LinksByAtom>& links, double reach) {
  std::vector<std::int64_t> by_type;
  for (const MoleculeType& type : system.molecule_types) {
    const BondedNeighbours neighbours(links[by_type.size()], reach, later_partners(type, false));
    std::int64_t& count = by_type.emplace_back();
    const auto is_far = [&](const auto& term) { return !neighbours.all_close(term.atoms); };
    for_each_list([&](const auto& list) { count += std::ranges::count_if(list, is_far); }, type);
  }
  std::int64_t total = 0;
  for (const MoleculeBlock& block : system.blocks) total += block.count * by_type[block.type];
  return total;
}

// The longest chain of links that a near term may span. Every rank computes all far terms, so a thicker halo is the
// cheaper way for many.
double choose_reach(const System& system, const std::vector<LinksByAtom>& links, const NonbondedParameters& nonbonded,
                    const Box& box) {
  constexpr std::int64_t kMany = 200;
  constexpr double kLargestShareOfBox = 0.45;  // a term's atoms are found by their nearest images
  const double cutoff = nonbonded.cutoff;
  double reach = kSafeShareOfCutoff * cutoff;
  if (nonbonded.electrostatics == Electrostatics::kVacuum) return reach;
  std::int64_t far = count_far_terms(system, links, reach);
  for (const double longer : {0.9 * cutoff, cutoff}) {
    if (far < kMany || kUsualStretch * longer > kLargestShareOfBox * box.least_height()) break;
    const std::int64_t left = count_far_terms(system, links, longer);
    if (far - left < std::max(kMany, far / 4)) continue;
    reach = longer;
    far = left;
  }
  return reach;
}

BondedInteractions take_far_interactions(MoleculeType& type, const LinksByAtom& links, double reach,
                                         const LennardJonesTable& lj, const NonbondedParameters& nonbonded) {
  const bool has_coulomb_mesh = nonbonded.electrostatics == Electrostatics::kPme;
  const std::optional<LongDispersion>& dispersion = nonbonded.long_dispersion;
  const BondedNeighbours neighbours(links, reach, later_partners(type, false));
  BondedInteractions far;
  for_each_list(
      [&](auto& near_list, auto& far_list) {
        const auto is_far = [&](const auto& term) { return !neighbours.all_close(term.atoms); };
        std::copy_if(near_list.begin(), near_list.end(), std::back_inserter(far_list), is_far);
        std::erase_if(near_list, is_far);
      },
      type, far);

  if (!has_coulomb_mesh && !dispersion) return far;
  const BondedNeighbours within_cutoff(links, kSafeShareOfCutoff * nonbonded.cutoff, later_partners(type, true));
  for (int atom = 0; atom < std::ssize(type.atoms); ++atom) {
    for (const int other : type.exclusions[atom]) {
      if (other < atom || within_cutoff.all_close(std::array{atom, other})) continue;
      const Atom& a = type.atoms[atom];
      const Atom& b = type.atoms[other];
      if (a.ends || b.ends) continue;  // free energy has those of perturbed atoms
      const double charges = has_coulomb_mesh ? a.charge * b.charge : 0;
      const double c6 = dispersion ? long_range_c6(lj, *dispersion, a.lj_type, b.lj_type) : 0;
      if (charges != 0) far.distant_exclusions.push_back({{atom, other}, charges});
      if (c6 != 0) far.distant_dispersions.push_back({{atom, other}, c6});
    }
  }
  return far;
}

}  // namespace

double separate_far_interactions(System& system, const NonbondedParameters& nonbonded, const Box& box,
                                 const std::vector<Vec3d>& positions) {
  const std::vector<LinksByAtom> links = links_as_started(system, box, positions);
  const double reach = choose_reach(system, links, nonbonded, box);
  std::vector<BondedInteractions> by_type;
  by_type.reserve(system.molecule_types.size());
  for (MoleculeType& type : system.molecule_types)
    by_type.push_back(take_far_interactions(type, links[by_type.size()], reach, system.lj, nonbonded));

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
  return reach > kSafeShareOfCutoff * nonbonded.cutoff ? kUsualStretch * reach : 0;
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
