// The only file that includes CLI11, which is slow to compile.
#include "cli/command_line.hpp"

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "cli/stand_in.hpp"
#include "engine/version.hpp"

namespace tessera {
namespace {

constexpr const char* kExamples = R"(Examples:
  tessera run -p topol.top -c conf.gro -f md.mdp -o md
  mpirun -n 4 tessera run -p topol.top -c conf.gro -f md.mdp --pme-ranks 1 -o md
  tessera run -p system.prmtop -c system.rst7 -f md.mdin -o md
  tessera run -p topol.top -c conf.gro -f md.mdp -o md --multidir T300 T310 T320 --replex 500
  tessera mdrun -deffnm md
  tessera pmemd -O -i md.in -p system.prmtop -c system.rst7 -o md.out -r md.rst7 -x md.nc
  tessera energy -p topol.top -c conf.gro -f md.mdp --json
  mpirun -n 4 tessera doctor

Start one rank for each GPU. Force-field folders are looked for beside the topology, in GMXLIB and in an installed
GROMACS. The same run command again goes on from the checkpoint.
Exit status: 0 finished or stopped cleanly, 2 bad input or usage, 1 any other failure.)";

std::vector<Subcommand> all_commands(Command& command) {
  return {
      run_command(command),   energy_command(command), mdrun_command(command),
      pmemd_command(command), doctor_command(command),
  };
}

CLI::Option* add_option(CLI::App& app, const Option& option) {
  const auto take = [&option](const std::string& value) {
    try {
      option.take(value);
    } catch (const BadValue& error) {
      throw CLI::ValidationError(option.name, error.what());
    }
  };
  if (option.value.empty()) return app.add_flag_callback(option.name, std::bind_front(take, ""), option.help);
  const bool is_list = option.arity == Arity::kList;
  if (option.arity != Arity::kRepeatable && !is_list)
    return app.add_option_function<std::string>(option.name, take, option.help);
  const auto take_each = [take](const std::vector<std::string>& values) { std::ranges::for_each(values, take); };
  return app.add_option_function<std::vector<std::string>>(option.name, take_each, option.help)
      ->allow_extra_args(is_list);
}

void add_options(CLI::App& app, const Options& options) {
  for (const Option& option : options) {
    CLI::Option* added = add_option(app, option)->required(option.arity == Arity::kRequired);
    if (!option.value.empty()) added->type_name(option.choices.empty() ? option.value : "");
    if (!option.choices.empty()) added->check(CLI::IsMember(option.choices));
    if (option.help.empty()) added->group("");
  }
  for (const Option& option : options) {
    for (const std::string& other : option.needs) app.get_option(option.name)->needs(other);
    for (const std::string& other : option.excludes) app.get_option(option.name)->excludes(other);
  }
}

std::optional<Text> parse(CLI::App& app, int argc, const char* const* argv) {
  try {
    app.parse(argc, argv);
    return std::nullopt;
  } catch (const CLI::CallForHelp&) {
    return Text{app.help()};
  } catch (const CLI::CallForVersion& version) {
    return Text{std::string(version.what()) + '\n'};
  } catch (const CLI::ParseError& error) {
    throw InputError({app.get_name()}, std::string(error.what()) + "; see " + app.get_name() + " --help");
  }
}

std::optional<Text> parse_own(const std::vector<Subcommand>& commands, int argc, const char* const* argv) {
  CLI::App app("Tessera: molecular dynamics on GPUs, from GROMACS or AMBER input files.", "tessera");
  app.set_version_flag("--version", version_report);
  app.require_subcommand(1);
  app.footer(kExamples);
  for (const Subcommand& command : commands) {
    CLI::App& added = *app.add_subcommand(command.name, command.summary)->final_callback(command.finish);
    if (command.stands_in_for.empty()) add_options(added, command.options);
  }
  return parse(app, argc, argv);
}

}  // namespace

std::optional<Text> parse_options(const std::string& summary, const Options& options, int argc,
                                  const char* const* argv) {
  CLI::App app(summary);
  add_options(app, options);
  return parse(app, argc, argv);
}

Command parse_command_line(int argc, const char* const* argv) {
  Command command;
  const std::vector<Subcommand> commands = all_commands(command);
  const std::vector<std::string> words(argv + std::min(argc, 2), argv + argc);
  const auto chosen = std::ranges::find(commands, argc > 1 ? argv[1] : "", &Subcommand::name);
  const bool stands_in = chosen != commands.end() && !chosen->stands_in_for.empty();
  if (chosen != commands.end() && !stands_in) refuse_foreign_options(*chosen, commands, words);
  if (const std::optional<Text> text = stands_in ? parse_stand_in(*chosen, words) : parse_own(commands, argc, argv))
    command.action = *text;
  return command;
}

}  // namespace tessera
