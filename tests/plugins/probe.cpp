// A tether on the first atom that grows stiffer with each step, by a count in its state. On request it has a flaw.
#include <limits>

#include "examples/plugins/arguments.hpp"

using tessera::plugin::Atom;
using tessera::plugin::Context;

class Probe {
 public:
  explicit Probe(tessera::plugin::Setup& setup) {
    std::string flaw;
    read_arguments(setup, "FLAW", flaw);
    if (flaw == "nan") force_factor_ = std::numeric_limits<double>::quiet_NaN();
    if (flaw == "slope") force_factor_ = 1.01;
    has_wrong_virial_ = flaw == "virial";
    setup.choose({flaw == "range" ? setup.atom_count : 0});
    setup.use_state(1);
    setup.use_sums(TESSERA_MAX_SUMS);
  }

  void compute(tessera::plugin::Step step) const {
    const double force_factor = force_factor_;
    const bool has_wrong_virial = has_wrong_virial_;
    step.for_each_atom([=] TESSERA_ANYWHERE(Atom atom) {
      const double stiffness = 10 + atom.state(0);
      atom.add_force(-force_factor * stiffness * atom.position());
      atom.add_energy(stiffness / 2 * dot(atom.position(), atom.position()));
      if (has_wrong_virial) atom.add_virial(atom.position(), stiffness * atom.position());
      for (int i = 0; i < TESSERA_MAX_SUMS; ++i) atom.add_to_sum(i, 1);
    });
    const double* sums = step.sum();
    const bool advances = step.advances();
    step.once([=] TESSERA_ANYWHERE(Context system) {
      // Zero as long as the count and the engine's step agree.
      system.add_energy(1e6 * (system.state(0) - static_cast<double>(system.conditions().step)));
      // And as long as each sum starts afresh.
      for (int i = 0; i < TESSERA_MAX_SUMS; ++i) system.add_energy(1e6 * (sums[i] - 1));
      if (advances) system.state(0) += 1;
    });
  }

 private:
  double force_factor_ = 1;
  bool has_wrong_virial_ = false;
};

TESSERA_PLUGIN(Probe)
