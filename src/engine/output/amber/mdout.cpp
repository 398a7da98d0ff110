#include "engine/output/amber/mdout.hpp"

#include <fmt/core.h>

#include "engine/jobs/stop_requests.hpp"
#include "engine/output/amber/amber_series.hpp"
#include "engine/output/amber/mdout_header.hpp"
#include "engine/output/amber/mdout_records.hpp"
#include "engine/output/output_names.hpp"
#include "engine/output/progress.hpp"
#include "engine/output/run_summary.hpp"
#include "engine/output/series_writers.hpp"
#include "formats/text_file.hpp"

namespace tessera::mdout {
namespace {

constexpr std::size_t kFilesWords = 2;

bool falls_on(std::int64_t step, std::int64_t interval) { return interval > 0 && step % interval == 0; }

// Its mark is the file's, where the sums of the whole run end, those, and the sums of the current stretch. The end of
// another run has only the first.
class Writer : public SeriesWriter {
 public:
  Writer(const std::filesystem::path& path, const Inputs& inputs, const FileMark& mark)
      : inputs_(inputs),
        run_(inputs.parameters),
        records_(inputs),
        file_(path, mark),
        has_header_(mark.size() > kFilesWords) {
    if (!has_header_) return;
    const auto middle = mark.begin() + mark[kFilesWords];
    whole_run_ = RunningSums({mark.begin() + kFilesWords + 1, middle});
    stretch_ = RunningSums({middle, mark.end()});
  }

  void begin(const JobFacts& job) override {
    if (!has_header_) file_.append(header(inputs_, job));
    if (job.names.named.contains(OutputNames::kInfo)) info_path_ = job.names.path(OutputNames::kInfo);
    first_step_ = step_ = job.step;
    progress_.emplace(job.step, run_.steps, run_.time_step);
    set_up_seconds_ = seconds_running();
  }

  void sample(const EnergyRow& row) override {
    if (row.step == 0) return;
    const Values values = values_of(row, run_);
    whole_run_.add(values);
    if (run_.amber_output.value().averages > 0) stretch_.add(values);
  }

  void write(const StepOutput& output) override {
    step_ = output.row.step;
    values_ = values_of(output.row, run_);
    run_.minimisation ? write_cycle(output.frame.forces) : write_step();
    if (seconds_running() >= next_info_) write_info();
  }

  void end(const RunSummary& summary) override {
    if (!summary.finished) {
      file_.append(fmt::format("\n| Stopped at step {}, before the end of the run\n", summary.steps));
    } else if (summary.minimisation) {
      file_.append(final_results(*summary.minimisation) + timings({}, set_up_seconds_, seconds_running()));
    } else {
      if (whole_run_.count() == 0) whole_run_.add(values_);
      if (latest_.empty()) latest_ = records_.of_dynamics(step_, values_);
      file_.append(records_.of_averages(step_, whole_run_) +
                   timings(speed(summary.ns_per_day), set_up_seconds_, seconds_running()));
    }
    file_.sync();
    write_info();
  }

  FileMark sync() override {
    file_.sync();
    FileMark mark = file_.mark();
    mark.push_back(0);
    whole_run_.append_to(mark);
    mark[kFilesWords] = std::ssize(mark);
    stretch_.append_to(mark);
    return mark;
  }

 private:
  // A continuation leaves its first step to the run before it.
  void write_step() {
    if (step_ == 0 ? run_.constrain_start : falls_on(step_, run_.output.log)) {
      latest_ = records_.of_dynamics(step_, values_);
      file_.append(latest_);
    }
    if (!falls_on(step_, run_.amber_output.value().averages) || stretch_.count() == 0) return;
    file_.append(fmt::format("|{0:=<79}\n{1}|{0:=<79}\n", "", records_.of_averages(step_, stretch_)));
    stretch_ = {};
  }

  // AMBER calls the start cycle 1, which the first step therefore cannot be.
  void write_cycle(const std::vector<Vec3d>& forces) {
    latest_ = records_.of_minimiser(std::max<std::int64_t>(step_, 1), values_, forces);
    if (step_ == 0 || (step_ > 1 && falls_on(step_, run_.output.log))) file_.append(latest_);
  }

  [[nodiscard]] std::string final_results(const MinimiserStatus& status) const {
    const char* const reason = status.converged             ? ""
                               : status.steps == run_.steps ? "  Maximum number of minimization cycles reached.\n"
                                                            : "  The arithmetic resolves no further way down.\n";
    return fmt::format("\n\n{}\n\n{:20}FINAL RESULTS\n\n{}", reason, "", latest_);
  }

  [[nodiscard]] std::optional<Speed> speed(double ns_per_day) const {
    if (run_.minimisation || step_ == first_step_) return std::nullopt;
    return Speed{step_ - first_step_, ns_per_day, run_.time_step};
  }

  // In place, since the jobs of one folder share the default name.
  void write_info() {
    constexpr double kLeastSeconds = 1;
    if (info_path_.empty() || latest_.empty()) return;
    const std::optional<Speed> now = speed(progress_.value().ns_per_day(step_));
    TextFile(info_path_).write(latest_ + (now ? progress(*now, step_, run_.steps.value_or(step_)) : ""));
    next_info_ = seconds_running() + kLeastSeconds;
  }

  const Inputs& inputs_;
  const RunParameters& run_;
  Records records_;
  OutputFile file_;
  bool has_header_;
  RunningSums whole_run_;
  RunningSums stretch_;

  std::int64_t first_step_ = 0;  // of this job
  std::int64_t step_ = 0;
  Values values_{};
  std::string latest_;  // record

  std::filesystem::path info_path_;
  std::optional<Progress> progress_;
  double set_up_seconds_ = 0;
  double next_info_ = 0;
};

}  // namespace
}  // namespace tessera::mdout

namespace tessera {

Series mdout_series(const RunParameters& parameters) {
  const auto open = [](const std::filesystem::path& path, const Inputs& run, const FileMark& mark) {
    return std::make_unique<mdout::Writer>(path, run, mark);
  };
  const Needs needs{.row = true, .forces = parameters.minimisation.has_value()};
  return {amber_suffix::kMdout,
          {{needs, parameters.output.log, Ends::kAlways}, {needs, parameters.amber_output.value().averages}},
          open,
          OutputFile::check,
          end_of_text};
}

}  // namespace tessera
