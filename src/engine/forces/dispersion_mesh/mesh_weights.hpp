// What the atoms put on the meshes of LJ-PME, in place of charges.
#pragma once

#include "decomposition/chosen_atoms.hpp"
#include "engine/forces/free_energy/mesh_slope.hpp"
#include "model/end_states.hpp"
#include "physics/dispersion_components.hpp"

namespace tessera {

// Where types change with lambda, each component has a mesh for each of these; otherwise only for the first.
// The energies of the first two add up to (1 - lambda) E[A] + lambda E[B].
enum class Blend {
  kMixed,   // A + lambda (B - A)
  kChange,  // sqrt(lambda (1 - lambda)) (B - A)
  kMean,    // (A + B) / 2, whose potential times B - A is the slope
};

template <class B>
class MeshWeights {
 public:
  using P = typename B::Precision;
  using Real = typename P::Real;
  using Stream = typename B::Stream;

  MeshWeights(const System& system, const std::vector<DispersionComponent>& components)
      : MeshWeights(system, components, changing_atoms(system)) {}

  [[nodiscard]] int meshes() const { return blends() * components_; }
  [[nodiscard]] int component(int mesh) const { return mesh % components_; }
  [[nodiscard]] Blend blend(int mesh) const { return static_cast<Blend>(mesh / components_); }
  [[nodiscard]] const Particle<P>* stand_ins(int mesh) const { return weighted_.data() + std::int64_t{mesh} * slots_; }

  // After each search.
  void rebuild(Stream& stream, LocalAtoms<B>& atoms) {
    slots_ = atoms.home_slots();
    weighted_.resize(static_cast<std::size_t>(meshes()) * slots_);
    changing_.locate(stream, atoms);
  }

  void weigh(Stream& stream, const Clusters<P> clusters, const LambdaStep<P> step) {
    const int slots = slots_;
    const int components = components_;
    const bool changes = blends() > 1;
    const Weight* weights = weights_.data();
    Particle<P>* weighted = weighted_.data();
    stream.for_each(slots, [=] HOST_DEVICE(int slot) {
      const bool is_atom = clusters.atoms[slot] != kFiller;
      const Real lambda = step.lambda(Lambda::kVdw);
      for (int i = 0; i < components; ++i) {
        const Weight own = is_atom ? weights[clusters.prototypes[slot] * components + i] : Weight{};
        const auto put = [&](Blend blend, Real weight) {
          const std::int64_t mesh = static_cast<int>(blend) * components + i;
          weighted[mesh * slots + slot] = {clusters.particles[slot].position, weight};
        };
        put(Blend::kMixed, mad(lambda, own.change, own.start));
        if (!changes) continue;
        put(Blend::kChange, std::sqrt(lambda * (1 - lambda)) * own.change);
        put(Blend::kMean, own.start + own.change / 2);
      }
    });
  }

  // From the potential of a mean's mesh.
  [[nodiscard]] MeshSlope<P> slope(int mesh, const MeshPatch& patch, const Real* potential,
                                   const LambdaSums& reported) const {
    return {changing_.size(),
            changes_.data() + std::int64_t{component(mesh)} * changing_.size(),
            changing_.slots(),
            stand_ins(mesh),
            patch,
            potential,
            Lambda::kVdw,
            reported};
  }

  struct Weight {
    Real start;
    Real change;
  };

 private:
  template <class T>
  using Buffer = typename B::template Buffer<T>;

  MeshWeights(const System& system, const std::vector<DispersionComponent>& components,
              const std::vector<int>& changing)
      : components_(static_cast<int>(components.size())), changing_(changing) {
    std::vector<Weight> weights;
    for (const MoleculeType& type : system.molecule_types) {
      for (const Atom& atom : type.atoms) {
        for (const DispersionComponent& component : components) weights.push_back(weight_of(atom, component));
      }
    }
    weights_ = Buffer<Weight>(weights);

    std::vector<ListedCharge<Real>> changes(components.size() * changing.size());
    int place = 0;
    system.for_each_atom([&](const Atom& atom, int /*number*/) {
      if (!changes_type(atom)) return;
      for (std::size_t i = 0; i < components.size(); ++i) {
        const Weight weight = weight_of(atom, components[i]);
        changes[i * changing.size() + place] = {place, weight.start, weight.change};
      }
      ++place;
    });
    changes_ = Buffer<ListedCharge<Real>>(changes);
  }

  static bool changes_type(const Atom& atom) { return atom.ends && atom.ends->lj_types[0] != atom.ends->lj_types[1]; }

  static std::vector<int> changing_atoms(const System& system) {
    std::vector<int> numbers;
    system.for_each_atom([&](const Atom& atom, int number) {
      if (changes_type(atom)) numbers.push_back(number);
    });
    return numbers;
  }

  static Weight weight_of(const Atom& atom, const DispersionComponent& component) {
    const auto [a, b] = ends_of(atom).lj_types;
    return {static_cast<Real>(component.weights[a]), static_cast<Real>(component.weights[b] - component.weights[a])};
  }

  [[nodiscard]] int blends() const { return changing_.size() > 0 ? static_cast<int>(Blend::kMean) + 1 : 1; }

  int components_;
  int slots_ = 0;
  ChosenAtoms<B> changing_;
  Buffer<Weight> weights_;              // by prototype and component
  Buffer<ListedCharge<Real>> changes_;  // by component and changing atom
  Buffer<Particle<P>> weighted_;        // by mesh and slot
};

}  // namespace tessera
