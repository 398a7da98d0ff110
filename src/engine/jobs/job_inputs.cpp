#include "engine/jobs/job_inputs.hpp"

#include "engine/forces/plugins/plugin_file.hpp"
#include "engine/jobs/input_copies.hpp"
#include "engine/sharing.hpp"

namespace tessera {

Inputs read_job_inputs(const World& world, const JobRequest& job, Purpose purpose) {
  Inputs inputs;
  world.together([&] {
    if (!world.is_root()) return;
    inputs = read_inputs(job.files, purpose);
    inputs.parameters.plugins = job.plugins;
    for (const std::string& plugin : job.plugins) {
      if (const auto file = plugin_file(plugin)) inputs.files_read.push_back(*file);
    }
  });
  share_inputs(world, inputs);
  if (world.size() > 1) compare_copies(world, job.files, inputs.files_read);
  return inputs;
}

}  // namespace tessera
