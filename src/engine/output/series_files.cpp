#include "engine/output/series_files.hpp"

namespace tessera {

SeriesFiles::SeriesFiles(const OutputNames& names, const Inputs& inputs, FileMarks marks) : names_(names) {
  for (const Series& series : names.series) {
    const std::filesystem::path path = names.path(series.suffix);
    // One that has been switched off keeps its mark, from which a later job may go on.
    const bool is_paused = marks.contains(series.suffix) && std::filesystem::exists(path);
    writers_.push_back(series.is_on() || is_paused ? series.open(path, inputs, marks[series.suffix]) : nullptr);
  }
}

void SeriesFiles::sample(const EnergyRow& row) {
  for (const std::unique_ptr<SeriesWriter>& writer : writers_) {
    if (writer) writer->sample(row);
  }
}

void SeriesFiles::record(const RecordedRows& rows) {
  for (const auto& writer : writers_) {
    if (writer) writer->record(rows);
  }
}

void SeriesFiles::begin(const JobFacts& job) {
  for (const auto& writer : writers_) {
    if (writer) writer->begin(job);
  }
}

void SeriesFiles::end(const RunSummary& summary) {
  for (const auto& writer : writers_) {
    if (writer) writer->end(summary);
  }
}

void SeriesFiles::write(const Due& due, const EnergyRow& row, const Frame& frame) {
  for (std::size_t i = 0; i < writers_.size(); ++i) {
    if (writers_[i] && due.series[i].any()) writers_[i]->write({due.series[i], row, frame});
  }
}

void SeriesFiles::append(const std::string& suffix, const std::string& text) {
  for (std::size_t i = 0; i < writers_.size(); ++i) {
    if (writers_[i] && names_.series[i].suffix == suffix) writers_[i]->append(text);
  }
}

FileMarks SeriesFiles::sync() {
  FileMarks marks;
  for (std::size_t i = 0; i < writers_.size(); ++i) {
    if (writers_[i]) marks[names_.series[i].suffix] = writers_[i]->sync();
  }
  return marks;
}

}  // namespace tessera
