#include "engine/output/cpt_exchange.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/box_stretch.hpp"
#include "formats/checkpoint/fingerprint.hpp"
#include "formats/gromacs/configuration.hpp"
#include "formats/gromacs/cpt.hpp"
#include "formats/text.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;

// Those whose mark is a length.
bool only_grows(const std::string& suffix) {
  return lists_word(".energy.csv .edr .xtc .trr .dhdl.xvg .pullx.xvg .pullf.xvg", suffix);
}

std::optional<Checkpoint> checkpoint_beside(const OutputRequest& request, CheckpointStore& own, Inputs& inputs) {
  const std::string stem = (request.folder / request.cpt.value_or("")).replace_extension().string();
  CheckpointStore other(stem + CheckpointStore::kLatest, stem + CheckpointStore::kPrevious);
  other.limit_to(request.common_step);
  try {
    return (other.path() == own.path() ? own : other).load(inputs.warnings);
  } catch (const InputError& error) {
    inputs.warnings.push_back(fmt::format("{}; it is passed over", before(';', error.what())));
    return std::nullopt;
  }
}

std::vector<std::string> changes_since(const Checkpoint& checkpoint, const RunRequest& request, const Inputs& inputs) {
  NamedTexts now = fingerprint_of(inputs);
  // The seeds are yet to be settled, and are compared again then.
  if (request.seed)
    std::erase_if(now, [](const auto& entry) { return entry.first.starts_with(part::setting("the seed")); });
  return differences(checkpoint.fingerprint, now);
}

// GROMACS keeps the box's shape only to single precision.
Box stretched_like(const Inputs& inputs, const Box& box, const Location& where) {
  constexpr double kRounding = 1e-5;
  const std::optional<Stretch> stretch = stretch_between(inputs.state.box, box, inputs.parameters.shears(), kRounding);
  if (stretch) return stretch->of(inputs.state.box);
  throw InputError(where, "its box is sheared against that of the .tpr; hand it over with gmx grompp -t");
}

FileMarks marks_of(const Cpt& cpt, const OutputNames& names, const Location& where) {
  FileMarks marks;
  for (const Series& series : names.series) {
    const fs::path path = names.path(series.suffix);
    const auto listed = std::ranges::find(cpt.outputs, path.filename(),
                                          [](const CptOutput& output) { return fs::path(output.name).filename(); });
    if (!series.is_on() || !only_grows(series.suffix) || listed == cpt.outputs.end() || listed->length <= 0) continue;
    const bool is_intact = fs::is_regular_file(path) && std::cmp_less_equal(listed->length, fs::file_size(path)) &&
                           CptOutput::of(path, listed->length).digest == listed->digest;
    if (is_intact) {
      marks[series.suffix] = OutputFile(path, OutputFile::Contents::kOnlyRead).mark_at(listed->length);
    } else if (names.named.contains(series.suffix)) {
      throw InputError(
          {path.string()},
          fmt::format("this output is missing, or not as {} left it; restore it, or add -noappend", where.source));
    }
  }
  return marks;
}

// An .edr cannot change its precision. Its mark also has the step of its last row, which the next one counts from.
void fit_energy_mark(const Cpt& cpt, const RunParameters& run, FileMarks& marks) {
  constexpr const char* kEdr = ".edr";
  if (cpt.has_double_outputs) marks.erase(kEdr);
  if (!marks.contains(kEdr)) return;
  const std::int64_t rows = run.output.energy;
  marks[kEdr].push_back(std::max(run.first_step, rows > 0 ? (cpt.step - 1) / rows * rows : 0));
}

Checkpoint take_over(Cpt cpt, const RunRequest& request, const OutputNames& names, const Inputs& inputs,
                     const Location& where) {
  check_atom_count(std::ssize(cpt.state.positions), inputs.system.atom_count(), where);
  if (cpt.state.velocities.empty()) throw InputError(where, "it has no velocities; hand it over with gmx grompp -t");
  if (cpt.step < inputs.parameters.first_step) {
    throw InputError(where, fmt::format("its step {} is before the run's first, {}; give this run's checkpoint",
                                        cpt.step, inputs.parameters.first_step));
  }
  Checkpoint checkpoint;
  checkpoint.step = cpt.step;
  checkpoint.part = cpt.part;
  const std::string number = fmt::format(".part{:04}.", cpt.part);
  checkpoint.in_parts = std::ranges::any_of(
      cpt.outputs, [&](const CptOutput& output) { return output.name.find(number) != std::string::npos; });
  if (!checkpoint.in_parts && !request.outputs.in_parts) checkpoint.outputs = marks_of(cpt, names, where);
  fit_energy_mark(cpt, inputs.parameters, checkpoint.outputs);
  cpt.state.box = stretched_like(inputs, cpt.state.box, where);
  checkpoint.configuration = std::move(cpt.state);
  return checkpoint;
}

}  // namespace

void save_cpt(const OutputNames& names, std::int64_t step, double time, std::int64_t part, State state,
              const FileMarks& marks) {
  Cpt cpt{.step = step, .time = time, .part = part, .state = std::move(state)};
  for (const auto& [suffix, mark] : marks) {
    if (only_grows(suffix) && !mark.empty()) cpt.outputs.push_back(CptOutput::of(names.path(suffix), mark.front()));
  }
  replace_file(
      names.path(OutputNames::kCpt), [&](const fs::path& path) { write_cpt(path, cpt); },
      names.named.contains(OutputNames::kPreviousCpt) ? names.path(OutputNames::kPreviousCpt) : fs::path());
}

Continuation continuation_from_cpt(const RunRequest& request, const OutputNames& names, CheckpointStore& own,
                                   Inputs& inputs) {
  const fs::path path = request.outputs.cpt.value_or("");
  const Location where{path.string()};
  if (inputs.parameters.minimisation) {
    std::optional<Checkpoint> checkpoint = checkpoint_beside(request.outputs, own, inputs);
    if (checkpoint && !changes_since(*checkpoint, request, inputs).empty()) return {};
    return {std::move(checkpoint)};
  }
  if (!fs::exists(path)) {
    if (!request.outputs.cpt_may_be_missing)
      throw InputError(where,
                       "there is no such checkpoint to append to; correct -cpi, or leave out -append to start afresh");
    inputs.notes.push_back(fmt::format("there is no {}, so the run starts from its first step", where.source));
    return {};
  }

  Cpt cpt = read_cpt(path);
  std::optional<Checkpoint> checkpoint =
      cpt.is_tesseras ? checkpoint_beside(request.outputs, own, inputs) : std::nullopt;
  // A .cpt does not tell the walkers apart, and may be ahead of the other replicas'.
  if (checkpoint && (checkpoint->snapshot || inputs.parameters.exchange) && checkpoint->step <= cpt.step) {
    const std::vector<std::string> changes = changes_since(*checkpoint, request, inputs);
    if (changes.empty()) return {std::move(checkpoint)};
    inputs.warnings.push_back(
        fmt::format("{}: this run had other inputs, which differ in {}; it goes on with the new ones", where.source,
                    fmt::join(changes, ", ")));
  }
  inputs.notes.push_back(
      fmt::format("the positions, velocities and box of step {} are taken over from {}; the coupling starts anew",
                  cpt.step, where.source));
  return {take_over(std::move(cpt), request, names, inputs, where), true};
}

}  // namespace tessera
