// In place of pmemd, pmemd.cuda and sander.
#include <fmt/core.h>

#include <memory>

#include "cli/commands.hpp"
#include "cli/pmemd_groups.hpp"
#include "cli/shared_options.hpp"
#include "cli/stand_in.hpp"
#include "engine/output/amber/amber_series.hpp"
#include "engine/output/output_names.hpp"
#include "engine/version.hpp"
#include "formats/text.hpp"

namespace tessera {
namespace {

constexpr const char* kRestart = ".rst7";

struct Output {
  const char* option;
  const char* suffix;
  const char* by_default;
  const char* help;
};

constexpr std::array<Output, 7> kOutputs{{
    {"-o", amber_suffix::kMdout, "mdout", "Energies; the names of Tessera's own files begin with this one"},
    {"-r", kRestart, "restrt", "The restart file"},
    {"-x", amber_suffix::kPositions, "mdcrd", "The trajectory, for ntwx"},
    {"-v", amber_suffix::kVelocities, "mdvel", "Velocities, for ntwv"},
    {"-frc", amber_suffix::kForces, "mdfrc", "Forces, for ntwf"},
    {"-e", amber_suffix::kEnergies, "mden", "Energies in columns, for ntwe"},
    {"-inf", OutputNames::kInfo, "mdinfo", "The latest energies, and the time left"},
}};

// AMBER opens these only for features that the mdin must leave off.
constexpr std::string_view kUnusedFiles =
    "-cpin -cpout -cprestrt -cein -ceout -cerestrt -cpein -cpeout -cperestrt -phmdin -phmdout -phmdparm -phmdstrt "
    "-phmdrestrt -amd -gamd -scaledMD -idip -rdip -mdip -radii -mtmd";

struct Given {
  RunRequest run;
  std::string suffix;
  bool version = false;
};

Options file_options(InputFiles& files, Given& given) {
  OutputRequest& outputs = given.run.outputs;
  const auto output = [&outputs](const char* name, const char* suffix, const std::string& help) {
    return Option{name, "FILE", help, [&outputs, suffix](const std::string& path) { outputs.named[suffix] = path; }};
  };
  const auto policy = [&outputs](const char* name, ExistingOutputs existing, const char* help) {
    return Option{name, "", help, [&outputs, existing](const std::string& /*none*/) { outputs.existing = existing; }};
  };
  Options options{policy("-O", ExistingOutputs::kOverwrite, "Overwrite existing outputs"),
                  policy("-A", ExistingOutputs::kAppend, "Append to them"),
                  text("-i", "FILE", files.parameters, "Run parameters (mdin)"),
                  text("-p", "FILE", files.topology, "Topology (prmtop)"),
                  text("-c", "FILE", files.coordinates, "Coordinates, and velocities if any (inpcrd)"),
                  text("-ref", "FILE", files.restraint_coordinates, "Reference positions, for ntr (refc)"),
                  text("-z", "FILE", files.restraint_coordinates, "")};
  for (const auto& [name, suffix, by_default, help] : kOutputs)
    options.push_back(output(name, suffix, fmt::format("{} ({})", help, by_default)));
  return options + Options{output("-t", amber_suffix::kPositions, ""),
                           output("-l", OutputNames::kLog, "Tessera's log (MDOUT.log)"),
                           text("-suffix", "TEXT", given.suffix, "Follows the default names of the outputs"),
                           flag("--resume", outputs.resumes, "Go on from MDOUT.checkpoint.h5, if it exists")};
}

Options other_options(Given& given) {
  const auto pass_over = [](const std::string& /*any*/) {};
  Options options{flag("--version", given.version, "Print the version"),
                  flag("-V", given.version, ""),
                  {"-AllowSmallBox", "", "", pass_over},
                  refused("-y", "imin = 5; tessera energy --trajectory computes the energies of frames")};
  for (const std::string_view name : split_words(kUnusedFiles))
    options.push_back({std::string(name), "FILE", "", pass_over});
  return options;
}

void settle(InputFiles& files, Given& given) {
  files.by_pmemds_options = true;
  if (files.parameters.empty()) files.parameters = "mdin";
  if (files.topology.empty()) files.topology = "prmtop";
  if (files.coordinates.empty()) files.coordinates = "inpcrd";
  if (!files.restraint_coordinates) files.restraint_coordinates = "refc";

  OutputRequest& outputs = given.run.outputs;
  for (const Output& output : kOutputs)
    outputs.named.try_emplace(output.suffix, output.by_default + (given.suffix.empty() ? "" : '.' + given.suffix));
  const std::filesystem::path& mdout = outputs.named.at(amber_suffix::kMdout);
  if (mdout == "stdout") throw InputError({"tessera pmemd: -o"}, "mdout cannot go to standard output; name a file");
  const std::filesystem::path& restart = outputs.named.at(kRestart);
  outputs.prefix = !discards(mdout) ? mdout.string() : !discards(restart) ? restart.string() : "mdout";
  // Loops may keep one restart file.
  if (outputs.existing == ExistingOutputs::kOverwrite || outputs.existing == ExistingOutputs::kAppend)
    outputs.expendable_input = files.coordinates;
  outputs.advice = {.overwriting_option = "-O", .resuming_command = "the same command with --resume"};
  given.run.must_finish = !given.run.max_hours;
}

Options options_of_one(Command& command, Given& given) {
  return file_options(command.job.files, given) + other_options(given) + job_options(command) + run_options(given.run);
}

// A line of the group file adds to the options of the command line.
MemberRequest group_member(Command command, Given given, PmemdGroups& groups, const std::vector<std::string>& words,
                           const std::string& number) {
  take_options({"pmemd", "", options_of_one(command, given) + groups.exchange_options(), {}}, words);
  given.suffix += (given.suffix.empty() ? "" : ".") + number;
  settle(command.job.files, given);
  return {given.run.outputs.prefix, command.job, given.run};
}

}  // namespace

Subcommand pmemd_command(Command& command) {
  const auto given = std::make_shared<Given>();
  const auto groups = std::make_shared<PmemdGroups>();
  given->run.outputs.resumes = false;
  const auto finish = [&command, given, groups] {
    const auto translate = [&, common = command](const std::vector<std::string>& words, const std::string& number) {
      return group_member(common, *given, *groups, words, number);
    };
    groups->make_set(translate, command.set);
    settle(command.job.files, *given);
    command.action = given->run;
    if (given->version) command.action = Text{version_report() + '\n'};
  };
  return {"pmemd", "Run in place of AMBER's pmemd, pmemd.cuda or sander, with their options",
          options_of_one(command, *given) + groups->options(), finish, "AMBER's pmemd and sander"};
}

}  // namespace tessera
