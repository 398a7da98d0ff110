// The bonded terms that may outreach the halo. One all-reduce gives every rank the few atoms involved; each computes
// all these terms, and keeps the forces on its own atoms.
#include "engine/forces/provider.hpp"
#include "core/force_buffers.hpp"
#include "core/this_backend.hpp"
#include "engine/forces/bonded/bonded_forces.hpp"
#include "engine/forces/bonded/cmap_tables.hpp"
#include "engine/forces/far_terms/far_terms.hpp"
#include "physics/bonded_terms.hpp"

namespace tessera {
namespace {

// On a rank that holds all atoms, the far terms can work on their slots.
template <class List>
struct ListOnSlots {
  List on_places;
  const int* slots;

  template <class Body>
  HOST_DEVICE void visit(int i, Body body) const {
    on_places.visit(i, [&](const auto& term, auto atoms) {
      UNROLL for (int& atom : atoms) atom = slots[atom];
      body(term, atoms);
    });
  }
};

class FarTermProvider final : public ForceProvider<ThisBackend> {
 public:
  explicit FarTermProvider(const ForceContext<ThisBackend>& context)
      : ForceProvider(context, "far terms"),
        cmaps_(job_.inputs.system, job_.plan.pairs.parameters),
        terms_(job_, domain_, far_system(*job_.plan.system_by_reach), cmaps_.context()) {
    forces_.resize(terms_.atoms().size());
  }

  void rebuild(Stream& stream, const Plan& /*plan*/, Moment /*now*/) override { terms_.atoms().locate(stream); }

  void enqueue(Stage stage, const Request& request) override {
    if (stage != Stage::kHome || terms_.empty()) return;
    Stream& stream = streams_.nonlocal;
    SharedAtoms<ThisBackend>& atoms = terms_.atoms();
    const ForceSums<P> forces = request.forces;
    const Terms::List list = terms_.list();
    if (job_.world.size() == 1 && job_.inputs.system.far_terms_take_nearest_image) {
      return stream.for_each(
          list.size(),
          BondedForces<P, ListOnSlots<Terms::List>, FarAtoms>{
              {list, atoms.slots()}, domain_.atoms().particles(), domain_.lattice(), forces, request.sums, {true}});
    }

    atoms.share_positions(stream);
    const ForceSums<P> own = forces_.sums(forces.wide_scale);
    stream.for_each(list.size(),
                    BondedForces<P, Terms::List, FarAtoms>{list,
                                                           atoms.particles(),
                                                           domain_.lattice(),
                                                           own,
                                                           job_.world.is_root() ? request.sums : ScalarSums{},
                                                           {job_.inputs.system.far_terms_take_nearest_image}});
    const int* slots = atoms.slots();
    stream.for_each(atoms.size(), [=] HOST_DEVICE(int i) {
      const auto force = own.take(i);
      if (slots[i] != SlotIndex::kAbsent) forces.add(slots[i], force);
    });
  }

 private:
  using Terms = FarTerms<ThisBackend, BondedTerms<Real>>;

  CmapTables<ThisBackend> cmaps_;
  Terms terms_;
  ForceBuffers<ThisBackend> forces_;
};

}  // namespace

template <>
void declare<struct FarTermForce>(const Inputs& /*inputs*/, Forces<ThisBackend>& forces) {
  forces.add<FarTermProvider>();
}

}  // namespace tessera
