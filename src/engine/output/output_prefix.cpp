#include "engine/output/output_prefix.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/output/amber/amber_series.hpp"
#include "engine/output/checked_names.hpp"
#include "engine/output/cpt_exchange.hpp"
#include "engine/output/earlier_files.hpp"
#include "engine/output/output_checks.hpp"
#include "formats/checkpoint/fingerprint.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;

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
  const FileMarks& marks = checkpoint.outputs.empty() ? checkpoint.beginnings : checkpoint.outputs;
  std::vector<std::string> suffixes;
  for (const std::string& suffix : names.all()) {
    const auto series = std::ranges::find(names.series, suffix, &Series::suffix);
    const bool is_begun = marks.contains(suffix) && has_content(marks.at(suffix));
    const bool is_replaced =
        suffix == names.configuration() || (suffix == OutputNames::kCpt && !names.named.contains(suffix));
    if (series == names.series.end() ? is_replaced : series->is_on() && !is_begun) suffixes.push_back(suffix);
  }
  return suffixes;
}

// A run goes on in the format that it began in.
void keep_trajectory_format(const Checkpoint& checkpoint, const OutputNames& names, Inputs& inputs) {
  // A run's first checkpoint has no marks yet.
  const auto has_begun = [&](const char* suffix) {
    return checkpoint.outputs.empty() ? fs::exists(names.path(suffix)) : checkpoint.outputs.contains(suffix);
  };
  bool& writes_h5md = inputs.parameters.writes_h5md;
  if (has_begun(".h5md")) {
    writes_h5md = true;
    return;
  }
  for (const char* suffix : {".trr", amber_suffix::kVelocities, amber_suffix::kForces}) {
    if (!writes_h5md || !has_begun(suffix)) continue;
    writes_h5md = false;
    inputs.warnings.push_back(
        fmt::format("--h5md is ignored, since this run began {} and goes on with it", names.path(suffix).string()));
  }
}

}  // namespace

OutputPrefix::OutputPrefix(const RunRequest& request, Inputs& inputs)
    : request_(request.outputs),
      names_(checked_names(request, inputs)),
      lock_(names_.path(OutputNames::kLock)),
      checkpoints_(names_.path(CheckpointStore::kLatest), names_.path(CheckpointStore::kPrevious)) {
  checkpoints_.limit_to(request_.common_step);
  if (request_.resumes && request_.cpt) {
    Continuation continuation = continuation_from_cpt(request, names_, checkpoints_, inputs);
    earlier_ = std::move(continuation.checkpoint);
    takes_over_ = continuation.takes_over;
  } else if (request_.resumes) {
    earlier_ = request_.other_checkpoint ? CheckpointStore(*request_.other_checkpoint, {}).load(inputs.warnings)
                                         : checkpoints_.load(inputs.warnings);
  }
  const bool in_parts = request_.in_parts || (earlier_ && earlier_->in_parts);
  if (earlier_) keep_trajectory_format(*earlier_, names_, inputs);
  if (earlier_ || in_parts) names_ = checked_names(request, inputs, in_parts ? std::optional(part()) : std::nullopt);
  earlier_ ? plan_resuming(inputs) : plan_fresh_start(inputs);
}

void OutputPrefix::plan_resuming(Inputs& inputs) {
  removed_ = {OutputNames::kSummary};
  if (takes_over_) removed_.insert(removed_.end(), {CheckpointStore::kPrevious, CheckpointStore::kLatest});
  if (!names_.part) {
    if (takes_over_) return back_up_all(begun_anew(names_, *earlier_), inputs);
    beginnings_ = earlier_->beginnings;
    return back_up_others(&*earlier_, begun_anew(names_, *earlier_), inputs);
  }
  std::vector<std::string> numbered = begun_anew(names_, {});
  if (!discards(names_.path(OutputNames::kLog))) numbered.emplace_back(OutputNames::kLog);
  back_up_all(numbered, inputs);
}

