#include "comm/checked/operation.hpp"

#include <fmt/core.h>

namespace tessera {

std::string Operation::text() const {
  std::string parcels;
  for (const auto [peer, size] : sends) parcels += fmt::format(", {} bytes to rank {}", size, peer);
  for (const auto [peer, size] : receives) parcels += fmt::format(", {} bytes from rank {}", size, peer);
  switch (kind) {
    case Kind::kExchange:
      return "exchanges" + parcels;
    case Kind::kSend:
      return fmt::format("sends on channel {}{}", number, parcels);
    case Kind::kReceipt:
      return fmt::format("receives on channel {}{}", number, parcels);
    case Kind::kSum:
      return fmt::format("sums {} words of {} bytes", words, number);
    case Kind::kConnection:
      return fmt::format("connects channel {}{}", number, parcels);
    case Kind::kCapture:
      return fmt::format("captures graph {}", number);
    case Kind::kLaunch:
      return fmt::format("launches graph {}", number);
  }
  return "";
}

std::vector<Operations> gather_operations(const World& world, const Operations& own) {
  std::vector<std::size_t> flat;
  for (const Operation& operation : own) {
    flat.insert(flat.end(), {static_cast<std::size_t>(operation.kind), operation.number, operation.words});
    for (const std::vector<Parcel>* parcels : {&operation.sends, &operation.receives}) {
      flat.push_back(parcels->size());
      for (const auto [peer, size] : *parcels) flat.insert(flat.end(), {static_cast<std::size_t>(peer), size});
    }
  }

  std::vector<Operations> ranks;
  for (const std::vector<std::size_t>& theirs : world.all_gather(flat)) {
    Operations& operations = ranks.emplace_back();
    for (auto next = theirs.begin(); next != theirs.end();) {
      Operation operation{static_cast<Operation::Kind>(*next++), *next++, *next++};
      for (std::vector<Parcel>* parcels : {&operation.sends, &operation.receives}) {
        parcels->resize(*next++);
        for (Parcel& parcel : *parcels) parcel = {static_cast<int>(*next++), *next++};
      }
      operations.push_back(std::move(operation));
    }
  }
  return ranks;
}

}  // namespace tessera
