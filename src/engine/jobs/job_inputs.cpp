#include "engine/jobs/job_inputs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/forces/plugins/plugin_file.hpp"
#include "formats/files/output_file.hpp"

namespace tessera {
namespace {

// By their bytes: what is parsed from them may differ in its last bits between processors.
void compare_copies(const World& world, const Inputs& inputs) {
  const std::vector<std::filesystem::path>& files = inputs.files_read;
  std::vector<std::int64_t> own;
  world.together([&] {
    for (const std::filesystem::path& file : files) own.push_back(mark_of_all(file).back());
  });
  std::vector<std::int64_t> roots = own;
  world.broadcast(roots);

  world.together([&] {
    if (own == roots) return;
    const std::size_t first = std::ranges::mismatch(own, roots).in1 - own.begin();
    const char* const advice = "give all ranks the same files";
    if (own.size() != roots.size()) {
      throw InputError(
          {files[std::min(first, files.size() - 1)].string()},
          fmt::format("from here on, the inputs of rank {} differ from those of rank 0, {} files for {}; {}",
                      world.rank(), own.size(), roots.size(), advice));
    }
    throw InputError({files[first].string()},
                     fmt::format("the copy that rank {} reads differs from that of rank 0; {}", world.rank(), advice));
  });
}

}  // namespace

Inputs read_job_inputs(const World& world, const JobRequest& job, Purpose purpose) {
  Inputs inputs;
  world.together([&] {
    inputs = read_inputs(job.files, purpose);
    inputs.parameters.plugins = job.plugins;
    for (const std::string& plugin : job.plugins) {
      if (const auto file = plugin_file(plugin)) inputs.files_read.push_back(*file);
    }
  });
  if (world.size() > 1) compare_copies(world, inputs);
  return inputs;
}

}  // namespace tessera
