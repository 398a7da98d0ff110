#include "engine/jobs/start_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "engine/jobs/atom_label.hpp"
#include "engine/planning/cell_keys.hpp"
#include "engine/planning/vacuum_box.hpp"

namespace tessera {
namespace {

constexpr double kSamePlace = 1e-6;

// The distances that two atoms of a molecule can start at.
struct Tie {
  std::array<int, 2> atoms;
  double rest;
  double shortest;
  double longest;
};

// A bond may be of any length, unless dynamics would turn its energy into heat.
std::vector<Tie> ties_of(const MoleculeType& type, Purpose purpose, bool is_dynamics) {
  constexpr double kConstraintSlack = 0.2;
  constexpr double kBondSlack = 0.5;
  constexpr double kBondEnergy = 1000;
  std::vector<Tie> ties;
  const auto constrain = [&](int a, int b, double length) {
    ties.push_back(
        {{a, b}, length, purpose == Purpose::kRun ? kSamePlace : 0, length + std::max(length, kConstraintSlack)});
  };
  for (const auto& [atoms, length] : type.constraints) constrain(atoms[0], atoms[1], length);
  for (const auto& [atoms, water] : type.rigid_waters) {
    constrain(atoms[0], atoms[1], water.oxygen_hydrogen);
    constrain(atoms[0], atoms[2], water.oxygen_hydrogen);
    constrain(atoms[1], atoms[2], water.hydrogen_hydrogen);
  }
  if (!is_dynamics) return ties;

  const auto bind = [&](std::array<int, 2> atoms, Harmonic bond, double at_bond_energy) {
    const bool has_site = type.atoms[atoms[0]].mass == 0 || type.atoms[atoms[1]].mass == 0;
    if (bond.stiffness > 0 && !has_site)
      ties.push_back({atoms, bond.rest, 0, std::max(bond.rest + kBondSlack, at_bond_energy)});
  };
  for (const auto& [atoms, bond] : type.bonds)
    bind(atoms, bond, bond.rest + std::sqrt(2 * kBondEnergy / bond.stiffness));
  for (const auto& [atoms, bond] : type.quartic_bonds)
    bind(atoms, bond, std::sqrt(square(bond.rest) + std::sqrt(4 * kBondEnergy / bond.stiffness)));
  return ties;
}

class StartCheck {
 public:
  StartCheck(const Inputs& inputs, const std::filesystem::path& coordinates)
      : inputs_(inputs),
        where_{coordinates.string()},
        x_(inputs.state.positions),
        box_(inputs.state.box.volume() > 0 ? inputs.parameters.periodic_cell(inputs.state.box).reduced()
                                           : vacuum_box(inputs.system, x_)) {}

  void check_ties(Purpose purpose) const {
    const System& system = inputs_.system;
    std::vector<std::vector<Tie>> by_type;
    by_type.reserve(system.molecule_types.size());
    for (const MoleculeType& type : system.molecule_types)
      by_type.push_back(ties_of(type, purpose, purpose == Purpose::kRun && !inputs_.parameters.minimisation));
    system.for_each_molecule([&](const MoleculeType& type, int first) {
      const std::vector<Tie>& ties = by_type[&type - system.molecule_types.data()];
      for (const Tie& tie : ties) {
        const double found = length(tie, first);
        if (found < tie.shortest) refuse_same_place(first + tie.atoms[0], first + tie.atoms[1]);
        if (found > tie.longest) refuse_stray(tie, ties, first);
      }
    });
  }

  void check_walls() const {
    const std::optional<Walls>& walls = inputs_.parameters.walls;
    if (!walls || walls->linear_below > 0) return;
    const System& system = inputs_.system;
    const double height = inputs_.state.box.vectors[2].z;
    system.for_each_atom([&](const Atom& atom, int number) {
      const double z = x_[number].z;
      if ((z > 0 && z < height) || system.lj(atom.lj_type, system.wall_types[z > 0 ? 1 : 0]) == LennardJones{}) return;
      throw InputError(where_,
                       fmt::format("{} has z = {:.3f} nm, and is not between the walls at 0 and {:.3f} nm; move "
                                   "it there, or set wall-r-linpot",
                                   atom_label(inputs_, number), z, height));
    });
  }

  // Sites are left out, since they are built anew.
  void check_places() const {
    struct Entry {
      std::uint32_t check = 0;
      int atom = -1;
    };
    // Keeps round coordinates off the faces of the cells.
    constexpr Vec3d kShift{0.37 * kSamePlace, 0.37 * kSamePlace, 0.37 * kSamePlace};
    const CellKeys cells(box_, kSamePlace);
    std::vector<Entry> table(std::bit_ceil(2 * x_.size()));
    inputs_.system.for_each_molecule([&](const MoleculeType& type, int first) {
      for (int i = 0; i < std::ssize(type.atoms); ++i) {
        if (type.atoms[i].mass == 0) continue;
        const std::uint64_t key = cells.key(x_[first + i] + kShift);
        const Entry own{static_cast<std::uint32_t>(key >> 32U), first + i};
        std::size_t place = key & (table.size() - 1);
        for (; table[place].atom >= 0; place = (place + 1) & (table.size() - 1)) {
          const int other = table[place].atom;
          if (table[place].check == own.check && norm(box_.nearest_image(x_[own.atom] - x_[other])) < 4 * kSamePlace &&
              !std::ranges::binary_search(type.exclusions[i], other - first))
            refuse_same_place(other, own.atom);
        }
        table[place] = own;
      }
    });
  }

 private:
  [[nodiscard]] double length(const Tie& tie, int first) const {
    const Vec3d plain = x_[first + tie.atoms[1]] - x_[first + tie.atoms[0]];
    return norm(norm2(plain) <= square(tie.longest) ? plain : box_.nearest_image(plain));
  }

  // Of the tie's two atoms, the stray is the one that fewer sound ties hold.
  [[noreturn]] void refuse_stray(const Tie& torn, const std::vector<Tie>& ties, int first) const {
    const auto holds = [&](int atom) {
      return std::ranges::count_if(ties, [&](const Tie& tie) {
        return std::ranges::count(tie.atoms, atom) > 0 && length(tie, first) <= tie.longest;
      });
    };
    const int stray = holds(torn.atoms[0]) < holds(torn.atoms[1]) ? 0 : 1;
    throw InputError(where_,
                     fmt::format("{} is {:.1f} nm from its molecule: it should be {:.3f} nm from {}. Check that the "
                                 "coordinates match the topology; if the box was changed, make the molecules "
                                 "whole in the old one first",
                                 atom_label(inputs_, first + torn.atoms[stray]), length(torn, first), torn.rest,
                                 atom_label(inputs_, first + torn.atoms[1 - stray])));
  }

  [[noreturn]] void refuse_same_place(int a, int b) const {
    throw InputError(where_, fmt::format("{} and {} lie on top of each other{}; move them apart, or remove a duplicate",
                                         atom_label(inputs_, a), atom_label(inputs_, b),
                                         norm(x_[a] - x_[b]) > 4 * kSamePlace ? ", across the box" : ""));
  }

  const Inputs& inputs_;
  Location where_;
  const std::vector<Vec3d>& x_;
  Box box_;
};

}  // namespace

void check_start(const Inputs& inputs, const std::filesystem::path& coordinates, Purpose purpose) {
  const StartCheck check(inputs, coordinates);
  check.check_ties(purpose);
  check.check_places();
  check.check_walls();
}

}  // namespace tessera
