#pragma once

#include "core/graph_watch.hpp"
#include "core/shares.hpp"
#include "decomposition/mesh/patch_sum.hpp"
#include "decomposition/route.hpp"

namespace tessera {

// Each particle rank spreads and gathers on its own patch of the mesh. It sends the integer charges to the ranks that
// hold those planes of the mesh, and gets the potential back.
template <class B>
class PatchExchange {
 public:
  using Int = typename B::Precision::Int;
  using Real = typename B::Precision::Real;
  using Stream = typename B::Stream;

  PatchExchange(int rank, Transport& transport) : rank_(rank), charges_(transport), potential_(transport) {}

  // After each search, with the patch that each particle rank needs.
  void plan(Stream& stream, const std::vector<MeshPatch>& needed, Shares planes) {
    if (std::ranges::equal(patches_, needed, holds)) return;
    outdate_graphs();
    patches_.clear();
    std::ranges::transform(needed, std::back_inserter(patches_), with_room);
    std::vector<Parcel> asked;
    std::vector<Parcel> served;
    std::vector<MeshPiece> pieces;
    for (int client = 0; client < std::ssize(patches_); ++client) {
      cut(patches_[client], planes, [&](int holder, const MeshPatch& piece) {
        const int runs = piece.size() / kPointsPerRun;
        if (client == rank_) asked.push_back({holder, static_cast<std::size_t>(runs)});
        if (holder != rank_) return;
        served.push_back({client, static_cast<std::size_t>(runs)});
        pieces.push_back({piece, runs});
      });
    }
    charges_.plan(stream, asked, served);
    potential_.plan(stream, served, asked);
    own_charges_.resize(charges_.outgoing_size());
    served_.plan(stream, pieces);
    const Vec3i points = patches_.front().points;
    sum_.plan(stream, pieces, {planes.count(rank_), points.y, points.z});
  }

  // All ranks call these four, in this order, with the planes that they hold.

  void send_charges(Stream& stream) {
    MeshRun<Int>* own = own_charges_.data();
    const Outbox<MeshRun<Int>> outgoing = charges_.outgoing();
    charges_.send(stream, charges_.outgoing_size(),
                  [=] HOST_DEVICE(int run) { outgoing[run] = std::exchange(own[run], {}); });
  }

  // Calls sink(index, charge) for each of their points.
  template <class Sink>
  void receive_charges(Stream& stream, Sink sink) {
    charges_.receive(stream, sum_.pairs(), sum_.loop(reinterpret_cast<const Int*>(charges_.incoming()), sink));
  }

  void send_potential(Stream& stream, const Real* planes) {
    const Outbox<MeshRun<Real>> outgoing = potential_.outgoing();
    const PieceRuns runs = served_.runs();
    potential_.send(stream, potential_.outgoing_size(), [=] HOST_DEVICE(int run) {
      MeshRun<Real> potential{};
      runs.visit(run, [&](int i, int point) { potential.values[i] = planes[point]; });
      outgoing[run] = potential;
    });
  }

  void receive_potential(Stream& stream) { potential_.await(stream); }

  // On a particle rank.
  [[nodiscard]] const MeshPatch& own_patch() const { return patches_[rank_]; }
  [[nodiscard]] Int* own_charges() { return reinterpret_cast<Int*>(own_charges_.data()); }
  [[nodiscard]] const Real* own_potential() const { return reinterpret_cast<const Real*>(potential_.incoming()); }

 private:
  // A patch's size changes no bit, so it stays while the planes between domains move a little.
  static MeshPatch with_room(MeshPatch patch) {
    for (int axis = 0; axis < 3; ++axis) {
      const int points = patch.points[axis];
      patch.extent[axis] = std::min(patch.extent[axis] + 2, points);
      patch.origin[axis] = patch.extent[axis] < points ? modulo(patch.origin[axis] - 1, points) : 0;
    }
    return patch;
  }

  static bool holds(const MeshPatch& patch, const MeshPatch& part) {
    for (int axis = 0; axis < 3; ++axis) {
      const int end = modulo(part.origin[axis] - patch.origin[axis], patch.points[axis]) + part.extent[axis];
      if (end > patch.extent[axis] && patch.extent[axis] < patch.points[axis]) return false;
    }
    return patch.points == part.points;
  }

  // Calls visit(holder, piece) for the runs of a patch's planes, in order. A piece counts planes from its holder's
  // first.
  template <class Visit>
  static void cut(const MeshPatch& patch, Shares planes, Visit visit) {
    MeshPatch piece = patch;
    for (int done = 0; done < patch.extent.x; done += piece.extent.x) {
      const int plane = (patch.origin.x + done) % patch.points.x;
      const int holder = planes.owner(plane);
      piece.origin.x = plane - planes.first(holder);
      piece.extent.x = std::min(patch.extent.x - done, planes.count(holder) - piece.origin.x);
      visit(holder, piece);
    }
  }

  int rank_;
  std::vector<MeshPatch> patches_;
  Route<B, MeshRun<Int>> charges_;
  Route<B, MeshRun<Real>> potential_;
  typename B::template Buffer<MeshRun<Int>> own_charges_;
  PieceTable<B> served_;
  PatchSum<B> sum_;
};

}  // namespace tessera
