#include "cuda/graph_outline.hpp"

#include <algorithm>
#include <cstring>
#include <tuple>

#include "core/batch_kernels.hpp"
#include "core/cuda_check.hpp"

namespace tessera {
namespace {

constexpr const char* kMerging = "merging graphs";

bool succeeds(cudaError_t status) {
  if (status != cudaSuccess) static_cast<void>(cudaGetLastError());
  return status == cudaSuccess;
}

auto shape_of(const cudaKernelNodeParams& launch) {
  return std::tuple(launch.func, launch.gridDim.y, launch.blockDim.x, launch.blockDim.y, launch.sharedMemBytes);
}

cudaGraphNode_t add_kernel(cudaGraph_t graph, const cudaKernelNodeParams& launch, cudaGraphNode_t with_attributes) {
  cudaGraphNode_t node = nullptr;
  check(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch), kMerging);
  check(cudaGraphKernelNodeCopyAttributes(node, with_attributes), kMerging);
  return node;
}

void divide_memory_alike(const void* kernel, const void* model) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, model), kMerging);
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout, attributes.preferredShmemCarveout),
        kMerging);
}

}  // namespace

std::shared_ptr<const GraphOutline> GraphOutline::of(cudaGraph_t graph) {
  std::size_t count = 0;
  check(cudaGraphGetNodes(graph, nullptr, &count), kMerging);
  std::vector<cudaGraphNode_t> handles(count);
  check(cudaGraphGetNodes(graph, handles.data(), &count), kMerging);
  auto outline = std::make_shared<GraphOutline>();
  for (const cudaGraphNode_t handle : handles) {
    Node& node = outline->nodes_.emplace_back(Node{handle, {}});
    if (!succeeds(cudaGraphKernelNodeGetParams(handle, &node.launch))) return nullptr;
  }
  return outline->read_edges(graph, handles) ? outline : nullptr;
}

bool GraphOutline::is_like(const GraphOutline& other) const {
  const auto shape = [](const Node& node) { return shape_of(node.launch); };
  return std::ranges::equal(nodes_, other.nodes_, {}, shape, shape) && edges_ == other.edges_;
}

OwnedGraph GraphOutline::merge(std::span<const GraphOutline* const> outlines) {
  cudaGraph_t graph = nullptr;
  check(cudaGraphCreate(&graph, 0), kMerging);
  OwnedGraph merged(graph, cudaGraphDestroy);
  std::vector<std::vector<cudaGraphNode_t>> nodes;
  while (nodes.size() < outlines.front()->nodes_.size()) nodes.push_back(add_nodes(graph, outlines, nodes.size()));
  for (const Edge& edge : outlines.front()->edges_) {
    const std::vector<cudaGraphNode_t>& from = nodes[edge.from];
    const std::vector<cudaGraphNode_t>& to = nodes[edge.to];
    for (std::size_t i = 0; i < outlines.size(); ++i) {
      if (i == 0 || from[i] != from[0] || to[i] != to[0]) add_edge(graph, from[i], to[i], edge);
    }
  }
  return merged;
}

std::vector<cudaGraphNode_t> GraphOutline::add_nodes(cudaGraph_t graph, std::span<const GraphOutline* const> outlines,
                                                     std::size_t index) {
  const Node& first = outlines.front()->nodes_[index];
  const auto found = batch_kernels().find(first.launch.func);
  std::vector<cudaGraphNode_t> added;
  if (found == batch_kernels().end()) {
    for (const GraphOutline* outline : outlines)
      added.push_back(add_kernel(graph, outline->nodes_[index].launch, outline->nodes_[index].handle));
    return added;
  }

  const auto [kernel, body_bytes] = found->second;
  BatchBlocks blocks{};
  std::vector<std::byte> batch(sizeof(blocks) + kConvoySeats * body_bytes);
  for (std::size_t i = 0; i < outlines.size(); ++i) {
    const cudaKernelNodeParams& own = outlines[i]->nodes_[index].launch;
    blocks.at(i) = own.gridDim.x;
    std::memcpy(&batch[sizeof(blocks) + i * body_bytes], own.kernelParams[0], body_bytes);
  }
  std::memcpy(batch.data(), blocks.data(), sizeof(blocks));
  void* argument = batch.data();
  cudaKernelNodeParams launch = first.launch;
  launch.func = kernel;
  launch.gridDim = dim3(std::ranges::max(blocks), launch.gridDim.y, static_cast<unsigned>(outlines.size()));
  launch.kernelParams = &argument;
  divide_memory_alike(kernel, first.launch.func);
  added.assign(outlines.size(), add_kernel(graph, launch, first.handle));
  return added;
}

#if CUDART_VERSION >= 12030
#if CUDART_VERSION < 13000
#define cudaGraphGetEdges cudaGraphGetEdges_v2
#define cudaGraphAddDependencies cudaGraphAddDependencies_v2
#endif

// It fails with an older driver.
bool GraphOutline::read_edges(cudaGraph_t graph, const std::vector<cudaGraphNode_t>& handles) {
  std::size_t count = 0;
  if (!succeeds(cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &count))) return false;
  std::vector<cudaGraphNode_t> from(count);
  std::vector<cudaGraphNode_t> to(count);
  std::vector<cudaGraphEdgeData> kinds(count);
  check(cudaGraphGetEdges(graph, from.data(), to.data(), kinds.data(), &count), kMerging);
  const auto index_of = [&](cudaGraphNode_t node) -> std::size_t {
    return std::ranges::find(handles, node) - handles.begin();
  };
  for (std::size_t i = 0; i < count; ++i)
    edges_.push_back({index_of(from[i]), index_of(to[i]), kinds[i].from_port, kinds[i].type});
  std::ranges::sort(edges_);
  return true;
}

void GraphOutline::add_edge(cudaGraph_t graph, cudaGraphNode_t from, cudaGraphNode_t to, const Edge& kind) {
  cudaGraphEdgeData data{};
  data.from_port = kind.from_port;
  data.type = kind.type;
  check(cudaGraphAddDependencies(graph, &from, &to, &data, 1), kMerging);
}
#else
bool GraphOutline::read_edges(cudaGraph_t /*graph*/, const std::vector<cudaGraphNode_t>& /*handles*/) { return false; }
void GraphOutline::add_edge(cudaGraph_t, cudaGraphNode_t, cudaGraphNode_t, const Edge&) {}
#endif

}  // namespace tessera
