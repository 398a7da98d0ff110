#include "cli/mdrun_hardware.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <algorithm>
#include <cstdlib>

#include "formats/text.hpp"

namespace tessera {
namespace {

constexpr int kLargestCount = 1 << 16;

constexpr std::string_view kWithAValue =
    "-ntmpi -ntomp_pme -pin -pinoffset -pinstride -ddorder -rdd -rcon -dlb -dds -ddcsx -ddcsy -ddcsz -nstlist -nbfe "
    "-pme -pmefft -bonded -update -pforce -stepout -resetstep -nice -xvg -nex -reseed -imdport";
constexpr std::string_view kSwitches = "tunepme ddcheck ddbondcomm reprod resethway quiet copyright rerunvsite";
// Of methods that the .tpr would have to ask for, and is refused if it does, and of the field, which is not written.
constexpr std::string_view kOtherOutputs = "-field -tpi -tpid -eo -ro -ra -rs -rt -mtx -if -swap";

std::vector<std::string_view> split_list(std::string_view list) {
  std::vector<std::string_view> items;
  while (!list.empty()) items.push_back(take_until(',', list));
  return items;
}

// Without a comma, each digit is a GPU.
std::vector<std::string_view> gpu_ids(std::string_view list) {
  if (list.find(',') != std::string_view::npos) return split_list(list);
  std::vector<std::string_view> ids;
  for (std::size_t i = 0; i < list.size(); ++i) ids.push_back(list.substr(i, 1));
  return ids;
}

}  // namespace

Options MdrunHardware::options() {
  const auto kept = [this](const std::string& name, const std::string& value, const std::string& help) {
    return Option{name, value, help, [this, name](const std::string& word) { unused_[name] = {word}; }};
  };
  const auto counted = [this](const std::string& name, int least, const std::string& help) {
    return Option{name, "N", help, [this, name, least](const std::string& word) {
                    count_from(word, least, kLargestCount);
                    unused_[name].push_back(word);
                  }};
  };
  Option device = kept("-nb", "WORD", "The device of the whole run");
  device.choices = {"auto", "cpu", "gpu"};
  Options options{device,
                  kept("-gpu_id", "LIST", "The GPUs to use, among the visible ones"),
                  kept("-gputasks", "LIST", ""),
                  counted("-ntomp", 0, "Threads for each rank, on the CPU"),
                  counted("-nt", 0, "Threads in all"),
                  counted("-npme", -1, "0 or 1 ranks for PME alone"),
                  counted("-dd", 0, "The domain grid, as three numbers, if it fits the ranks").with(Arity::kList)};
  for (const std::string_view name : split_words(kWithAValue)) options.push_back(kept(std::string(name), "VALUE", ""));
  for (const std::string_view name : split_words(kOtherOutputs))
    options.push_back(kept(std::string(name), "FILE", "").with(Arity::kValueOptional));
  for (const std::string_view name : split_words(kSwitches)) {
    options.push_back(kept(fmt::format("-{}", name), "yes|no", "").with(Arity::kValueOptional));
    options.push_back(kept(fmt::format("-no{}", name), "", ""));
  }
  return options;
}

void MdrunHardware::choose_gpus() {
  const std::string name = unused_.contains("-gpu_id") ? "-gpu_id" : "-gputasks";
  if (!unused_.contains(name)) return;
  const std::string list = unused_.at(name).front();
  unused_.erase(name);
  const char* const restriction = std::getenv("CUDA_VISIBLE_DEVICES");
  const std::vector<std::string_view> visible = split_list(restriction != nullptr ? restriction : "");
  std::vector<std::string> chosen;
  for (const std::string_view id : gpu_ids(list)) {
    const std::int64_t index = parse_integer(id).value_or(-1);
    if (index < 0 || (restriction != nullptr && index >= std::ssize(visible))) {
      throw InputError({fmt::format("tessera mdrun: {} {}", name, list)},
                       fmt::format("{} is not the number of a visible GPU; they count from 0", excerpt(id)));
    }
    const std::string gpu = restriction != nullptr ? std::string(visible[index]) : std::to_string(index);
    if (std::ranges::count(chosen, gpu) == 0) chosen.push_back(gpu);
  }
  setenv("CUDA_VISIBLE_DEVICES", fmt::format("{}", fmt::join(chosen, ",")).c_str(), 1);
}

int MdrunHardware::number(const std::string& name, int by_default, std::size_t index) const {
  const auto values = unused_.find(name);
  if (values == unused_.end() || index >= values->second.size()) return by_default;
  return static_cast<int>(parse_integer(values->second[index]).value_or(by_default));
}

void MdrunHardware::fit_threads(int ranks) {
  const std::string name = number("-ntomp", 0) > 0 ? "-ntomp" : "-nt";
  const int threads = number(name, 0);
  if (threads == 0) return;
  omp_set_num_threads(name == "-nt" ? std::max(1, threads / ranks) : threads);
  unused_.erase(name);
}

// A script for mdrun's thread ranks starts one process here, which its layout does not fit.
void MdrunHardware::fit_layout(int ranks, JobRequest& job) {
  const int pme_ranks = number("-npme", -1);
  if (!job.pme_rank && (pme_ranks == 0 || (pme_ranks == 1 && ranks > 1))) {
    job.pme_rank = pme_ranks == 1;
    unused_.erase("-npme");
  }
  const Vec3i grid{number("-dd", 0), number("-dd", 0, 1), number("-dd", 0, 2)};
  const std::int64_t spare = ranks - std::int64_t{grid.x} * grid.y * grid.z;
  if (job.grid || spare == ranks || (spare != 0 && spare != 1) || job.pme_rank.value_or(spare == 1) != (spare == 1))
    return;
  job.grid = grid;
  job.pme_rank = spare == 1;
  unused_.erase("-dd");
}

void MdrunHardware::fit(int ranks, JobRequest& job) {
  if (unused_.contains("-nb") && job.hardware.device == DeviceChoice::kAuto) {
    const std::string device = unused_.at("-nb").front();
    if (device != "auto") job.hardware.device = device == "gpu" ? DeviceChoice::kGpu : DeviceChoice::kCpu;
    unused_.erase("-nb");
  }
  fit_threads(ranks);
  fit_layout(ranks, job);
  if (const int wanted = number("-ntmpi", 0); wanted > 1 && wanted != ranks)
    job.notes.push_back(
        fmt::format("ranks are processes here; for {0} of them, start this with mpirun -n {0}", wanted));

  std::vector<std::string> listed;
  for (const auto& [name, values] : unused_)
    listed.emplace_back(trim(fmt::format("{} {}", name, fmt::join(values, " "))));
  if (!listed.empty()) job.notes.push_back(fmt::format("ignored mdrun options: {}", fmt::join(listed, ", ")));
}

}  // namespace tessera
