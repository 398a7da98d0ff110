#include "engine/output/series_files.hpp"
#include "engine/output/series_writers.hpp"
#include "tests/formats/folder_case.hpp"

namespace tessera {
namespace {

class DeclaredSeries : public FolderCase {
 public:
  [[nodiscard]] Inputs read() const override { return {}; }
};

TEST_F(DeclaredSeries, GetTheirStepsAndGoOnFromTheirMarks) {
  Inputs inputs;
  inputs.parameters.first_step = 1;
  inputs.parameters.steps = 9;
  const auto steps = [](const StepOutput& step) { return fmt::format(" {}", step.row.step); };
  const OutputNames names{folder / "out",
                          true,
                          {text_series(".rows", {{.row = true}, 4, Ends::kAlways}, "rows", steps),
                           text_series(".forces", {{.forces = true}, 3}, "forces", steps),
                           text_series(".off", {{.row = true}, 0}, "off", steps)}};
  const OutputCalendar calendar(inputs.parameters, names.series);
  EXPECT_TRUE(calendar.due(3).in_all.forces);
  EXPECT_FALSE(calendar.due(4).in_all.atoms());

  const auto write = [&](SeriesFiles& files, std::int64_t step, std::int64_t last) {
    for (; step < last; step = calendar.next_due(step)) files.write(calendar.due(step), {step, {}}, {});
    files.write(calendar.due(last), {last, {}}, {});
  };
  SeriesFiles killed(names, inputs, {});
  write(killed, 1, 4);
  const FileMarks marks = killed.sync();
  write(killed, 5, 8);
  SeriesFiles resumed(names, inputs, marks);
  write(resumed, 5, calendar.last_step());

  EXPECT_EQ(contents_of(folder / "out.rows"), "rows 1 4 8 10");
  EXPECT_EQ(contents_of(folder / "out.forces"), "forces 3 6 9");
  EXPECT_FALSE(std::filesystem::exists(folder / "out.off"));
}

}  // namespace
}  // namespace tessera
