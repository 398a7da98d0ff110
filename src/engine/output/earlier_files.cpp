#include "engine/output/earlier_files.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/gromacs/cpt.hpp"
#include "formats/line_reader.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;

FileMark mark_in(const FileMarks& marks, const std::string& suffix) {
  return marks.contains(suffix) ? marks.at(suffix) : FileMark{};
}

}  // namespace

std::string receipt_for(const fs::path& configuration) {
  const FileMark mark = mark_of_all(configuration);
  return fmt::format("Last configuration: {} bytes, CRC-32 {:08x}", mark.front(), mark.back());
}

void EarlierFiles::check_series() const {
  for (const Series& series : names_.series) {
    if (!series.is_on() && !fs::exists(names_.path(series.suffix))) continue;
    if (const FileMark mark = mark_in(checkpoint_->outputs, series.suffix); !mark.empty())
      series.check(names_.path(series.suffix), mark);
  }
}

bool EarlierFiles::are_final() const {
  // The summary is the last thing that a job writes, and the first that the next one removes.
  const auto is_whole = [&](const Series& series) {
    return holds(series, mark_in(checkpoint_->results, series.suffix));
  };
  return fs::exists(names_.path(OutputNames::kSummary)) && is_own_configuration() &&
         std::ranges::all_of(names_.series, is_whole);
}

bool EarlierFiles::is_foreign(const std::string& suffix) const {
  const fs::path path = names_.path(suffix);
  if (!fs::is_regular_file(path)) return fs::exists(path);
  return fs::file_size(path) > 0 && !is_own(suffix);
}

bool EarlierFiles::is_own(const std::string& suffix) const {
  if (suffix == OutputNames::kLog || suffix == CheckpointStore::kLatest || suffix == CheckpointStore::kPrevious)
    return begins_as_own(suffix);
  if (suffix == OutputNames::kCpt) return is_tesseras_cpt(names_.path(suffix));
  if (checkpoint_ == nullptr) return false;
  if (suffix == names_.configuration()) return is_own_configuration() || log_has_receipt();
  const auto series = std::ranges::find(names_.series, suffix, &Series::suffix);
  return series == names_.series.end() || is_own(*series);
}

bool EarlierFiles::is_own(const Series& series) const {
  bool was_empty = true;
  for (const FileMarks* marks : {&checkpoint_->outputs, &checkpoint_->results}) {
    const FileMark mark = mark_in(*marks, series.suffix);
    if (!has_content(mark)) continue;
    if (holds(series, mark)) return true;
    was_empty = false;
  }
  // It has all been written since the checkpoint. Another engine would have replaced the log too.
  const bool was_on = checkpoint_->outputs.empty() || checkpoint_->outputs.contains(series.suffix);
  return was_empty && was_on && begins_as_own(OutputNames::kLog);
}

bool EarlierFiles::is_own_configuration() const {
  const fs::path path = names_.path(names_.configuration());
  if (!fs::is_regular_file(path) || fs::file_size(path) == 0) return false;
  // Version 0.1 recorded no results.
  if (checkpoint_->results.empty()) return checkpoint_->ending != Ending::kNone && begins_as_own(OutputNames::kLog);
  return mark_of_all(path) == mark_in(checkpoint_->results, names_.configuration());
}

bool EarlierFiles::log_has_receipt() const {
  if (!begins_as_own(OutputNames::kLog)) return false;
  const std::string receipt = receipt_for(names_.path(names_.configuration()));
  for (LineReader log(names_.path(OutputNames::kLog)); log.advance();) {
    if (log.line() == receipt) return true;
  }
  return false;
}

bool EarlierFiles::begins_as_own(const std::string& suffix) const {
  constexpr std::string_view kStart = "Tessera ";
  const fs::path path = names_.path(suffix);
  if (!fs::is_regular_file(path)) return false;
  const OutputFile file(path, OutputFile::Contents::kOnlyRead);
  return kStart.starts_with(file.read_at(0, std::min<std::uint64_t>(file.size(), kStart.size())));
}

bool EarlierFiles::holds(const Series& series, const FileMark& mark) const {
  try {
    series.check(names_.path(series.suffix), mark);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace tessera
