// All that depends on lambda. The other providers leave out the perturbed terms and pairs, and the mesh has mixed
// charges.
#include "engine/forces/provider.hpp"

#include "core/this_backend.hpp"
#include "decomposition/shared_atoms.hpp"
#include "engine/forces/free_energy/changing_charges.hpp"
#include "engine/forces/free_energy/dispersion_pairs.hpp"
#include "engine/forces/free_energy/joined_loops.hpp"
#include "engine/forces/free_energy/lambda_steps.hpp"
#include "engine/forces/free_energy/listed_pairs.hpp"
#include "engine/forces/free_energy/listed_terms.hpp"
#include "engine/forces/free_energy/neighbour_list.hpp"
#include "engine/forces/free_energy/results.hpp"
#include "engine/forces/free_energy/tether_changes.hpp"
#include "engine/forces/free_energy/uniform_changes.hpp"

namespace tessera {
namespace {

// Each has the change of a restraint's stiffness for its own.
std::vector<PositionRestraint> restraint_changes(const System& system) {
  std::vector<PositionRestraint> changes;
  for (const PositionRestraint& restraint : system.position_restraints) {
    if (restraint.stiffness_change != Vec3d{}) changes.emplace_back(restraint).stiffness = restraint.stiffness_change;
  }
  return changes;
}

template <class Result, class Item, class Convert>
std::vector<Result> each(const std::vector<Item>& items, Convert convert) {
  std::vector<Result> results;
  results.reserve(items.size());
  for (const Item& item : items) results.push_back(convert(item));
  return results;
}

class FreeEnergyProvider final : public ForceProvider<ThisBackend> {
 public:
  FreeEnergyProvider(const ForceContext<ThisBackend>& context, int first_reported)
      : FreeEnergyProvider(context, first_reported,
                           ListedSystem(context.job.inputs.system, context.job.plan.dispersion_mesh.has_value()),
                           restraint_changes(context.job.inputs.system)) {}

  void rebuild(Stream& stream, const Plan& plan, Moment /*now*/) override {
    listed_atoms_.locate(stream);
    tethered_.locate(stream, domain_.atoms());
    charges_.fit_to(stream, plan.domains.box);
    neighbours_.rebuild(stream, domain_.atoms().clusters(), domain_.prototypes(), plan);
  }

  void enqueue(Stage stage, const Request& request) override {
    const LambdaStep<P> step = steps_.of(request, domain_.lattice());
    if (stage == Stage::kEarly) prepare_mesh(step);
    if (stage == Stage::kHome) sum_waves(streams_.nonlocal);
    if (stage == Stage::kHalo && request.work.prunes) prune(streams_.nonlocal);
    if (stage == Stage::kHalo) add_forces(streams_.nonlocal, step);
    if (stage == Stage::kHalo && job_.plan.dispersion_mesh) add_dispersion(streams_.nonlocal, step);
  }

 private:
  FreeEnergyProvider(const ForceContext<ThisBackend>& context, int first_reported, const ListedSystem& listed,
                     const std::vector<PositionRestraint>& restraints)
      : ForceProvider(context, "free energy"),
        parameters_(job_.inputs.parameters.free_energy.value()),
        steps_(job_.inputs.parameters, first_reported),
        nonbonded_(parameters_.soft_core, job_.plan.pairs),
        plain_(SoftPair<Real>::without_cutoff(parameters_.soft_core, job_.plan.pairs.parameters)),
        neighbours_(job_.inputs.system),
        listed_atoms_(job_.world, job_.transport, domain_, listed.global_numbers),
        terms_(std::vector<ListedTerm<Real>>(listed.terms.begin(), listed.terms.end())),
        pairs_(listed_pairs<Real>(listed)),
        listed_ends_(listed.ends),
        mesh_c6_(job_.plan.pairs.extra_coefficients),
        charges_(listed.charges, job_.plan),
        uniform_(uniform_changes(job_.inputs.system, job_.plan)),
        tethered_(each<int>(restraints, [](const PositionRestraint& restraint) { return restraint.atom; })),
        tethers_(each<Tether<P>>(restraints, [&](const PositionRestraint& restraint) {
          return Tether<P>(restraint, job_.plan.domains.box);
        })) {
    if (parameters_.rate != 0) context.declare.reads_clock = true;
    context.declare.reads_potential = [this](const MeshPatch& patch, const Real* potential) {
      if (!reported_) return;
      charges_.add_mesh_slope(streams_.mesh, listed_atoms_.slots(), {particles(), 0, patch}, potential, reported_);
    };
  }

