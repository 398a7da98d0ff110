#include "formats/gromacs/mdp_box_directions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/gromacs/mdp_inert_keys.hpp"

namespace tessera {
namespace {

// As in grompp, isotropic coupling reads only the first value.
std::vector<double> value_per_direction(const Mdp& mdp, std::string_view name) {
  std::vector<double> values = mdp.reals(name);
  const auto expect = [&](std::string_view type, std::size_t count, std::string_view order) {
    if (mdp.is("pcoupltype", type) && values.size() != count)
      mdp.fail(name, fmt::format("does not suit {} coupling; give {}", type, order));
  };
  expect("semiisotropic", 2, "xy, then z");
  expect("surface-tension", 2, name == "ref-p" ? "the tension, then the pressure along z" : "xy, then z");
  expect("anisotropic", 6, "xx, yy, zz, xy, xz and yz");
  if (values.empty()) mdp.fail("pcoupl", fmt::format("needs {}; add it", name));
  if (mdp.is("pcoupltype", "isotropic")) values.resize(1);
  return values;
}

}  // namespace

void set_box_directions(const Mdp& mdp, BarostatParameters& barostat) {
  std::vector<double> pressure = value_per_direction(mdp, "ref-p");
  const std::vector<double> compressibility = value_per_direction(mdp, "compressibility");
  if (const auto [least, most] = std::ranges::minmax(compressibility); least < 0 || most == 0) {
    mdp.fail("compressibility", "is out of range; make it positive, or 0 for one direction that is to stay");
  }

  std::vector<Vec3d> directions{{1, 1, 0}, {0, 0, 1}};
  if (mdp.is("pcoupltype", "isotropic")) {
    directions = {{1, 1, 1}};
  } else if (mdp.is("pcoupltype", "anisotropic")) {
    directions = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    barostat.shear_pressure = {pressure[5], pressure[4], pressure[3]};
    barostat.shear_compressibility = {compressibility[5], compressibility[4], compressibility[3]};
    const bool is_slab = mdp.is("pbc", "xy") || (has_ewald_sum(mdp) && mdp.is("ewald-geometry", "3dc"));
    if (is_slab && (compressibility[4] > 0 || compressibility[5] > 0))
      mdp.fail("compressibility", "would tilt the box, which walls and 3dc do not allow; make xz and yz 0");
  } else if (mdp.is("pcoupltype", "surface-tension")) {
    barostat.surface_tension = pressure[0];
    pressure[0] = pressure[1];
    // GROMACS's weak coupling takes the tension from the measured pressure along z, which is free if the height is not.
    barostat.tension_follows_normal = barostat.kind == Barostat::kWeakCoupling && compressibility[1] == 0;
  }
  for (std::size_t i = 0; i < directions.size(); ++i)
    barostat.axes.push_back({directions[i], pressure[i], compressibility[i]});
}

}  // namespace tessera
