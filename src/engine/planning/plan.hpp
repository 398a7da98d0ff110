// What the engine chooses for a job, from the inputs and the rank layout alone.
#pragma once

#include <optional>

#include "engine/planning/layout_choice.hpp"
#include "engine/step_work.hpp"
#include "formats/inputs.hpp"
#include "model/phases.hpp"
#include "physics/cluster_search.hpp"
#include "physics/mesh.hpp"
#include "physics/pair_potential.hpp"

namespace tessera {

// What the user adds to a simulation.
struct Additions {
  std::vector<std::string> plugins;  // LIBRARY[:ARGUMENTS]
  TimingLevel timing = TimingLevel::kOff;
};

struct Plan {
  DomainLayout domains;  // its box is the input's lattice on reduced vectors
  PmePlacement pme = PmePlacement::kWholeOnEveryRank;
  PairSetup pairs;
  std::optional<MeshSetup> mesh;
  ListRadii radii;
  Calendar calendar;
  Additions additions;

  // What the choices above were made for.
  double temperature = 0;

  int enough_gpus = 1;  // a prediction

  [[nodiscard]] bool has_pme_rank() const { return tessera::has_pme_rank(pme); }
  // How far an atom can be from its domain by the end of a list's life.
  [[nodiscard]] double stray_distance() const;
};

Workload workload_of(const Plan& plan, const State& state);

// Also readies the inputs: it builds their virtual sites and sets their far terms apart. Throws InputError for a job
// that cannot be run.
Plan make_plan(Inputs& inputs, const RankLayout& layout, Purpose purpose, const Additions& additions = {});

// The plan of a run, with lists and cells chosen anew for another box. The mesh and the domain grid stay.
Plan refit_plan(const Inputs& inputs, Plan plan, const Box& box);

}  // namespace tessera
