#include "engine/integration/networks/network_tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <unordered_map>

#include "engine/integration/networks/network_graph.hpp"
#include "model/end_states.hpp"

namespace tessera {
namespace {

// A bond passes on at most a third of a pull to the next, unless the two are nearly in line.
constexpr int kOverlapDepth = 8;

// A network of a molecule type.
struct NetworkPlan {
  std::vector<int> atoms;
  int constraints;
  std::vector<Patch> patches;
  std::optional<CutNetwork> cut;
};

PatchLink link_of(const NetworkGraph& graph, int constraint) {
  const auto& [atoms, length] = graph.constraints[constraint];
  return {atoms, atoms, square(length), constraint, 0};
}

Patch add_patch(const NetworkGraph& graph, int first, int end, const std::vector<int>& chosen, NetworkTables& tables) {
  Patch patch{};
  patch.core_start = first;
  patch.core_size = patch.atoms = end - first;
  patch.first_link = static_cast<int>(tables.links.size());
  patch.first_colour = static_cast<int>(tables.colour_starts.size());
  const auto is_in_core = [&](int place) { return first <= place && place < end; };
  std::unordered_map<int, int> outer_atoms;
  for (const std::vector<int>& colour : graph.colours(chosen)) {
    tables.colour_starts.push_back(patch.links);
    patch.links += static_cast<int>(colour.size());
    for (const int constraint : colour) {
      PatchLink& link = tables.links.emplace_back(link_of(graph, constraint));
      link.colour = patch.colours;
      link.is_overlap = !is_in_core(link.atoms[0]);
      for (int& atom : link.in_patch) {
        if (!is_in_core(atom) && outer_atoms.try_emplace(atom, patch.atoms).second) ++patch.atoms;
        atom = is_in_core(atom) ? atom - first : outer_atoms.at(atom);
      }
    }
    ++patch.colours;
  }
  tables.colour_starts.push_back(patch.links);
  return patch;
}

// Whether a stretch of it is a truss, which passes on a pull undiminished. Overlapping patches could then agree on the
// lengths at a seam but not on the forces, and push the molecule along. Without overlap it is solved as a whole.
bool is_braced(const NetworkGraph& graph) {
  constexpr int kStretch = 4 * kOverlapDepth;
  constexpr int kEndsForEachAtom = 3;  // a tree has two, and a strip of triangles four
  int ends = 0;
  for (int place = 0; place < graph.size(); ++place) {
    ends += static_cast<int>(graph.constraints_of[place].size());
    if (place >= kStretch) ends -= static_cast<int>(graph.constraints_of[place - kStretch].size());
    if (ends > kEndsForEachAtom * kStretch) return true;
  }
  return false;
}

// The longest core whose patch fits. A dense network gives up overlap rather than have tiny cores.
int core_end(const NetworkGraph& graph, int first) {
  constexpr int kLeastCore = 32;
  constexpr int kStep = 8;
  int end = std::min(graph.size(), first + Patch::kMostLinks + 1);
  const auto fits = [&](int depth) {
    return std::ssize(graph.surroundings(first, end, depth, Patch::kMostLinks)) <= Patch::kMostLinks;
  };
  while (end - first > kLeastCore && !fits(kOverlapDepth)) end -= kStep;
  while (!fits(0)) --end;
  return end;
}

CutNetwork add_cut_network(const NetworkGraph& graph, const std::vector<Patch>& patches, NetworkTables& tables) {
  std::vector<int> all(graph.constraints.size());
  std::iota(all.begin(), all.end(), 0);
  CutNetwork cut{add_patch(graph, 0, graph.size(), all, tables), static_cast<int>(tables.links.size()), 0, 0};
  const auto core_of = [&](int place) { return std::ranges::upper_bound(patches, place, {}, &Patch::core_start); };
  for (const int constraint : all) {
    const PatchLink link = link_of(graph, constraint);
    if (core_of(link.atoms[0]) != core_of(link.atoms[1])) tables.links.push_back(link);
  }
  cut.seams = static_cast<int>(tables.links.size()) - cut.first_seam;
  return cut;
}

// Of a network's links, which are the last ones.
void note_length_changes(const MoleculeType& type, const NetworkGraph& graph, int first_link, NetworkTables& tables) {
  std::map<std::pair<int, int>, std::array<double, 2>> changes;
  for (const auto& [atoms, ends] : type.perturbed.constraints) changes[std::minmax(atoms[0], atoms[1])] = ends;
  for (int i = first_link; i < std::ssize(tables.links); ++i) {
    PatchLink& link = tables.links[i];
    const auto found = changes.find(std::minmax(graph.atoms[link.atoms[0]], graph.atoms[link.atoms[1]]));
    if (found == changes.end()) continue;
    link.length_change = static_cast<float>(found->second[1] - found->second[0]);
    tables.length_changes.push_back({i, found->second});
  }
}

NetworkPlan plan_network(const MoleculeType& type, const NetworkGraph& graph, NetworkTables& tables) {
  for (int place = 0; place < graph.size(); ++place) {
    if (graph.constraints_of[place].size() <= NetworkTables::kMostConstraintsOnAnAtom) continue;
    throw InputError(type.defined_at,
                     fmt::format("atom {} of {} has {} constraints, and the limit is {}; make some of them bonds",
                                 graph.atoms[place] + 1, type.name, graph.constraints_of[place].size(),
                                 NetworkTables::kMostConstraintsOnAnAtom));
  }
  const int first_link = static_cast<int>(tables.links.size());
  NetworkPlan plan{graph.atoms, static_cast<int>(graph.constraints.size()), {}, {}};
  const int depth = is_braced(graph) ? 0 : kOverlapDepth;
  for (int first = 0, end = 0; plan.constraints > 0 && first < graph.size(); first = end) {
    end = core_end(graph, first);
    std::vector<int> chosen = graph.surroundings(first, end, depth, Patch::kMostLinks);
    if (chosen.size() > Patch::kMostLinks) chosen.pop_back();
    plan.patches.push_back(add_patch(graph, first, end, chosen, tables));
  }
  if (plan.patches.size() > 1) plan.cut = add_cut_network(graph, plan.patches, tables);
  note_length_changes(type, graph, first_link, tables);
  return plan;
}

void add_copy(const MoleculeType& type, int first_number, const NetworkPlan& plan, NetworkTables& tables) {
  const int network = tables.sets.count();
  const int first_place = tables.sets.add(plan.atoms, first_number);
  for (const int atom : plan.atoms) {
    if (const auto ends = ends_of(type.atoms[atom]).masses; ends[0] != ends[1])
      tables.mass_changes.push_back({static_cast<int>(tables.masses.size()), ends});
    tables.masses.push_back(type.atoms[atom].mass);
    tables.frozen.push_back(type.atoms[atom].frozen);
  }
  const auto place = [&](Patch& patch) {
    patch.network = network;
    patch.first_place = first_place;
    patch.first_constraint = tables.constraints;
  };
  for (const Patch& patch : plan.patches) place(tables.patches.emplace_back(patch));
  if (plan.cut) {
    CutNetwork& cut = tables.cut_networks.emplace_back(*plan.cut);
    place(cut.whole);
    cut.first_rod = tables.rods;
    tables.rods += plan.constraints;
  }
  tables.constraints += plan.constraints;
}

}  // namespace

NetworkTables::NetworkTables(const System& system) {
  std::vector<std::vector<NetworkPlan>> plans;
  for (const MoleculeType& type : system.molecule_types) {
    std::vector<NetworkPlan>& own = plans.emplace_back();
    for (const ConstrainedSet& network : networks(type))
      own.push_back(plan_network(type, NetworkGraph(network), *this));
  }
  system.for_each_molecule([&](const MoleculeType& type, int first) {
    for (const NetworkPlan& plan : plans[&type - system.molecule_types.data()]) add_copy(type, first, plan, *this);
  });
}

}  // namespace tessera
