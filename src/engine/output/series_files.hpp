#pragma once

#include "engine/output/output_calendar.hpp"
#include "engine/output/output_names.hpp"

namespace tessera {

// The files of the series that are on, or were in an earlier job of the run.
class SeriesFiles {
 public:
  // Drops what follows the marks. A file without one starts afresh.
  SeriesFiles(const OutputNames& names, const Inputs& inputs, FileMarks marks);

  void begin(const JobFacts& job);
  void sample(const EnergyRow& row);
  void write(const Due& due, const EnergyRow& row, const Frame& frame);
  void append(const std::string& suffix, const std::string& text);
  void record(const RecordedRows& rows);
  void end(const RunSummary& summary);
  // Returns once the disk has everything.
  FileMarks sync();

 private:
  const OutputNames& names_;
  std::vector<std::unique_ptr<SeriesWriter>> writers_;  // null for a series without a file
};

}  // namespace tessera
