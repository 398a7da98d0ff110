#pragma once

#include "decomposition/mesh/block_traffic.hpp"
#include "decomposition/mesh/stray_charges.hpp"
#include "decomposition/route.hpp"

namespace tessera {

// The loop body that adds received runs to a block.
template <class Int>
struct AddRuns {
  const MeshRun<Int>* incoming;
  PieceRuns runs;
  MeshPatch block, needed;
  Int* charges;

  HOST_DEVICE void operator()(int run) const {
    const MeshRun<Int> packed = incoming[run];
    const auto add_point = [&](int i, int index) {
      if (packed.values[i] != 0) atomic_add(charges[index], packed.values[i]);
    };
    runs.visit(run, add_point, [&](int /*number*/) {
      UNROLL for (int i = 0; i < kStraysPerRun; ++i) {
        if (packed.values[2 * i + 1] == 0) continue;
        Vec3i point = point_at(static_cast<int>(packed.values[2 * i]), block.points);
        if (needed.holds(point) && block.locate(point, 1)) add_point(2 * i + 1, index_of(point, block.extent));
      }
    });
  }
};

// Two such loops in one kernel, which has the code of one.
template <class Int>
struct AddBothRuns {
  std::array<AddRuns<Int>, 2> parts;

  HOST_DEVICE void operator()(int run) const {
    const int first_size = parts[0].runs.size;
    parts[run < first_size ? 0 : 1](run < first_size ? run : run - first_size);
  }
};

// Adds to each rank's block the integer charges that the others have spread on it. Nothing comes back, so between two
// sends the caller must answer the node, and take part in a sum.
template <class B>
class BlockExchange {
 public:
  using Int = typename B::Precision::Int;
  using Stream = typename B::Stream;

  explicit BlockExchange(Transport& transport)
      : nodes_(transport.nodes()), route_(transport), onward_(transport.make_node_channel()) {}

  // All ranks call this, and the three stages in order.
  void plan(Stream& stream, const std::vector<MeshBlock>& blocks, int rank) {
    own_ = blocks[rank];
    const BlockTraffic traffic = block_traffic(blocks, nodes_, rank);
    route_.plan(stream, traffic.exports.parcels, traffic.imports.parcels);
    exports_.plan(stream, traffic.exports.pieces);
    imports_.plan(stream, traffic.imports.pieces);
    strays_.resize(own_.stray_capacity);
    passes_on_ = traffic.passes_on;
    if (!passes_on_) return;
    onward_.plan(stream, traffic.passed_on.parcels, traffic.passed_here.parcels);
    passed_on_.plan(stream, traffic.passed_on.pieces);
    passed_here_.plan(stream, traffic.passed_here.pieces);
  }

  // It lets the packing claim its room before the pairs fill it.
  void list_strays(Stream& stream, const Int* charges, Faults faults) {
    if (own_.core.size() >= own_.block.size()) return;
    stream.for_each_batched(own_.block.size() / kPointsPerRun, ListStrays<Int>{charges, own_, strays_.data(), faults},
                            /*admits_next=*/true);
  }

  void send(Stream& stream, const Int* charges) {
    int* strays = strays_.data();
    const MeshPatch block = own_.block;
    const Outbox<MeshRun<Int>> outgoing = route_.outgoing();
    const PieceRuns runs = exports_.runs();
    route_.send(stream, route_.outgoing_size(), [=] HOST_DEVICE(int run) {
      MeshRun<Int> packed{};
      const auto pack_point = [&](int i, int index) { packed.values[i] = charges[index]; };
      runs.visit(run, pack_point, [&](int number) {
        UNROLL for (int i = 0; i < kStraysPerRun; ++i) {
          const int index = strays[number * kStraysPerRun + i] - 1;
          if (index < 0) continue;
          packed.values[2 * i] = block.index_in_mesh(index);
          packed.values[2 * i + 1] = charges[index];
        }
      });
      outgoing[run] = packed;
    });
    stream.for_each(own_.stray_capacity, [=] HOST_DEVICE(int i) { strays[i] = 0; });
  }

  void receive(Stream& stream, Int* charges) {
    const AddRuns<Int> add{route_.incoming(), imports_.runs(), own_.block, own_.needed, charges};
    if (!passes_on_) return route_.receive(stream, add.runs.size, add);

    const MeshRun<Int>* incoming = route_.incoming();
    const Outbox<MeshRun<Int>> outgoing = onward_.outgoing();
    const PieceRuns runs = passed_on_.runs();
    route_.pass_on(onward_, stream, runs.size, [=] HOST_DEVICE(int run) {
      MeshRun<Int> packed{};
      const auto copy_point = [&](int i, int index) {
        packed.values[i] = reinterpret_cast<const Int*>(incoming)[index];
      };
      runs.visit(run, copy_point, [&](int number) { packed = incoming[number]; });
      outgoing[run] = packed;
    });
    const AddRuns<Int> add_passed{onward_.incoming(), passed_here_.runs(), own_.block, own_.needed, charges};
    onward_.receive(stream, add.runs.size + add_passed.runs.size, AddBothRuns<Int>{{add, add_passed}});
  }

 private:
  const Nodes& nodes_;
  Route<B, MeshRun<Int>> route_, onward_;
  PieceTable<B> exports_, imports_, passed_on_, passed_here_;
  bool passes_on_ = false;
  MeshBlock own_{};
  typename B::template Buffer<int> strays_;
};

}  // namespace tessera
