// The bonded terms that may outreach the halo. One all-reduce gives every rank the few atoms involved; each computes all
// these terms, and keeps the forces on its own atoms.
#include "core/force_buffers.hpp"
#include "core/this_backend.hpp"
#include "decomposition/chosen_atoms.hpp"
#include "decomposition/term_library.hpp"
#include "engine/forces/bonded/bonded_forces.hpp"
#include "engine/forces/bonded/cmap_tables.hpp"
#include "engine/forces/provider.hpp"
#include "engine/planning/far_interactions.hpp"
#include "physics/bonded_terms.hpp"

namespace tessera {
namespace {

class FarTermProvider final : public ForceProvider<ThisBackend> {
 public:
  FarTermProvider(const ForceContext<ThisBackend>& context, const FarSystem& far)
      : ForceProvider(context, "far terms"),
        cmaps_(job_.inputs.system, job_.plan.pairs.parameters),
        chosen_(far.global_numbers),
        library_(far.system, cmaps_.context()),
        coordinates_(3 * far.global_numbers.size()),
        particles_(far.global_numbers.size()) {
    forces_.resize(chosen_.size());
    place_terms();
  }

  void rebuild(Stream& stream, const Plan& /*plan*/, Moment /*now*/) override {
    chosen_.locate(stream, domain_.atoms());
  }

  void enqueue(Stage stage, const Request& request) override {
    if (stage != Stage::kHome) return;
    Stream& stream = streams_.nonlocal;
    share_positions(stream);

    const ForceSums<P> forces = request.forces;
    const ForceSums<P> own = forces_.sums(forces.wide_scale);
    const Library::List list = library_.list(terms_.data(), segment_starts_);
    stream.for_each(list.size(),
                    BondedForces<P, Library::List, FarAtoms>{list, particles_.data(), domain_.lattice(), own,
                                                             job_.world.is_root() ? request.sums : ScalarSums{},
                                                             {job_.inputs.system.far_terms_take_nearest_image}});
    const int* slots = chosen_.slots();
    stream.for_each(chosen_.size(), [=] HOST_DEVICE(int i) {
      const auto force = own.take(i);
      if (slots[i] != SlotIndex::kAbsent) forces.add(slots[i], force);
    });
  }

  // A stage of enqueue. nvcc allows a kernel's lambda only in a public function.
  void share_positions(Stream& stream) {
    const int* slots = chosen_.slots();
    const HomePlaces<P> places = domain_.home_places();
    P::Int* coordinates = coordinates_.data();
    Particle<P>* particles = particles_.data();
    stream.for_each(3 * chosen_.size(), [=] HOST_DEVICE(int i) {
      const int slot = slots[i / 3];
      coordinates[i] = slot == SlotIndex::kAbsent ? 0 : static_cast<P::Int>(places[slot].modulo_four_boxes()[i % 3]);
    });
    if (job_.world.size() > 1) job_.transport.sum(std::span(coordinates, coordinates_.size()), stream.handle());
    stream.for_each(3 * chosen_.size(), [=] HOST_DEVICE(int i) { particles[i / 3].position[i % 3] = coordinates[i]; });
  }

 private:
  using Library = TermLibrary<ThisBackend, BondedTerms<Real>>;

  // The far atoms form one molecule, so a prototype's index is also a place in particles_.
  void place_terms() {
    const TermTemplates& templates = library_.templates();
    std::vector<Term> terms = templates.terms;
    for (int row = 0; row + 1 < std::ssize(templates.starts); ++row) {
      for (int i = templates.starts[row]; i < templates.starts[row + 1]; ++i) {
        for (int& atom : terms[i].atoms) atom += row % templates.prototypes();
      }
    }
    for (int segment = 0; segment <= templates.segments(); ++segment)
      segment_starts_.push_back(templates.starts[segment * templates.prototypes()]);
    terms_ = Buffer<Term>(terms);
  }

  CmapTables<ThisBackend> cmaps_;
  ChosenAtoms<ThisBackend> chosen_;
  Library library_;
  Buffer<Term> terms_;
  std::vector<int> segment_starts_;
  Buffer<P::Int> coordinates_;
  Buffer<Particle<P>> particles_;
  ForceBuffers<ThisBackend> forces_;
};

}  // namespace

template <>
void provide<struct FarTermForce>(const ForceContext<ThisBackend>& context, Providers<ThisBackend>& providers) {
  const FarSystem far = far_system(*context.job.plan.system_by_reach);
  if (far.global_numbers.empty()) return;
  context.domain.track_places();
  providers.push_back(std::make_unique<FarTermProvider>(context, far));
}

}  // namespace tessera
