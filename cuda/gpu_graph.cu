#include "cuda/gpu_graph.cuh"

#include <algorithm>

namespace tessera {

void GpuGraph::launch(DeviceStream& stream) {
  if (!executable_) executable_ = instantiate(graph_);
  check(cudaGraphLaunch(executable_.get(), stream.handle()), "launching a graph");
}

void GpuGraph::launch_together(std::vector<Launch> launches) {
  for (auto first = launches.begin(); first != launches.end();) {
    const GraphOutline* own = first->graph->outline().get();
    const auto end = std::stable_partition(first + 1, launches.end(), [&](const Launch& other) {
      return own != nullptr && other.graph->outline() && own->is_like(*other.graph->outline());
    });
    end == first + 1 ? first->graph->launch(*first->stream) : launch_merged({first, end});
    first = end;
  }
}

// New arguments cost a fifth of a new executable. CUDA refuses them if the graph has another shape.
void GpuGraph::adopt(cudaGraph_t graph) {
  merged_.clear();
  outline_.reset();
  graph_.reset(graph);
  cudaGraphExecUpdateResultInfo refusal{};
  if (!executable_ || cudaGraphExecUpdate(executable_.get(), graph, &refusal) == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());
  executable_.reset();
}

GpuGraph::Executable GpuGraph::instantiate(const OwnedGraph& graph) {
  cudaGraphExec_t executable = nullptr;
  check(cudaGraphInstantiate(&executable, graph.get(), cudaGraphInstantiateFlagUseNodePriority),
        "instantiating a graph");
  return {executable, cudaGraphExecDestroy};
}

void GpuGraph::launch_merged(std::span<const Launch> alike) {
  std::vector<const GraphOutline*> outlines;
  for (const Launch& launch : alike) outlines.push_back(launch.graph->outline().get());
  const auto alive = [](const std::weak_ptr<const GraphOutline>& outline) { return outline.lock().get(); };
  std::vector<Merged>& known = alike.front().graph->merged_;
  auto merged = std::ranges::find_if(
      known, [&](const Merged& one) { return std::ranges::equal(one.outlines, outlines, {}, alive); });
  if (merged == known.end()) {
    std::erase_if(known, [&](const Merged& one) { return !std::ranges::all_of(one.outlines, alive); });
    merged = known.insert(known.end(), {{}, instantiate(GraphOutline::merge(outlines))});
    for (const Launch& launch : alike) merged->outlines.emplace_back(launch.graph->outline());
  }

  DeviceStream& stream = *alike.front().stream;
  for (const Launch& launch : alike) stream.wait_for(*launch.stream);
  check(cudaGraphLaunch(merged->executable.get(), stream.handle()), "launching a graph");
  for (const Launch& launch : alike) launch.stream->wait_for(stream);
}

const std::shared_ptr<const GraphOutline>& GpuGraph::outline() {
  if (!outline_) outline_ = GraphOutline::of(graph_.get());
  return *outline_;
}

}  // namespace tessera
