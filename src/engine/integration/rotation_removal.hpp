#pragma once

#include "decomposition/domain.hpp"
#include "engine/integration/coupling.hpp"

namespace tessera {

// Stops each group's rotation about its centre of mass, ahead of the update that stops its drift. It carries nothing
// from step to step.
template <class B>
class RotationRemoval {
 public:
  using P = typename B::Precision;
  using Real = typename P::Real;
  using Stream = typename B::Stream;

  RotationRemoval(const System& system, const CouplingView<Real>& coupling, Domain<B>& domain, SystemSums<B>& sums)
      : domain_(domain),
        sums_(sums),
        quantities_(coupling.quantities),
        group_of_atom_(coupling.motion_group_of_atom),
        masses_(prototype_masses(system)),
        rotations_(quantities_.motion_groups) {}

  // After each search.
  void rebuild() { set_captured(atom_count_, domain_.records().size()); }

  void apply(Stream& stream) {
    const HomeAtoms atoms{domain_.records().home,
                          domain_.atoms().slots_of_records(),
                          domain_.atoms().clusters(),
                          domain_.atoms().velocities(),
                          masses_.data(),
                          group_of_atom_};
    const CouplingQuantities quantities = quantities_;
    const ScalarSums sums = sums_.sums();
    stream.for_each(atom_count_, [=] HOST_DEVICE(int i) {
      const MassMoments moments = MassMoments::of(atoms.mass(i), atoms.position(i), atoms.velocity(i));
      for (int k = 0; k < MassMoments::kCount; ++k) {
        const int quantity = quantities.moments(atoms.group(i)) + 2 * k;
        const double blocks = std::round(moments.values[k] / kBlock);
        sums.add(quantity, moments.values[k] - blocks * kBlock, i);
        sums.add(quantity + 1, blocks / ScalarSums::kFineScale, i);
      }
    });
    sums_.reduce(stream, quantities.moments(0), quantities.end() - quantities.moments(0));

    const ScalarTotal* totals = sums_.totals();
    Rotation* rotations = rotations_.data();
    stream.for_each(quantities.motion_groups, [=] HOST_DEVICE(int group) {
      MassMoments moments{};
      for (int k = 0; k < MassMoments::kCount; ++k) {
        const ScalarTotal* parts = totals + quantities.moments(group) + 2 * k;
        moments.values[k] =
            parts[0].value(sums.wide_scale) + parts[1].value(sums.wide_scale) * (ScalarSums::kFineScale * kBlock);
      }
      rotations[group] = moments.rotation();
    });
    stream.for_each(atom_count_, [=] HOST_DEVICE(int i) {
      const Vec3d before = atoms.velocity(i);
      const Vec3d turning = atoms.mass(i) > 0 ? rotations[atoms.group(i)].velocity_at(atoms.position(i)) : Vec3d{};
      atoms.velocities[atoms.slots[i]] = {(before - turning).template as<Real>()};
      sums.add(quantity::kCouplingWork, atoms.mass(i) * dot(turning, 0.5 * turning - before), i);
    });
  }

  // By record.
  struct HomeAtoms {
    const AtomRecord<P>* records;
    const int* slots;
    Clusters<P> clusters;
    PaddedVec3<Real>* velocities;
    const double* masses;
    const std::uint8_t* group_of_atom;

    [[nodiscard]] HOST_DEVICE double mass(int i) const { return masses[clusters.prototypes[slots[i]]]; }
    [[nodiscard]] HOST_DEVICE int group(int i) const { return group_of_atom[records[i].atom]; }
    [[nodiscard]] HOST_DEVICE Vec3d velocity(int i) const { return velocities[slots[i]].template as<double>(); }
    [[nodiscard]] HOST_DEVICE Vec3d position(int i) const {
      return Unwrapped<P>{clusters.particles[slots[i]].position, records[i].images}.cartesian(clusters.lattice->box());
    }
  };

  // Far from the origin a moment outgrows one sum, so whole blocks of this size are counted in a second.
  static constexpr double kBlock = 0x1p12;

 private:
  static std::vector<double> prototype_masses(const System& system) {
    std::vector<double> masses;
    for (const MoleculeType& type : system.molecule_types)
      std::ranges::transform(type.atoms, std::back_inserter(masses),
                             [](const Atom& atom) { return atom.frozen != 0 ? 0 : atom.mass; });
    return masses;
  }

  Domain<B>& domain_;
  SystemSums<B>& sums_;
  CouplingQuantities quantities_;
  int atom_count_ = 0;
  const std::uint8_t* group_of_atom_;
  typename B::template Buffer<double> masses_;
  typename B::template Buffer<Rotation> rotations_;
};

}  // namespace tessera
