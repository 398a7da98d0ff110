#include "engine/output/series_writers.hpp"

#include <utility>

namespace tessera {
namespace {

class FrameWriter : public SeriesWriter {
 public:
  explicit FrameWriter(std::unique_ptr<Trajectory> trajectory) : trajectory_(std::move(trajectory)) {}

  // A trajectory writes all that a frame has, so what is there for other series is left out.
  void write(const StepOutput& step) override {
    const Needs due = step.due;
    const Frame& frame = step.frame;
    if ((due.positions || frame.positions.empty()) && (due.velocities || frame.velocities.empty()) &&
        (due.forces || frame.forces.empty()))
      return trajectory_->write(frame);
    Frame part{frame.step, frame.time, frame.box, {}, {}, {}};
    if (due.positions) part.positions = frame.positions;
    if (due.velocities) part.velocities = frame.velocities;
    if (due.forces) part.forces = frame.forces;
    trajectory_->write(part);
  }

  FileMark sync() override { return trajectory_->sync(); }

 private:
  std::unique_ptr<Trajectory> trajectory_;
};

class TextWriter : public SeriesWriter {
 public:
  TextWriter(const std::filesystem::path& path, const FileMark& mark, const std::string& header,
             std::function<std::string(const StepOutput&)> lines)
      : file_(path, mark), lines_(std::move(lines)) {
    if (file_.size() == 0) file_.append(header);
  }

  void write(const StepOutput& step) override { file_.append(lines_(step)); }
  void append(const std::string& text) override { file_.append(text); }

  FileMark sync() override {
    file_.sync();
    return file_.mark();
  }

 private:
  OutputFile file_;
  std::function<std::string(const StepOutput&)> lines_;
};

}  // namespace

// AMBER's dynamics leaves out the starting configuration.
Cadence frames(const Inputs& inputs, Needs needs, std::int64_t interval) {
  const bool has_first = inputs.configuration_format == ConfigurationFormat::kGro || inputs.parameters.minimisation;
  return {needs, interval, has_first ? Ends::kLikeOtherSteps : Ends::kNeverTheFirst};
}

std::unique_ptr<SeriesWriter> frame_writer(std::unique_ptr<Trajectory> trajectory) {
  return std::make_unique<FrameWriter>(std::move(trajectory));
}

FileMark end_of_text(const std::filesystem::path& path, const Inputs& /*inputs*/) {
  return OutputFile(path, OutputFile::Contents::kOnlyRead).mark();
}

std::unique_ptr<SeriesWriter> text_writer(const std::filesystem::path& path, const FileMark& mark,
                                          const std::string& header,
                                          std::function<std::string(const StepOutput&)> lines) {
  return std::make_unique<TextWriter>(path, mark, header, std::move(lines));
}

Series text_series(std::string suffix, Cadence cadence, std::string header,
                   std::function<std::string(const StepOutput&)> lines) {
  auto open = [header = std::move(header), lines = std::move(lines)](const std::filesystem::path& path,
                                                                     const Inputs& /*run*/, const FileMark& mark) {
    return text_writer(path, mark, header, lines);
  };
  return {std::move(suffix), {cadence}, std::move(open), OutputFile::check, end_of_text};
}

}  // namespace tessera
