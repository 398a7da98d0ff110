#pragma once

#include <cmath>
#include <utility>

#include "engine/forces/clock.hpp"
#include "engine/forces/plugins/plugin_outputs.hpp"
#include "engine/forces/recorder.hpp"

namespace tessera {

// Passes one of a plugin's outputs on to its column or row, and clears it.
struct CollectOutputs {
  double* outputs;
  const OutputRoute* routes;
  const TableRows* rows;  // by output; null if this work leaves none
  ScalarSums reported;    // null but on the root
  Moment now;
  Faults not_finite;

  HOST_DEVICE void operator()(int i) const {
    const double value = std::exchange(outputs[i], 0);
    if (!std::isfinite(value)) return not_finite.raise(Fault::kSumOutOfRange);
    const OutputRoute route = routes[i];
    if (route.table == OutputRoute::kToColumn) {
      if (reported) reported.add(route.place, value, i);
    } else if (double* row = rows != nullptr ? rows[i].at(now.step()) : nullptr) {
      row[route.place] = value;
    }
  }
};

// A plugin's columns and series, in the backend's memory.
template <class B>
class PluginOutputs {
 public:
  template <class T>
  using Buffer = typename B::template Buffer<T>;

  PluginOutputs(const std::vector<OutputRoute>& routes, Recorder<B>& recorder)
      : values(routes.size()),
        routes_(routes),
        of_steps_(rows_of(routes, recorder, {.advances = true})),
        of_evaluations_(rows_of(routes, recorder, {.reports = true})) {}

  [[nodiscard]] int size() const { return static_cast<int>(values.size()); }

  [[nodiscard]] CollectOutputs collect(const ForceWork& work, ScalarSums reported, Moment now, Faults not_finite) {
    const TableRows* rows = work.advances ? of_steps_.data() : work.reports ? of_evaluations_.data() : nullptr;
    return {values.data(), routes_.data(), rows, reported, now, not_finite};
  }

  Buffer<double> values;

 private:
  static std::vector<TableRows> rows_of(const std::vector<OutputRoute>& routes, Recorder<B>& recorder,
                                        const ForceWork& work) {
    std::vector<TableRows> rows;
    rows.reserve(routes.size());
    for (const OutputRoute route : routes)
      rows.push_back(route.table == OutputRoute::kToColumn ? TableRows{} : recorder.rows(route.table, work));
    return rows;
  }

  Buffer<OutputRoute> routes_;
  Buffer<TableRows> of_steps_;
  Buffer<TableRows> of_evaluations_;
};

}  // namespace tessera
