#include "engine/output/output_calendar.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "engine/step_work.hpp"

namespace tessera {

OutputCalendar::OutputCalendar(const RunParameters& parameters, std::vector<Series> series)
    : series_(std::move(series)),
      log_{{.row = true}, parameters.output.log, Ends::kAlways},
      configuration_{{.positions = true, .velocities = true},
                     parameters.amber_output ? parameters.amber_output->restarts : 0,
                     Ends::kNeverTheFirst},
      first_step_(parameters.minimisation ? 0 : parameters.first_step),
      last_step_(parameters.steps && !parameters.minimisation ? first_step_ + *parameters.steps
                                                              : std::numeric_limits<std::int64_t>::max()) {}

Due OutputCalendar::due(std::int64_t step) const {
  return collect([&](const Cadence& cadence) { return falls_on(cadence, step); });
}

Due OutputCalendar::due_at_end(std::int64_t step) const {
  return collect([&](const Cadence& cadence) { return cadence.has_last() && !falls_on(cadence, step); });
}

std::int64_t OutputCalendar::next_due(std::int64_t step) const {
  std::int64_t next = last_step_;
  const auto heed = [&](const Cadence& cadence) {
    if (cadence.interval > 0) next = std::min(next, next_multiple(step, cadence.interval));
  };
  heed(log_);
  heed(configuration_);
  for (const Series& series : series_) std::ranges::for_each(series.cadences, heed);
  return next;
}

bool OutputCalendar::falls_on(const Cadence& cadence, std::int64_t step) const {
  if ((cadence.ends == Ends::kAlways && step == first_step_) || (cadence.has_last() && step == last_step_)) return true;
  if (cadence.ends == Ends::kNeverTheFirst && step == first_step_) return false;
  return cadence.interval > 0 && step % cadence.interval == 0;
}

Due OutputCalendar::collect(const std::function<bool(const Cadence&)>& is_due) const {
  Due due{std::vector<Needs>(series_.size()), {}, is_due(log_), is_due(configuration_)};
  if (due.configuration) due.in_all = configuration_.needs;
  for (std::size_t i = 0; i < series_.size(); ++i) {
    for (const Cadence& cadence : series_[i].cadences) {
      if (is_due(cadence)) due.series[i] = due.series[i] | cadence.needs;
    }
    due.in_all = due.in_all | due.series[i];
  }
  return due;
}

}  // namespace tessera
