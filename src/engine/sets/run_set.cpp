#include "engine/sets/run_set.hpp"

#include <fmt/core.h>
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "comm/gpu_assignment.hpp"
#include "core/turns.hpp"
#include "engine/sets/exchange/set_exchange.hpp"
#include "engine/sets/member_requests.hpp"
#include "engine/sets/plumed_link.hpp"
#include "engine/sets/set_news.hpp"
#include "engine/sets/set_report.hpp"
#include "engine/sets/shared_files.hpp"
#include "engine/sets/working_folder.hpp"
#include "engine/version.hpp"

namespace tessera {
namespace {

// A simulation's bits must not depend on where it is placed. Returns whether the set runs on GPUs.
bool claim_devices(const World& world, const std::vector<MemberRequest>& requests) {
  const auto may_use_gpu = [](const MemberRequest& one) { return one.job.hardware.device != DeviceChoice::kCpu; };
  bool has_gpu = false;
  world.together([&] { has_gpu = std::ranges::any_of(requests, may_use_gpu) && claim_gpu(world); });
  const auto with_gpu = std::ranges::count(world.from_each(has_gpu ? 1 : 0), 1);
  if (with_gpu == 0 || with_gpu == world.size()) return has_gpu;
  throw SharedError(
      fmt::format("only {} of the {} ranks see a GPU; give each one, or use --device cpu", with_gpu, world.size()));
}

bool has_work(const Member& member) { return !member.run->prepared().is_complete; }

void take_steps(Member& member, SetExchange* exchange) {
  const bool has_succeeded = member.attempt([&] {
    try {
      member.summary = member.run->take_steps(exchange != nullptr ? &exchange->partners_of(member) : nullptr);
    } catch (const PartnerFailed&) {
      member.summary.reset();
    }
  });
  if (!has_succeeded && member.world.is_root()) std::cerr << member.failure->message + '\n';
  if (!has_succeeded && exchange != nullptr && !member.fails_job) exchange->withdraw(member);
  // A file may be closed only while no writer is at work.
  if (RunOutputs* outputs = member.run->outputs())
    turns::wait_until([&] { return outputs->writer().has_reached(BackgroundWriter::Goal::kAllWritten); });
  member.is_running = false;
  // A stop that counts as a failure is every simulation's.
  if (!has_succeeded && member.fails_job && !exchange->has_ended() && member.world.is_root())
    throw std::runtime_error("the job ends, since the other simulations would wait for this one in PLUMED");
}

void run_side_by_side(Members& members, Watchdog& watchdog, SetExchange* exchange) {
  const Postbox postbox(members.job());
  const WorkingFolder restored(".");
  std::vector<turns::Task> tasks;
  for (Member& member : members.own()) {
    member.is_running = has_work(member);
    if (!member.is_running) continue;
    turns::Task& task = tasks.emplace_back();
    task.work = [&member, exchange] { take_steps(member, exchange); };
    // Other people's code may open files at any step.
    if (!member.request.job.plugins.empty() || !member.run->prepared().inputs.parameters.biases.plumed.empty())
      task.before_turn = [&member] { std::filesystem::current_path(member.request.run.outputs.folder); };
  }
  const bool share_device = tasks.size() > 1;
  tasks.push_back({[&] { follow_set(members, postbox, watchdog); }});
  turns::take(std::move(tasks), share_device);
}

}  // namespace

void prepare_process_for_set() {
  // Streams beyond the default of 8 would queue behind one another. But the clients of MPS share one stock of queues,
  // and would use it up. CUDA can tell of MPS only once it has read this.
  const bool may_use_mps =
      std::getenv("CUDA_MPS_PIPE_DIRECTORY") != nullptr || access("/tmp/nvidia-mps/control", F_OK) == 0;
  if (!may_use_mps) setenv("CUDA_DEVICE_MAX_CONNECTIONS", "32", 0);
  // Each swap allocates and frees several copies of the atoms. Fresh pages would cost more than the copying.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
}

void run_set(const World& world, Watchdog& watchdog, const SetRequest& set, const JobRequest& job,
             const RunRequest& run) {
  std::vector<MemberRequest> requests;
  world.together([&] { requests = member_requests(set, job, run); });
  watchdog.progress("setting up the devices");
  const bool on_gpu = claim_devices(world, requests);

  std::optional<World> plumeds;
  Members members(world, watchdog, set, std::move(requests));
  const auto find_run = [&](Member& member) {
    member.run.reset();  // which lets go of its lock
    member.run = std::make_unique<Run>(member.world, watchdog, member.request.job, member.request.run);
  };
  members.all_pass(find_run);
  refuse_shared_files(members);
  std::optional<SetExchange> exchange;
  plumeds = link_plumed(members);
  for (Member& member : members.own()) member.fails_job = plumeds.has_value();
  if (set.exchange || plumeds) exchange.emplace(members, set.exchange, on_gpu, find_run);
  members.all_pass([](Member& member) {
    if (has_work(member)) member.run->set_up();
  });
  // A rank may have to wait for the slowest of any other.
  watchdog.allow_for(std::ranges::max(world.from_each(watchdog.patience_seconds())) - watchdog.patience_seconds());

  members.all_pass([](Member& member) {
    if (has_work(member)) member.run->open();
  });
  if (exchange) exchange->begin();
  if (world.is_root()) {
    std::cout << fmt::format("Tessera {}: {} simulations on {} rank{}, on the {}\n", describe_tessera(), members.size(),
                             world.size(), world.size() > 1 ? "s" : "", on_gpu ? "GPU" : "CPU")
              << std::flush;
  }
  run_side_by_side(members, watchdog, exchange ? &*exchange : nullptr);
  report_set(members, exchange ? exchange->statistics() : std::vector<std::string>{});
}

}  // namespace tessera
