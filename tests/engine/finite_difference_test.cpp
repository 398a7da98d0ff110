// Every term's forces and virial against differences of its energy.
#include <functional>

#include "engine/planning/geometry.hpp"
#include "tests/engine/harness.hpp"

namespace tessera {
namespace {

using Addition = std::function<void(Inputs&, MoleculeType&)>;

// A crooked chain across a corner of the box, whose bonds hold nothing but mark the atoms as neighbours.
// No pair is within a step of a cut-off.
Inputs chain() {
  Inputs inputs = loose_atoms({{0.05, -0.11, 0.02},
                               {-0.06, -0.02, -0.03},
                               {0.01, 0.10, -0.08},
                               {0.13, 0.15, 0.01},
                               {0.11, 0.29, 0.06},
                               {0.52, 0.41, 0.37},
                               {-0.40, 0.33, -0.50},
                               {0.9, 0.8, -0.7}});
  for (int atom = 0; atom < 4; ++atom) inputs.system.molecule_types[0].bonds.push_back({{atom, atom + 1}, {0.15, 0}});
  return inputs;
}

void charge(MoleculeType& molecule) {
  for (int atom = 0; atom < std::ssize(molecule.atoms); ++atom)
    molecule.atoms[atom].charge = random_vector(4, atom).x / 2;
}

Addition lennard_jones(LjModifier modifier, double cutoff) {
  return [=](Inputs& inputs, MoleculeType& molecule) {
    for (const int atom : {0, 4, 5, 6, 7}) molecule.atoms[atom].lj_type = 1;
    inputs.system.lj.pairs[3] = {2.0, 1e-3};
    NonbondedParameters& nonbonded = inputs.parameters.nonbonded;
    nonbonded.lj_modifier = modifier;
    nonbonded.lj_cutoff = cutoff;
    nonbonded.lj_switch_start = 0.5;
  };
}

class FiniteDifferences : public OnEachDevice {
 protected:
  // `strains` is false for a term whose virial is a convention rather than a derivative.
  void check(EnergyTerm term, const Addition& add, bool strains = true) {
    Inputs inputs = chain();
    add(inputs, inputs.system.molecule_types[0]);
    Experiment base(GetParam(), inputs, make_plan(inputs, layout_, Purpose::kSinglePoint));
    Measurement exact = base.evaluate();
    ASSERT_GT(std::abs(exact.observables.energy(term)), 0.01);
    double size = 0;
    for (const Vec3d force : exact.forces) size += norm(force);
    const double allowed = tolerance(1e-6, 1e-3) * size;

    for (int direction = 0; direction < 3; ++direction) {
      double work = 0;
      for (int atom = 0; atom < std::ssize(exact.forces); ++atom)
        work += dot(exact.forces[atom], random_vector(direction, atom));
      const double slope = derivative(
          base, [&](Vec3d x, int atom, double h) { return atom < 0 ? x : x + h * random_vector(direction, atom); });
      EXPECT_NEAR(slope, -work, allowed) << "direction " << direction;
    }
    for (int element = 0; strains && element < 6; ++element) {
      const int row = element % 3;
      const int column = (row + element / 3) % 3;
      const double slope = derivative(base, [&](Vec3d x, int /*atom*/, double h) {
        x[row] += h * x[column];
        return x;
      });
      EXPECT_NEAR(slope / 2, exact.observables.virial(row, column), allowed) << "virial " << row << column;
    }
  }

  RankLayout layout_;

