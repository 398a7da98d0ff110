#include "formats/amber/nmr_weights.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "formats/amber/nmr_records.hpp"
#include "formats/text.hpp"

namespace tessera::amber {
namespace {

constexpr RecordKeys kWeightKeys{"type istep1 istep2 value1 value2", "", "", "iinc imult"};
constexpr RecordKeys kRestWeightKeys{"type istep1 istep2 value1 value2 iinc imult", "", "", ""};

struct Ramp {
  double first_step;
  double last_step;
  double first_temperature;
  double last_temperature;
  Location where;
};

Ramp to_ramp(const Namelist& record) {
  Ramp ramp{number(record, "istep1"), number(record, "istep2"), number(record, "value1"), number(record, "value2"),
            record.where};
  if (ramp.last_step == 0) ramp.last_step = std::numeric_limits<double>::infinity();
  if (ramp.last_step < ramp.first_step ||
      std::min({ramp.first_step, ramp.first_temperature, ramp.last_temperature}) < 0) {
    throw InputError(record.where, "this TEMP0 record runs backwards or has a negative value; correct it");
  }
  return ramp;
}

std::string type_of(const Namelist& record) {
  const Assignment* const given = last_assignment(record, "type");
  return given == nullptr ? "" : to_lower(trim(given->values.front()));
}

// Calls visit(record) for each sound one of this type before the END record.
template <class Visit>
void for_each_record(const Mdin& mdin, std::string_view wanted, Visit visit) {
  for (const Namelist& record : mdin.tail().weights) {
    const std::string type = type_of(record);
    const bool is_sound = check_keys(mdin, record, type == "rest" ? kRestWeightKeys : kWeightKeys);
    if (type == "end") break;
    mdin.attempt([&] {
      if (type == wanted && is_sound) visit(record);
      if (lists_word("temp0 rest dumpfreq", type) || (type == "tautp" && mdin.purpose() != Purpose::kRun)) return;
      throw InputError(record.where,
                       fmt::format("&wt type = {} is not supported by this version, which has TEMP0, REST and DUMPFREQ",
                                   excerpt(type)));
    });
  }
}

// The TEMP0 records, by their first step.
std::vector<Ramp> read_ramps(const Mdin& mdin) {
  std::vector<Ramp> ramps;
  for_each_record(mdin, "temp0", [&](const Namelist& record) { ramps.push_back(to_ramp(record)); });
  std::ranges::stable_sort(ramps, {}, &Ramp::first_step);
  return ramps;
}

PullWeight to_weight(const Namelist& record) {
  const PullWeight weight{{whole_number(record, "istep1"), whole_number(record, "istep2"),
                           std::max<std::int64_t>(whole_number(record, "iinc"), 1), whole_number(record, "imult") > 0},
                          number(record, "value1"),
                          number(record, "value2")};
  const double least = std::min(weight.first, weight.last);
  if ((weight.steps.last != 0 && weight.steps.last < weight.steps.first) || least < 0)
    throw InputError(record.where, "this REST record runs backwards or has a negative value; correct it");
  if (weight.steps.is_geometric && weight.steps.last > weight.steps.first && least == 0)
    throw InputError(record.where, "imult cannot go from or to 0; make both values positive");
  return weight;
}

std::vector<PullWeight> read_weights(const Mdin& mdin) {
  std::vector<std::pair<PullWeight, Location>> records;
  for_each_record(mdin, "rest", [&](const Namelist& record) { records.emplace_back(to_weight(record), record.where); });
  std::ranges::stable_sort(records, {}, [](const auto& record) { return record.first.steps.first; });
  std::vector<PullWeight> weights;
  for (const auto& [weight, where] : records) {
    if (!weights.empty() && (weights.back().steps.last == 0 || weight.steps.first < weights.back().steps.last))
      throw InputError(where, "this REST record overlaps another; correct their steps");
    weights.push_back(weight);
  }
  return weights;
}

void warn_of_records_after_end(const std::vector<Namelist>& weights, Messages& messages) {
  const auto is_end = [](const Namelist& record) { return type_of(record) == "end"; };
  const auto lost = std::find_if_not(std::ranges::find_if(weights, is_end), weights.end(), is_end);
  if (lost != weights.end()) messages.warn(lost->where, "this &wt follows type = 'END', and has no effect");
}

}  // namespace

bool reads_nmr(const Mdin& mdin) { return mdin.integer("nmropt") != 0 || mdin.integer("jar") != 0; }

bool has_weight_changes(const Mdin& mdin, std::string_view type) {
  for (const Namelist& record : mdin.tail().weights) {
    if (type_of(record) == "end") break;
    if (type.empty() || type_of(record) == type) return true;
  }
  return false;
}

std::vector<TemperaturePoint> temperature_schedule(const Mdin& mdin, const RunParameters& run) {
  std::vector<TemperaturePoint> points;
  if (!reads_nmr(mdin)) return points;
  const auto add = [&](double step, double temperature) {
    points.push_back({run.time_at_step_zero + step * run.time_step, temperature});
  };
  // On steps that no record covers, sander goes back to temp0.
  const double usual = mdin.real("temp0");
  double covered = -1;
  for (const Ramp& ramp : read_ramps(mdin)) {
    if (ramp.first_step < covered)
      throw InputError(ramp.where, "this TEMP0 record overlaps another; correct their steps");
    if (ramp.first_step > covered + 1) {
      add(covered + 1, usual);
      add(ramp.first_step - 1, usual);
    }
    add(ramp.first_step, ramp.first_temperature);
    if (std::isfinite(ramp.last_step)) add(ramp.last_step, ramp.last_temperature);
    covered = ramp.last_step;
  }
  if (!points.empty() && std::isfinite(covered)) add(covered + 1, usual);
  return points;
}

RestraintSchedule restraint_schedule(const Mdin& mdin, Messages& messages) {
  read_ramps(mdin);
  warn_of_records_after_end(mdin.tail().weights, messages);
  RestraintSchedule schedule{read_weights(mdin)};
  for_each_record(mdin, "dumpfreq",
                  [&](const Namelist& record) { schedule.dump_interval = whole_number(record, "istep1"); });
  return schedule;
}

}  // namespace tessera::amber
