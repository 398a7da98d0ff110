#include "decomposition/mesh/block_traffic.hpp"

#include <algorithm>
#include <iterator>
#include <optional>

namespace tessera {
namespace {

using Patches = std::vector<MeshPatch>;

// Two patches can meet at both ends of an axis. The origins count on from that of `a`, without wrapping.
Patches overlaps(const MeshPatch& a, const MeshPatch& b) {
  Patches found{a};
  for (int axis = 0; axis < 3; ++axis) {
    for (MeshPatch part : std::exchange(found, {})) {
      for (const int boxes : {-1, 0, 1}) {
        const int start = b.origin[axis] + boxes * a.points[axis];
        part.origin[axis] = std::max(a.origin[axis], start);
        part.extent[axis] = std::min(a.origin[axis] + a.extent[axis], start + b.extent[axis]) - part.origin[axis];
        if (part.extent[axis] > 0) found.push_back(part);
      }
    }
  }
  return found;
}

// Boxes that do not meet, and of which one holds each of the parts.
Patches covering(Patches parts, const MeshPatch& core) {
  Patches boxes{core};
  for (int axis = 0; axis < 3; ++axis) {
    std::ranges::sort(parts, {}, [&](const MeshPatch& part) { return part.origin[axis]; });
    for (MeshPatch box : std::exchange(boxes, {})) {
      for (auto part = parts.begin(); part != parts.end();) {
        int end = box.origin[axis] = part->origin[axis];
        for (; part != parts.end() && part->origin[axis] <= end; ++part)
          end = std::max(end, part->origin[axis] + part->extent[axis]);
        box.extent[axis] = end - box.origin[axis];
        boxes.push_back(box);
      }
    }
  }
  return boxes;
}

bool lies_in(const MeshPatch& part, const MeshPatch& box) {
  const auto along = [&](int axis) {
    return part.origin[axis] >= box.origin[axis] && part.origin[axis] < box.origin[axis] + box.extent[axis];
  };
  return along(0) && along(1) && along(2);
}

int runs_of(const MeshPatch& patch) { return divide_up(patch.size(), kPointsPerRun); }

MeshPiece piece_of(const MeshPatch& part, const MeshPatch& grid) {
  return {{grid.extent, corner_within(grid, part), part.extent}, runs_of(part)};
}

// To the last parcel.
void add(BlockParcels& list, const MeshPiece& piece) {
  list.pieces.push_back(piece);
  list.parcels.back().size += piece.runs;
}

// How one rank's charges reach the ranks of one node.
struct Delivery {
  int sender;
  std::vector<int> receivers;
  std::optional<int> gateway;
  Patches for_gateway;
};

class TrafficPlanner {
 public:
  TrafficPlanner(const std::vector<MeshBlock>& blocks, const Nodes& nodes, int rank)
      : blocks_(blocks), nodes_(nodes), members_(nodes.members()), places_(blocks.size()), rank_(rank) {
    for (const std::vector<int>& members : members_) {
      for (std::size_t place = 0; place < members.size(); ++place) places_[members[place]] = place;
    }
  }

  BlockTraffic plan() && {
    traffic_.passes_on = members_.size() > 1 && members_.size() < blocks_.size();
    for (const std::vector<int>& members : members_) {
      plan_exports(delivery(rank_, members));
      if (nodes_.are_near(members.front(), rank_)) plan_imports(members);
    }
    return std::move(traffic_);
  }

 private:
  [[nodiscard]] Patches parts(int sender, int receiver) const {
    return overlaps(blocks_[sender].core, blocks_[receiver].needed);
  }

  [[nodiscard]] MeshPiece strays(int sender) const { return {{}, blocks_[sender].stray_capacity / kStraysPerRun}; }

  // Within a node all send to all, which tells a gateway that what it passed on last has been read.
  [[nodiscard]] Delivery delivery(int sender, const std::vector<int>& members) const {
    const bool is_near = nodes_.are_near(sender, members.front());
    Delivery delivery{sender, {}, {}, {}};
    Patches wanted;
    for (const int rank : members) {
      if (rank == sender || (!is_near && overlaps(blocks_[sender].range, blocks_[rank].needed).empty())) continue;
      delivery.receivers.push_back(rank);
      std::ranges::copy(parts(sender, rank), std::back_inserter(wanted));
    }
    if (is_near || delivery.receivers.size() < 2) return delivery;
    delivery.gateway = members[places_[sender] % members.size()];
    delivery.for_gateway = covering(wanted, blocks_[sender].core);
    return delivery;
  }

