// Translates the options of gmx mdrun into the request that run makes.
#include <cstdlib>
#include <memory>

#include "cli/commands.hpp"
#include "cli/mdrun_files.hpp"
#include "cli/mdrun_hardware.hpp"
#include "cli/set_options.hpp"
#include "cli/shared_options.hpp"
#include "engine/output/output_names.hpp"
#include "formats/text.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;

struct Mdrun {
  MdrunFiles files;
  MdrunHardware hardware;
  RunRequest run;
  std::optional<bool> appends;
  std::optional<bool> backs_up;
  std::optional<bool> writes_configuration;
  std::optional<bool> numbers_checkpoints;
  std::optional<bool> is_verbose;  // progress is always printed
  std::int64_t steps = -2;         // -1: no end; -2: those of the .tpr
};

// -NAME, -NAME yes, -NAME no and -noNAME.
Options on_or_off(const std::string& name, std::optional<bool>& target, const std::string& help) {
  const auto take = [&target](const std::string& word) {
    target = word.empty() || lists_word("yes true 1", word);
    if (!*target && !lists_word("no false 0", word)) throw BadValue("give yes or no, not " + word);
  };
  return {{"-" + name, "yes|no", help, take, Arity::kValueOptional},
          {"-no" + name, "", "", [&target](const std::string& /*none*/) { target = false; }}};
}

// A negative time means no limit.
template <class T>
Option time_limit(const std::string& name, const std::string& value, T& target, T none, const std::string& help) {
  return {name, value, help, [&target, none](const std::string& word) {
            target = parse_real(word).value_or(0) < 0 ? none : duration_from(word, 0);
          }};
}

Options run_control(Mdrun& mdrun) {
  constexpr std::int64_t kMaxSteps = std::int64_t{1} << 60;
  constexpr double kNever = 1e9;
  RunRequest& run = mdrun.run;
  return Options{count("-nsteps", mdrun.steps, -2, kMaxSteps, "Take this many steps from here; -1 means no end"),
                 time_limit("-maxh", "H", run.max_hours, {}, "Stop with a checkpoint before this time has passed"),
                 time_limit("-cpt", "M", run.checkpoint_minutes, kNever, "The minutes between checkpoints (15)")} +
         on_or_off("append", mdrun.appends, "With -cpi, add to the outputs; -noappend begins NAME.partNNNN files") +
         on_or_off("backup", mdrun.backs_up, "Keep existing outputs as #NAME.N#; -nobackup replaces them") +
         on_or_off("confout", mdrun.writes_configuration, "Write the last configuration; -noconfout does not") +
         on_or_off("v", mdrun.is_verbose, "Print progress, as is always done") +
         on_or_off("cpnum", mdrun.numbers_checkpoints, "");
}

Options missing_features() {
  Options options{refused("-ei", "essential dynamics"), refused("-awh", "AWH")};
  for (const char* name : {"-table", "-tablep", "-tableb"}) options.push_back(refused(name, "tabulated potentials"));
  for (const char* name : {"-membed", "-mp", "-mn"}) options.push_back(refused(name, "membrane embedding"));
  for (const char* name : {"-imdwait", "-imdterm", "-imdpull"})
    options.push_back(refused(name, "interactive dynamics"));
  return options;
}

std::string stem_of(fs::path path) { return path.replace_extension().string(); }

bool backs_up(const Mdrun& mdrun) {
  const char* const most = std::getenv("GMX_MAXBACKUP");
  return mdrun.backs_up.value_or(true) && (most == nullptr || parse_integer(most).value_or(1) > 0);
}

void name_outputs(const Mdrun& mdrun, OutputRequest& outputs) {
  const MdrunFiles& files = mdrun.files;
  const std::string checkpoint = stem_of(files.path("-cpo"));
  outputs.prefix = stem_of(files.path("-g"));
  outputs.named = {{OutputNames::kLog, files.path("-g")},
                   {".edr", files.path("-e")},
                   {".trr", files.path("-o")},
                   {".dhdl.xvg", files.path("-dhdl")},
                   {".xtc", files.path("-x")},
                   {".pullx.xvg", files.path("-px")},
                   {".pullf.xvg", files.path("-pf")},
                   {".gro", mdrun.writes_configuration.value_or(true) ? files.path("-c") : "/dev/null"}};
  for (const char* suffix :
       {OutputNames::kCpt, OutputNames::kPreviousCpt, CheckpointStore::kLatest, CheckpointStore::kPrevious})
    outputs.named[suffix] = checkpoint + suffix;
  outputs.tags_pull_files = files.tags_pull_files();
  outputs.advice = {.naming_option = "-deffnm", .resuming_command = "the same command with -cpi"};
}

RunRequest run_request(const Mdrun& mdrun, InputFiles& inputs) {
  RunRequest run = mdrun.run;
  OutputRequest& outputs = run.outputs;
  name_outputs(mdrun, outputs);
  outputs.existing = backs_up(mdrun) ? ExistingOutputs::kBackUp : ExistingOutputs::kOverwrite;
  outputs.in_parts = !mdrun.appends.value_or(true);
  outputs.resumes = outputs.resumes && mdrun.files.is_given("-cpi");
  if (outputs.resumes) outputs.cpt = mdrun.files.path("-cpi");
  outputs.cpt_may_be_missing = !mdrun.appends.value_or(false);

  if (mdrun.steps == -1) inputs.overrides.emplace_back("nsteps=-1");
  if (mdrun.steps >= 0) {
    run.steps = mdrun.steps;
    run.steps_are_further = true;
  }
  return run;
}

void finish(Mdrun& mdrun, Command& command) {
  if (mdrun.numbers_checkpoints.value_or(false))
    throw InputError({"tessera mdrun: -cpnum"}, "this version lacks numbered checkpoints");
  check_set_options("-", command.set);
  if (command.set.is_wanted() && mdrun.files.is_given("-rerun"))
    throw InputError({"tessera mdrun: -rerun"}, "this cannot go with a set; rerun each simulation by itself");
  InputFiles& inputs = command.job.files;
  inputs.topology = inputs.coordinates = inputs.parameters = mdrun.files.path("-s");
  if (mdrun.files.is_given("-plumed")) command.job.plumed = mdrun.files.path("-plumed");
  if (mdrun.files.is_given("-rerun")) {
    command.action = FramesRequest{.trajectory = mdrun.files.path("-rerun"),
                                   .prefix = stem_of(mdrun.files.path("-g")),
                                   .overwrite = true,
                                   .named = {{".edr", mdrun.files.path("-e")},
                                             {".dhdl.xvg", mdrun.files.path("-dhdl")},
                                             {".pullx.xvg", mdrun.files.path("-px")},
                                             {".pullf.xvg", mdrun.files.path("-pf")}}};
  } else {
    command.action = run_request(mdrun, inputs);
  }
  mdrun.hardware.choose_gpus();
  command.fit_to_ranks = [hardware = mdrun.hardware](int ranks, JobRequest& job) mutable { hardware.fit(ranks, job); };
}

}  // namespace

Subcommand mdrun_command(Command& command) {
  const auto mdrun = std::make_shared<Mdrun>();
  return {"mdrun", "Run a .tpr file, in place of gmx mdrun",
          mdrun->files.options() + run_control(*mdrun) + mdrun->hardware.options() + missing_features() +
              set_options("-", command.set) + job_options(command) + run_options(mdrun->run),
          [&command, mdrun] { finish(*mdrun, command); }, "gmx mdrun"};
}

}  // namespace tessera
