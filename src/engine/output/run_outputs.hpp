#pragma once

#include "engine/output/background_writer.hpp"
#include "engine/output/logged_energies.hpp"
#include "engine/output/output_prefix.hpp"
#include "engine/output/run_log.hpp"
#include "engine/output/run_summary.hpp"
#include "engine/output/series_files.hpp"
#include "engine/output/whole_molecules.hpp"

namespace tessera {

// The files of a run. Only the root has them. Every call returns at once and leaves the work, in order, to the writer,
// whose failures the Supervisor reports.
class RunOutputs {
 public:
  // `start` says what the run is, and how far its outputs have got; it has no snapshot.
  RunOutputs(OutputPrefix& prefix, const Inputs& inputs, Checkpoint start);

  [[nodiscard]] BackgroundWriter& writer() { return writer_; }
  [[nodiscard]] RunLog& log() { return log_; }

  // Before the first step.
  void begin(const InputFiles& files, std::string device);

  // For the averages. Those up to a step must come before its row, and those before it ahead of its checkpoint.
  void add_samples(std::vector<EnergyRow> rows);
  void record(RecordedRows rows);
  void log_terms(const EnergyRow& row);
  void log_averages();

  // The state and the forces are empty unless they are due.
  void write_step(const Due& due, const EnergyRow& row, State state, std::vector<Vec3d> forces);
  // To a series that is fed.
  void append(const char* suffix, std::string text);
  void write_configuration(std::int64_t step, State state);
  // For a run that cannot finish, or has not yet.
  std::filesystem::path write_last_good(std::int64_t step, State state);
  void write_summary(const RunSummary& summary, std::string json);
  void announce_stop(std::int64_t step, const char* reason);
  void write_failure(const std::string& message);

  // What follows belongs to the last step alone, so a job that extends the run will drop it.
  void begin_last_step(NamedValues final_states = {});
  void write_cpt(std::int64_t step, State state);
  void write_checkpoint(std::int64_t step, Ending ending, std::optional<Snapshot> snapshot);

 private:
  void submit(std::function<void()> task, std::size_t bytes = 0);
  void open();
  FileMarks sync();
  void write_state(const char* suffix, std::int64_t step, State state);
  void keep_numbered_configuration(std::int64_t step) const;

  OutputPrefix& prefix_;
  const OutputNames& names_;
  const Inputs& inputs_;
  WholeMolecules whole_molecules_;
  RunLog log_;

  // Only the writer's thread touches these.
  Checkpoint checkpoint_;
  std::optional<State> last_configuration_;  // until the checkpoint has it
  std::optional<FileMarks> before_last_step_;
  std::unique_ptr<OutputFile> log_file_;
  std::unique_ptr<SeriesFiles> series_;
  std::unique_ptr<LoggedEnergies> logged_;

  BackgroundWriter writer_;  // last, so that it ends first
};

}  // namespace tessera
