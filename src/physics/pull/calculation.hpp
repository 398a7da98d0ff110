#pragma once

#include <algorithm>
#include <optional>

#include "physics/pull/coordinates.hpp"

namespace tessera {

template <class P, class Atoms>
struct SumCentres {
  PullCentres<P> centres;
  const PullMember* members;
  Atoms atoms;
  bool checks_width;

  HOST_DEVICE void operator()(int i) const {
    if (atoms.has(i)) centres.add(members[i], atoms.place(i), checks_width);
  }
};

// Its items are the coordinates, and then the centres.
template <class P, class Clock>
struct ReadCoordinates {
  static constexpr int kWarp = 32;

  PullCoordinates<P> view;
  Clock clock;
  Vec3d* next_references;

  // In a warp of their own, which does not wait for the coordinates' branches.
  [[nodiscard]] HOST_DEVICE int first_centre() const { return divide_up(coordinates(), +kWarp) * kWarp; }
  [[nodiscard]] HOST_DEVICE int coordinates() const { return static_cast<int>(view.coordinates.size()); }

  HOST_DEVICE void operator()(int i) const {
    if (i < coordinates()) view.read(i, {clock.step(), clock.time()});
    if (const int centre = i - first_centre(); centre >= 0)
      next_references[centre] = view.centres.next_reference(centre, false);
  }
};

// The memory and the kernels that read all pull coordinates. The engine runs them at each step, and the readers once,
// for the start. They take a `Site`, which has
//   atoms     with has(member) and place(member): the members that are on this rank;
//   clock     with step() and time();
//   add_up    which sums a span of integers over the ranks.
template <class B>
class PullCalculation {
 public:
  using P = typename B::Precision;
  using Stream = typename B::Stream;
  template <class T>
  using Buffer = typename B::template Buffer<T>;

  // `references` has a vector for each centre.
  PullCalculation(const Pull& pull, const PullTables& tables, const Lattice<P>* lattice, Vec3d* references)
      : pull_(pull),
        members_of_centres_(tables.members_of_centres),
        members_(tables.members),
        centres_(tables.centres),
        uses_(tables.uses),
        coordinates_(pull.coordinates),
        weights_(pull.weights),
        nodes_(pull.formulas),
        node_work_(pull.formulas.size()),
        sums_(tables.centres.size()),
        next_references_(tables.centres.size()),
        cylinders_(pull.coordinates.size()),
        readings_(pull.coordinates.size()),
        troubles_(pull.coordinates.size() + tables.centres.size()),
        view_{{lattice, centres_.data(), references, sums_.data(), troubles_.data() + pull.coordinates.size()},
              {coordinates_.data(), coordinates_.size()},
              {weights_.data(), weights_.size()},
              uses_.data(),
              nodes_.data(),
              node_work_.data(),
              cylinders_.data(),
              readings_.data(),
              troubles_.data(),
              pull.cylinder_radius,
              pull.is_ambers} {}

  // Finds the references anew: first the anchors, and then the centres around them.
  template <class Site>
  void find_references(Stream& stream, const Site& site) {
    const PullCentres<P> centres = view_.centres;
    Vec3d* next = next_references_.data();
    for (const bool from_anchor : {true, false}) {
      sum_centres(stream, site, false);
      stream.for_each(centre_count(), [=] HOST_DEVICE(int i) { next[i] = centres.next_reference(i, from_anchor); });
      stream.for_each(centre_count(), [=] HOST_DEVICE(int i) {
        centres.references[i] = next[i];
        centres.sums[i] = {};
      });
    }
  }

