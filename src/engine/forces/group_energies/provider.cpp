// The short-ranged and 1-4 energies of each pair of energy groups. It adds no force, and works only for output.
#include "engine/forces/provider.hpp"
#include "core/this_backend.hpp"
#include "decomposition/local_terms.hpp"
#include "engine/forces/bonded/bonded_forces.hpp"
#include "engine/forces/far_terms/far_terms.hpp"
#include "engine/forces/group_energies/group_pairs.hpp"
#include "physics/one_four_pair.hpp"

namespace tessera {
namespace {

// The loop body for one listed pair.
template <class P, class List, class Separation>
struct ListedPairEnergies {
  List pairs;
  const Particle<P>* particles;
  const int* atoms;
  const Lattice<P>* lattice;
  GroupSums sums;
  Separation separation;

  HOST_DEVICE void operator()(int i) const {
    pairs.visit(i, [&](const auto& pair, const auto& slots) {
      const auto apart = separation(*lattice, particles[slots[0]].position, particles[slots[1]].position);
      pair.evaluate({{{}, apart}}, [&](EnergyTerm term, typename P::Real energy) {
        sums.add(sums.group_of_atom[atoms[slots[0]]], sums.group_of_atom[atoms[slots[1]]],
                 term == EnergyTerm::kLj14 ? GroupSums::kLj14 : GroupSums::kCoulomb14, energy, i);
      });
    });
  }
};

class GroupEnergyProvider final : public ForceProvider<ThisBackend> {
 public:
  GroupEnergyProvider(const ForceContext<ThisBackend>& context, int first_reported)
      : GroupEnergyProvider(context, first_reported, far_system(*context.job.plan.system_by_reach)) {}

  void rebuild(Stream& stream, const Plan& plan, Moment /*now*/) override {
    const Clusters<P> clusters = domain_.atoms().clusters();
    runs_.rebuild(stream, clusters, coarse_reach(plan.domains.box, plan.radii.outer));
    near_pairs_.rebuild(stream, clusters, domain_.atoms().index());
    far_pairs_.atoms().locate(stream);
  }

  void enqueue(Stage stage, const Request& request) override {
    if (!request.reported) return;
    const GroupSums sums{request.reported.from(first_reported_), static_cast<int>(groups().names.size()),
                         group_of_atom_.data()};
    if (stage == Stage::kHome && !far_pairs_.empty()) add_far_pairs(streams_.nonlocal, sums);
    if (stage == Stage::kHalo) add_near_pairs(streams_.nonlocal, sums);
  }

 private:
  using Kinds = KindList<OneFourPair<Real>>;
  using List = TermLibrary<ThisBackend, Kinds>::List;

  GroupEnergyProvider(const ForceContext<ThisBackend>& context, int first_reported, const FarSystem& far)
      : ForceProvider(context, "group energies"),
        first_reported_(first_reported),
        group_of_atom_(groups().of_atom),
        lj_(job_.inputs.system.lj.pairs),
        extra_(job_.plan.pairs.extra_coefficients),
        near_pairs_({*job_.plan.system_by_reach, nonbonded(), {}}),
        far_pairs_(job_, domain_, far, {far.system, nonbonded(), {}}),
        far_atoms_(far.global_numbers) {}

  [[nodiscard]] const AtomGroups& groups() const { return job_.inputs.parameters.energy_groups.value(); }
  [[nodiscard]] const NonbondedParameters& nonbonded() const { return job_.plan.pairs.parameters; }

  void add_near_pairs(Stream& stream, const GroupSums& sums) const {
    const Clusters<P> clusters = domain_.atoms().clusters();
    stream.for_each(runs_.size() * kClusterSize,
                    GroupPairEnergies<P>{
                        runs_.data(), clusters, domain_.prototypes(), static_cast<Real>(square(nonbonded().cutoff)),
                        static_cast<Real>(nonbonded().coulomb_constant), ShortRangeCoulomb<Real>(nonbonded()),
                        LjForm<Real>(nonbonded()), lj_.data(), job_.inputs.system.lj.types, sums,
                        ShortRangeExtra(job_.plan.pairs), extra_.data()});
    if (near_pairs_.size() == 0) return;
    stream.for_each(near_pairs_.size(),
                    ListedPairEnergies<P, List, NearbyAtoms>{
                        near_pairs_.list(), clusters.particles, clusters.atoms, clusters.lattice, sums, {}});
  }

  void add_far_pairs(Stream& stream, const GroupSums& sums) {
    far_pairs_.atoms().share_positions(stream);
    if (!job_.world.is_root()) return;
    const List pairs = far_pairs_.list();
    stream.for_each(pairs.size(),
                    ListedPairEnergies<P, List, FarAtoms>{pairs,
                                                          far_pairs_.atoms().particles(),
                                                          far_atoms_.data(),
                                                          domain_.lattice(),
                                                          sums,
                                                          {job_.inputs.system.far_terms_take_nearest_image}});
  }

  int first_reported_;
  Buffer<std::uint8_t> group_of_atom_;
  Buffer<LennardJones> lj_;
  Buffer<double> extra_;
  CandidateRuns<ThisBackend> runs_;
  LocalTerms<ThisBackend, Kinds> near_pairs_;
  FarTerms<ThisBackend, Kinds> far_pairs_;
  Buffer<int> far_atoms_;
};

}  // namespace

template <>
void declare<struct GroupEnergies>(const Inputs& inputs, Forces<ThisBackend>& forces) {
  if (!inputs.parameters.energy_groups) return;
  const std::vector<std::string>& names = inputs.parameters.energy_groups->names;
  std::vector<Quantity> energies;
  for (auto one = names.begin(); one != names.end(); ++one) {
    for (auto other = one; other != names.end(); ++other) {
      const std::string pair = *one + "-" + *other;
      for (const char* part : {"Coul-SR:", "LJ-SR:", "Coul-14:", "LJ-14:"})
        energies.push_back({part + pair, part + pair, "kJ/mol"});
    }
  }
  forces.add<GroupEnergyProvider>(forces.report.add(energies));
}

}  // namespace tessera
