// What a rank asks of its transport, without the data.
#pragma once

#include <optional>
#include <string>

#include "comm/transport.hpp"

namespace tessera {

struct Operation {
  enum class Kind { kExchange, kSend, kReceipt, kSum, kConnection, kCapture, kLaunch };

  Kind kind = Kind::kExchange;
  std::size_t number = 0;  // of the channel or graph, or the width of a sum's words
  std::size_t words = 0;   // of a sum
  std::vector<Parcel> sends = {};
  std::vector<Parcel> receives = {};

  // The others are for all ranks.
  [[nodiscard]] bool is_between_neighbours() const { return kind <= Kind::kReceipt; }
  [[nodiscard]] std::string text() const;
  bool operator==(const Operation&) const = default;
};

using Operations = std::vector<Operation>;

// Every rank's, on every rank.
std::vector<Operations> gather_operations(const World& world, const Operations& own);

// Plays the ranks' operations as NCCL would: each rank's in order, and each held until its partners have come to it.
// Says where they would wait for ever, or get the wrong data.
std::optional<std::string> find_mismatch(const std::vector<Operations>& ranks);

}  // namespace tessera
