#pragma once

#include <map>
#include <optional>
#include <vector>

#include "comm/transport.hpp"
#include "core/convoy.hpp"
#include "core/graph_watch.hpp"

namespace tessera {

// Captures a piece of work as a graph the first time its key comes up, and launches that from then on. The work must
// issue the same launches for the same key, unless a search has reported a change. NCCL needs all ranks to capture
// together, so all make the same calls, and a change on one outdates the graphs of all.
template <class Graph, class Key>
class GraphCache {
 public:
  GraphCache(const World& world, Transport& transport) : world_(world), transport_(transport) {}
  GraphCache(const GraphCache&) = delete;
  GraphCache& operator=(const GraphCache&) = delete;
  ~GraphCache() { outdate(); }

  // The graphs that `run` launches then go together with those of the others in the convoy.
  void join_convoy(int kind, const std::int64_t& step) {
    if (!seat_) seat_.emplace(kind, step);
  }

  template <class Stream, class Work>
  void run(Stream& stream, const Key& key, Work work) {
    Entry& entry = graphs_[key];
    run(entry.graph, !std::exchange(entry.is_current, true), seat_.has_value(), stream, work);
  }

  // For work with stopwatches, whose graph cannot be used again. CUDA keeps it until it has run.
  template <class Stream, class Work>
  void run_once(Stream& stream, const Key& key, Work work) {
    if (!Graph::kHoldsWork) return run(stream, key, work);
    Graph graph;
    run(graph, true, false, stream, work);
    transport_.note(GraphEvent::kDrop, &graph);
  }

  template <class Search>
  void across_search(Search search) {
    constexpr std::size_t kMaxGraphs = 1000;
    const bool are_too_many = graphs_.size() > kMaxGraphs;
    bool are_outdated = are_too_many;
    const auto drop = [&](std::span<const std::byte> /*memory*/) {
      outdate();
      are_outdated = true;
    };
    const GraphWatch watch(drop, world_.size() > 1);
    search();
    if (world_.size() > 1 ? world_.any_of(are_outdated ? 1 : 0) != 0 : are_outdated) outdate();
    if (are_too_many) graphs_.clear();
  }

  // For when the launches have changed. The graphs stay, since capturing one again is cheaper than making another.
  void outdate() {
    for (auto& [key, entry] : graphs_) {
      if (std::exchange(entry.is_current, false)) transport_.note(GraphEvent::kDrop, &entry.graph);
    }
  }

 private:
  struct Entry {
    Graph graph;
    bool is_current = false;
  };

  template <class Stream, class Work>
  void run(Graph& graph, bool is_new, bool in_convoy, Stream& stream, Work& work) {
    const auto as = [&](GraphEvent event, auto action) {
      transport_.note(event, &graph);
      action();
      transport_.note(GraphEvent::kEnd, &graph);
    };
    if constexpr (Graph::kHoldsWork) {
      if (is_new) as(GraphEvent::kCapture, [&] { graph.capture(stream, work); });
      as(GraphEvent::kLaunch, [&] {
        in_convoy ? seat_->travel({&graph, &stream}, Graph::launch_together) : graph.launch(stream);
      });
      stream.keep_pace();
    } else {
      if (in_convoy) seat_->travel({}, [](const auto& /*launches*/) {});
      as(is_new ? GraphEvent::kCapture : GraphEvent::kRepeat, work);
    }
  }

  const World& world_;
  Transport& transport_;
  std::map<Key, Entry> graphs_;
  std::optional<ConvoySeat<typename Graph::Launch>> seat_;
};

// A call costs nothing on the CPU, so the work is done anew each time. The transport still hears of it as of a graph.
struct CpuGraph {
  static constexpr bool kHoldsWork = false;
  struct Launch {};
};

}  // namespace tessera
