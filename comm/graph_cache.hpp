#pragma once

#include <map>

#include "comm/transport.hpp"
#include "core/memory_watch.hpp"

namespace tessera {

// Captures a piece of work as a graph the first time its key comes up, and launches that from then on. The work must
// issue the same launches for the same key, and its buffers may move only in a search. NCCL needs all ranks to capture
// together, so all make the same calls, and nothing that differs between ranks decides what is dropped.
template <class Graph, class Key>
class GraphCache {
 public:
  GraphCache(const World& world, Transport& transport) : is_alone_(world.size() == 1), transport_(transport) {}
  GraphCache(const GraphCache&) = delete;
  GraphCache& operator=(const GraphCache&) = delete;
  ~GraphCache() { clear(); }

  template <class Stream, class Work>
  void run(Stream& stream, const Key& key, Work work) {
    const auto [entry, is_new] = graphs_.try_emplace(key);
    run(entry->second, is_new, stream, work);
  }

  // Runs the work as a cached graph would. CUDA keeps the graph until it has run.
  template <class Stream, class Work>
  void run_once(Stream& stream, Work work) {
    Graph graph;
    run(graph, true, stream, work);
    transport_.note(GraphEvent::kDrop, &graph);
  }

  // Runs a search, and drops the graphs if it outdates them. Between ranks each does, since it changes the counts.
  template <class Search>
  void across_search(Search search) {
    constexpr std::size_t kMaxGraphs = 1000;
    if (!is_alone_ || graphs_.size() > kMaxGraphs) clear();
    const MemoryWatch watch([this](std::span<const std::byte> /*moved*/) { clear(); });
    search();
  }

  // For when the launches have changed.
  void clear() {
    for (const auto& [key, graph] : graphs_) transport_.note(GraphEvent::kDrop, &graph);
    graphs_.clear();
  }

 private:
  template <class Stream, class Work>
  void run(Graph& graph, bool is_new, Stream& stream, Work& work) {
    const auto as = [&](GraphEvent event, auto action) {
      transport_.note(event, &graph);
      action();
      transport_.note(GraphEvent::kEnd, &graph);
    };
    if constexpr (Graph::kHoldsWork) {
      if (is_new) as(GraphEvent::kCapture, [&] { graph.capture(stream, work); });
      as(GraphEvent::kLaunch, [&] { graph.launch(stream); });
    } else {
      as(is_new ? GraphEvent::kCapture : GraphEvent::kRepeat, work);
    }
  }

  bool is_alone_;
  Transport& transport_;
  std::map<Key, Graph> graphs_;
};

// A call costs nothing on the CPU, so the work is done anew each time. The transport still hears of it as of a graph.
struct CpuGraph {
  static constexpr bool kHoldsWork = false;
};

}  // namespace tessera
