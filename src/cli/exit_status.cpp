#include "cli/exit_status.hpp"

#include <iostream>

#include "cli/command_line.hpp"
#include "comm/mpi_session.hpp"

namespace tessera {

int report_failure_of(const World& world, const std::function<void()>& work) {
  try {
    work();
    return 0;
  } catch (const SharedError& error) {
    if (world.is_root()) std::cerr << error.what() << '\n';
    return error.status();
  } catch (const std::exception& error) {
    std::cerr << (world.size() > 1 ? "rank " + std::to_string(world.rank()) + ": " : "") << error.what() << '\n';
    if (world.size() > 1) MpiSession::abort(SharedError::kFailure);
    return SharedError::kFailure;
  }
}

int run_tool(const std::string& summary, const Options& options, int argc, const char* const* argv,
             const std::function<void(const World&)>& work) {
  const MpiSession mpi;
  const World& world = mpi.world();
  return report_failure_of(world, [&] {
    std::optional<Text> help;
    world.together([&] { help = parse_options(summary, options, argc, argv); });
    if (!help) return work(world);
    if (world.is_root()) std::cout << help->text;
  });
}

}  // namespace tessera
