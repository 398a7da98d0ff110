#include "engine/forces/plugins/plugin_start.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/forces/plugins/plugin_requests.hpp"

namespace tessera {

const PluginNeeds& needs_of(const Inputs& inputs, int index) {
  static const PluginNeeds none;
  const std::vector<PluginNeeds>& all = inputs.parameters.biases.plugins;
  return all.empty() ? none : all.at(index);
}

Plugin start_plugin(const Inputs& inputs, int index, const World& world, bool on_gpu) {
  constexpr const char* kChanged = "it must make the same requests each time that it is created, and on every rank";
  const PluginNeeds& needs = needs_of(inputs, index);
  PluginRequests requests([&](const std::string& text) {
    if (!needs.selections.contains(text)) throw std::invalid_argument(kChanged);
    return needs.selections.at(text);
  });
  TesseraSetup setup = setup_for(inputs);
  setup.rank = world.rank();
  setup.ranks = world.size();
  setup.on_gpu = on_gpu ? 1 : 0;
  Plugin plugin(inputs.parameters.plugins[index], setup, requests.functions());
  if (!std::ranges::equal(requests.needs.outputs, needs.outputs, {}, width_of, width_of))
    throw InputError({"--plugin " + plugin.name()}, kChanged);
  return plugin;
}

std::vector<double> starting_state(const Plugin& plugin, const Inputs& inputs, int index,
                                   std::vector<std::string>& notes, std::vector<std::string>& warnings) {
  const std::string& file = inputs.parameters.biases.earlier_end;
  const std::vector<double>& earlier = needs_of(inputs, index).starting_state;
  const Location where{"--plugin " + plugin.name()};
  const auto say = [&](std::vector<std::string>& list, const std::string& text) {
    if (plugin.state_size() > 0) list.push_back(fmt::format("{}: its state {}", where.text(), text));
  };
  if (earlier.empty()) {
    say(file.empty() ? notes : warnings,
        fmt::format("starts from zero{}; to carry one over, give the earlier run's .checkpoint.h5 with -t",
                    file.empty() ? "" : fmt::format(", since {} has none for it", file)));
    return std::vector<double>(plugin.state_size());
  }
  if (std::ssize(earlier) != plugin.state_size()) {
    throw InputError(where,
                     fmt::format("its state has {} values, but {} in {}; give it the earlier arguments, or start "
                                 "afresh from that run's .cpt or last configuration",
                                 plugin.state_size(), earlier.size(), file));
  }
  say(notes, "starts from that at the end of " + file);
  return earlier;
}

}  // namespace tessera
