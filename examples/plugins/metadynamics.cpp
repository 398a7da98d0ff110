// Well-tempered metadynamics on two torsions, each within one molecule. A torsion is four atoms that count from 1, or
// an index group or a mask of four. With hills of 1.2 kJ/mol and 0.35 rad every 500 steps, and a bias factor of 6:
//   --plugin libmetadynamics.so:5-7-9-15,7-9-15-17,1.2,0.35,6,500
#include <algorithm>
#include <cmath>
#include <cstdio>

#include "arguments.hpp"
#include "bias_grid.hpp"
#include "torsion.hpp"

using tessera::plugin::Atom;
using tessera::plugin::Context;
using tessera::plugin::Setup;
using tessera::plugin::Step;
using tessera::plugin::Vector;

constexpr int kBonds = 6;               // three for each torsion; each takes three sums
constexpr int kHill = BiasGrid::kSize;  // the state ends with this step's hill: two angles and a height

// What the kernels need, which take it by value.
struct Settings {
  int atoms[8];
  double height, width;
  double tempering;  // k (bias factor - 1) T
  std::int64_t pace;
  int columns, hills;  // places of the outputs

  // 1 or -1 if the atom ends or starts this bond, and else 0.
  [[nodiscard]] TESSERA_ANYWHERE double sign(int atom, int bond) const {
    const int start = bond + bond / 3;
    return (atom == atoms[start + 1] ? 1 : 0) - (atom == atoms[start] ? 1 : 0);
  }
};

struct Bias {
  Torsion torsions[2];
  BiasGrid grid;

  TESSERA_ANYWHERE Bias(const Context& system, const double* bonds)
      : torsions{Torsion(bonds), Torsion(bonds + 9)}, grid(system, torsions[0].angle, torsions[1].angle) {}

  // On the end of a bond.
  [[nodiscard]] TESSERA_ANYWHERE Vector force(int bond) const {
    return -grid.slopes[bond / 3] * torsions[bond / 3].gradients[bond % 3];
  }
};

class Metadynamics {
 public:
  Metadynamics(Setup& setup, Setup::Requests& requests) {
    constexpr double kBoltzmann = 0.0083144626;
    std::string torsions[2];
    double factor = 0;
    Settings& s = settings_;
    read_arguments(setup, "TORSION,TORSION,HEIGHT,WIDTH,BIASFACTOR,PACE", torsions[0], torsions[1], s.height, s.width,
                   factor, s.pace);
    if (s.height < 0 || s.width < 2 * BiasGrid::kSpacing || factor <= 1 || s.pace < 1)
      throw std::invalid_argument("it needs HEIGHT >= 0, WIDTH >= 0.1, BIASFACTOR > 1 and PACE >= 1");
    if (setup.time_step > 0 && setup.temperature <= 0) throw std::invalid_argument("it needs a thermostat");
    s.tempering = kBoltzmann * (factor - 1) * setup.temperature;

    std::vector<std::int32_t> atoms;
    for (const std::string& text : torsions) {
      for (const std::int32_t atom : atoms_of(text, requests)) atoms.push_back(atom);
    }
    std::copy(atoms.begin(), atoms.end(), s.atoms);
    std::sort(atoms.begin(), atoms.end());
    atoms.erase(std::unique(atoms.begin(), atoms.end()), atoms.end());
    setup.choose(atoms);
    setup.use_sums(3 * kBonds);
    setup.use_state(kHill + 3);
    s.columns = requests.add_column("phi", "rad");
    requests.add_column("psi", "rad");
    s.hills = requests.add_series("hills", s.pace, {"phi", "psi", "height"});
  }

  void compute(Step step) const {
    const Settings s = settings_;
    step.for_each_atom([=] TESSERA_ANYWHERE(Atom atom) {
      for (int bond = 0; bond < kBonds; ++bond)
        atom.add_to_sum(3 * bond, s.sign(atom.number(), bond) * atom.position());
    });
    const double* bonds = step.sum();

    step.for_each_atom([=] TESSERA_ANYWHERE(Atom atom) {
      const Bias bias(atom, bonds);
      Vector force;
      for (int bond = 0; bond < kBonds; ++bond) force = force + s.sign(atom.number(), bond) * bias.force(bond);
      atom.add_force(force);
    });

    const bool advances = step.advances();
    const bool reports = step.wants_energy();
    step.once([=] TESSERA_ANYWHERE(Context system) {
      const bool deposits = advances && system.conditions().step % s.pace == 0;
      if (!deposits && !reports) return;
      const Bias bias(system, bonds);
      system.add_energy(bias.grid.energy);
      for (int bond = 0; bond < kBonds; ++bond) system.add_virial(Vector::at(bonds + 3 * bond), bias.force(bond));
      const double height = deposits ? s.height * std::exp(-bias.grid.energy / s.tempering) : 0;
      const double hill[] = {bias.torsions[0].angle, bias.torsions[1].angle, height};
      for (int i = 0; i < 3; ++i) {
        if (i < 2) system.report(s.columns + i, hill[i]);
        system.report(s.hills + i, hill[i]);
        if (deposits) system.state(kHill + i) = hill[i];
      }
    });
    if (!advances) return;

    // It is launched at every step, and so is kept small: an item takes a row of the grid.
    step.for_each_index(BiasGrid::kPoints, [=] TESSERA_ANYWHERE(Context system, int j) {
      if (system.conditions().step % s.pace != 0) return;
      const double y = BiasGrid::distance(system.state(kHill + 1), j) / s.width;
      for (int i = 0; i < BiasGrid::kPoints; ++i) {
        const double x = BiasGrid::distance(system.state(kHill), i) / s.width;
        system.state(i * BiasGrid::kPoints + j) += system.state(kHill + 2) * std::exp(-(x * x + y * y) / 2);
      }
    });
  }

 private:
  static std::vector<std::int32_t> atoms_of(const std::string& text, Setup::Requests& requests) {
    std::vector<std::int32_t> atoms(4);
    if (std::sscanf(text.c_str(), "%9d-%9d-%9d-%9d", &atoms[0], &atoms[1], &atoms[2], &atoms[3]) == 4) {
      for (std::int32_t& atom : atoms) --atom;
    } else {
      atoms = requests.select(text);
    }
    if (atoms.size() != 4) throw std::invalid_argument(text + " must have four atoms");
    return atoms;
  }

  Settings settings_{};
};

TESSERA_PLUGIN(Metadynamics)
