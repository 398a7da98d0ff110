#include "comm/checked/graph_ledger.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

namespace tessera {
namespace {

bool overlap(std::span<const std::byte> a, std::span<const std::byte> b) {
  return std::less{}(a.data(), b.data() + b.size()) && std::less{}(b.data(), a.data() + a.size());
}

[[noreturn]] void complain(std::size_t graph, const std::string& fault) {
  throw std::logic_error(fmt::format("graph {} {}", graph, fault));
}

}  // namespace

std::size_t GraphLedger::begin(GraphEvent event, const void* graph) {
  check_releases();
  if (event == GraphEvent::kCapture) live_[graph] = {++captures_, {}};
  if (!live_.contains(graph)) throw std::logic_error("a graph is launched that was dropped, or never captured");
  event_ = event;
  graph_ = &live_[graph];
  repeated_ = 0;
  return graph_->number;
}

void GraphLedger::drop(const void* graph) {
  event_ = GraphEvent::kEnd;  // an exception may have left it open
  live_.erase(graph);
}

void GraphLedger::add(const Operation& operation, const Buffers& buffers) {
  check_releases();
  if (event_ == GraphEvent::kCapture) graph_->entries.push_back({operation, buffers});
  if (event_ != GraphEvent::kRepeat) return;
  if (repeated_ == graph_->entries.size()) complain(graph_->number, "has ended where the rank " + operation.text());
  const Entry& captured = graph_->entries[repeated_++];
  if (captured.operation != operation)
    complain(graph_->number, captured.operation.text() + ", where the rank " + operation.text());
  const auto address = [](std::span<const std::byte> buffer) { return buffer.data(); };
  if (!std::ranges::equal(captured.buffers, buffers, {}, address, address))
    complain(graph_->number, "has a buffer that has moved, where it " + operation.text());
}

void GraphLedger::end() {
  if (std::exchange(event_, GraphEvent::kEnd) == GraphEvent::kRepeat && repeated_ < graph_->entries.size())
    complain(graph_->number, graph_->entries[repeated_].operation.text() + ", where the rank does nothing");
}

void GraphLedger::release(std::span<const std::byte> memory) {
  for (const auto& [address, graph] : live_) {
    for (const auto& [operation, buffers] : graph.entries) {
      if (std::ranges::any_of(buffers, [&](std::span<const std::byte> buffer) { return overlap(buffer, memory); }))
        bad_release_ = fmt::format("graph {} has lost a buffer, where it {}", graph.number, operation.text());
    }
  }
}

void GraphLedger::check_releases() const {
  if (!bad_release_.empty()) throw std::logic_error(bad_release_);
}

}  // namespace tessera
