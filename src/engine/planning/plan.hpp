// What the engine chooses for a job, from the inputs and the rank layout alone.
#pragma once

#include <memory>
#include <optional>

#include "engine/planning/layout_choice.hpp"
#include "engine/step_work.hpp"
#include "formats/inputs.hpp"
#include "model/phases.hpp"
#include "physics/cluster_search.hpp"
#include "physics/dispersion_components.hpp"
#include "physics/mesh.hpp"
#include "physics/pair_potential.hpp"

namespace tessera {

struct Plan {
  DomainLayout domains;  // its box is the input's lattice on reduced vectors
  PmePlacement pme = PmePlacement::kWholeOnEveryRank;
  PairSetup pairs;
  std::optional<MeshSetup> mesh;
  // Of LJ-PME. Its points follow from the box that the cells are sized for.
  std::optional<MeshSetup> dispersion_mesh;
  std::vector<DispersionComponent> dispersion_components;
  double cell_factor = 1;  // the volume of the domains' box over that of the input's
  ListRadii radii;
  double bonded_reach = 0;  // of the halo, where bonded terms need more than the cut-off
  Calendar calendar;
  TimingLevel timing = TimingLevel::kOff;
  std::shared_ptr<const System> system_by_reach;  // the inputs', with its far terms set apart
  std::vector<std::string> notes;                 // for the log

  // What the choices above were made for.
  Purpose purpose = Purpose::kRun;
  double temperature = 0;

  Forecast forecast, forecast_without_gin;

  [[nodiscard]] bool has_pme_rank() const { return tessera::has_pme_rank(pme); }
  // How far an atom can be from its domain by the end of a list's life.
  [[nodiscard]] double stray_distance() const;
};

Workload workload_of(const Plan& plan, const State& state);

// Throws InputError for a job that cannot be run.
Plan make_plan(const Inputs& inputs, const RankLayout& layout, Purpose purpose, TimingLevel timing = TimingLevel::kOff);

// The plan with lists and cells chosen anew for another box. The mesh and the domain grid stay.
Plan refit_plan(const Inputs& inputs, Plan plan, const Box& box);

}  // namespace tessera
