// .tpr and .cpt files, and the other configuration formats. The end-to-end tests compare with GROMACS itself.
#include <random>

#include "folder_case.hpp"
#include "formats/gromacs/configuration.hpp"
#include "formats/gromacs/cpt.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;

fs::path sample(const char* name) { return fs::path(TESSERA_GROMACS_SAMPLE_DIR) / "../binary_sample" / name; }

Inputs read_tpr_file(const fs::path& path) { return read_inputs({path, path, path, {}, {}, {}}, Purpose::kRun); }

class GromacsFiles : public FolderCase {
 public:
  [[nodiscard]] Inputs read() const override { return read_tpr_file(sample("a.tpr")); }

  // Empty if they are accepted. Any other exception fails the test.
  template <class Read>
  std::string refusal_of(const std::string& bytes, Read reader) const {
    write("file", bytes);
    try {
      reader(folder / "file");
      return "";
    } catch (const InputError& error) {
      return error.what();
    }
  }

  template <class Read>
  void expect_mutations_handled(const std::string& whole, Read reader) const {
    ASSERT_EQ(refusal_of(whole, reader), "");
    std::mt19937 random(1);
    int refused = 0;
    for (int trial = 0; trial < 400; ++trial) {
      std::string bytes = whole;
      for (int change = 0; change <= trial % 4; ++change) bytes[random() % bytes.size()] = static_cast<char>(random());
      const std::string message = refusal_of(bytes, reader);
      if (message.empty()) continue;
      EXPECT_TRUE(contains(message, (folder / "file").string()));
      ++refused;
    }
    EXPECT_GT(refused, 0);
  }

  template <class Read>
  void expect_cuts_refused(const std::string& whole, Read reader) const {
    constexpr std::size_t kMostPadding = 3;
    for (std::size_t size = 1; size + kMostPadding < whole.size(); size += 1 + size / 50)
      EXPECT_TRUE(contains(refusal_of(whole.substr(0, size), reader), "truncated")) << size;
  }

  [[nodiscard]] State random_state(std::size_t atoms) const {
    std::mt19937 random(2);
    std::uniform_real_distribution<double> value(-9, 9);
    State state{
        {{{{2.4, 0, 0}, {0.3, 2.5, 0}, {-0.4, 0.5, 2.6}}}}, std::vector<Vec3d>(atoms), std::vector<Vec3d>(atoms)};
    for (std::vector<Vec3d>* vectors : {&state.positions, &state.velocities}) {
      for (Vec3d& vector : *vectors) vector = {value(random), value(random), value(random)};
    }
    return state;
  }
};

TEST_F(GromacsFiles, TheSampleTprOfEachVersionReadsAlike) {
  const Inputs oldest = read();
  const Inputs newest = read_tpr_file(sample("b.tpr"));
  EXPECT_EQ(oldest.system.atom_count(), 35);
  EXPECT_EQ(newest.state.positions, oldest.state.positions);
  EXPECT_EQ(newest.system.lj.pairs, oldest.system.lj.pairs);
  for (const Inputs* inputs : {&oldest, &newest}) {
    EXPECT_EQ(inputs->system.molecule_types.at(0).virtual_sites.size(), 9U);
    EXPECT_EQ(inputs->parameters.nonbonded.cutoff, 1.05);
    EXPECT_EQ(inputs->parameters.compressed.atoms.size(), 19U);
    EXPECT_TRUE(inputs->parameters.electric_field);
  }
}

TEST_F(GromacsFiles, ADamagedTprIsReadOrRefused) {
  for (const char* name : {"a.tpr", "b.tpr"}) {
    expect_mutations_handled(contents_of(sample(name)), read_tpr_file);
    expect_cuts_refused(contents_of(sample(name)), read_tpr_file);
  }
}

TEST_F(GromacsFiles, ADamagedCptIsReadOrRefused) {
  const Cpt cpt = read_cpt(sample("a.cpt"));
  EXPECT_FALSE(cpt.is_tesseras);
  EXPECT_EQ(cpt.state.velocities.size(), 35U);
  EXPECT_EQ(cpt.outputs.size(), 3U);
  expect_mutations_handled(contents_of(sample("a.cpt")), read_cpt);
  expect_cuts_refused(contents_of(sample("a.cpt")), read_cpt);
}

TEST_F(GromacsFiles, ACptReadsBackExactly) {
  write("out.xtc", "abc and more");
  const Cpt cpt{.step = std::int64_t{1} << 40,
                .time = 0.1,
                .part = 3,
                .state = random_state(7),
                .outputs = {CptOutput::of(folder / "out.xtc", 3)}};
  write_cpt(folder / "out.cpt", cpt);
  const Cpt back = read_cpt(folder / "out.cpt");
  EXPECT_TRUE(back.is_tesseras && is_tesseras_cpt(folder / "out.cpt"));
  EXPECT_EQ(std::tie(back.step, back.time, back.part), std::tie(cpt.step, cpt.time, cpt.part));
  EXPECT_EQ(back.state.box, cpt.state.box);
  EXPECT_EQ(back.state.positions, cpt.state.positions);
  EXPECT_EQ(back.state.velocities, cpt.state.velocities);
  EXPECT_EQ(back.outputs.at(0).digest,
            "\x90\x01\x50\x98\x3c\xd2\x4f\xb0\xd6\x96\x3f\x7d\x28\xe1\x7f\x72");  // RFC 1321's
}

TEST_F(GromacsFiles, PdbAndG96ReadBackToTheirPrecision) {
  const System system = read().system;
  const State state = random_state(system.atom_count());
  for (const auto& [extension, precision] : {std::pair{".pdb", 1e-4}, std::pair{".g96", 1e-9}}) {
    Messages messages;
    const auto reader = [&](const fs::path& path) { return read_configuration(path, system, messages); };
    write_configuration(folder / "out", extension, system, state);
    const State back = reader(folder / "out");
    EXPECT_TRUE(messages.objections.empty() && messages.warnings.empty());
    for (std::size_t i = 0; i < state.positions.size(); ++i)
      EXPECT_LT(norm(back.positions.at(i) - state.positions[i]), precision);
    for (int axis = 0; axis < 3; ++axis)
      EXPECT_LT(norm(back.box.vectors[axis] - state.box.vectors[axis]), 5 * precision);

    std::string text = contents_of(folder / "out");
    EXPECT_EQ(refusal_of(text + text, reader), "");
    EXPECT_TRUE(is_one_message(messages.warnings, "only the first is used"));
    expect_mutations_handled(text, reader);
    messages = {};
    replace(text, "HW1", "XW1");
    EXPECT_EQ(refusal_of(text, reader), "");
    EXPECT_TRUE(contains(messages.objections.at(0).message, "atom 18 is XW1 here and HW1"));
  }
}

}  // namespace
}  // namespace tessera
