#include "engine/output/output_prefix.hpp"
#include "engine/output/run_outputs.hpp"
#include "tests/formats/folder_case.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;

// Jobs on a system without atoms, whose energy table is named `table.csv`.
class ExistingFiles : public FolderCase {
 public:
  void SetUp() override {
    FolderCase::SetUp();
    request.outputs = {.prefix = folder / "out",
                       .named = {{".energy.csv", folder / "table.csv"}, {".xtc", folder / "frames.xtc"}},
                       .resumes = false};
  }

  // Writes a row for the next step, and stops there.
  [[nodiscard]] Inputs read() const override {
    Inputs inputs;
    inputs.parameters.steps = 100;
    inputs.parameters.output.energy = 1;
    OutputPrefix prefix(request, inputs);
    EXPECT_FALSE(prefix.is_complete({}, inputs.parameters));
    Checkpoint start;
    if (prefix.earlier()) start = *prefix.earlier();
    RunOutputs outputs(prefix, inputs, start);
    outputs.write_step(OutputCalendar(inputs.parameters, prefix.names().series).due(start.step), {start.step, {}}, {},
                       {});
    outputs.write_checkpoint(start.step + 1, Ending::kNone, Snapshot{});
    EXPECT_TRUE(outputs.writer().wait_for(BackgroundWriter::Goal::kAllWritten, std::chrono::minutes(1)));
    EXPECT_FALSE(outputs.writer().failure());
    return inputs;
  }

  [[nodiscard]] std::string steps_in(const char* table) const {
    std::string steps;
    std::istringstream rows(contents_of(folder / table));
    for (std::string row; std::getline(rows, row);) steps += row.substr(0, row.find(',')) + ' ';
    return steps;
  }

  RunRequest request;
};

TEST_F(ExistingFiles, AreRefusedOnlyIfNamedAndWritten) {
  write("frames.xtc", "another's");
  EXPECT_EQ(error(), "");
  EXPECT_TRUE(contains(error(), "table.csv: this output exists"));
  fs::remove(folder / "table.csv");
  EXPECT_EQ(error(), "");
  EXPECT_EQ(contents_of(folder / "frames.xtc"), "another's");
}

TEST_F(ExistingFiles, AreOverwrittenOrBackedUp) {
  write("table.csv", "another's");
  request.outputs.existing = ExistingOutputs::kOverwrite;
  EXPECT_EQ(error(), "");
  EXPECT_FALSE(fs::exists(folder / "#table.csv.1#"));
  request.outputs.existing = ExistingOutputs::kBackUp;
  EXPECT_EQ(error(), "");
  EXPECT_EQ(steps_in("table.csv"), "step 0 ");
  EXPECT_EQ(steps_in("#table.csv.1#"), "step 0 ");
  EXPECT_TRUE(fs::exists(folder / "#out.checkpoint.h5.1#"));
}

TEST_F(ExistingFiles, StayAsTheyAreOnceJobsWriteParts) {
  request.outputs.resumes = true;
  for (const bool in_parts : {false, false, true, false}) {
    request.outputs.in_parts = in_parts;
    EXPECT_EQ(error(), "");
  }
  EXPECT_EQ(steps_in("table.csv"), "step 0 1 ");
  EXPECT_EQ(steps_in("table.part0003.csv"), "step 2 ");
  EXPECT_EQ(steps_in("table.part0004.csv"), "step 3 ");
  EXPECT_TRUE(fs::exists(folder / "out.part0004.log"));
}

TEST_F(ExistingFiles, NamesMustDifferAndHaveAFolder) {
  request.outputs.named[".log"] = folder / "." / "table.csv";
  EXPECT_TRUE(contains(error(), "two outputs have this name"));
  request.outputs.named[".log"] = folder / "absent" / "log";
  EXPECT_TRUE(contains(error(), "a folder that exists"));
}

}  // namespace
}  // namespace tessera