  [[nodiscard]] Particle<P>* particles() const { return domain_.atoms().particles(); }

  [[nodiscard]] ListedAtoms<P> listed_atoms() const {
    const auto& [a, b, c] = job_.plan.domains.box.vectors;
    const bool is_rectangular = dot(a, b) == 0 && dot(a, c) == 0 && dot(b, c) == 0;
    const bool is_alone = job_.world.size() == 1;
    return {is_alone ? particles() : listed_atoms_.particles(), listed_atoms_.slots(), is_alone,
            is_rectangular ? std::numeric_limits<Real>::max()
                           : static_cast<Real>(square(job_.plan.pairs.parameters.cutoff))};
  }

  void prepare_mesh(const LambdaStep<P>& step) {
    reported_ = step.reported;
    if (parameters_.rate != 0) charges_.set_charges(streams_.mesh, listed_atoms_.slots(), particles(), step);
  }

  void sum_waves(Stream& stream) {
    if (job_.world.size() > 1 && listed_atoms_.size() > 0) listed_atoms_.share_positions(stream);
    timer_.time(Phase::kBonded, stream, [&] { run_loops(stream, charges_.wave_sums(listed_atoms())); });
  }

  void prune(Stream& stream) {
    timer_.time(Phase::kSearch, stream, [&] { neighbours_.prune(stream, domain_.atoms().clusters()); });
  }

  void add_forces(Stream& stream, const LambdaStep<P>& step) {
    const ListedAtoms<P> atoms = listed_atoms();
    const LambdaStep<P> once = step.counted_if(job_.world.is_root());
    const auto size = [](const auto& buffer) { return static_cast<int>(buffer.size()); };
    timer_.time(Phase::kPairsNonlocal, stream, [&] {
      run_loops(stream, ListedTermForces<P>{size(terms_), terms_.data(), atoms, once},
                ListedPairForces<P>{size(pairs_), pairs_.data(), atoms, plain_, nonbonded_, once},
                charges_.pair_forces(atoms, step), charges_.wave_forces(atoms, step, job_.world.is_root()),
                TetherChangeForces<P>{size(tethers_), tethers_.data(), tethered_.slots(), particles(), step},
                UniformChangeSums<P>{once.sums || once.reported ? size(uniform_) : 0, uniform_.data(), once},
                NeighbourForces<P>{neighbours_.items(), neighbours_.near(), particles(), nonbonded_, step});
    });
  }

  void add_dispersion(Stream& stream, const LambdaStep<P>& step) {
    const PairSetup& setup = job_.plan.pairs;
    const auto within = [&](const LambdaStep<P>& counted) {
      return DispersionPairs<P>{mesh_c6_.data(), job_.inputs.system.lj.types, PairPotential<Real>(setup),
                                static_cast<Real>(square(setup.parameters.long_dispersion.value().beta)), counted};
    };
    timer_.time(Phase::kPairsNonlocal, stream, [&] {
      run_loops(stream,
                ExcludedDispersionForces<P>{static_cast<int>(pairs_.size()), pairs_.data(), listed_ends_.data(),
                                            listed_atoms(), within(step.counted_if(job_.world.is_root()))},
                NeighbourDispersionForces<P>{neighbours_.items(), neighbours_.near(), neighbours_.ends(),
                                             domain_.atoms().clusters(), within(step)});
    });
  }

  const FreeEnergyParameters& parameters_;
  LambdaSteps<ThisBackend> steps_;
  LambdaSums reported_{};  // of the step that is being enqueued
  SoftPair<Real> nonbonded_, plain_;
  NeighbourList<ThisBackend> neighbours_;
  SharedAtoms<ThisBackend> listed_atoms_;
  Buffer<ListedTerm<Real>> terms_;
  Buffer<ListedPair<Real>> pairs_;
  Buffer<AtomEnds> listed_ends_;
  Buffer<double> mesh_c6_;
  ChangingCharges<ThisBackend> charges_;
  Buffer<UniformChange> uniform_;
  ChosenAtoms<ThisBackend> tethered_;
  Buffer<Tether<P>> tethers_;
};

}  // namespace

template <>
void declare<struct FreeEnergyForce>(const Inputs& inputs, Forces<ThisBackend>& forces) {
  if (inputs.parameters.free_energy)
    forces.add<FreeEnergyProvider>(declare_free_energy(inputs.parameters, forces.report));
}

}  // namespace tessera