 private:
  // move(x, atom, h) is applied to each atom, and with atom = -1 to each box vector.
  static double derivative(const Experiment& base, const std::function<Vec3d(Vec3d, int, double)>& move) {
    const auto energy = [&](double h) {
      Inputs inputs = base.inputs();
      Plan plan = base.plan();
      for (int atom = 0; atom < std::ssize(inputs.state.positions); ++atom)
        inputs.state.positions[atom] = move(inputs.state.positions[atom], atom, h);
      for (Vec3d& vector : inputs.state.box.vectors) vector = move(vector, -1, h);
      plan.domains.box = inputs.state.box;
      if (plan.mesh) plan.mesh->spacing *= 1.01;  // keeps the grid
      build_virtual_sites(inputs.system, inputs.state.box, inputs.state);
      return Experiment(GetParam(), inputs, plan).evaluate().observables.potential();
    };
    const double h = tolerance(1e-4, 1e-3);
    return (8 * (energy(h) - energy(-h)) - (energy(2 * h) - energy(-2 * h))) / (12 * h);
  }
};

TEST_P(FiniteDifferences, Bonds) {
  check(EnergyTerm::kBond, [](Inputs&, MoleculeType& m) { m.bonds.push_back({{0, 1}, {0.12, 2e5}}); });
  check(EnergyTerm::kBond, [](Inputs&, MoleculeType& m) { m.quartic_bonds.push_back({{0, 1}, {0.12, 7e6}}); });
}

TEST_P(FiniteDifferences, Angles) {
  check(EnergyTerm::kAngle, [](Inputs&, MoleculeType& m) { m.angles.push_back({{0, 1, 2}, {2.1, 400}}); });
  check(EnergyTerm::kAngle, [](Inputs&, MoleculeType& m) { m.cosine_angles.push_back({{0, 1, 2}, {2.1, 400}}); });
  check(EnergyTerm::kAngle, [](Inputs&, MoleculeType& m) { m.urey_bradleys.push_back({{0, 2}, {0.2, 3e4}}); });
}

TEST_P(FiniteDifferences, Dihedrals) {
  check(EnergyTerm::kDihedral, [](Inputs&, MoleculeType& m) {
    for (int n = 0; n <= 6; ++n) m.torsions.push_back({{0, 1, 2, 3}, {0.7 * n, 5.0 - n, n}});
  });
  check(EnergyTerm::kDihedral, [](Inputs&, MoleculeType& m) { m.impropers.push_back({{1, 0, 2, 3}, {3.0, 40}}); });
}

TEST_P(FiniteDifferences, RareTerms) {
  check(EnergyTerm::kBond, [](Inputs&, MoleculeType& m) {
    m.morse_bonds.push_back({{0, 1}, {0.12, 400, 20}});
    m.cubic_bonds.push_back({{1, 2}, {0.12, {0, 0, 1e5, -2e5, 0}}});
    m.fene_bonds.push_back({{2, 3}, {0.4, 3e3}});
  });
  check(EnergyTerm::kAngle, [](Inputs&, MoleculeType& m) {
    m.restricted_angles.push_back({{0, 1, 2}, {2.1, 400}});
    m.quartic_angles.push_back({{1, 2, 3}, {2.1, {1, 20, 300, -40, 50}}});
    m.bond_crosses.push_back({{2, 3, 4}, {0.12, 0.1, 0, 2e4}});
    m.bond_angle_crosses.push_back({{0, 2, 4}, {0.2, 0.22, 0.3, 1e4}});
  });
  check(EnergyTerm::kDihedral, [](Inputs&, MoleculeType& m) {
    m.bending_torsions.push_back({{0, 1, 2, 3}, {10, -17, 12, 5, -3}});
  });
  check(EnergyTerm::kRestraint, [](Inputs&, MoleculeType& m) {
    m.vector_restraints.push_back({{0, 1, 4, 2}, {0.7, 30, 2}});
  });
}

TEST_P(FiniteDifferences, Cmap) {
  check(EnergyTerm::kCmap, [](Inputs& inputs, MoleculeType& m) {
    CmapGrid& grid = inputs.system.cmap_grids.emplace_back(CmapGrid{12, {}});
    for (int i = 0; i < 12; ++i) {
      for (int j = 0; j < 12; ++j) grid.energies.push_back(9 * std::sin(i * kPi / 6 + 1) * std::cos(j * kPi / 3));
    }
    m.cmaps.push_back({{0, 1, 2, 3, 4}, 0});
  });
}

TEST_P(FiniteDifferences, OneFourPairs) {
  check(EnergyTerm::kLj14, [](Inputs&, MoleculeType& m) { m.pairs.push_back({{0, 3}, {{2e-3, 3e-6}, 0}}); });
  check(EnergyTerm::kCoulomb14, [](Inputs&, MoleculeType& m) {
    charge(m);
    m.pairs.push_back({{0, 3}, {{}, 0.83}});
  });
}

TEST_P(FiniteDifferences, LennardJones) {
  for (const LjModifier modifier : {LjModifier::kNone, LjModifier::kPotentialShift, LjModifier::kForceSwitch,
                                    LjModifier::kCharmmForceSwitch, LjModifier::kPotentialSwitch}) {
    SCOPED_TRACE(static_cast<int>(modifier));
    check(EnergyTerm::kLj, lennard_jones(modifier, 0.9));
  }
  check(EnergyTerm::kLj, lennard_jones(LjModifier::kForceSwitch, 0.7));
}

TEST_P(FiniteDifferences, PmeWithExclusionsAndNetCharge) {
  for (const double spacing : {0.12, 0.07, 0.04}) {
    SCOPED_TRACE(spacing);
    check(EnergyTerm::kCoulomb, [&](Inputs& inputs, MoleculeType& m) {
      charge(m);
      exclude(m, 0, 1);
      exclude(m, 0, 7);
      inputs.parameters.pme.spacing = spacing;
    });
  }
}

TEST_P(FiniteDifferences, TwoLevelMeshWithNetCharge) {
  layout_.pme_exchange = PmePlacement::kTwoLevels;
  check(EnergyTerm::kCoulomb, [&](Inputs& inputs, MoleculeType& m) {
    charge(m);
    inputs.parameters.pme.spacing = 0.05;
  });
}

TEST_P(FiniteDifferences, ReactionField) {
  check(EnergyTerm::kCoulomb, [](Inputs& inputs, MoleculeType& m) {
    charge(m);
    exclude(m, 0, 1);
    inputs.parameters.nonbonded.electrostatics = Electrostatics::kReactionField;
    inputs.parameters.nonbonded.reaction_field = {0.67, 1.654};
  });
}

// Without a switch its virial is no derivative: it also stands for the pairs that cross the cut-off.
TEST_P(FiniteDifferences, DispersionCorrection) {
  check(EnergyTerm::kDispersionCorrection, [](Inputs& inputs, MoleculeType& m) {
    lennard_jones(LjModifier::kForceSwitch, 0.9)(inputs, m);
    inputs.parameters.nonbonded.dispersion_correction = DispersionCorrection::kEnergyAndPressure;
  });
}

TEST_P(FiniteDifferences, InternalRestraints) {
  check(EnergyTerm::kRestraint, [](Inputs& inputs, MoleculeType& m) {
    m.torsion_restraints.push_back({{0, 1, 2, 3}, {-9, 2.5, 2.7, 9, 30, 30}});
    m.angle_restraints.push_back({{0, 5, 6}, {0, 0.1, 0.2, 0.3, 50, 70}});
    inputs.system.between_molecules.distance_restraints.push_back({{1, 7}, {0, 0.2, 0.4, 5, 100, 200}});
  });
}

TEST_P(FiniteDifferences, PositionRestraints) {
  using Shape = PositionRestraint::Shape;
  check(
      EnergyTerm::kRestraint,
      [](Inputs& inputs, MoleculeType&) {
        inputs.system.position_restraints = {{0, {0.1, 0, 0}, {1000, 500, 0}},
                                             {1, {0.2, 0.1, 0.3}, {800, 800, 0}, Shape::kKeepInside, 0.1},
                                             {2, {0.1, 0.1, 0}, {600, 600, 600}, Shape::kKeepOutside, 0.3}};
      },
      false);
}

TEST_P(FiniteDifferences, VirtualSites) {
  const std::vector<VirtualSite> sites = {{5, Construction::kLinear, {0, 1, 2}, {0.5, 0.2, 0.3}},
                                          {5, Construction::kLinear, {0, 1, 2, 3, 4}, {0.1, 0.2, 0.3, 0.15, 0.25}},
                                          {5, Construction::kFixedDistance2, {0, 1}, {-0.1}},
                                          {5, Construction::kFixedDistance3, {1, 0, 2}, {0.4, -0.1}},
                                          {5, Construction::kFixedAngle, {0, 1, 2}, {0.1, 2.0}},
                                          {5, Construction::kOutOfPlane, {1, 0, 2}, {-0.3, -0.4, 4}},
                                          {5, Construction::kNormal, {1, 0, 2, 3}, {0.9, 1.1, 0.1}}};
  for (const VirtualSite& site : sites) {
    SCOPED_TRACE(static_cast<int>(site.construction));
    check(EnergyTerm::kBond, [&](Inputs&, MoleculeType& m) {
      // The second site is built from the first.
      m.virtual_sites = {site, {6, Construction::kLinear, {5, 3}, {0.7, 0.3}}};
      m.atoms[5].mass = m.atoms[6].mass = 0;
      m.bonds.push_back({{6, 7}, {0.5, 300}});
    });
  }
}

RUN_ON_EACH_DEVICE(FiniteDifferences);

}  // namespace
}  // namespace tessera
