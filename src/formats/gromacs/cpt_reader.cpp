#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "formats/file_kind.hpp"
#include "formats/gromacs/binary_input.hpp"
#include "formats/gromacs/configuration.hpp"
#include "formats/gromacs/cpt.hpp"
#include "formats/gromacs/cpt_layout.hpp"
#include "formats/text.hpp"

namespace tessera {
namespace {

using namespace cpt;

// The words that say which parts follow the header.
enum Part { kState, kKinetic, kEnergies, kLambdas, kEssential, kSwaps, kAwh, kPull, kModular, kParts };

class CptReader {
 public:
  explicit CptReader(const std::filesystem::path& path) : in_(path) {}

  Cpt read() {
    read_version();
    const std::vector<int> parts = read_header();
    if (parts[kModular] != 0) in_.refuse("a checkpoint of the modular simulator, which md-vv uses,");
    read_state(parts[kState]);
    // The outputs are listed after the state of these methods.
    constexpr unsigned kLambdaSums = ~0U << 8U;
    const bool has_methods = (parts[kLambdas] | parts[kEssential] | parts[kSwaps] | parts[kAwh]) != 0 ||
                             (static_cast<unsigned>(parts[kEnergies]) & kLambdaSums) != 0;
    if (!has_methods) {
      skip_kinetic_energies(parts[kKinetic]);
      skip_energy_sums(parts[kEnergies]);
      if (parts[kPull] != 0) skip_pull_sums();
      read_outputs();
    }
    in_.bytes(std::max<std::size_t>(in_.left(), 4) - 4);
    if (in_.integer() != kLastWord)
      throw InputError(in_.file(), "the file lacks its last word; it is truncated or damaged, so use the previous one");
    check_configuration(cpt_.state, in_.file());
    return std::move(cpt_);
  }

 private:
  void read_version() {
    in_.skip_integers(1);
    const std::string_view program = in_.xdr_text();
    cpt_.is_tesseras = program.starts_with(kOwnMark);
    for (int text = 0; text < 5; ++text) in_.xdr_text();  // who built and ran it, and when
    if (const int version = in_.integer(); version < kOldestVersion || version > kNewestVersion) {
      throw InputError(in_.file(), fmt::format("this .cpt of {} has version {}, which is too {}; versions {} to {} are "
                                               "read, as GROMACS 2022 to 2026 write them",
                                               excerpt(program), version, version < kOldestVersion ? "old" : "new",
                                               kOldestVersion, kNewestVersion));
    }
  }

  std::vector<int> read_header() {
    cpt_.has_double_outputs = in_.integer() != 0 && !cpt_.is_tesseras;
    in_.xdr_text();  // the host
    atoms_ = in_.index(kMaxAtoms + 1);
    in_.skip_integers(5);  // the numbers of baths, chains and lambdas, and the integrator
    cpt_.part = in_.index(std::numeric_limits<int>::max());
    cpt_.step = in_.long_integer();
    if (cpt_.step < 0 || cpt_.step > std::int64_t{1} << 60) in_.damaged("the step is out of range");
    cpt_.time = in_.real(sizeof(double));
    in_.skip_integers(5);  // the ranks
    return in_.integers(kParts);
  }

  // Returns the number of values.
  std::size_t begin_entry() {
    const std::size_t count = in_.count(4);
    in_.set_real_size(in_.index(kDouble + 1) == kDouble ? sizeof(double) : sizeof(float));
    return count;
  }

  void skip_entry() { in_.skip_reals(begin_entry()); }

  void begin_vectors(std::size_t count) {
    if (begin_entry() != 3 * count) in_.damaged("the state does not fit the atoms");
  }

  void read_state(unsigned entries) {
    State& state = cpt_.state;
    for (unsigned entry = 0; entry < 32; ++entry) {
      if ((entries >> entry & 1U) == 0) continue;
      if (entry == kBox) {
        begin_vectors(3);
        state.box = in_.box();
      } else if (entry == kPositions || entry == kVelocities) {
        begin_vectors(atoms_);
        (entry == kPositions ? state.positions : state.velocities) = in_.vectors(atoms_);
      } else {
        skip_entry();
      }
    }
    if (state.positions.empty()) in_.damaged("it has no positions");
  }

  void skip_kinetic_energies(unsigned entries) {
    constexpr std::string_view kLayout = "eMeeMMeeee";  // an entry, or one after its number of matrices
    for (unsigned entry = 0; entry < kLayout.size(); ++entry) {
      if ((entries >> entry & 1U) == 0) continue;
      if (kLayout[entry] == 'M') in_.skip_integers(1);
      skip_entry();
    }
  }

  void skip_energy_sums(unsigned entries) {
    constexpr std::string_view kLayout = "eeeLeLLL";  // an entry, or a bare long integer
    for (unsigned entry = 0; entry < kLayout.size(); ++entry) {
      if ((entries >> entry & 1U) == 0) continue;
      kLayout[entry] == 'e' ? skip_entry() : in_.skip_integers(2);
    }
  }

  // Those of pull-xout-average and pull-fout-average. Each number is an entry.
  void skip_pull_sums() {
    constexpr std::size_t kPerCoordinate = 15;
    constexpr std::size_t kPerGroup = 3;
    const std::size_t coordinates = in_.count(4);
    const std::size_t groups = in_.count(4);
    const int summed_values = in_.integer();
    const int summed_forces = in_.integer();
    if (summed_values <= 0 && summed_forces <= 0) return;
    for (std::size_t entry = 0; entry < kPerCoordinate * coordinates + kPerGroup * groups; ++entry) skip_entry();
  }

  void read_outputs() {
    cpt_.outputs.resize(in_.count(4 * kDigestBytes));
    for (CptOutput& output : cpt_.outputs) {
      output.name = in_.xdr_text();
      output.length = in_.long_integer();
      in_.skip_integers(1);  // how many bytes the digest covers
      for (const int byte : in_.integers(kDigestBytes)) output.digest += static_cast<char>(byte);
    }
  }

  BinaryInput in_;
  std::size_t atoms_ = 0;
  Cpt cpt_;
};

}  // namespace

Cpt read_cpt(const std::filesystem::path& path) {
  expect_kind(path, FileKind::kCpt, "give the checkpoint of a run");
  return CptReader(path).read();
}

bool is_tesseras_cpt(const std::filesystem::path& path) {
  constexpr std::size_t kMarkAt = 8;
  const std::string head = head_of(path, kMarkAt + kOwnMark.size());
  return head.starts_with(kCptMagic) && head.ends_with(kOwnMark);
}

}  // namespace tessera
