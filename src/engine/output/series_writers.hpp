// The usual kinds of series.
#pragma once

#include "engine/output/series.hpp"

namespace tessera {

// For a class with write(row) and sync(), and perhaps sample(row).
template <class File>
class RowWriter : public SeriesWriter {
 public:
  template <class... Arguments>
  explicit RowWriter(const Arguments&... arguments) : file_(arguments...) {}

  void sample(const EnergyRow& row) override {
    if constexpr (requires { file_.sample(row); }) file_.sample(row);
  }
  void write(const StepOutput& step) override { file_.write(step.row); }
  FileMark sync() override { return file_.sync(); }

 private:
  File file_;
};

Cadence frames(const Inputs& inputs, Needs needs, std::int64_t interval);
std::unique_ptr<SeriesWriter> frame_writer(std::unique_ptr<Trajectory> trajectory);

// For Series::end, of a file to which anything can be added.
FileMark end_of_text(const std::filesystem::path& path, const Inputs& inputs);

// A header, and then the text that `lines` makes of each step.
std::unique_ptr<SeriesWriter> text_writer(const std::filesystem::path& path, const FileMark& mark,
                                          const std::string& header,
                                          std::function<std::string(const StepOutput&)> lines);
// Of such a writer. `lines` must own what it uses.
Series text_series(std::string suffix, Cadence cadence, std::string header,
                   std::function<std::string(const StepOutput&)> lines);

}  // namespace tessera
