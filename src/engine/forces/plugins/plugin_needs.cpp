#include "engine/forces/plugins/plugin_needs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/forces/plugins/plugin.hpp"
#include "engine/forces/plugins/plugin_file.hpp"
#include "engine/forces/plugins/plugin_requests.hpp"
#include "engine/output/series.hpp"
#include "formats/atom_selection.hpp"
#include "formats/checkpoint/checkpoint.hpp"
#include "formats/file_kind.hpp"
#include "formats/text.hpp"

namespace tessera {
namespace {

void check_names_differ(const Inputs& inputs) {
  std::vector<std::string> names;
  const std::string header = energy_table_header(report_of(inputs));
  for (std::string_view rest = before('\n', header); !rest.empty();) names.emplace_back(take_until(',', rest));
  for (const Series& series : declared_series(inputs)) names.push_back("PREFIX" + series.suffix);
  std::ranges::sort(names);
  if (const auto twice = std::ranges::adjacent_find(names); twice != names.end())
    throw InputError({"--plugin"}, fmt::format("two outputs are named {}; give each its own name", *twice));
}

// A state goes to the first plugin with a library of that name, whatever its arguments.
void take_states(const std::filesystem::path& start, Inputs& inputs) {
  if (const FileKind kind = file_kind(start); kind == FileKind::kCpt || kind == FileKind::kTrr) return;
  Checkpoint earlier = read_checkpoint(start);
  std::vector<PluginNeeds>& needs = inputs.parameters.biases.plugins;
  std::string_view names = earlier.fingerprint[kPluginNamesPart];
  for (int number = 1; !names.empty(); ++number) {
    const std::string_view library = before(':', take_until('\n', names));
    const auto state = earlier.final_states.find(state_name_of_plugin(number));
    if (state == earlier.final_states.end()) continue;
    const auto heir = std::ranges::find_if(needs, [&](const PluginNeeds& one) {
      const std::filesystem::path path = plugin_name(inputs.parameters.plugins[&one - needs.data()]);
      return one.starting_state.empty() && path.filename() == library;
    });
    if (heir != needs.end()) {
      heir->starting_state = std::move(state->second);
    } else {
      inputs.warnings.push_back(
          fmt::format("{}: the state of {} is dropped, since no --plugin names it", start.string(), library));
    }
  }
}

}  // namespace

void add_plugin_needs(const InputFiles& files, Inputs& inputs) {
  Biases& biases = inputs.parameters.biases;
  bool has_outputs = false;
  for (const std::string& plugin : inputs.parameters.plugins) {
    PluginRequests requests([&](const std::string& text) { return select_atoms(text, files, inputs); });
    if (Plugin::makes_requests(plugin)) static_cast<void>(Plugin(plugin, setup_for(inputs), requests.functions()));
    has_outputs |= !requests.needs.outputs.empty();
    biases.plugins.push_back(std::move(requests.needs));
  }
  if (has_outputs) check_names_differ(inputs);
  if (!files.start) return;
  biases.earlier_end = files.start->string();
  take_states(*files.start, inputs);
}

}  // namespace tessera
