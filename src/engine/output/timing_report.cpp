#include "engine/output/timing_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>
#include <span>

#include "formats/text_file.hpp"

namespace tessera {
namespace {

std::string rank_name(const Profile& profile, std::size_t rank, bool has_pme_rank) {
  return fmt::format("{} {}", has_pme_rank && rank + 1 == profile.ranks.size() ? "PME rank" : "rank", rank);
}

std::string mean_and_maximum(const Profile& profile, Phase phase) {
  double sum = 0;
  double maximum = 0;
  int ranks = 0;
  for (const RankProfile& rank : profile.ranks) {
    sum += rank.times[phase];
    maximum = std::max(maximum, rank.times[phase]);
    ranks += rank.times[phase] > 0 ? 1 : 0;
  }
  return fmt::format(" {:12.1f} {:12.1f}", sum / std::max(ranks, 1), maximum);
}

double longest(std::span<const RankProfile> ranks, std::initializer_list<Phase> phases) {
  double most = 0;
  for (const RankProfile& rank : ranks) {
    double sum = 0;
    for (const Phase phase : phases) sum += rank.times[phase];
    most = std::max(most, sum);
  }
  return most;
}

// Without what a rank spends waiting.
double computing_time(std::span<const RankProfile> ranks) {
  return longest(ranks, {Phase::kPairsTotal, Phase::kBonded, Phase::kPmeSpread, Phase::kPmeFft, Phase::kPmeGather,
                         Phase::kExternal});
}

double imbalance(std::span<const RankProfile> ranks) {
  double sum = 0;
  double most = 0;
  for (const RankProfile& rank : ranks) {
    sum += static_cast<double>(rank.pairs);
    most = std::max(most, static_cast<double>(rank.pairs));
  }
  return sum > 0 ? most * static_cast<double>(ranks.size()) / sum - 1 : 0;
}

const char* advice(std::span<const RankProfile> domains, std::optional<double> pme_load) {
  const double step = longest(domains, {Phase::kStep});
  if (step == 0) return "run more steps to get timings";
  if (imbalance(domains) > 0.1)
    return "the domains stay uneven; try a --grid that divides only axes along which the system is alike";
  if (pme_load > 1.1) return "the PME rank holds the others up; try --pme-ranks 0, or fewer ranks";
  if (longest(domains, {Phase::kHaloPositions, Phase::kHaloForces}) > 0.5 * step)
    return "the halo takes most of a step; try fewer ranks, or another --transport";
  if (pme_load && pme_load < 0.3) return "the PME rank is mostly idle; try --pme-ranks 0";
  if (longest(domains, {Phase::kOutput}) > 0.1 * step) return "output takes over a tenth of the time; write less often";
  return "nothing in the layout stands out";
}

}  // namespace

std::string timing_table(const Profile& profile, bool has_pme_rank) {
  constexpr std::size_t kRanksAcross = 6;
  std::string table = "Microseconds a step. Phases overlap, and a mean is over the ranks that have the phase.";
  for (std::size_t first = 0; first < profile.ranks.size(); first += kRanksAcross) {
    const std::size_t end = std::min(first + kRanksAcross, profile.ranks.size());
    table += fmt::format("\n\n{:14}", "phase") + (first == 0 ? fmt::format(" {:>12} {:>12}", "mean", "maximum") : "");
    for (std::size_t rank = first; rank < end; ++rank)
      table += fmt::format(" {:>12}", rank_name(profile, rank, has_pme_rank));
    for (std::size_t phase = 0; phase < kPhaseNames.size(); ++phase) {
      table += fmt::format("\n{:14}", kPhaseNames[phase]) +
               (first == 0 ? mean_and_maximum(profile, static_cast<Phase>(phase)) : "");
      for (std::size_t rank = first; rank < end; ++rank)
        table += fmt::format(" {:12.1f}", profile.ranks[rank].times.values[phase]);
    }
  }
  return table + '\n';
}

std::vector<std::string> load_summary(const Profile& profile, bool has_pme_rank) {
  const std::span all(profile.ranks);
  const std::span domains = all.first(all.size() - (has_pme_rank ? 1 : 0));
  std::vector lines{fmt::format("Imbalance: {:.1f}% more pairs in the busiest domain than in the mean one",
                                100 * imbalance(domains))};
  std::optional<double> pme_load;
  if (has_pme_rank && computing_time(domains) > 0) {
    pme_load = computing_time(all.last(1)) / computing_time(domains);
    lines.push_back(fmt::format("PME load: {:.2f} times that of the busiest particle rank", *pme_load));
  }
  lines.push_back(std::string("Advice: ") + advice(domains, pme_load));
  return lines;
}

void write_trace(const std::filesystem::path& path, const Profile& profile, bool has_pme_rank) {
  constexpr std::array kStreamNames{"local", "non-local", "PME", "coarse mesh, bonded"};
  nlohmann::json events = nlohmann::json::array();
  for (std::size_t rank = 0; rank < profile.ranks.size(); ++rank) {
    const auto label = [&](const char* what, std::size_t stream, const std::string& name) {
      events.push_back({{"ph", "M"}, {"name", what}, {"pid", rank}, {"tid", stream}, {"args", {{"name", name}}}});
    };
    label("process_name", 0, rank_name(profile, rank, has_pme_rank));
    // As on a real system, no two threads or processes share a number.
    const std::size_t first_thread = profile.ranks.size() + kStreamNames.size() * rank;
    for (std::size_t stream = 0; stream < kStreamNames.size(); ++stream)
      label("thread_name", first_thread + stream, kStreamNames[stream]);
    for (const PhaseSpan& span : profile.ranks[rank].trace) {
      events.push_back({{"ph", "X"},
                        {"name", kPhaseNames[static_cast<int>(span.phase)]},
                        {"pid", rank},
                        {"tid", first_thread + span.stream},
                        {"ts", span.start},
                        {"dur", span.duration}});
    }
  }
  TextFile(path).write(nlohmann::json{{"traceEvents", std::move(events)}}.dump() + '\n');
}

}  // namespace tessera
