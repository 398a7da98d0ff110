#pragma once

#include <memory>
#include <optional>

#include "comm/watchdog.hpp"
#include "comm/world.hpp"
#include "engine/jobs/preparation.hpp"
#include "engine/jobs/request.hpp"
#include "engine/jobs/run_context.hpp"

namespace tessera {

// A run, in stages that a set takes for all its simulations before the next. All ranks make the same calls, in this
// order. The arguments must outlive it.
class Run {
 public:
  // Reads the inputs and any checkpoint.
  Run(const World& world, Watchdog& watchdog, const JobRequest& job, const RunRequest& request);

  // The last stage that may refuse the job.
  void set_up();
  // The first that changes a file.
  void open();
  RunSummary take_steps(Partners* partners);

  [[nodiscard]] Preparation& prepared() { return prepared_; }
  [[nodiscard]] const Hardware& hardware() const { return *hardware_; }
  // As far as it is known to have come.
  [[nodiscard]] std::int64_t step() const;
  // Null except on the root, once it is open.
  [[nodiscard]] RunOutputs* outputs() const { return outputs_.get(); }

 private:
  const World& world_;
  Watchdog& watchdog_;
  const JobRequest& job_;
  const RunRequest& request_;
  Preparation prepared_;
  std::unique_ptr<Hardware> hardware_;
  std::unique_ptr<Simulation> simulation_;
  std::unique_ptr<Landscape> landscape_;
  std::optional<Minimiser> minimiser_;
  std::unique_ptr<RunOutputs> outputs_;
  std::unique_ptr<Supervisor> supervisor_;
};

// A whole run, from the input files, or from its checkpoint, to the output files.
void run_job(const World& world, Watchdog& watchdog, const JobRequest& job, const RunRequest& request);

}  // namespace tessera
