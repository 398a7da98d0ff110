#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <span>
#include <vector>

namespace tessera {

using OwnedGraph = std::unique_ptr<CUgraph_st, decltype(&cudaGraphDestroy)>;

// The kernels of a graph and the order among them, from which several simulations' graphs can be merged.
class GraphOutline {
 public:
  // Null if CUDA cannot give a kernel's launch for every node, or is too old.
  static std::shared_ptr<const GraphOutline> of(cudaGraph_t graph);

  // Whether the two differ only in arguments, and in the number of blocks along x.
  [[nodiscard]] bool is_like(const GraphOutline& other) const;

  // One graph that does the work of these, which are alike. It has a batch for each kernel of core/batched_kernel.cuh,
  // and any other kernel once for each.
  static OwnedGraph merge(std::span<const GraphOutline* const> outlines);

 private:
  struct Node {
    cudaGraphNode_t handle;
    cudaKernelNodeParams launch;
  };

  struct Edge {
    std::size_t from;
    std::size_t to;
    unsigned char from_port;
    unsigned char type;

    auto operator<=>(const Edge&) const = default;
  };

  // Returns the node that does the work of each outline.
  static std::vector<cudaGraphNode_t> add_nodes(cudaGraph_t graph, std::span<const GraphOutline* const> outlines,
                                                std::size_t index);
  bool read_edges(cudaGraph_t graph, const std::vector<cudaGraphNode_t>& handles);
  static void add_edge(cudaGraph_t graph, cudaGraphNode_t from, cudaGraphNode_t to, const Edge& kind);

  std::vector<Node> nodes_;
  std::vector<Edge> edges_;
};

}  // namespace tessera
