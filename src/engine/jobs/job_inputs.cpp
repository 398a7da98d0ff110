#include "engine/jobs/job_inputs.hpp"

#include "engine/forces/plugins/plugin_file.hpp"
#include "engine/forces/plugins/plugin_needs.hpp"
#include "engine/forces/plumed/plumed_session.hpp"
#include "engine/jobs/input_copies.hpp"
#include "engine/sharing.hpp"

namespace tessera {

Inputs read_job_inputs(const World& world, const JobRequest& job, Purpose purpose, const std::string& prefix) {
  Inputs inputs;
  world.together([&] {
    if (!world.is_root()) return;
    InputFiles files = job.files;
    // A .tpr has all the groups that it needs, but not those of a plugin.
    if (files.are_one_file() && !job.plugins.empty()) files.index.reset();
    inputs = read_inputs(files, purpose);
    if (job.files.index && !files.index) inputs.files_read.push_back(*job.files.index);
    inputs.parameters.biases.prefix = prefix;
    inputs.parameters.plugins = job.plugins;
    for (const std::string& plugin : job.plugins) {
      if (const auto file = plugin_file(plugin)) inputs.files_read.push_back(*file);
    }
    if (!job.plumed.empty()) inputs.parameters.biases.plumed = job.plumed;
    check_plumed(inputs);
    add_plugin_needs(job.files, inputs);
  });
  share_inputs(world, inputs);
  if (world.size() > 1) compare_copies(world, job.files, inputs.files_read);
  return inputs;
}

}  // namespace tessera
