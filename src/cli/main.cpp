#include <iostream>
#include <utility>

#include "cli/command_line.hpp"
#include "cli/energy_report.hpp"
#include "cli/exit_status.hpp"
#include "cli/standard_streams.hpp"
#include "comm/mpi_session.hpp"
#include "engine/doctor/doctor.hpp"
#include "engine/jobs/frame_energies.hpp"
#include "engine/jobs/run.hpp"
#include "engine/jobs/single_point.hpp"
#include "engine/jobs/stop_requests.hpp"
#include "engine/sets/run_set.hpp"

namespace tessera {
namespace {

void execute(const World& world, Watchdog& watchdog, const Command& command) {
  // The results of these two are their files, so they do not fail for what they print.
  if (const auto* run = std::get_if<RunRequest>(&command.action)) {
    if (command.set.is_wanted()) return run_set(world, watchdog, command.set, command.job, *run);
    return run_job(world, watchdog, command.job, *run);
  }
  if (const auto* frames = std::get_if<FramesRequest>(&command.action))
    return compute_frame_energies(world, watchdog, command.job, *frames);
  if (const auto* energy = std::get_if<EnergyRequest>(&command.action)) {
    const SinglePoint result = compute_single_point(world, watchdog, command.job, *energy);
    watchdog.progress("writing the results");
    world.together([&] {
      if (world.is_root()) report_single_point(result, *energy);
    });
  } else if (std::holds_alternative<DoctorRequest>(command.action)) {
    run_doctor(world, watchdog);
  } else if (world.is_root()) {
    std::cout << std::get<Text>(command.action).text;
  }
  world.together(finish_standard_output);
}

}  // namespace
}  // namespace tessera

int main(int argc, char** argv) {
  using namespace tessera;
  reserve_standard_streams();
  // The watchdog needs its deadline before MPI starts, but only then can bad usage be reported just once.
  Command command;
  std::exception_ptr bad_usage;
  try {
    command = parse_command_line(argc, argv);
  } catch (const std::exception&) {
    bad_usage = std::current_exception();
  }
  if (std::holds_alternative<RunRequest>(command.action)) catch_stop_signals();
  if (command.set.is_wanted()) prepare_process_for_set();

  Watchdog watchdog(command.watchdog_seconds);
  const MpiSession mpi;
  const World& world = mpi.world();
  const int status = report_failure_of(world, [&] {
    watchdog.meet_other_ranks(world);
    world.together([&] {
      if (bad_usage) std::rethrow_exception(bad_usage);
      if (command.set.is_wanted()) command.set.fit_to_ranks = std::exchange(command.fit_to_ranks, {});
      if (command.fit_to_ranks) command.fit_to_ranks(world.size(), command.job);
    });
    execute(world, watchdog, command);
  });
  std::cout.flush();
  watchdog.progress("ending MPI");
  return status;
}
