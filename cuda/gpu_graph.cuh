#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/device_backend.cuh"
#include "cuda/graph_outline.hpp"

namespace tessera {

// The launches of a piece of work, on a stream and on those that it forks and joins.
class GpuGraph {
 public:
  static constexpr bool kHoldsWork = true;

  struct Launch {
    GpuGraph* graph;
    DeviceStream* stream;
  };

  // It may be captured again, for other work.
  template <class Work>
  void capture(DeviceStream& stream, Work work) {
    check(cudaStreamBeginCapture(stream.handle(), cudaStreamCaptureModeThreadLocal), "capturing a graph");
    work();
    cudaGraph_t graph = nullptr;
    check(cudaStreamEndCapture(stream.handle(), &graph), "capturing a graph");
    adopt(graph);
  }

  void launch(DeviceStream& stream);

  // As if each had been launched on its stream. Those that are alike run as one graph.
  static void launch_together(std::vector<Launch> launches);

 private:
  using Executable = std::unique_ptr<CUgraphExec_st, decltype(&cudaGraphExecDestroy)>;

  struct Merged {
    std::vector<std::weak_ptr<const GraphOutline>> outlines;
    Executable executable;
  };

  void adopt(cudaGraph_t graph);
  static Executable instantiate(const OwnedGraph& graph);
  static void launch_merged(std::span<const Launch> alike);
  const std::shared_ptr<const GraphOutline>& outline();

  OwnedGraph graph_{nullptr, cudaGraphDestroy};
  // All these are made when first needed.
  Executable executable_{nullptr, cudaGraphExecDestroy};
  std::optional<std::shared_ptr<const GraphOutline>> outline_;
  std::vector<Merged> merged_;  // those in which this one comes first
};

}  // namespace tessera