  // For pieces that this rank packs from its block, or adds to it.
  void add_charges(BlockParcels& list, int sender, const Patches& parts) const {
    for (const MeshPatch& part : parts) add(list, piece_of(part, blocks_[rank_].block));
    add(list, strays(sender));
  }

  void plan_exports(const Delivery& delivery) {
    for (const int peer : delivery.gateway ? std::vector{*delivery.gateway} : delivery.receivers) {
      traffic_.exports.parcels.push_back({peer, 0});
      add_charges(traffic_.exports, rank_, delivery.gateway ? delivery.for_gateway : parts(rank_, peer));
    }
  }

  void plan_imports(const std::vector<int>& mates) {
    std::vector<Delivery> deliveries;
    deliveries.reserve(blocks_.size());
    for (int sender = 0; sender < std::ssize(blocks_); ++sender) deliveries.push_back(delivery(sender, mates));
    for (const Delivery& delivery : deliveries) {
      if (delivery.gateway || std::ranges::count(delivery.receivers, rank_) == 0) continue;
      traffic_.imports.parcels.push_back({delivery.sender, 0});
      add_charges(traffic_.imports, delivery.sender, parts(delivery.sender, rank_));
    }
    for (const int mate : mates) {
      traffic_.passed_here.parcels.push_back({mate, 0});
      for (const Delivery& delivery : deliveries) {
        if (delivery.gateway == mate && std::ranges::count(delivery.receivers, rank_) > 0)
          add_charges(traffic_.passed_here, delivery.sender, parts(delivery.sender, rank_));
      }
    }
    std::erase_if(deliveries, [&](const Delivery& delivery) { return delivery.gateway != rank_; });
    plan_gateway(deliveries, mates);
  }

  void plan_gateway(const std::vector<Delivery>& deliveries, const std::vector<int>& mates) {
    // The runs at which each delivery's boxes start among those received, and then its strays.
    std::vector<std::vector<int>> starts;
    int next = 0;
    for (const MeshPiece& piece : traffic_.imports.pieces) next += piece.runs;
    for (const Delivery& delivery : deliveries) {
      std::vector<int>& own = starts.emplace_back(1, next);
      for (const MeshPatch& box : delivery.for_gateway) own.push_back(own.back() + runs_of(box));
      next = own.back() + strays(delivery.sender).runs;
      traffic_.imports.parcels.push_back({delivery.sender, static_cast<std::size_t>(next - own.front())});
    }
    for (const int mate : mates) {
      traffic_.passed_on.parcels.push_back({mate, 0});
      for (std::size_t i = 0; i < deliveries.size(); ++i) {
        if (std::ranges::count(deliveries[i].receivers, mate) > 0) pass_on(deliveries[i], starts[i], mate);
      }
    }
  }

  void pass_on(const Delivery& delivery, const std::vector<int>& starts, int mate) {
    const Patches& boxes = delivery.for_gateway;
    for (const MeshPatch& part : parts(delivery.sender, mate)) {
      const auto box = std::ranges::find_if(boxes, [&](const MeshPatch& some) { return lies_in(part, some); });
      MeshPiece piece = piece_of(part, *box);
      piece.first = kPointsPerRun * starts[box - boxes.begin()];
      add(traffic_.passed_on, piece);
    }
    add(traffic_.passed_on, {{}, strays(delivery.sender).runs, starts.back()});
  }

  const std::vector<MeshBlock>& blocks_;
  const Nodes& nodes_;
  std::vector<std::vector<int>> members_;
  std::vector<std::size_t> places_;  // of each rank on its node
  int rank_;
  BlockTraffic traffic_;
};

}  // namespace

BlockTraffic block_traffic(const std::vector<MeshBlock>& blocks, const Nodes& nodes, int rank) {
  return TrafficPlanner(blocks, nodes, rank).plan();
}

}  // namespace tessera
