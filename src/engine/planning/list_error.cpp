#include "engine/planning/list_error.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "model/connectivity.hpp"

namespace tessera {
namespace {

using Mobility = ListErrorModel::Mobility;

// Atoms of one mobility, as shares of all atoms.
struct Population {
  double unsigned_charge = 0;
  std::map<int, double> by_lj_type;
};

// Rounds up by at most a tenth, so that few mobilities differ.
double coarsen(double value) { return value > 0 ? std::exp2(std::ceil(std::log2(value) * 8) / 8) : 0; }

// For the short times that matter here, a network moves like its inner atoms, each with the end atoms that it holds.
std::vector<ConstrainedSet> stars_of(const ConstrainedSet& network) {
  std::vector<int> degrees(network.atoms.size());
  for (const auto& constraint : network.constraints) {
    for (const int place : constraint.atoms) ++degrees[place];
  }
  std::vector<ConstrainedSet> stars;
  stars.reserve(network.atoms.size());
  for (const int atom : network.atoms) stars.push_back({{atom}, {}});
  // Places go by falling degree, so an end atom is the second of its constraint.
  for (const auto& [places, length] : network.constraints) {
    if (degrees[places[1]] > 1) continue;
    ConstrainedSet& star = stars[places[0]];
    star.constraints.push_back({{0, static_cast<int>(star.atoms.size())}, length});
    star.atoms.push_back(network.atoms[places[1]]);
    stars[places[1]].atoms.clear();
  }
  return stars;
}

std::vector<Mobility> mobilities(const MoleculeType& type) {
  std::vector<Mobility> result(type.atoms.size());
  const auto add_group = [&](const auto& atoms, double length) {
    double group_mass = 0;
    for (const int atom : atoms) group_mass += type.atoms[atom].mass;
    for (const int atom : atoms) {
      const double mass = type.atoms[atom].mass;
      // A swing has two of an atom's three directions.
      result[atom] = {1 / coarsen(1 / group_mass), coarsen(2 * (1 / mass - 1 / group_mass) / 3),
                      coarsen(length * (1 - mass / group_mass))};
    }
  };
  std::vector<ConstrainedSet> sets = fragments(type);
  for (const ConstrainedSet& network : networks(type)) std::ranges::move(stars_of(network), std::back_inserter(sets));
  for (const ConstrainedSet& set : sets)
    add_group(set.atoms, set.constraints.empty() ? 0 : set.constraints[0].parameters);
  for (const auto& [atoms, water] : type.rigid_waters) add_group(atoms, water.oxygen_hydrogen);

  for (const VirtualSite& site : type.virtual_sites) {
    // A site close to its first parent, as in four-site water, moves with it; any other like its lightest parent.
    const bool close = site.construction == Construction::kLinear && std::abs(site.parameters[0] - 1) < 0.5;
    const auto lightest = std::ranges::max_element(site.parents, {}, [&](int parent) {
      return result[parent].inverse_swing_mass + 1 / result[parent].group_mass;
    });
    result[site.atom] = result[close ? site.parents[0] : *lightest];
  }
  return result;
}

// The first three derivatives of a potential at r, from its slope at and below r.
template <class Slope>
std::array<double, 3> derivatives_below(double r, Slope slope) {
  constexpr double kStep = 1e-3;
  const double here = slope(r - 1e-9);
  const double below = slope(r - kStep);
  const double further = slope(r - 2 * kStep);
  return {here, (3 * here - 4 * below + further) / (2 * kStep), (here - 2 * below + further) / square(kStep)};
}

// For a Gaussian displacement d, the means of (d - buffer)^n / n! where that is positive, for n from 1 to 4.
std::array<double, 4> overshoots(double buffer, double sigma) {
  double before = std::exp(-square(buffer / sigma) / 2) / (std::sqrt(2 * kPi) * sigma);
  double last = std::erfc(buffer / sigma / std::numbers::sqrt2) / 2;
  std::array<double, 4> moments{};
  for (int n = 1; n <= 4; ++n) {
    moments[n - 1] = (square(sigma) * before - buffer * last) / n;
    before = std::exchange(last, moments[n - 1]);
  }
  return moments;
}

std::map<Mobility, Population> populations(const System& system) {
  std::vector<double> shares(system.molecule_types.size());
  const double atoms = system.atom_count();
  for (const MoleculeBlock& block : system.blocks) shares[block.type] += block.count / atoms;

  std::map<Mobility, Population> result;
  for (std::size_t t = 0; t < shares.size(); ++t) {
    const MoleculeType& type = system.molecule_types[t];
    const std::vector<Mobility> moves = mobilities(type);
    for (std::size_t atom = 0; atom < moves.size(); ++atom) {
      Population& population = result[moves[atom]];
      population.unsigned_charge += shares[t] * std::abs(type.atoms[atom].charge);
      population.by_lj_type[type.atoms[atom].lj_type] += shares[t];
    }
  }
  return result;
}

}  // namespace

ListErrorModel::ListErrorModel(const System& system, const PairSetup& pairs, double temperature)
    : cutoff_(pairs.parameters.cutoff),
      lj_cutoff_(pairs.parameters.lj_cutoff),
      thermal_energy_(kBoltzmann * temperature) {
  const PairPotential<double> potential(pairs);
  const auto coulomb =
      derivatives_below(cutoff_, [&](double r) { return 1 / (r * r) + r * potential.smooth.slope(r * r); });
  const auto dispersion = derivatives_below(
      lj_cutoff_, [&](double r) { return 6 * r * potential.lj.terms(r * r, 1 / r).dispersion.force; });

  measure_beads(system);
  const std::map<Mobility, Population> all = populations(system);
  for (const auto& [first, a] : all) {
    for (const auto& [second, b] : all) {
      double c6 = 0;  // the repulsion only weakens it
      for (const auto& [type_a, share_a] : a.by_lj_type) {
        for (const auto& [type_b, share_b] : b.by_lj_type) {
          const LennardJones& lj = system.lj(type_a, type_b);
          c6 += share_a * share_b * std::max(std::abs(lj.c6), 2 * std::abs(lj.c12) / std::pow(lj_cutoff_, 6));
          if (!system.lj.c4.empty())
            c6 += share_a * share_b * std::abs(system.lj.c4[type_a * system.lj.types + type_b]) * square(lj_cutoff_);
        }
      }
      Coupling& coupling = couplings_.emplace_back(Coupling{first, second});
      for (int n = 0; n < 3; ++n) {
        coupling.coulomb[n] = potential.coulomb_constant * a.unsigned_charge * b.unsigned_charge * std::abs(coulomb[n]);
        coupling.lj[n] = c6 * std::abs(dispersion[n]);
      }
    }
  }
}

void ListErrorModel::measure_beads(const System& system) {
  double volume = 0;
  for (const auto [type, count] : system.blocks) {
    const double share = static_cast<double>(count) / system.atom_count();
    for (const Atom& atom : system.molecule_types[type].atoms) {
      const auto [c6, c12] = system.lj(atom.lj_type, atom.lj_type);
      if (c6 > 0 && c12 > 0) volume += share * std::sqrt(c12 / c6);
      mean_mass_ += share * atom.mass;
    }
  }
  mean_diameter_ = std::cbrt(volume);
}

double ListErrorModel::velocity_memory(double density) const {
  // Velocities are forgotten in 0.04 ps in TIP3P water, and more slowly in thinner media. This allows for 0.1 ps.
  constexpr double kMemoryTimesDensity = 10;
  const double by_number = kMemoryTimesDensity / density;
  if (mean_diameter_ == 0 || thermal_energy_ == 0) return by_number;

  // A liquid of large beads is not thin. Enskog's time for hard spheres is an upper bound there: 0.11 ps for Martini's
  // water, which diffuses as if it were 0.06.
  constexpr double kDensestPacking = 0.5;
  constexpr double kAllowance = 1.5;
  constexpr double kShortest = 0.2;
  const double packing = std::min(kPi / 6 * density * std::pow(mean_diameter_, 3), kDensestPacking);
  const double contact = (1 - packing / 2) / std::pow(1 - packing, 3);
  const double enskog = mean_diameter_ * std::sqrt(kPi * mean_mass_ / thermal_energy_) / (16 * packing * contact);
  return std::min(by_number, std::max(kAllowance * enskog, kShortest));
}

double ListErrorModel::variance(const Mobility& mobility, double age, double memory) const {
  const double travel = 2 * thermal_energy_ * memory * (age + memory * std::expm1(-age / memory));
  if (mobility.arm == 0) return travel / mobility.group_mass;
  // A swing levels off once the direction is forgotten.
  const double limit = 2 * square(mobility.arm) / 3;
  return travel / mobility.group_mass - limit * std::expm1(-travel * mobility.inverse_swing_mass / limit);
}

ListError ListErrorModel::error(double buffer, double age, double density) const {
  const double pairs_per_depth = 2 * kPi * square(cutoff_ + buffer) * density;  // for each atom
  const double memory = velocity_memory(density);
  ListError error;
  for (const Coupling& coupling : couplings_) {
    const double sigma = std::sqrt(variance(coupling.first, age, memory) + variance(coupling.second, age, memory));
    if (sigma == 0) continue;
    const std::array<double, 4> coulomb = overshoots(buffer, sigma);
    const std::array<double, 4> lj = overshoots(buffer + cutoff_ - lj_cutoff_, sigma);
    for (int n = 0; n < 3; ++n) {
      error.energy += pairs_per_depth * (coupling.coulomb[n] * coulomb[n + 1] + coupling.lj[n] * lj[n + 1]);
      error.pressure += pairs_per_depth * lj_cutoff_ * coupling.lj[n] * lj[n];
    }
  }
  error.pressure *= density / 3 * kBarPerEnergyDensity;
  return error;
}

}  // namespace tessera
