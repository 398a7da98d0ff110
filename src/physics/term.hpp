// What a bonded term looks like. It is a struct of parameters, templated on the real type, with
//   kAtoms     the number of atoms;
//   kList      its list in BondedInteractions;
//   collect    its instances in a molecule type;
//   evaluate   given positions relative to the first atom, the forces; it passes energies to add_energy(term, value).
// A new one needs a line in physics/bonded_terms.hpp.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "model/quantities.hpp"
#include "model/run_parameters.hpp"
#include "model/system.hpp"

namespace tessera {

template <class Real, std::size_t N>
using Vectors = std::array<Vec3<Real>, N>;

template <class... Kinds>
struct KindList {};

template <class... First, class... Second>
KindList<First..., Second...> operator+(KindList<First...>, KindList<Second...>);

// Such a term depends on a direction in space, so its virial is not symmetric.
template <class Kind>
concept TurnsSystem = Kind::kTurnsSystem;

struct TermContext {
  const System& system;
  const NonbondedParameters& nonbonded;
  std::vector<const void*> cmap_nodes;  // for each grid, in the backend's memory and precision
};

// The same interactions, each with the parameters that `convert` gives for it.
template <int N, class Parameters, class Convert>
auto convert_interactions(const std::vector<Interaction<N, Parameters>>& interactions, Convert convert) {
  std::vector<Interaction<N, decltype(convert(interactions[0]))>> converted;
  converted.reserve(interactions.size());
  for (const auto& interaction : interactions) converted.push_back({interaction.atoms, convert(interaction)});
  return converted;
}

}  // namespace tessera