  // Fills in the readings. `Finish` must follow, for each of its items.
  template <class Site>
  void read(Stream& stream, const Site& site) {
    const PullCoordinates<P> view = view_;
    const auto atoms = site.atoms;
    const auto clock = site.clock;
    sum_centres(stream, site, true);
    if (const int first = members_of_centres_; first < member_count()) {
      const PullMember* members = members_.data();
      stream.for_each(member_count() - first, [=] HOST_DEVICE(int i) {
        if (atoms.has(first + i))
          view.add_to_cylinder(members[first + i], atoms.place(first + i), {clock.step(), clock.time()});
      });
      site.add_up(words_of(cylinders_));
    }

    const ReadCoordinates<P, decltype(site.clock)> reading{view, clock, next_references_.data()};
    stream.for_each_batched(reading.first_centre() + centre_count(), reading);
    if (nodes_.size() > 0)
      stream.for_each(1, [=] HOST_DEVICE(int /*item*/) { view.read_formulas({clock.step(), clock.time()}); });
  }

  // For the kernel that uses the readings.
  struct Finish {
    PullCoordinates<P> view;
    const PullMember* members;
    const Vec3d* next_references;
    int members_of_centres;
    int centres;

    [[nodiscard]] HOST_DEVICE Vec3d force_on(int index, Unwrapped<P> place) const {
      const PullMember member = members[index];
      if (index >= members_of_centres) return view.force_in_cylinder(member, place);
      return view.centres.share(member, place, next_references[member.centre]) * view.force_on_centre(member.centre);
    }

    // Prepares the next step. Any item may call it.
    HOST_DEVICE void clear(int item, bool advances) const {
      if (item < static_cast<int>(view.coordinates.size())) view.cylinders[item] = {};
      if (item >= centres) return;
      view.centres.sums[item] = {};
      if (advances) view.centres.references[item] = next_references[item];
    }
  };

  [[nodiscard]] Finish finish() const {
    return {view_, members_.data(), next_references_.data(), members_of_centres_, centre_count()};
  }

  [[nodiscard]] int member_count() const { return static_cast<int>(members_.size()); }
  [[nodiscard]] int centre_count() const { return static_cast<int>(centres_.size()); }
  [[nodiscard]] std::vector<PullReading> readings(Stream& stream) const {
    return stream.download(readings_.data(), readings_.size());
  }

  // What has gone wrong on this rank, if anything. A group's trouble is the cause of its coordinates'.
  [[nodiscard]] std::optional<std::string> trouble(Stream& stream) const {
    const std::vector<int> troubles = stream.download(troubles_.data(), troubles_.size());
    const auto is_set = [](int trouble) { return trouble != 0; };
    auto found = std::find_if(troubles.begin() + std::ssize(pull_.coordinates), troubles.end(), is_set);
    if (found == troubles.end()) found = std::ranges::find_if(troubles, is_set);
    if (found == troubles.end()) return std::nullopt;
    return describe(static_cast<PullTrouble>(*found), static_cast<int>(found - troubles.begin()), pull_);
  }

 private:
  template <class Site>
  void sum_centres(Stream& stream, const Site& site, bool checks_width) {
    stream.for_each_batched(members_of_centres_, SumCentres<P, decltype(site.atoms)>{view_.centres, members_.data(),
                                                                                     site.atoms, checks_width});
    site.add_up(words_of(sums_));
  }

  template <class Sums>
  static std::span<std::int64_t> words_of(Sums& sums) {
    return {reinterpret_cast<std::int64_t*>(sums.data()), sums.size() * sizeof(*sums.data()) / sizeof(std::int64_t)};
  }

  const Pull& pull_;
  int members_of_centres_;
  Buffer<PullMember> members_;
  Buffer<PullCentre> centres_;
  Buffer<PullUse> uses_;
  Buffer<PullCoordinate> coordinates_;
  Buffer<PullWeight> weights_;
  Buffer<FormulaNode> nodes_;
  Buffer<NodeWork> node_work_;
  Buffer<PullVectorSum> sums_;
  Buffer<Vec3d> next_references_;
  Buffer<CylinderSums> cylinders_;
  Buffer<PullReading> readings_;
  Buffer<int> troubles_;
  PullCoordinates<P> view_;
};

}  // namespace tessera
