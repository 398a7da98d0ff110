#include "formats/gromacs/tpr/contents.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/file_kind.hpp"
#include "formats/text.hpp"

namespace tessera::tpr {
namespace {

struct Header {
  int atoms;
  std::size_t baths;
  bool has_velocities;
  bool has_forces;
};

std::string_view counted_text(BinaryInput& input) {
  input.skip_integers(1);  // the length, which follows once more
  return input.xdr_text();
}

void read_version(BinaryInput& input, Contents& contents) {
  contents.program = "GROMACS " + std::string(after(' ', counted_text(input)));
  input.set_real_size(input.integer());
  contents.version = input.integer();
  if (contents.version < kOldestVersion || contents.version > kNewestVersion) {
    throw InputError(input.file(),
                     fmt::format("this .tpr of {} has version {}, which is too {}; make it with the grompp of GROMACS "
                                 "2022 to 2026, whose versions are {} to {}",
                                 excerpt(contents.program), contents.version,
                                 contents.version < kOldestVersion ? "old" : "new", kOldestVersion, kNewestVersion));
  }
  input.skip_integers(1);  // the generation
  if (const std::string_view tag = counted_text(input); tag != "release")
    input.refuse(fmt::format("the format of the GROMACS variant {}", excerpt(tag)));
}

Header read_header(BinaryInput& input) {
  Header header{.atoms = input.index(kMaxAtoms + 1), .baths = input.whole(4), .has_velocities = {}, .has_forces = {}};
  input.skip_integers(1);  // the lambda state, and lambda
  input.skip_reals(1);
  enum Part { kSettings, kTopology, kPositions, kVelocities, kForces, kBox, kParts };
  const std::vector<int> has = input.integers(kParts);
  if (has[kSettings] == 0 || has[kTopology] == 0 || has[kPositions] == 0 || has[kBox] == 0 || header.atoms == 0)
    throw InputError(input.file(), "this .tpr lacks a part that a run needs; give one that grompp has made");
  header.has_velocities = has[kVelocities] != 0;
  header.has_forces = has[kForces] != 0;
  if (const std::uint64_t size = input.whole(8); size > input.left()) input.bytes(size);
  return header;
}

}  // namespace

Contents read_contents(const std::filesystem::path& path) {
  expect_kind(path, FileKind::kTpr, "make one with gmx grompp");
  BinaryInput input(path);
  Contents contents;
  read_version(input, contents);
  const Header header = read_header(input);

  State& state = contents.state;
  state.box = input.box();
  input.skip_reals(2 * 9 + header.baths);  // the box's shape and velocity, and a relic for each bath
  contents.topology = read_topology(input, contents.version, header.atoms);
  state.positions = input.vectors(header.atoms);
  if (header.has_velocities) state.velocities = input.vectors(header.atoms);
  if (header.has_forces) input.skip_reals(std::uint64_t{3} * header.atoms);
  contents.settings = read_settings(input, contents.version);
  contents.topology.wall_types = contents.settings.wall_types;
  for (const int type : contents.topology.wall_types) {
    if (type < 0 || type >= contents.topology.lj_types) input.damaged("a wall's type is out of range");
  }
  // grompp adds an energy group without atoms for each wall.
  std::vector<std::string>& groups = contents.topology.groups[kEnergies].names;
  groups.resize(groups.size() - std::min(groups.size(), contents.topology.wall_types.size()));
  return contents;
}

}  // namespace tessera::tpr
