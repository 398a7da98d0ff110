#include "engine/output/output_prefix.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/output/earlier_files.hpp"
#include "engine/output/output_checks.hpp"
#include "formats/checkpoint/fingerprint.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;

void check_trace(const fs::path& trace, const OutputNames& names, const Inputs& inputs) {
  check_output_file(trace, inputs.files_read, "--trace");
  const auto is_trace = [&](const fs::path& path) {
    std::error_code absent;
    return fs::equivalent(path, trace, absent) ||
           fs::weakly_canonical(fs::absolute(path), absent) == fs::weakly_canonical(fs::absolute(trace), absent);
  };
  if (trace.extension() == ".h5" || std::ranges::any_of(names.paths(), is_trace))
    throw InputError({"--trace " + trace.string()},
                     "that is the name of another output; choose one such as trace.json");
}

OutputNames checked_names(const RunRequest& request, const Inputs& inputs) {
  if (!has_folder(request.prefix))
    throw InputError({"-o " + request.prefix}, "give the start of a file name, in a folder that exists");
  OutputNames names{request.prefix, inputs.configuration_format == ConfigurationFormat::kGro, declared_series(inputs)};
  for (const fs::path& path : names.paths()) protect_inputs(path, inputs.files_read, "-o");
  if (request.trace) check_trace(*request.trace, names, inputs);
  return names;
}

std::optional<Checkpoint> readable_checkpoint(CheckpointStore checkpoints) {
  try {
    std::vector<std::string> warnings;
    return checkpoints.load(warnings);
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

// The files that a job which goes on from the checkpoint writes from their start.
std::vector<std::string> begun_anew(const OutputNames& names, const Checkpoint& checkpoint) {
  std::vector<std::string> suffixes{names.configuration()};
  for (const Series& series : names.series) {
    const auto mark = checkpoint.outputs.find(series.suffix);
    if (series.is_on() && (mark == checkpoint.outputs.end() || !has_content(mark->second)))
      suffixes.push_back(series.suffix);
  }
  return suffixes;
}

}  // namespace

OutputPrefix::OutputPrefix(const RunRequest& request, Inputs& inputs)
    : names_(checked_names(request, inputs)), lock_(names_.path(OutputNames::kLock)), checkpoints_(request.prefix) {
  if (request.overwrite) {
    const std::optional<Checkpoint> replaced = readable_checkpoint(checkpoints_);
    plan_backups(replaced ? &*replaced : nullptr, names_.all(), inputs);
    return;
  }

  earlier_ = checkpoints_.load(inputs.warnings);
  if (earlier_) {
    plan_backups(&*earlier_, begun_anew(names_, *earlier_), inputs);
    return;
  }
  for (const std::string& suffix : names_.all()) {
    if (!fs::exists(names_.path(suffix))) continue;
    throw InputError({names_.path(suffix).string()},
                     "this output exists, and has no checkpoint; choose another -o, or add --overwrite");
  }
}

void OutputPrefix::plan_backups(const Checkpoint* checkpoint, const std::vector<std::string>& replaced,
                                Inputs& inputs) {
  const EarlierFiles files(names_, checkpoint);
  for (const std::string& suffix : replaced) {
    if (!files.is_foreign(suffix)) continue;
    const fs::path path = names_.path(suffix);
    backups_[path] = backup_of(path);
    inputs.warnings.push_back(fmt::format("{}: no checkpoint shows that Tessera wrote this, so it is kept as {}",
                                          path.string(), backups_[path].string()));
  }
}

bool OutputPrefix::is_complete(const NamedTexts& fingerprint, const RunParameters& parameters) const {
  if (!earlier_) return false;
  const Location where{checkpoints_.path().string()};
  if (const std::vector<std::string> changes = differences(earlier_->fingerprint, fingerprint); !changes.empty()) {
    throw InputError(where, fmt::format("this run had other inputs, which differ in {}; choose another -o, or add "
                                        "--overwrite to replace it",
                                        fmt::join(changes, ", ")));
  }
  const EarlierFiles files(names_, &*earlier_);
  files.check_series();

  const std::int64_t done = earlier_->step - (parameters.minimisation ? 0 : parameters.first_step);
  const bool wants_more = earlier_->ending != Ending::kAtMinimum && (!parameters.steps || *parameters.steps > done);
  if (earlier_->ending != Ending::kNone && !wants_more && files.are_final()) return true;

  if (parameters.steps && *parameters.steps < done) {
    throw InputError(where, fmt::format("this run has already taken {} steps; ask for at least as many with --steps, "
                                        "or add --overwrite to start again",
                                        done));
  }
  return false;
}

void OutputPrefix::make_room() {
  lock_.claim();
  for (const auto& [path, backup] : backups_) fs::rename(path, backup);
  for (const std::string& suffix : earlier_ ? std::vector<std::string>{OutputNames::kSummary} : names_.all())
    fs::remove(names_.path(suffix));
}

}  // namespace tessera
