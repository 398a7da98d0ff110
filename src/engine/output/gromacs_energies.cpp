#include "engine/output/gromacs_energies.hpp"

#include "formats/edr.hpp"

namespace tessera {
namespace {

constexpr std::size_t kLastStepPlace = 2;  // in a mark

std::string header_of(const EnergyEntries& entries) {
  std::string header = edr_start(entries.size());
  for (const EnergyEntry& entry : entries) header += edr_name(entry.name, entry.unit);
  return header;
}

}  // namespace

GromacsEnergies::GromacsEnergies(const std::filesystem::path& path, const Inputs& inputs, Report report,
                                 const FileMark& mark)
    : file_(path, mark), inputs_(inputs), report_(std::move(report)) {
  if (mark.size() <= kLastStepPlace) return;
  last_step_ = mark[kLastStepPlace];
  sums_ = RunningSums(std::span(mark).subspan(kLastStepPlace + 1));
}

// Empty if the file has other terms too, or is from GROMACS in double precision.
EnergyEntries GromacsEnergies::named_in_file(const EnergyEntries& candidates) const {
  EnergyEntries found;
  std::uint64_t offset = edr_start(0).size();
  for (const EnergyEntry& entry : candidates) {
    const std::string name = edr_name(entry.name, entry.unit);
    if (file_.read_at(offset, name.size()) != name) continue;
    found.push_back(entry);
    offset += name.size();
  }
  const auto has = [&](std::uint64_t place, const std::string& bytes) {
    return file_.read_at(place, bytes.size()) == bytes;
  };
  const bool is_single_precision = offset == file_.size() || has(offset, edr_frame_start());
  return has(0, edr_start(found.size())) && is_single_precision ? found : EnergyEntries{};
}

const EnergyEntries& GromacsEnergies::entries(const EnergyRow& any) {
  if (!entries_.empty()) return entries_;
  const EnergyEntries all = gromacs_entries(inputs_, report_, any);
  entries_ = file_.size() == 0 ? wanted(all) : named_in_file(all);
  if (!entries_.empty()) return entries_;

  // Version 0.1 wrote no sums, and readers use them only if all rows have them.
  has_sums_ = false;
  entries_ = named_in_file(table_entries(report_, any));
  if (!entries_.empty()) return entries_;
  throw std::runtime_error(file_.path().string() +
                           ": cannot add to this file, which has other terms than these inputs or is in double "
                           "precision; give the inputs that it began with, or with mdrun add -noappend");
}

void GromacsEnergies::sample(const EnergyRow& row) {
  const std::vector<double> values = values_of(entries(row), row);
  if (has_sums_) sums_.add(values);
}

void GromacsEnergies::write(const EnergyRow& row) {
  const RunParameters& parameters = inputs_.parameters;
  const std::vector<double> values = values_of(entries(row), row);
  const bool is_first = file_.size() == 0;
  // As in GROMACS, a minimisation's time is its step.
  const EdrFrame frame{.step = row.step,
                       .steps_covered = is_first ? 1 : std::max<std::int64_t>(row.step - last_step_, 1),
                       .time = row.time.value_or(static_cast<double>(row.step)),
                       .time_step = parameters.minimisation ? 0 : parameters.time_step,
                       .values = values,
                       .samples = is_first || sums_.sums().size() != values.size() ? 0 : sums_.count(),
                       .sums = sums_.sums(),
                       .squared_deviations = sums_.squared_deviations()};
  file_.append((is_first ? header_of(entries_) : "") + edr_frame(frame));
  last_step_ = row.step;
  sums_ = {};
}

FileMark GromacsEnergies::sync() {
  file_.sync();
  FileMark mark = file_.mark();
  mark.push_back(last_step_);
  sums_.append_to(mark);
  return mark;
}

}  // namespace tessera
