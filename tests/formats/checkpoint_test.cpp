#include <fstream>

#include "formats/checkpoint/checkpoint_store.hpp"
#include "formats/files/journalled_file.hpp"
#include "tests/formats/folder_case.hpp"

namespace tessera {
namespace {

Checkpoint sample_checkpoint(std::int64_t step) {
  Snapshot snapshot{step - 1, {{1, 2, ~std::uint64_t{0}}}, {{0.1, -1e-300, 3}}, {}, {}, {}, {0.1, 2, 3}};
  snapshot.atom_vectors = {{"step_0", {{1.0 / 7, 2, 3}}}};
  snapshot.reals = {{"box", {1.0 / 3, 2}}, {"none", {}}, {"plugin ./lib/100%.so", {1}}, {".", {2}}, {"", {3}}};
  snapshot.integers = {{"work", {-1, (std::int64_t{1} << 62) + 1}}};
  return {"",
          {{"setting restraintmask", "\":1-5 & !@H=\" é"}},
          ~std::uint64_t{0},
          {{"ranks", "4"}},
          step,
          {{".xtc", {10, 20}}},
          {{".gro", {30, 40}}},
          {},
          Ending::kAtMinimum,
          1,
          false,
          snapshot,
          {}};
}

class Checkpoints : public FolderCase {
 public:
  [[nodiscard]] Inputs read() const override { return {}; }

  static void replace_contents(const std::filesystem::path& path, const std::string& bytes) {
    std::ofstream(path, std::ios::binary) << bytes;
  }
};

TEST_F(Checkpoints, KeepEveryBit) {
  const Checkpoint written = sample_checkpoint(5'000'000'000);
  write_checkpoint(folder / "a.h5", written);
  const Checkpoint found = read_checkpoint(folder / "a.h5");
  const auto fields = [](const Checkpoint& c) {
    const Snapshot& s = c.snapshot.value();
    return std::tie(c.fingerprint, c.drawn_seed, c.chosen, c.step, c.outputs, c.results, c.ending, s.step, s.positions,
                    s.velocities, s.reals, s.integers, s.atom_vectors, s.matrix);
  };
  EXPECT_TRUE(fields(found) == fields(written));
}

TEST_F(Checkpoints, ShowAnyFlippedBitOrMissingEnd) {
  const std::filesystem::path path = folder / "a.h5";
  write_checkpoint(path, sample_checkpoint(7));
  const std::string sound = contents_of(path);
  for (std::size_t offset = 0; offset < sound.size(); offset += 193) {
    std::string flipped = sound;
    flipped[offset] ^= 4;
    for (const std::string& damaged : {flipped, sound.substr(0, offset)}) {
      replace_contents(path, damaged);
      EXPECT_THROW(read_checkpoint(path), DamagedCheckpoint) << offset;
    }
  }
}

TEST_F(Checkpoints, ThatAreDamagedNeverReplaceASoundOne) {
  CheckpointStore store(folder / "out.checkpoint.h5", folder / "out.checkpoint.previous.h5");
  std::vector<std::string> warnings;
  EXPECT_FALSE(store.load(warnings));
  store.save(sample_checkpoint(1));
  store.save(sample_checkpoint(2));
  replace_contents(store.path(), "");

  EXPECT_EQ(store.load(warnings).value().step, 1);
  EXPECT_EQ(warnings.size(), 1);
  store.save(sample_checkpoint(3));
  EXPECT_EQ(read_checkpoint(folder / "out.checkpoint.previous.h5").step, 1);
  EXPECT_EQ(store.load(warnings).value().step, 3);
}

TEST_F(Checkpoints, AJournalledFileChangesOnlyByCommits) {
  const std::filesystem::path path = folder / "a";
  const std::string first(10'000, 'a');
  JournalledFile file(path, OutputFile::Contents::kDiscard);
  file.write_at(0, first);
  file.commit();

  const std::string second = first.substr(0, 4000) + std::string(9000, 'b');
  file.write_at(4000, second.substr(4000));
  EXPECT_EQ(file.read_at(3999, 9001), second.substr(3999));
  EXPECT_TRUE(contents_of(path).starts_with(first));
  file.commit();
  EXPECT_EQ(contents_of(path), second);
}

}  // namespace
}  // namespace tessera
