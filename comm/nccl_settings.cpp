#include "comm/nccl_settings.hpp"

#include <cstdlib>
#include <string>

namespace tessera {
namespace {

void unless_user_has(const char* name, const std::string& value) { setenv(name, value.c_str(), 0); }

// NCCL refuses two ranks on one GPU, unless it takes them for different hosts. They then talk through sockets, which
// gives the right results slowly.
void pose_as_separate_hosts(const World& world, bool on_one_node) {
  unless_user_has("NCCL_HOSTID",
                  "tessera-" + std::to_string(world.node().number) + "-" + std::to_string(world.rank_on_node()));
  if (!on_one_node) return;
  unless_user_has("NCCL_SOCKET_IFNAME", "lo");
  unless_user_has("NCCL_IB_DISABLE", "1");
}

}  // namespace

void prepare_nccl_environment(const World& world, bool ranks_share_gpus) {
  // NCCL would register a graph's buffers and remember them by address, but routes free theirs.
  setenv("NCCL_GRAPH_REGISTER", "0", 1);
  // A sum's size decides its algorithm, and each would connect on first use, long after the test at the start.
  unless_user_has("NCCL_RUNTIME_CONNECT", "0");
  if (!ranks_share_gpus) return;

  const bool on_one_node = world.is_on_one_node();
  const char* allowed = std::getenv("NCCL_MULTI_RANK_GPU_ENABLE");  // NCCL knows it from 2.30
  if (allowed == nullptr || std::string(allowed) != "1") return pose_as_separate_hosts(world, on_one_node);
  // All ranks' blocks must fit on the GPU at once.
  unless_user_has("NCCL_MAX_CTAS", "2");
  unless_user_has("NCCL_NVLS_ENABLE", "0");
}

}  // namespace tessera
