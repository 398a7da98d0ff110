#include "engine/output/checked_names.hpp"

#include <algorithm>

#include "engine/output/cpt_exchange.hpp"
#include "engine/output/output_checks.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;

// They need not exist yet.
bool are_same(const fs::path& a, const fs::path& b) {
  std::error_code absent;
  return fs::equivalent(a, b, absent) ||
         fs::weakly_canonical(fs::absolute(a), absent) == fs::weakly_canonical(fs::absolute(b), absent);
}

void check_trace(const fs::path& trace, const OutputNames& names, const Inputs& inputs) {
  check_output_file(trace, inputs.files_read, "--trace");
  const auto is_trace = [&](const fs::path& path) { return are_same(path, trace); };
  if (trace.extension() == ".h5" || std::ranges::any_of(names.paths(), is_trace))
    throw InputError({"--trace " + trace.string()},
                     "that is the name of another output; choose one such as trace.json");
}

void check_named(const fs::path& path, const std::vector<fs::path>& outputs) {
  if (!has_folder(path) || (fs::exists(path) && !fs::is_regular_file(path)))
    throw InputError({path.string()}, "this cannot be an output; name a file in a folder that exists");
  if (std::ranges::count_if(outputs, [&](const fs::path& output) { return are_same(output, path); }) > 1)
    throw InputError({path.string()}, "two outputs have this name; give each its own");
}

}  // namespace

OutputNames checked_names(const RunRequest& request, const Inputs& inputs, std::optional<std::int64_t> part) {
  const OutputRequest& outputs = request.outputs;
  OutputNames names{outputs.prefix, inputs.configuration_format == ConfigurationFormat::kGro, declared_series(inputs),
                    outputs.named, part};
  names.tags_pull_files = outputs.tags_pull_files;
  names.has_cpt = writes_cpt(inputs);
  names.folder = outputs.folder;
  for (const Series& series : names.series) {
    if (!series.path.empty()) names.named.try_emplace(series.suffix, series.path);
  }
  const std::vector<fs::path> paths = names.paths();
  std::vector<std::string> written = names.all();
  if (!discards(names.path(OutputNames::kInfo))) written.emplace_back(OutputNames::kInfo);
  for (const std::string& suffix : written) {
    if (names.named.contains(suffix)) check_named(names.path(suffix), paths);
  }
  if (!has_folder(outputs.prefix)) {
    throw InputError({outputs.advice.naming_option + " " + outputs.prefix},
                     "give the start of a file name, in a folder that exists");
  }
  const fs::path configuration = names.path(names.configuration());
  for (const fs::path& path : paths) {
    if (path == configuration && outputs.expendable_input && are_same(path, *outputs.expendable_input)) continue;
    protect_inputs(path, inputs.files_read, names.named.empty() ? outputs.advice.naming_option : "name for the output");
  }
  if (request.trace) check_trace(*request.trace, names, inputs);
  return names;
}

}  // namespace tessera
