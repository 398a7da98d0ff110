#pragma once

#include <map>
#include <memory>

#include "core/device_backend.cuh"

namespace tessera {

// Captures a piece of work as a graph the first time its key comes up, and launches that from then on. The work must
// issue the same launches for the same key, as long as nothing is allocated.
template <class Key>
class GraphCache {
 public:
  template <class Work>
  void run(DeviceStream& stream, const Key& key, Work work) {
    if (allocations_ != device_memory_use().allocations || graphs_.size() > kMaxGraphs) {
      graphs_.clear();
      allocations_ = device_memory_use().allocations;
    }
    auto found = graphs_.find(key);
    if (found == graphs_.end()) found = graphs_.emplace(key, capture(stream, work)).first;
    check(cudaGraphLaunch(found->second.get(), stream.handle()), "launching a graph");
  }

  // A graph runs the work as a cached one would. CUDA keeps it until it has run.
  template <class Work>
  void run_once(DeviceStream& stream, Work work) {
    check(cudaGraphLaunch(capture(stream, work).get(), stream.handle()), "launching a graph");
  }

  // For when the launches have changed.
  void clear() { graphs_.clear(); }

 private:
  static constexpr std::size_t kMaxGraphs = 1000;
  using Executable = std::unique_ptr<CUgraphExec_st, decltype(&cudaGraphExecDestroy)>;

  template <class Work>
  static Executable capture(DeviceStream& stream, Work work) {
    check(cudaStreamBeginCapture(stream.handle(), cudaStreamCaptureModeThreadLocal), "capturing a graph");
    work();
    cudaGraph_t graph = nullptr;
    check(cudaStreamEndCapture(stream.handle(), &graph), "capturing a graph");
    const std::unique_ptr<CUgraph_st, decltype(&cudaGraphDestroy)> owner(graph, cudaGraphDestroy);
    cudaGraphExec_t executable = nullptr;
    check(cudaGraphInstantiate(&executable, graph, cudaGraphInstantiateFlagUseNodePriority), "instantiating a graph");
    return {executable, cudaGraphExecDestroy};
  }

  std::map<Key, Executable> graphs_;
  std::size_t allocations_ = 0;
};

}  // namespace tessera
