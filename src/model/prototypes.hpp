// A prototype is an atom of a molecule type. Every rank holds the tables of all prototypes, so a global atom number is
// all that has to travel with an atom.
#pragma once

#include <cstdint>
#include <vector>

#include "core/math.hpp"
#include "model/system.hpp"

namespace tessera {

// The Lennard-Jones type that interacts with no other, or -1.
int inert_type(const LennardJonesTable& lj);

struct Prototype {
  double charge;
  int lj_type;
  int to_anchor;  // from this atom's number to that of the first atom of its bundle
  int first_exclusion;
  int exclusion_count;
};

struct PrototypeBlock {
  int first_prototype;
  int molecule_size;
};

// The atoms that one atom does not interact with.
class Exclusions {
 public:
  Exclusions() = default;
  HOST_DEVICE Exclusions(int atom, const int* offsets, int count)
      : offsets_(offsets),
        count_(count),
        atom_(atom),
        lowest_(count > 0 ? atom + offsets[0] : 0),
        span_(count > 0 ? offsets[count - 1] - offsets[0] + 1 : 0) {}

  // This rejects nearly every atom without a search.
  [[nodiscard]] HOST_DEVICE bool spans(int other) const {
    return static_cast<unsigned>(other - lowest_) < static_cast<unsigned>(span_);
  }

  [[nodiscard]] HOST_DEVICE bool contains(int other) const {
    if (!spans(other)) return false;
    return offsets_[lower_bound_index(offsets_, count_, other - atom_)] == other - atom_;
  }

 private:
  const int* offsets_;
  int count_;
  int atom_;
  int lowest_;
  int span_;
};

struct PrototypeLookup {
  const Prototype* table;
  const int* exclusion_offsets;
  const PrototypeBlock* blocks;
  const int* block_starts;
  int block_count;
  int inert_type;
  const std::uint8_t* perturbed;  // by prototype; null if none is. The pair kernels leave out their pairs

  [[nodiscard]] HOST_DEVICE int index_of(int atom) const {
    const int block = lower_bound_index(block_starts, block_count, atom + 1) - 1;
    return blocks[block].first_prototype + (atom - block_starts[block]) % blocks[block].molecule_size;
  }

  [[nodiscard]] HOST_DEVICE const Prototype& of(int atom) const { return table[index_of(atom)]; }

  [[nodiscard]] HOST_DEVICE Exclusions exclusions(int atom, int prototype) const {
    return {atom, exclusion_offsets + table[prototype].first_exclusion, table[prototype].exclusion_count};
  }
};

struct PrototypeTables {
  std::vector<Prototype> prototypes;   // molecule type after molecule type
  std::vector<int> exclusion_offsets;  // differences of atom numbers, sorted for each prototype
  std::vector<PrototypeBlock> blocks;
  std::vector<int> block_starts;
  std::vector<std::uint8_t> perturbed;  // empty if no prototype is
  int inert_type;

  explicit PrototypeTables(const System& system);

  [[nodiscard]] PrototypeLookup lookup() const {
    return {prototypes.data(),
            exclusion_offsets.data(),
            blocks.data(),
            block_starts.data(),
            static_cast<int>(blocks.size()),
            inert_type,
            perturbed.empty() ? nullptr : perturbed.data()};
  }
};

// The same tables in a backend's memory.
template <class B>
class PrototypeBuffers {
 public:
  explicit PrototypeBuffers(const PrototypeTables& tables)
      : prototypes_(tables.prototypes),
        exclusions_(tables.exclusion_offsets),
        blocks_(tables.blocks),
        starts_(tables.block_starts),
        perturbed_(tables.perturbed),
        inert_type_(tables.inert_type) {}

  [[nodiscard]] PrototypeLookup lookup() const {
    return {prototypes_.data(),
            exclusions_.data(),
            blocks_.data(),
            starts_.data(),
            static_cast<int>(blocks_.size()),
            inert_type_,
            perturbed_.size() > 0 ? perturbed_.data() : nullptr};
  }

 private:
  typename B::template Buffer<Prototype> prototypes_;
  typename B::template Buffer<int> exclusions_;
  typename B::template Buffer<PrototypeBlock> blocks_;
  typename B::template Buffer<int> starts_;
  typename B::template Buffer<std::uint8_t> perturbed_;
  int inert_type_;
};

}  // namespace tessera
