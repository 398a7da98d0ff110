#include "engine/jobs/strongest_term.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <span>
#include <unordered_map>

#include "engine/jobs/atom_label.hpp"
#include "engine/planning/cell_keys.hpp"
#include "engine/planning/far_interactions.hpp"
#include "engine/planning/vacuum_box.hpp"
#include "physics/bonded_terms.hpp"
#include "physics/position_restraint.hpp"

namespace tessera {
namespace {

// Pairs further apart do no harm.
constexpr double kContact = 0.35;

class Contest {
 public:
  Contest(const System& system, const NonbondedParameters& nonbonded, const Box& box, const std::vector<Vec3d>& x)
      : system_(system), context_{system, nonbonded, {}}, box_(box), x_(x) {
    cmaps_.reserve(system.cmap_grids.size());
    for (const CmapGrid& grid : system.cmap_grids)
      context_.cmap_nodes.push_back(cmaps_.emplace_back(cmap_nodes(grid)).data());
    system.for_each_molecule([&](const MoleculeType& type, int first) {
      molecule_of_.insert(molecule_of_.end(), type.atoms.size(), {&type, first});
    });
  }

  template <class... Kinds>
  void enter_bonded(KindList<Kinds...> /*kinds*/) {
    const FarSystem far = far_system(system_);
    (enter_kind<Kinds>(far), ...);
  }

  void enter_restraints() {
    for (const PositionRestraint& restraint : system_.position_restraints) {
      double energy = 0;
      Virial<double> virial;
      const Vec3d displacement = box_.nearest_image(x_[restraint.atom] - restraint.reference);
      const Vec3d force = Tether<DoublePrecision>(restraint, box_).force(displacement, energy, virial);
      enter(EnergyTerm::kRestraint, norm(force), std::array{restraint.atom});
    }
  }

  // Each atom meets those before it, in its own cell and the 26 around.
  void enter_pairs() {
    const CellKeys keys(box_, kContact);
    std::unordered_map<std::uint64_t, std::vector<int>> cells;
    for (int atom = 0; atom < std::ssize(x_); ++atom) {
      for (int i = 0; i < 27; ++i) {
        const auto cell = cells.find(keys.key(x_[atom], {i / 9 - 1, i / 3 % 3 - 1, i % 3 - 1}));
        if (cell == cells.end()) continue;
        for (const int other : cell->second) enter_pair(other, atom);
      }
      cells[keys.key(x_[atom])].push_back(atom);
    }
  }

  [[nodiscard]] const StrongestTerm& winner() const { return winner_; }

 private:
  struct Molecule {
    const MoleculeType* type;
    int first;
  };

  void enter(EnergyTerm term, double force, std::span<const int> atoms) {
    force = std::isnan(force) ? std::numeric_limits<double>::infinity() : std::abs(force);
    if (force <= winner_.force) return;
    winner_ = {
        term, force, {atoms.begin(), atoms.end()}, norm(box_.nearest_image(x_[atoms.back()] - x_[atoms.front()]))};
  }

  template <class Kind>
  void enter_kind(const FarSystem& far) {
    std::vector<decltype(Kind::collect(MoleculeType{}, context_))> by_type;
    by_type.reserve(system_.molecule_types.size());
    for (const MoleculeType& type : system_.molecule_types) by_type.push_back(Kind::collect(type, context_));
    system_.for_each_molecule([&](const MoleculeType& type, int first) {
      for (auto term : by_type[&type - system_.molecule_types.data()]) {
        for (int& atom : term.atoms) atom += first;
        enter_term(term.parameters, term.atoms);
      }
    });
    for (auto term : Kind::collect(far.system.molecule_types.front(), context_)) {
      for (int& atom : term.atoms) atom = far.global_numbers[atom];
      enter_term(term.parameters, term.atoms);
    }
  }

  template <class Kind, std::size_t N>
  void enter_term(const Kind& kind, const std::array<int, N>& atoms) {
    Vectors<double, N> x{};
    for (std::size_t i = 1; i < N; ++i) x[i] = x[i - 1] + box_.nearest_image(x_[atoms[i]] - x_[atoms[i - 1]]);
    // A term with several energies goes by the largest.
    EnergyTerm name = EnergyTerm::kBond;
    double largest = -1;
    const Vectors<double, N> forces = kind.evaluate(x, [&](EnergyTerm term, double energy) {
      if (std::abs(energy) <= largest) return;
      largest = std::abs(energy);
      name = column_of(term);
    });
    for (const Vec3d force : forces) enter(name, norm(force), atoms);
  }

  void enter_pair(int a, int b) {
    const double r = norm(box_.nearest_image(x_[b] - x_[a]));
    if (r > kContact) return;
    const auto [type_a, first_a] = molecule_of_[a];
    const auto [type_b, first_b] = molecule_of_[b];
    if (first_a == first_b && std::ranges::binary_search(type_a->exclusions[a - first_a], b - first_b)) return;

    const Atom& one = type_a->atoms[a - first_a];
    const Atom& other = type_b->atoms[b - first_b];
    const LennardJones& lj = system_.lj(one.lj_type, other.lj_type);
    const double charges = context_.nonbonded.coulomb_constant * one.charge * other.charge;
    if (lj != LennardJones{})
      enter(EnergyTerm::kLj, 12 * lj.c12 / std::pow(r, 13) - 6 * lj.c6 / std::pow(r, 7), std::array{a, b});
    if (charges != 0) enter(EnergyTerm::kCoulomb, charges / square(r), std::array{a, b});
  }

  const System& system_;
  std::vector<std::vector<Cmap<double>::Node>> cmaps_;
  TermContext context_;
  const Box& box_;
  const std::vector<Vec3d>& x_;
  std::vector<Molecule> molecule_of_;  // by atom
  StrongestTerm winner_;
};

}  // namespace

StrongestTerm find_strongest_term(const Inputs& inputs, const State& state) {
  if (state.positions.empty()) return {};
  const Box box = state.box.volume() > 0 ? state.box.reduced() : vacuum_box(inputs.system, state.positions);
  Contest contest(inputs.system, inputs.parameters.nonbonded, box, state.positions);
  contest.enter_pairs();
  contest.enter_bonded(BondedTerms<double>{});
  contest.enter_restraints();
  return contest.winner();
}

std::string describe(const StrongestTerm& strongest, const Inputs& inputs) {
  if (strongest.atoms.empty()) return "";
  std::vector<std::string> labels;
  labels.reserve(strongest.atoms.size() + 1);
  for (const int atom : strongest.atoms) labels.push_back(atom_label(inputs, atom));
  if (strongest.atoms.size() == 2) labels.push_back(fmt::format("{:.3f} nm apart", strongest.distance));
  return fmt::format(" The largest force, {:.2g} kJ/mol/nm, is of the {} term on {}.", strongest.force,
                     kEnergyTermNames[static_cast<int>(strongest.term)], fmt::join(labels, ", "));
}

}  // namespace tessera
