#pragma once

#include "core/compaction.hpp"
#include "decomposition/domain.hpp"
#include "engine/forces/clock.hpp"
#include "engine/forces/force_work.hpp"
#include "tessera/plugin.h"

namespace tessera {

// The atoms that a plugin has chosen and this rank owns, as plain arrays in the backend's memory.
template <class B>
class PluginAtoms {
 public:
  using P = typename B::Precision;
  using Stream = typename B::Stream;
  template <class T>
  using Buffer = typename B::template Buffer<T>;

  PluginAtoms(const std::vector<int>& chosen, const System& system, Domain<B>& domain)
      : domain_(domain), chosen_(chosen), prototype_masses_(prototype_masses(system)) {
    domain.track_places();
  }

  // After each search. They are in the order of their slots, so that a warp's accesses are adjacent.
  void locate(Stream& stream) {
    const int* numbers = domain_.atoms().clusters().atoms;
    const Choice choice{chosen_.data(), static_cast<int>(chosen_.size())};
    compaction_.plan(stream, 1, domain_.atoms().home_slots(),
                     [=] HOST_DEVICE(int /*segment*/, int slot) { return choice.of(numbers[slot]) >= 0 ? 1 : 0; });
    const int count = compaction_.segment_starts(stream).at(1);
    atoms_.resize(count);
    slots_.resize(count);
    positions_.resize(count);

    const PrototypeLookup prototypes = domain_.prototypes();
    const double* masses = prototype_masses_.data();
    TesseraAtom* atoms = atoms_.data();
    int* slots = slots_.data();
    compaction_.fill(stream, [=] HOST_DEVICE(int /*segment*/, int slot, int out) {
      const int prototype = prototypes.index_of(numbers[slot]);
      atoms[out] = {numbers[slot], choice.of(numbers[slot]), masses[prototype], prototypes.table[prototype].charge};
      slots[out] = slot;
    });
  }

  // The last item has the conditions.
  void update(Stream& stream, const Nudge nudge, const Moment now) {
    const Clusters<P> clusters = domain_.atoms().clusters();
    const int* slots = slots_.data();
    const HomePlaces<P> places = domain_.home_places();
    const int count = size();
    Vec3d* positions = positions_.data();
    TesseraConditions* conditions = conditions_.data();
    stream.for_each(count + 1, [=] HOST_DEVICE(int i) {
      const Box box = clusters.lattice->box();
      if (i < count) {
        const Vec3d position = nudge.strained(places[slots[i]].cartesian(box));
        positions[i] = nudge.atom >= 0 && clusters.atoms[slots[i]] == nudge.atom ? position + nudge.shift : position;
        return;
      }
      conditions->step = now.step();
      conditions->time = now.time();
      UNROLL for (int j = 0; j < 9; ++j) conditions->box[j / 3][j % 3] = nudge.strained(box.vectors[j / 3])[j % 3];
    });
  }

  [[nodiscard]] const TesseraConditions* conditions() const { return conditions_.data(); }
  [[nodiscard]] int size() const { return static_cast<int>(atoms_.size()); }
  [[nodiscard]] const TesseraAtom* atoms() const { return atoms_.data(); }
  [[nodiscard]] const int* slots() const { return slots_.data(); }
  [[nodiscard]] const Vec3d* positions() const { return positions_.data(); }

  struct Choice {
    const int* chosen;
    int count;  // zero for all

    // Negative for a filler, and for an atom that is not chosen.
    [[nodiscard]] HOST_DEVICE int of(int atom) const {
      if (count == 0) return atom;
      const int index = lower_bound_index(chosen, count, atom);
      return index < count && chosen[index] == atom ? index : -1;
    }
  };

 private:
  static std::vector<double> prototype_masses(const System& system) {
    std::vector<double> masses;
    for (const MoleculeType& type : system.molecule_types) {
      for (const Atom& atom : type.atoms) masses.push_back(atom.mass);
    }
    return masses;
  }

  Domain<B>& domain_;
  Buffer<int> chosen_;
  Buffer<double> prototype_masses_;
  Compaction<B> compaction_;
  Buffer<TesseraAtom> atoms_;
  Buffer<int> slots_;
  Buffer<Vec3d> positions_;
  Buffer<TesseraConditions> conditions_ = Buffer<TesseraConditions>(1);
};

}  // namespace tessera
