#include "engine/output/amber/mdout_header.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>

#include "engine/output/amber/amber_series.hpp"
#include "engine/output/amber/mdout_records.hpp"
#include "engine/output/output_names.hpp"
#include "engine/version.hpp"
#include "formats/amber/cell.hpp"
#include "formats/amber/mdin_keys.hpp"
#include "formats/line_reader.hpp"
#include "formats/text.hpp"

namespace tessera::mdout {
namespace {

using Keys = std::map<std::string, double>;

// One line, without the words at which readers begin a record.
std::string as_text(std::string_view users) {
  std::string text(trim(users));
  std::ranges::replace_if(
      text, [](unsigned char c) { return c < ' '; }, ' ');
  for (const std::string_view mark : {"NSTEP", "A V E R A G E S", "R M S"}) {
    for (std::size_t at = text.find(mark); at != std::string::npos; at = text.find(mark, at))
      text.replace(at, mark.size(), to_lower(mark));
  }
  return text;
}

// cpptraj knows the format by the first word.
std::string banner() {
  return fmt::format(
      "\n{0:10}{0:-<55}\n{0:10}Amber-style output of Tessera {1}\n{0:10}{0:-<55}\n\n| Run on {2:%m/%d/%Y at %T}\n", "",
      describe_tessera(), fmt::localtime(std::time(nullptr)));
}

std::string assignments(const JobFacts& job) {
  std::string text = "\nFile Assignments:\n";
  const auto add = [&](const char* name, const std::filesystem::path& path) {
    text += fmt::format("|{:>7}: {}\n", name, as_text(path.string()));
  };
  add("MDIN", job.files.parameters);
  add("MDOUT", job.names.path(amber_suffix::kMdout));
  add("INPCRD", job.files.coordinates);
  add("PARM", job.files.topology);
  add("RESTRT", job.names.path(job.names.configuration()));
  if (job.files.restraint_coordinates) add("REFC", *job.files.restraint_coordinates);
  add("MDVEL", job.names.path(amber_suffix::kVelocities));
  add("MDEN", job.names.path(amber_suffix::kEnergies));
  add("MDCRD", job.names.path(amber_suffix::kPositions));
  if (job.names.named.contains(OutputNames::kInfo)) add("MDINFO", job.names.path(OutputNames::kInfo));
  add("LOGFILE", job.names.path(OutputNames::kLog));
  add("MDFRC", job.names.path(amber_suffix::kForces));
  return text;
}

std::string input_file(const InputFiles& files) {
  std::string text = "\n\n Here is the input file:\n\n";
  for (LineReader mdin(files.parameters); mdin.advance();) text += ' ' + as_text(mdin.line()) + '\n';
  for (const std::string& setting : files.overrides) text += "| --set " + as_text(setting) + '\n';
  return text;
}

std::string resources(const Inputs& inputs, const JobFacts& job) {
  std::string text = fmt::format("| System: {}\n| Device: {}\n NATOM  = {:7}\n", as_text(inputs.system.title),
                                 job.device, inputs.system.atom_count());
  for (const std::string& note : inputs.notes) text += "| note: " + as_text(note) + '\n';
  for (const std::string& warning : inputs.warnings) text += "| warning: " + as_text(warning) + '\n';
  return text;
}

// The mdin's, but for those that the command line or the other keys have settled.
Keys keys_in_effect(const Inputs& inputs, const JobFacts& job) {
  const RunParameters& run = inputs.parameters;
  Keys keys;
  for (const std::string& line : inputs.echo) {
    if (const auto value = parse_fortran_real(after('=', line))) keys.emplace(before('=', line), *value);
  }
  if (!run.exchange || !run.exchange->from_first_step) keys["nstlim"] = static_cast<double>(run.steps.value_or(0));
  keys["maxcyc"] = std::max(keys["nstlim"], 1.0);
  keys["ntb"] = inputs.state.box == Box{} ? 0 : run.barostat ? 2 : 1;
  const auto take_seed = [&](const auto& user) {
    if (user && user->seed) keys["ig"] = static_cast<double>(*user->seed);
  };
  take_seed(run.velocity_generation);
  take_seed(run.barostat);
  take_seed(run.thermostat);
  // A file that begins within a run is a continuation, from one interval before its first record.
  const bool begins_late = job.step > 0 && !run.minimisation;
  const std::int64_t interval = std::max<std::int64_t>(run.output.log, 1);
  if (begins_late) keys["irest"] = 1;
  keys["t"] = run.time_at(begins_late ? (job.step - 1) / interval * interval : 0);
  return keys;
}

std::string group(const Keys& keys, std::string_view title, std::initializer_list<std::string_view> rows) {
  std::string text = fmt::format("\n{}:\n", title);
  for (const std::string_view row : rows) {
    std::vector<std::string> cells;
    for (const std::string_view name : split_words(row)) {
      const double value = keys.at(std::string(name));
      const bool is_real = amber::find_mdin_key(name)->type == amber::KeyType::kReal;
      cells.push_back(is_real ? fmt::format("{:8}= {:9.5f}", name, value) : fmt::format("{:8}= {:7.0f}", name, value));
    }
    text += fmt::format("     {}\n", fmt::join(cells, ", "));
  }
  return text;
}

std::string dynamics_keys(const Keys& keys, const RunParameters& run) {
  std::string text = group(keys, "Molecular dynamics", {"nstlim nscm", "t dt"});
  const bool is_langevin =
      run.thermostat && run.thermostat->kind == Thermostat::kLangevin && run.thermostat->interval == 1;
  if (is_langevin) text += group(keys, "Langevin dynamics temperature regulation", {"ig", "temp0 tempi gamma_ln"});
  if (run.thermostat && !is_langevin) text += group(keys, "Temperature regulation", {"ntt ig", "temp0 tempi tautp"});
  if (run.barostat) text += group(keys, "Pressure regulation", {"ntp barostat", "pres0 comp taup"});
  return text;
}

// cpptraj skips the first line.
std::string control_data(const Keys& keys, const Inputs& inputs) {
  std::string text = "| The log has every key in effect.\n";
  text += group(keys, "General flags", {"imin nmropt"});
  text += group(keys, "Nature and format of input", {"ntx irest"});
  text += group(keys, "Nature and format of output",
                {"ntxo ntpr ntwr ntave", "iwrap ntwx ntwv ntwe", "ioutfm ntwprt ntwf"});
  text += group(keys, "Potential function", {"ntf ntb", "dielc cut"});
  text += group(keys, "Frozen or restrained atoms", {"ntr", "restraint_wt"});
  text += inputs.parameters.minimisation ? group(keys, "Energy minimization", {"maxcyc ncyc ntmin", "dx0 drms"})
                                         : dynamics_keys(keys, inputs.parameters);
  text += group(keys, "SHAKE", {"ntc"});
  if (inputs.state.box == Box{}) return text;
  const auto [lengths, angles] = amber::cell_of(inputs.state.box);
  return text + group(keys, "Ewald parameters", {"vdwmeth"}) +
         fmt::format(
             "     Box X = {:8.3f}   Box Y = {:8.3f}   Box Z = {:8.3f}\n"
             "     Alpha = {:8.3f}   Beta  = {:8.3f}   Gamma = {:8.3f}\n",
             lengths[0], lengths[1], lengths[2], angles[0], angles[1], angles[2]);
}

}  // namespace

std::string header(const Inputs& inputs, const JobFacts& job) {
  const Keys keys = keys_in_effect(inputs, job);
  return banner() + assignments(job) + input_file(job.files) + section("1.  RESOURCE   USE:") + resources(inputs, job) +
         section("2.  CONTROL  DATA  FOR  THE  RUN") + control_data(keys, inputs) +
         section("3.  ATOMIC COORDINATES AND VELOCITIES") +
         fmt::format(" begin time read from input coords = {:9.3f} ps\n", keys.at("t")) + section("4.  RESULTS");
}

}  // namespace tessera::mdout
