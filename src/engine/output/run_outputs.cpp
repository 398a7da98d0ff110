#include "engine/output/run_outputs.hpp"

#include <fmt/core.h>

#include "engine/output/cpt_exchange.hpp"
#include "engine/output/earlier_files.hpp"
#include "engine/output/output_checks.hpp"
#include "formats/amber/restart.hpp"
#include "formats/gromacs/configuration.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;

std::size_t bytes_of(const State& state) { return sizeof(Vec3d) * (state.positions.size() + state.velocities.size()); }

}  // namespace

RunOutputs::RunOutputs(OutputPrefix& prefix, const Inputs& inputs, Checkpoint start)
    : prefix_(prefix),
      names_(prefix.names()),
      inputs_(inputs),
      whole_molecules_(inputs.system, inputs.parameters.wrap_output, inputs.parameters.centre_wrapping),
      log_([this](std::string text) { submit([this, text = std::move(text)] { log_file_->append(text); }); },
           prefix.label()),
      checkpoint_(std::move(start)) {
  submit([this] { open(); });
}

void RunOutputs::submit(std::function<void()> task, std::size_t bytes) {
  auto guarded = [this, task = std::move(task)] {
    prefix_.check_lock();
    task();
  };
  writer_.submit(std::move(guarded), bytes);
}

// In an order that leaves a run to go on with, wherever the job is killed.
void RunOutputs::open() {
  prefix_.make_room();
  FileMarks marks = prefix_.take_over(checkpoint_);
  // A run that is being extended keeps its configuration until it has a later one.
  if (const fs::path kept = names_.path(names_.configuration()); fs::exists(kept))
    checkpoint_.results[names_.configuration()] = mark_of_all(kept);
  if (checkpoint_.outputs.empty()) prefix_.checkpoints().save(checkpoint_);

  log_file_ = std::make_unique<OutputFile>(names_.path(OutputNames::kLog), OutputFile::Contents::kKeep);
  if (log_file_->size() > 0) log_file_->append("\n");
  series_ = std::make_unique<SeriesFiles>(names_, inputs_, marks);
  logged_ = std::make_unique<LoggedEnergies>(inputs_, marks[LoggedEnergies::kMarkName]);
}

FileMarks RunOutputs::sync() {
  FileMarks marks = series_->sync();
  marks[LoggedEnergies::kMarkName] = logged_->mark();
  return marks;
}

void RunOutputs::add_samples(std::vector<EnergyRow> rows) {
  const std::size_t bytes = rows.size() * (sizeof(EnergyRow) + sizeof(double) * rows.at(0).observables.reported.size());
  auto add = [this, rows = std::move(rows)] {
    for (const EnergyRow& row : rows) {
      series_->sample(row);
      logged_->sample(row);
    }
  };
  // It writes nothing, and so needs no lock.
  writer_.submit(std::move(add), bytes);
}

void RunOutputs::record(RecordedRows rows) {
  const std::size_t bytes = sizeof(double) * rows.values.size();
  submit([this, rows = std::move(rows)] { series_->record(rows); }, bytes);
}

void RunOutputs::log_terms(const EnergyRow& row) {
  submit([this, row] { log_file_->append(logged_->terms(row)); });
}

void RunOutputs::log_averages() {
  submit([this] { log_file_->append(logged_->averages()); });
}

void RunOutputs::begin(const InputFiles& files, std::string device) {
  submit([this, files, device = std::move(device)] { series_->begin({files, names_, device, checkpoint_.step}); });
}

void RunOutputs::write_step(const Due& due, const EnergyRow& row, State state, std::vector<Vec3d> forces) {
  if (!due.in_all.any()) return;
  if (due.configuration) write_configuration(row.step, state);
  const std::size_t bytes = bytes_of(state) + sizeof(Vec3d) * forces.size();
  auto write = [this, due, row, state = std::move(state), forces = std::move(forces)]() mutable {
    if (due.in_all.atoms()) whole_molecules_.apply(state);
    series_->write(due, row,
                   {row.step, inputs_.parameters.time_at(row.step), state.box, std::move(state.positions),
                    std::move(state.velocities), std::move(forces)});
  };
  submit(std::move(write), bytes);
}

void RunOutputs::append(const char* suffix, std::string text) {
  const std::size_t bytes = text.size();
  submit([this, suffix, text = std::move(text)] { series_->append(suffix, text); }, bytes);
}

