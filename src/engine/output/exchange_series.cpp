#include "engine/output/exchange_series.hpp"

#include "engine/output/series_writers.hpp"

namespace tessera {

bool writes_rem_log(const RunParameters& parameters) {
  return parameters.amber_output && parameters.exchange && parameters.exchange->member == 0;
}

std::vector<Series> exchange_series(const Inputs& inputs) {
  std::vector<Series> series{text_series(kExchangesSuffix, {}, "step,replica\n", {})};
  series.back().is_fed = inputs.parameters.exchange.has_value();
  if (writes_rem_log(inputs.parameters)) series.emplace_back(text_series(kRemLogSuffix, {}, "", {})).is_fed = true;
  return series;
}

}  // namespace tessera
