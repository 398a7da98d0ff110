// A series is an output file that grows with the steps. Its declaration is all that the engine knows of it.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "engine/output/energy_table.hpp"
#include "formats/trajectories/trajectory.hpp"

namespace tessera {

// What a series takes of a step.
struct Needs {
  bool row = false;
  bool positions = false;
  bool velocities = false;
  bool forces = false;

  [[nodiscard]] bool atoms() const { return positions || velocities || forces; }
  [[nodiscard]] bool any() const { return row || atoms(); }
  friend Needs operator|(Needs a, Needs b) {
    return {a.row || b.row, a.positions || b.positions, a.velocities || b.velocities, a.forces || b.forces};
  }
};

// How the first and the last step of a run are treated.
enum class Ends { kLikeOtherSteps, kAlways, kAlwaysTheLast, kNeverTheFirst };

struct Cadence {
  Needs needs;
  std::int64_t interval = 0;  // 0: at most the ends
  Ends ends = Ends::kLikeOtherSteps;

  [[nodiscard]] bool has_last() const { return ends == Ends::kAlways || ends == Ends::kAlwaysTheLast; }
};

// One step, as a series gets it.
struct StepOutput {
  Needs due;
  const EnergyRow& row;
  const Frame& frame;  // it has the vectors that are due, and perhaps others. Molecules are whole
};

struct OutputNames;
struct RunSummary;

// A job, as a series that describes it gets to know it.
struct JobFacts {
  const InputFiles& files;
  const OutputNames& names;
  std::string device;
  std::int64_t step;  // the first that it writes
};

// An open series. Only the writer's thread uses it.
class SeriesWriter {
 public:
  virtual ~SeriesWriter() = default;
  virtual void begin(const JobFacts& /*job*/) {}
  // For averages: every OutputIntervals::averaged steps of dynamics, once, and before that step is written. Sums that
  // are kept in the mark, as RunningSums can be, survive a restart.
  virtual void sample(const EnergyRow& /*row*/) {}
  virtual void write(const StepOutput& step) = 0;
  virtual void append(const std::string& /*text*/) {}
  // Of any table, each row once.
  virtual void record(const RecordedRows& /*rows*/) {}
  // After the job's last checkpoint, so a later job drops what this adds.
  virtual void end(const RunSummary& /*summary*/) {}
  // Returns once the disk has everything.
  virtual FileMark sync() = 0;
};

struct Series {
  std::string suffix;
  std::vector<Cadence> cadences;
  // Drops what follows the mark, or without one starts afresh.
  std::function<std::unique_ptr<SeriesWriter>(const std::filesystem::path&, const Inputs&, const FileMark&)> open;
  // Throws InputError if the file no longer has all that precedes the mark.
  std::function<void(const std::filesystem::path&, const FileMark&)> check = OutputFile::check;
  // If a run can add to another run's file: the mark of its end. Throws InputError for one that it cannot add to.
  std::function<FileMark(const std::filesystem::path&, const Inputs&)> end{};
  bool is_fed = false;  // with text from the job or with a table's rows, whatever its cadences
  std::string path{};   // if the inputs name the file

  // One that is off has no file, but the run still owns its name.
  [[nodiscard]] bool is_on() const {
    for (const Cadence& cadence : cadences) {
      if (cadence.interval > 0 || cadence.has_last()) return true;
    }
    return is_fed;
  }
};

// The one list of a run's series. It is the same on all ranks.
std::vector<Series> declared_series(const Inputs& inputs);

}  // namespace tessera
