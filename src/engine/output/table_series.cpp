#include "engine/output/table_series.hpp"

#include "engine/output/series_writers.hpp"

namespace tessera {
namespace {

class TableWriter : public SeriesWriter {
 public:
  TableWriter(const std::filesystem::path& path, const FileMark& mark, const RunParameters& run, Table table,
              int number)
      : file_(path, mark), run_(run), table_(std::move(table)), number_(number) {
    if (file_.size() == 0) file_.append(table_.header);
  }

  // For the frames of a trajectory.
  void write(const StepOutput& step) override {
    file_.append(table_.line(step.row.step, step.row.time.value_or(0), step.row.observables.recorded.at(number_)));
  }

  void record(const RecordedRows& rows) override {
    if (rows.table != number_) return;
    std::string text;
    std::int64_t step = rows.first_step;
    for (std::span<const double> rest = rows.values; !rest.empty(); rest = rest.subspan(table_.width)) {
      text += table_.line(step, run_.time_at(step), rest.first(table_.width));
      step += table_.interval;
    }
    file_.append(text);
  }

  FileMark sync() override {
    file_.sync();
    return file_.mark();
  }

 private:
  OutputFile file_;
  const RunParameters& run_;
  Table table_;
  int number_;
};

}  // namespace

Series table_series(const Table& table, int number) {
  const auto open = [table, number](const std::filesystem::path& path, const Inputs& run, const FileMark& mark) {
    return std::make_unique<TableWriter>(path, mark, run.parameters, table, number);
  };
  Series series{table.suffix, {Cadence{}}, open, OutputFile::check, end_of_text};
  series.is_fed = table.interval > 0;
  series.path = table.path;
  return series;
}

}  // namespace tessera