void RunOutputs::write_state(const char* suffix, std::int64_t step, State state) {
  const std::size_t bytes = bytes_of(state);
  auto write = [this, suffix, step, state = std::move(state)]() mutable {
    whole_molecules_.apply(state);
    replace_file(names_.path(suffix), [&](const fs::path& path) {
      if (names_.gromacs) {
        tessera::write_configuration(path, names_.path(suffix).extension().string(), inputs_.system, state);
      } else {
        const double time = inputs_.parameters.minimisation ? 0 : inputs_.parameters.time_at(step);
        write_restart(path, inputs_.system, state, time, inputs_.configuration_format);
      }
      if (std::string_view(suffix) == names_.configuration()) log_file_->append(receipt_for(path) + '\n');
    });
    if (std::string_view(suffix) == names_.configuration()) last_configuration_ = std::move(state);
  };
  submit(std::move(write), bytes);
}

void RunOutputs::write_cpt(std::int64_t step, State state) {
  const std::size_t bytes = bytes_of(state);
  auto write = [this, step, state = std::move(state)]() mutable {
    whole_molecules_.apply(state);
    save_cpt(names_, step, inputs_.parameters.time_at(step), checkpoint_.part, std::move(state),
             before_last_step_.value_or(series_->sync()));
  };
  submit(std::move(write), bytes);
}

void RunOutputs::keep_numbered_configuration(std::int64_t step) const {
  const fs::path latest = names_.path(names_.configuration());
  if (discards(latest)) return;
  const fs::path numbered = fmt::format("{}_{}", latest.string(), step);
  const bool exists = fs::is_regular_file(numbered);
  if (exists && mark_of_all(numbered) == mark_of_all(latest)) return;
  replace_file(
      numbered, [&](const fs::path& path) { fs::copy_file(latest, path, fs::copy_options::overwrite_existing); },
      exists && !prefix_.overwrites() ? backup_of(numbered) : fs::path());
}

void RunOutputs::write_configuration(std::int64_t step, State state) {
  write_state(names_.configuration(), step, std::move(state));
  if (const auto& amber = inputs_.parameters.amber_output; amber && amber->numbers_restarts)
    submit([this, step] { keep_numbered_configuration(step); });
}

fs::path RunOutputs::write_last_good(std::int64_t step, State state) {
  write_state(names_.last_good(), step, std::move(state));
  return names_.path(names_.last_good());
}

void RunOutputs::write_summary(const RunSummary& summary, std::string json) {
  submit([this, summary, json = std::move(json)] {
    series_->end(summary);
    replace_file(names_.path(OutputNames::kSummary),
                 [&](const fs::path& path) { OutputFile(path, OutputFile::Contents::kDiscard).append(json); });
  });
}

void RunOutputs::announce_stop(std::int64_t step, const char* reason) {
  log_.announce(
      fmt::format("Stopped at step {} for {}; {} goes on from there", step, reason, prefix_.advice().resuming_command));
}

void RunOutputs::write_failure(const std::string& message) {
  log_.record("error: " + message);
  // The latest frames tell most about a failure, and H5MD shows them only once they are synced.
  submit([this] { series_->sync(); });
}

void RunOutputs::begin_last_step(NamedValues final_states) {
  submit([this, final_states = std::move(final_states)] {
    before_last_step_ = sync();
    checkpoint_.final_states = final_states;
  });
}

void RunOutputs::write_checkpoint(std::int64_t step, Ending ending, std::optional<Snapshot> snapshot) {
  auto write = [this, step, ending, snapshot = std::move(snapshot)]() mutable {
    Checkpoint checkpoint = checkpoint_;
    checkpoint.step = step;
    log_file_->check_in_place();
    const FileMarks marks = sync();
    checkpoint.outputs = before_last_step_.value_or(marks);
    if (ending != Ending::kNone) {
      checkpoint.results = marks;
      checkpoint.results[names_.configuration()] = mark_of_all(names_.path(names_.configuration()));
    }
    checkpoint.ending = ending;
    checkpoint.configuration = std::exchange(last_configuration_, {});
    checkpoint.snapshot = std::move(snapshot);
    prefix_.checkpoints().save(checkpoint);
  };
  // Even a small one takes many syncs, so no more than two may queue.
  const std::size_t atoms = inputs_.system.atom_count();
  submit(std::move(write), std::max(3 * sizeof(Vec3d) * atoms, BackgroundWriter::kBacklogBytes / 2));
}

}  // namespace tessera
