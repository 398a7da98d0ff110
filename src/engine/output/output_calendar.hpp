#pragma once

#include "engine/output/series.hpp"

namespace tessera {

// What is to be written of one step.
struct Due {
  std::vector<Needs> series;  // in the order of their declaration
  Needs in_all;
  bool log = false;
  bool configuration = false;

  [[nodiscard]] bool any() const { return log || in_all.any(); }
  // Whether the state before the step is not enough.
  [[nodiscard]] bool needs_forces() const { return log || in_all.row || in_all.forces; }
};

// The steps at which a run writes something.
class OutputCalendar {
 public:
  OutputCalendar(const RunParameters& parameters, std::vector<Series> series);

  // Of dynamics. A minimisation learns of its last step only after it.
  [[nodiscard]] std::int64_t last_step() const { return last_step_; }
  void end_at(std::int64_t step) { last_step_ = step; }
  [[nodiscard]] Due due(std::int64_t step) const;
  // What a minimisation has yet to write of this step, if it turns out to be its last.
  [[nodiscard]] Due due_at_end(std::int64_t step) const;
  [[nodiscard]] std::int64_t next_due(std::int64_t step) const;

 private:
  [[nodiscard]] bool falls_on(const Cadence& cadence, std::int64_t step) const;
  [[nodiscard]] Due collect(const std::function<bool(const Cadence&)>& is_due) const;

  std::vector<Series> series_;
  Cadence log_;
  Cadence configuration_;
  std::int64_t first_step_;
  std::int64_t last_step_;
};

}  // namespace tessera
