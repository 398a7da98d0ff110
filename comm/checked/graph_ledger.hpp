#pragma once

#include <map>

#include "comm/checked/operation.hpp"
#include "core/graph_watch.hpp"

namespace tessera {

// Keeps the operations in each of a rank's graphs, and throws if they no longer hold when the graph is used again.
class GraphLedger {
 public:
  using Buffers = std::vector<std::span<const std::byte>>;

  // Returns the graph's number, which counts captures.
  std::size_t begin(GraphEvent event, const void* graph);
  void drop(const void* graph);
  void add(const Operation& operation, const Buffers& buffers);
  void end();

  // Memory that is freed, or laid out anew. It does not throw, but the next call that may does.
  void release(std::span<const std::byte> memory);

  // kEnd outside a graph.
  [[nodiscard]] GraphEvent current() const { return event_; }

 private:
  struct Entry {
    Operation operation;
    Buffers buffers;
  };
  struct Graph {
    std::size_t number = 0;
    std::vector<Entry> entries;
  };

  void check_releases() const;

  std::map<const void*, Graph> live_;
  std::size_t captures_ = 0;
  GraphEvent event_ = GraphEvent::kEnd;
  Graph* graph_ = nullptr;
  std::size_t repeated_ = 0;  // of its entries
  std::string bad_release_;
  GraphWatch watch_{[this](std::span<const std::byte> memory) { release(memory); }};
};

}  // namespace tessera
