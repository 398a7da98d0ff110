#include "engine/forces/plugins/plugin.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "core/error.hpp"
#include "engine/forces/plugins/plugin_file.hpp"

namespace tessera {
namespace {

[[noreturn]] void refuse_plugin(const std::string& library, const std::string& problem) {
  throw InputError({"--plugin " + library}, problem);
}

template <class Function>
Function* entry_point(void* handle, const char* symbol, const std::string& library) {
  void* address = dlsym(handle, symbol);
  if (address == nullptr)
    refuse_plugin(library, fmt::format("this is no Tessera plugin, since it lacks {}; see tessera/plugin.h", symbol));
  return reinterpret_cast<Function*>(address);
}

// The library stays loaded, since CUDA may refer to it until exit.
void* load(const std::string& specification) {
  const std::string name = plugin_name(specification);
  if (name.empty()) refuse_plugin(specification, "write LIBRARY or LIBRARY:ARGUMENTS");
  void* handle = dlopen(plugin_file(specification).value_or(name).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) refuse_plugin(name, fmt::format("cannot load it: {}", dlerror()));
  if (const int version = entry_point<decltype(tessera_plugin_version)>(handle, "tessera_plugin_version", name)();
      version < 1 || version > TESSERA_PLUGIN_VERSION) {
    refuse_plugin(
        name,
        fmt::format("it was built for version {} of the interface, and this program has version {}; build it again",
                    version, TESSERA_PLUGIN_VERSION));
  }
  return handle;
}

}  // namespace

TesseraSetup setup_for(const Inputs& inputs) {
  const RunParameters& run = inputs.parameters;
  return {.arguments = nullptr,
          .atom_count = inputs.system.atom_count(),
          .rank = 0,
          .ranks = 1,
          .on_gpu = 0,
          .time_step = run.biases.prefix.empty() || run.minimisation ? 0 : run.time_step,
          .temperature = run.thermostat ? run.thermostat->baths.front().temperature : 0,
          .prefix = run.biases.prefix.c_str(),
          .requests = nullptr};
}

bool Plugin::makes_requests(const std::string& specification) {
  void* function = dlsym(load(specification), "tessera_plugin_makes_requests");
  return function != nullptr && reinterpret_cast<decltype(&tessera_plugin_makes_requests)>(function)() == 1;
}

Plugin::Plugin(const std::string& specification, TesseraSetup setup, const TesseraRequests* requests)
    : name_(plugin_name(specification)) {
  void* handle = load(specification);
  const std::string arguments = specification.substr(std::min(name_.size() + 1, specification.size()));
  setup.arguments = arguments.c_str();
  setup.requests = makes_requests(specification) ? requests : nullptr;
  if (const char* problem =
          entry_point<decltype(tessera_plugin_create)>(handle, "tessera_plugin_create", name_)(&setup, &force_))
    refuse_plugin(name_, problem);
  if (force_.destroy != nullptr) self_ = {force_.self, force_.destroy};
  check_force(setup.atom_count);
  if (force_.atoms != nullptr) chosen_.assign(force_.atoms, force_.atoms + force_.atom_count);
}

void Plugin::compute(const TesseraStep& step) const {
  if (const char* problem = force_.compute(force_.self, &step))
    throw std::runtime_error("--plugin " + name_ + ": " + problem);
}

void Plugin::check_force(int atoms) const {
  constexpr int kLargestState = 1 << 24;
  if (force_.compute == nullptr) refuse_plugin(name_, "it has no compute function");
  if (force_.sums < 0 || force_.sums > TESSERA_MAX_SUMS)
    refuse_plugin(name_, fmt::format("it may have up to {} sums", TESSERA_MAX_SUMS));
  if (force_.state_size < 0 || force_.state_size > kLargestState)
    refuse_plugin(name_, fmt::format("its state may have up to {} values", kLargestState));
  if (force_.atoms == nullptr) return;
  const int* end = force_.atoms + std::max(force_.atom_count, 0);
  if (end == force_.atoms || *force_.atoms < 0 || end[-1] >= atoms ||
      std::adjacent_find(force_.atoms, end, std::greater_equal{}) != end)
    refuse_plugin(name_, fmt::format("its atoms must be ascending numbers from 0 to {}", atoms - 1));
}

}  // namespace tessera
