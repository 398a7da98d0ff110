#include "engine/sets/set_news.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iostream>

#include "core/turns.hpp"
#include "engine/output/progress.hpp"

namespace tessera {
namespace {

// Sums over the simulations whose root a rank is.
struct News {
  std::optional<StopReason> signal{};
  int running = 0;
  int busy_ranks = 0;
  double steps = 0;  // of this job
  double steps_left = 0;
  double nanoseconds = 0;
  bool is_endless = false;

  void add(const News& other) {
    if (!signal) signal = other.signal;
    running += other.running;
    busy_ranks += other.busy_ranks;
    steps += other.steps;
    steps_left += other.steps_left;
    nanoseconds += other.nanoseconds;
    is_endless |= other.is_endless;
  }
};

bool is_busy(Members& members) { return std::ranges::any_of(members.own(), &Member::is_running); }

News own_news(Members& members) {
  News news{.signal = signalled_stop(), .busy_ranks = is_busy(members) ? 1 : 0};
  for (const Member& member : members.own()) {
    if (!member.world.is_root()) continue;
    const Preparation& run = member.run->prepared();
    const RunParameters& parameters = run.inputs.parameters;
    const auto steps = static_cast<double>(member.run->step() - run.start.step);
    news.add({.steps = steps, .nanoseconds = parameters.minimisation ? 0 : steps * parameters.time_step / 1000});
    if (!member.is_running) continue;
    const std::int64_t end = (parameters.minimisation ? 0 : parameters.first_step) + parameters.steps.value_or(0);
    news.add(
        {.running = 1, .steps_left = static_cast<double>(end - member.run->step()), .is_endless = !parameters.steps});
  }
  return news;
}

std::string progress_line(const News& news, int members, double seconds) {
  constexpr double kSecondsPerDay = 86400;
  std::string line = fmt::format("{} of {} running: {:.0f} steps and {:.1f} ns/day in all", news.running, members,
                                 news.steps, news.nanoseconds * kSecondsPerDay / seconds);
  if (news.is_endless || news.steps == 0) return line;
  return fmt::format("{}, {} left", line, hours_text(news.steps_left * seconds / news.steps));
}

void pause(double seconds, const std::function<bool()>& is_over) {
  const double end = seconds_running() + seconds;
  turns::wait_until([&] { return seconds_running() >= end || is_over(); });
}

}  // namespace

void follow_set(Members& members, const Postbox& postbox, Watchdog& watchdog) {
  constexpr double kBetweenRounds = 0.05;
  constexpr double kBetweenLooks = 0.002;
  Progress clock(0, std::nullopt, 0);
  while (true) {
    const News own = own_news(members);
    std::vector<News> all(members.job().size());
    Delivery round = postbox.from_each(std::as_bytes(std::span(&own, 1)), std::as_writable_bytes(std::span(all)));
    while (!round.has_arrived()) pause(kBetweenLooks, [] { return false; });

    News sum;
    for (const News& news : all) sum.add(news);
    if (sum.busy_ranks == 0) return;
    if (sum.signal) pass_on_signal(*sum.signal);
    // A rank that has stalled joins no round.
    if (own.busy_ranks == 0) watchdog.progress("waiting for the other simulations");
    if (members.job().is_root() && clock.line_is_due())
      std::cout << progress_line(sum, members.size(), clock.seconds()) << '\n' << std::flush;
    pause(kBetweenRounds, [&] { return own.busy_ranks > 0 && !is_busy(members); });
  }
}

}  // namespace tessera
