#include "engine/jobs/plugin_fingerprint.hpp"

#include <fmt/core.h>

#include "engine/forces/plugins/plugin_file.hpp"

namespace tessera {
namespace {

std::string library_part(std::size_t index) { return fmt::format("the library of plugin {}", index + 1); }

}  // namespace

void add_plugins(const std::vector<std::string>& plugins, NamedTexts& fingerprint) {
  std::string& names = fingerprint[kPluginNamesPart];
  for (std::size_t i = 0; i < plugins.size(); ++i) {
    // Without the libraries' folders, which may differ from job to job.
    const std::string& plugin = plugins[i];
    names += plugin.substr(plugin.rfind('/', plugin.find(':')) + 1) + '\n';
    if (const auto file = plugin_file(plugin))
      fingerprint[library_part(i)] = fmt::format("{:08x}", mark_of_all(*file).back());
  }
}

std::vector<Objection> changed_plugins(const std::vector<std::string>& plugins, NamedTexts& earlier,
                                       const NamedTexts& now) {
  std::vector<Objection> objections;
  for (std::size_t i = 0; i < plugins.size(); ++i) {
    const std::string part = library_part(i);
    if (!earlier.contains(part) || !now.contains(part) || earlier[part] == now.at(part)) continue;
    earlier[part] = now.at(part);
    objections.push_back(
        {Check::kChangedPlugin,
         fmt::format("--plugin {}: this library has changed since the checkpoint, so the energy may jump",
                     plugin_name(plugins[i]))});
  }
  return objections;
}

}  // namespace tessera
