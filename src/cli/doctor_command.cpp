#include "cli/commands.hpp"
#include "cli/shared_options.hpp"

namespace tessera {

Subcommand doctor_command(Command& command) {
  static constexpr int kSeconds = 120;
  const auto finish = [&command] {
    command.action = DoctorRequest{};
    if (!command.watchdog_seconds) command.watchdog_seconds = kSeconds;
  };
  return {"doctor",
          "Report on the GPUs, drivers and libraries, and test them",
          {watchdog_option(command, std::to_string(kSeconds))},
          finish};
}

}  // namespace tessera
