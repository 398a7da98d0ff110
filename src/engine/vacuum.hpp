#pragma once

#include "decomposition/domain.hpp"
#include "engine/failures.hpp"
#include "engine/job.hpp"
#include "engine/minimisation/reduction.hpp"
#include "engine/planning/vacuum_box.hpp"

namespace tessera {

// Of a position or difference within two boxes of zero.
template <class P>
HOST_DEVICE Position<P> halved(Position<P> position) {
  const auto value = position.template as<typename P::Int>();
  return Vec3<typename P::Int>{value.x >> 1, value.y >> 1, value.z >> 1}.template as<typename P::Coordinate>();
}

// The cube that stands in for vacuum. It doubles as the atoms spread.
template <class B>
class Vacuum {
 public:
  using P = typename B::Precision;
  using Stream = typename B::Stream;

  Vacuum(const Job& job, Stream& stream, Domain<B>& domain)
      : stream_(stream),
        domain_(domain),
        reduction_(job.world, stream),
        references_(reference_bounds(job.inputs.system)),
        list_life_(job.plan.calendar.search_interval * job.inputs.parameters.time_step),
        list_radius_(job.plan.radii.outer),
        edge_(job.plan.domains.box.vectors[0].x) {}

  [[nodiscard]] Box box() const { return cube(edge_); }

  // A list that reaches the span holds all pairs, and so serves any longer cut-off.
  [[nodiscard]] Plan fitted(Plan plan) const {
    plan.radii = {std::min(plan.radii.inner, span()), std::min(plan.radii.outer, span())};
    plan.domains.list_radius = plan.radii.outer;
    plan.domains.box = plan.domains.cell_box = box();
    return plan;
  }

  // After a search. If the atoms may outgrow the cube before the next, this doubles it and returns true; then the
  // search must be repeated. Throws BoxTooSmall if the positions would be too coarse.
  bool widen(std::int64_t step) {
    // The rest is for what their velocities do not foretell.
    constexpr double kSafeShare = 0.8;
    const Vec3d size = foreseen_bounds().size();
    const double spread = list_radius_ > span() ? norm(size) : std::max({size.x, size.y, size.z});
    const bool outgrown = spread > kSafeShare * span();
    if ((outgrown ? 2 * edge_ : edge_) > kLargestVacuumEdge<typename P::Real>)
      throw too_far_apart(spread, std::is_same_v<P, SinglePrecision>, step);
    if (!outgrown) return false;
    halve_positions();
    set_edge(2 * edge_);
    return true;
  }

  void save(Snapshot& snapshot) const { snapshot.reals[kVacuumEdgeEntry] = {edge_}; }
  void restore(const Snapshot& snapshot) { set_edge(snapshot_entry(snapshot.reals, kVacuumEdgeEntry, 1).front()); }

  // The stages of widen. nvcc allows a kernel's lambda only in a public function.

  // Of the atoms now, and after free flight to the next search.
  Bounds foreseen_bounds() {
    constexpr double kBeyondAnyAtom = 1e12;  // the reduction takes no negative values
    const AtomRecords<P> records = domain_.records();
    const Box now = box();
    const double time = list_life_;
    const std::vector<double> farthest =
        reduction_.largest(6, records.size(), [=] HOST_DEVICE(int side, int i) -> double {
          const int axis = side % 3;
          const double sign = side < 3 ? 1 : -1;
          const double flight = std::fmax(sign * time * records[i].velocity[axis], 0.0);
          return kBeyondAnyAtom + sign * records[i].place().cartesian(now)[axis] + flight;
        });
    const auto reach = [&](int side) { return farthest[side] - kBeyondAnyAtom; };
    Bounds bounds = references_;
    bounds.include({reach(0), reach(1), reach(2)});
    bounds.include({-reach(3), -reach(4), -reach(5)});
    return bounds;
  }

  // The next migration takes them from the particles, with the records' images.
  void halve_positions() {
    AtomRecord<P>* records = domain_.migration().records_to_change();
    const int* slots = domain_.atoms().slots_of_records();
    Particle<P>* particles = domain_.atoms().particles();
    stream_.for_each(domain_.records().size(), [=] HOST_DEVICE(int i) {
      const Vec3i images = records[i].images;
      const Position<P> odd_boxes = whole_boxes<P>({images.x & 1, images.y & 1, images.z & 1});
      particles[slots[i]].position = halved<P>(records[i].position) + halved<P>(odd_boxes);
      records[i].images = {images.x >> 1, images.y >> 1, images.z >> 1};
    });
  }

  void set_edge(double edge) {
    edge_ = edge;
    const Lattice<P> widened(box());
    Lattice<P>* lattice = domain_.lattice();
    stream_.for_each(1, [=] HOST_DEVICE(int /*item*/) { *lattice = widened; });
  }

 private:
  [[nodiscard]] double span() const { return edge_ / kEdgePerSpan; }

  Stream& stream_;
  Domain<B>& domain_;
  Reduction<B> reduction_;
  Bounds references_;
  double list_life_;
  double list_radius_;
  double edge_;
};

}  // namespace tessera
