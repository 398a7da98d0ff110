#pragma once

#include <memory>

#include "core/device_backend.cuh"

namespace tessera {

// The launches of a piece of work, on a stream and on those that it forks and joins.
class GpuGraph {
 public:
  static constexpr bool kHoldsWork = true;

  template <class Work>
  void capture(DeviceStream& stream, Work work) {
    check(cudaStreamBeginCapture(stream.handle(), cudaStreamCaptureModeThreadLocal), "capturing a graph");
    work();
    cudaGraph_t graph = nullptr;
    check(cudaStreamEndCapture(stream.handle(), &graph), "capturing a graph");
    const std::unique_ptr<CUgraph_st, decltype(&cudaGraphDestroy)> owner(graph, cudaGraphDestroy);
    cudaGraphExec_t executable = nullptr;
    check(cudaGraphInstantiate(&executable, graph, cudaGraphInstantiateFlagUseNodePriority), "instantiating a graph");
    executable_.reset(executable);
  }

  void launch(DeviceStream& stream) {
    check(cudaGraphLaunch(executable_.get(), stream.handle()), "launching a graph");
    stream.keep_pace();
  }

 private:
  std::unique_ptr<CUgraphExec_st, decltype(&cudaGraphExecDestroy)> executable_{nullptr, cudaGraphExecDestroy};
};

}  // namespace tessera
