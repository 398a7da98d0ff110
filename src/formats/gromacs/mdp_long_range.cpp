#include "formats/gromacs/mdp_long_range.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/math.hpp"
#include "formats/gromacs/mdp_inert_keys.hpp"
#include "formats/text.hpp"

namespace tessera {
namespace {

constexpr std::size_t kWalls = 2;
constexpr double kLargestCellFactor = 100;

void refuse_with_free_energy(const Mdp& mdp, std::string_view name) {
  if (!mdp.is("free-energy", "no")) mdp.fail(name, "is not supported by this version together with free-energy");
}

void require_upright_box(const Mdp& mdp, std::string_view name, const Box& box) {
  if (box.vectors[2].x != 0 || box.vectors[2].y != 0 || box.vectors[0].z != 0 || box.vectors[1].z != 0)
    mdp.fail(name, "needs a box whose third vector lies along z; change the box");
}

// The x at which exp(-x^2) (1 + x^2 + x^4 / 2) has fallen to the tolerance.
double dispersion_reach(double tolerance) {
  double low = 0;
  double high = 20;
  while (high - low > 1e-14 * high) {
    const double middle = (low + high) / 2;
    const double u = square(middle);
    (std::exp(-u) * (1 + u + u * u / 2) > tolerance ? low : high) = middle;
  }
  return high;
}

void set_potential(const Mdp& mdp, Walls& walls) {
  if (mdp.is("wall-type", "12-6")) {
    walls.power = 6;
    walls.dispersion = walls.repulsion = {1, 1};
    return;
  }
  const std::vector<double> densities = mdp.reals("wall-density");
  if (densities.size() != kWalls || std::ranges::min(densities) <= 0)
    mdp.fail("wall-density", "is not valid; give a positive number for each wall");
  const bool is_solid = mdp.is("wall-type", "9-3");
  walls.power = is_solid ? 3 : 4;
  for (std::size_t side = 0; side < kWalls; ++side) {
    walls.dispersion[side] = kPi * densities[side] / (is_solid ? 6 : 2);
    walls.repulsion[side] = kPi * densities[side] / (is_solid ? 45 : 5);
  }
}

// The gap must hold the cut-off, and the cell twice that. Without a mesh, its size changes no result.
double cell_factor(const Mdp& mdp, double height) {
  const double cutoffs = mdp.real("rcoulomb") / height;
  if (!has_ewald_sum(mdp) && !mdp.is("vdwtype", "PME")) return 3 + 2 * cutoffs;
  const double least = std::max({2.0, 1 + cutoffs, 2.01 * cutoffs});
  const double factor = mdp.real("wall-ewald-zfac");
  if (factor < least || factor > kLargestCellFactor)
    mdp.fail("wall-ewald-zfac",
             fmt::format("is out of range for this box; use {:.3g} to {}", least, kLargestCellFactor));
  return factor;
}

}  // namespace

std::optional<LongDispersion> long_dispersion(const Mdp& mdp) {
  if (!mdp.is("vdwtype", "PME")) return std::nullopt;
  if (mdp.is("vdw-modifier", "Force-switch") || mdp.is("vdw-modifier", "Potential-switch"))
    mdp.fail("vdw-modifier", "does not go with vdwtype = PME; make it Potential-shift or None");
  if (mdp.real("rvdw") != mdp.real("rcoulomb"))
    mdp.fail("rvdw", "differs from rcoulomb; with vdwtype = PME, make them equal");
  const double tolerance = mdp.positive("ewald-rtol-lj");
  if (tolerance >= 1) mdp.fail("ewald-rtol-lj", "is out of range; make it less than 1");
  return LongDispersion{dispersion_reach(tolerance) / mdp.real("rvdw"), tolerance,
                        mdp.is("lj-pme-comb-rule", "Lorentz-Berthelot")};
}

std::optional<Walls> walls(const Mdp& mdp, const Box& box) {
  const bool has_two = mdp.is("nwall", "2");
  if (mdp.is("pbc", "xy") && mdp.is("nwall", "0"))
    mdp.fail("pbc", "is not supported by this version without two walls; set nwall = 2");
  if (!has_two) return std::nullopt;
  if (!mdp.is("pbc", "xy")) mdp.fail("nwall", "needs pbc = xy; set that");
  refuse_with_free_energy(mdp, "nwall");
  require_upright_box(mdp, "pbc", box);
  Walls walls{.linear_below = std::max(mdp.real("wall-r-linpot"), 0.0),
              .cell_factor = cell_factor(mdp, box.vectors[2].z)};
  set_potential(mdp, walls);
  return walls;
}

std::optional<TopologyLine> wall_types(const Mdp& mdp) {
  if (!mdp.is("nwall", "2") || !mdp.is("pbc", "xy")) return std::nullopt;
  if (split_words(mdp.text("wall-atomtype")).size() != kWalls)
    mdp.fail("wall-atomtype", "is not valid; name an atom type for each wall");
  const Location where = mdp.where("wall-atomtype");
  return TopologyLine{std::string(mdp.text("wall-atomtype")), std::make_shared<const std::string>(where.source),
                      where.line};
}

bool corrects_for_slab(const Mdp& mdp, const Box& box) {
  if (!has_ewald_sum(mdp) || !mdp.is("ewald-geometry", "3dc")) return false;
  refuse_with_free_energy(mdp, "ewald-geometry");
  require_upright_box(mdp, "ewald-geometry", box);
  return true;
}

}  // namespace tessera
