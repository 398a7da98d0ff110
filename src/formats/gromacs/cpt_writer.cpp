#include <algorithm>
#include <span>

#include "formats/file_kind.hpp"
#include "formats/files/big_endian.hpp"
#include "formats/files/md5.hpp"
#include "formats/files/output_file.hpp"
#include "formats/gromacs/cpt.hpp"
#include "formats/gromacs/cpt_layout.hpp"

namespace tessera {
namespace {

using namespace cpt;

std::int64_t digested_bytes(std::int64_t length) { return std::min<std::int64_t>(length, 1 << 20); }

std::string header(const Cpt& cpt) {
  BigEndian out;
  out.characters(kCptMagic);
  out.text(std::string(kOwnMark) + TESSERA_VERSION);
  // A date or a host would make the bytes of two equal runs differ.
  for (const char* text : {"", "", "", "tessera", ""}) out.text(text);
  out.word(kOldestVersion);
  out.word(1);  // double precision
  out.text("");
  out.word(cpt.state.positions.size());
  for (int none = 0; none < 5; ++none) out.word(0);  // no baths, chains or lambdas; leap-frog
  out.word(cpt.part);
  out.word(cpt.step, 8);
  out.double_real(cpt.time);
  for (const int ranks : {1, 1, 1, 1, 0}) out.word(ranks);
  out.word(1U << kBox | 1U << kPositions | (cpt.state.velocities.empty() ? 0 : 1U << kVelocities));
  for (int other_part = 0; other_part < 8; ++other_part) out.word(0);
  return out.bytes();
}

void append_entry(OutputFile& file, std::span<const Vec3d> vectors) {
  if (vectors.empty()) return;
  BigEndian out;
  out.word(3 * vectors.size());
  out.word(kDouble);
  for (const Vec3d vector : vectors) {
    for (int axis = 0; axis < 3; ++axis) out.double_real(vector[axis]);
  }
  file.append(out.bytes());
}

std::string footer(const Cpt& cpt) {
  BigEndian out;
  out.word(cpt.outputs.size());
  for (const auto& [name, length, digest] : cpt.outputs) {
    out.text(name);
    out.word(length, 8);
    out.word(digested_bytes(length));
    for (const unsigned char byte : digest) out.word(byte);
  }
  // No module has a state, nor has the modular simulator.
  for (const int word : {0, 0, kLastWord}) out.word(word);
  return out.bytes();
}

}  // namespace

CptOutput CptOutput::of(const std::filesystem::path& path, std::int64_t length) {
  const std::int64_t count = digested_bytes(length);
  return {path.string(), length, md5(OutputFile(path, OutputFile::Contents::kOnlyRead).read_at(length - count, count))};
}

void write_cpt(const std::filesystem::path& path, const Cpt& cpt) {
  OutputFile file(path, OutputFile::Contents::kDiscard);
  file.append(header(cpt));
  append_entry(file, cpt.state.box.vectors);
  append_entry(file, cpt.state.positions);
  append_entry(file, cpt.state.velocities);
  file.append(footer(cpt));
}

}  // namespace tessera
