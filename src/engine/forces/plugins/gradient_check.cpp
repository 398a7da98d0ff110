#include "engine/forces/plugins/gradient_check.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"

#include "engine/forces/plugins/plugin.hpp"

namespace tessera {
namespace {

struct ForceOnAtom {
  int atom;
  Vec3d force;
};

// Atoms with strong and weak forces, and from all over the system, since a missing force is an error too.
std::vector<ForceOnAtom> choose_samples(const std::vector<Vec3d>& forces) {
  constexpr std::size_t kSamples = 16;
  std::vector<int> pushed;
  for (int atom = 0; atom < std::ssize(forces); ++atom) {
    if (norm2(forces[atom]) > 0) pushed.push_back(atom);
  }
  std::ranges::stable_sort(pushed, std::greater{}, [&](int atom) { return norm2(forces[atom]); });
  std::vector<int> atoms;
  for (std::size_t i = 0; i < kSamples && !forces.empty(); ++i) {
    if (!pushed.empty()) atoms.push_back(pushed[i * pushed.size() / kSamples]);
    atoms.push_back(static_cast<int>(i * forces.size() / kSamples));
  }
  std::ranges::sort(atoms);
  atoms.erase(std::unique(atoms.begin(), atoms.end()), atoms.end());
  std::vector<ForceOnAtom> samples(atoms.size());
  std::ranges::transform(atoms, samples.begin(), [&](int atom) { return ForceOnAtom{atom, forces[atom]}; });
  return samples;
}

// Half the energy's slope under a strain of all atoms and the box.
double virial_by_difference(Simulation& simulation, const std::string& provider, int row, int column) {
  constexpr double kStrain = 1e-4;
  const auto energy = [&](double strain) {
    Nudge nudge;
    nudge.strain[row][column] += strain / 2;
    nudge.strain[column][row] += strain / 2;
    return simulation.evaluate({.only = {provider}, .nudge = nudge}).value().observables.energy(EnergyTerm::kExternal);
  };
  const double behind = energy(-kStrain);
  return (energy(kStrain) - behind) / (4 * kStrain);
}

// Returns a line that says how it went. A plugin is free to leave the pressure alone, as a field does.
std::string check_virial(Simulation& simulation, const std::string& plugin, const Virial<double>& of_others) {
  constexpr double kAbsoluteTolerance = 5e-3;
  constexpr double kRelativeTolerance = 1e-4;
  const std::string provider = provider_name_of_plugin(plugin);
  Virial<double> given = simulation.evaluate({.only = {provider}}).value().observables.virial;
  given.diagonal -= of_others.diagonal;
  const double size = std::sqrt(norm2(given.diagonal) + norm2(given.off_diagonal));
  for (int element = 0; element < 6; ++element) {
    const int row = element % 3;
    const int column = (row + element / 3) % 3;
    const double expected = virial_by_difference(simulation, provider, row, column);
    if (std::abs(given(row, column) - expected) <= kAbsoluteTolerance + kRelativeTolerance * size) continue;
    if (size == 0)
      return fmt::format("\n{} adds no virial, though its energy depends on strain: the pressure leaves it out",
                         provider);
    throw SharedError(
        fmt::format("--check-gradient: the virial {}{} of {} is {:.6g} kJ/mol, but the energy's slope gives {:.6g}",
                    "xyz"[row], "xyz"[column], provider, given(row, column), expected));
  }
  return fmt::format("\nThe virial check passed for {}", provider);
}

}  // namespace

std::string check_gradient(const World& world, Simulation& simulation, const std::vector<std::string>& plugins) {
  constexpr double kShift = 2e-4;
  // Above what the fixed-point sums and the difference's own error can account for.
  constexpr double kAbsoluteTolerance = 5e-3;
  constexpr double kRelativeTolerance = 1e-4;

  std::vector<std::string> names(plugins.size());
  std::ranges::transform(plugins, names.begin(), provider_name_of_plugin);
  const auto energy = [&](Nudge nudge) {
    return simulation.evaluate({.only = names, .nudge = nudge}).value().observables.energy(EnergyTerm::kExternal);
  };
  const std::vector<ForceOnAtom> samples =
      world.all_gather(choose_samples(simulation.evaluate({.forces = true, .only = names}).value().forces)).front();
  double largest_force = 0;
  for (const ForceOnAtom& sample : samples) largest_force = std::max(largest_force, norm(sample.force));

  double largest_error = 0;
  for (const auto& [atom, force] : samples) {
    for (int axis = 0; axis < 3; ++axis) {
      Vec3d shift;
      shift[axis] = kShift;
      const double behind = energy({atom, -1.0 * shift});
      const double expected = (behind - energy({atom, shift})) / (2 * kShift);
      largest_error = std::max(largest_error, std::abs(force[axis] - expected));
      if (largest_error <= kAbsoluteTolerance + kRelativeTolerance * largest_force) continue;
      throw SharedError(fmt::format(
          "--check-gradient: the force on atom {} along {} is {:.6g} kJ/mol/nm, but the energy's slope gives {:.6g}",
          atom + 1, "xyz"[axis], force[axis], expected));
    }
  }
  std::string lines =
      fmt::format("The gradient check passed on {} atoms: forces of up to {:.4g} kJ/mol/nm differ by at most {:.2g}",
                  samples.size(), largest_force, largest_error);
  // The terms that depend on the volume alone are in every evaluation.
  const Virial<double> uniform = simulation.evaluate({.only = {"no provider"}}).value().observables.virial;
  for (const std::string& plugin : plugins) lines += check_virial(simulation, plugin, uniform);
  return lines;
}

}  // namespace tessera