void OutputPrefix::plan_fresh_start(Inputs& inputs) {
  removed_ = names_.all();
  std::error_code absent;
  if (request_.expendable_input &&
      fs::equivalent(names_.path(names_.configuration()), *request_.expendable_input, absent))
    std::erase(removed_, names_.configuration());
  if (request_.existing == ExistingOutputs::kRefuse) refuse_existing();
  if (request_.existing == ExistingOutputs::kAppend) plan_appending(inputs);

  std::vector<std::string> replaced = removed_;
  if (request_.existing == ExistingOutputs::kBackUp) {
    std::erase(replaced, OutputNames::kSummary);
    std::erase(replaced, CheckpointStore::kPrevious);
    return back_up_all(replaced, inputs);
  }
  if (request_.existing != ExistingOutputs::kBackUpOthers)
    std::erase_if(replaced, [&](const std::string& suffix) { return names_.named.contains(suffix); });
  const std::optional<Checkpoint> checkpoint = readable_checkpoint(checkpoints_);
  back_up_others(checkpoint ? &*checkpoint : nullptr, replaced, inputs);
}

void OutputPrefix::refuse_existing() const {
  const bool at_prefix = request_.named.empty();
  for (const std::string& suffix : names_.all()) {
    if (!(at_prefix || names_.named.contains(suffix)) || !fs::exists(names_.path(suffix))) continue;
    throw InputError({names_.path(suffix).string()},
                     fmt::format("this output exists{}; choose another {}, or add {}",
                                 request_.resumes ? ", and has no checkpoint" : "",
                                 at_prefix ? advice().naming_option : "name", advice().overwriting_option));
  }
}

void OutputPrefix::plan_appending(const Inputs& inputs) {
  std::erase(removed_, OutputNames::kLog);
  for (const Series& series : names_.series) {
    const fs::path path = names_.path(series.suffix);
    if (!series.end || !fs::is_regular_file(path)) continue;
    std::erase(removed_, series.suffix);
    if (series.is_on() && fs::file_size(path) > 0) beginnings_[series.suffix] = series.end(path, inputs);
  }
}

void OutputPrefix::back_up_others(const Checkpoint* checkpoint, const std::vector<std::string>& replaced,
                                  Inputs& inputs) {
  const EarlierFiles files(names_, checkpoint);
  for (const std::string& suffix : replaced) {
    if (files.is_foreign(suffix)) back_up(suffix, "no checkpoint shows that Tessera wrote this", inputs);
  }
}

void OutputPrefix::back_up_all(const std::vector<std::string>& replaced, Inputs& inputs) {
  for (const std::string& suffix : replaced) {
    if (fs::exists(names_.path(suffix))) back_up(suffix, "this output exists", inputs);
  }
}

void OutputPrefix::back_up(const std::string& suffix, std::string_view reason, Inputs& inputs) {
  const fs::path path = names_.path(suffix);
  backups_[path] = backup_of(path);
  inputs.warnings.push_back(fmt::format("{}: {}, so it is kept as {}", path.string(), reason, backups_[path].string()));
}

bool OutputPrefix::is_complete(const NamedTexts& fingerprint, const RunParameters& parameters) const {
  if (!earlier_) return false;
  const Location where{request_.other_checkpoint.value_or(checkpoints_.path()).string()};
  if (const std::vector<std::string> changes = differences(earlier_->fingerprint, fingerprint); !changes.empty()) {
    throw InputError(where, fmt::format("this run had other inputs, which differ in {}; choose another {}, or add "
                                        "--overwrite to replace it",
                                        fmt::join(changes, ", "), advice().naming_option));
  }
  OutputNames earlier_names = names_;
  earlier_names.part = earlier_->in_parts ? std::optional(earlier_->part) : std::nullopt;
  const EarlierFiles files(earlier_names, &*earlier_);
  if (!names_.part) files.check_series();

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
  for (const std::string& suffix : removed_) fs::remove(names_.path(suffix));
  if (!takes_over_) checkpoints_.drop_later();
}

FileMarks OutputPrefix::take_over(Checkpoint& start) const {
  start.part = part();
  start.in_parts = names_.part.has_value();
  start.beginnings = beginnings_;
  return start.outputs.empty() || start.in_parts ? beginnings_ : start.outputs;
}

}  // namespace tessera
