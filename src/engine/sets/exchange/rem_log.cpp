#include "engine/sets/exchange/rem_log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "formats/amber/units.hpp"

namespace tessera {
namespace {

// Ten characters, of which the first is blank: where Fortran would print stars, it gives up decimals.
std::string field(double value) {
  constexpr double kLargest = 99999999;
  constexpr std::size_t kWidth = 10;
  value = std::isnan(value) ? kLargest : std::clamp(value, -kLargest, kLargest);
  for (int decimals = 2;; --decimals) {
    if (std::string text = fmt::format("{:{}.{}f}", value, kWidth, decimals); text.front() == ' ') return text;
  }
}

std::string energy(double value) { return field(value / amber::kKilocalorie); }

std::int64_t attempts_before(const Ladder& ladder, std::int64_t step) {
  const auto multiples_below = [&](std::int64_t end) { return (end + ladder.interval - 1) / ladder.interval; };
  return std::max<std::int64_t>(multiples_below(step) - multiples_below(ladder.first_attempt), 0);
}

// A row for each walker, with the temperatures that it had and gets.
std::string temperature_rows(const Ladder& ladder, const Attempt& attempt, const WalkHistory& history) {
  std::vector<std::string> rows(ladder.size());
  for (int rung = 0; rung < ladder.size(); ++rung) {
    const auto& [own, kinetic_temperature, partner, is_accepted] = attempt.parts[rung];
    const int next = is_accepted ? partner.value_or(rung) : rung;
    const double temperature = ladder.rungs[next].temperature;
    const int walker = history.walker_at(next);
    rows[walker] = fmt::format("{:2}{}{}{}{}{}{}{:8}\n", walker + 1,
                               field(is_accepted ? std::sqrt(temperature / own.temperature) : -1),
                               field(kinetic_temperature), energy(own.potential), field(own.temperature),
                               field(temperature), field(history.acceptance(rung)), -1);
  }
  return fmt::to_string(fmt::join(rows, ""));
}

// A row for each state. AMBER pairs the two ends as well; here they never swap.
std::string hamiltonian_rows(const Ladder& ladder, const Attempt& attempt, const WalkHistory& history) {
  std::string rows;
  for (int rung = 0; rung < ladder.size(); ++rung) {
    const auto& [own, kinetic_temperature, partner, is_accepted] = attempt.parts[rung];
    const int other_end = ladder.size() - 1 - rung;
    const int neighbour = partner.value_or(attempt.parts[other_end].partner ? rung : other_end);
    const double estimate = partner ? history.perturbation_estimate(rung, *partner) : 0;
    rows +=
        fmt::format("{:6}{:6}{}{}{}{}{}    {}  {}\n", rung + 1, neighbour + 1, field(own.temperature),
                    energy(own.potential), energy(partner ? attempt.parts[*partner].candidate.foreign_potential : 0),
                    energy(neighbour < rung ? estimate : 0), energy(neighbour > rung ? estimate : 0),
                    is_accepted ? 'T' : 'F', field(history.acceptance(rung)));
  }
  return rows;
}

}  // namespace

std::string rem_log_header(const Ladder& ladder, std::int64_t last_step, const std::string& file_name) {
  return fmt::format(
      "# Replica Exchange log file\n# numexchg is {:10}\n# REMD filenames:\n#   remlog= {}\n#   remtype= "
      "rem.type\n{}\n",
      attempts_before(ladder, last_step), file_name.substr(0, file_name.find_first_of("\r\n")),
      ladder.kind == RemKind::kTemperature
          ? "# Rep#, Velocity Scaling, T, Eptot, Temp0, NewTemp0, Success rate (i,i+1), ResStruct#"
          : "# Rep#, Neibr#, Temp0, PotE(x_1), PotE(x_2), left_fe, right_fe, Success, Success rate (i,i+1)");
}

std::string rem_log_record(const Ladder& ladder, const Attempt& attempt, const WalkHistory& history) {
  const auto rows = ladder.kind == RemKind::kTemperature ? temperature_rows : hamiltonian_rows;
  return fmt::format("# exchange {:8}\n{}", attempts_before(ladder, attempt.step) + 1, rows(ladder, attempt, history));
}

}  // namespace tessera
