#include "formats/amber/prmtop_terms.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>
#include <span>

#include "formats/amber/units.hpp"

namespace tessera::amber {
namespace {

constexpr int kMaxPeriodicity = 12;
constexpr int kMinCmapSize = 3;
constexpr int kMaxCmapSize = 360;

// AMBER's own lists give an atom as the offset of its x coordinate; CHAMBER's and CMAP's count atoms from 1.
enum class Numbering { kOffsets, kFromOne };

class TermReader {
 public:
  TermReader(const PrmtopSections& file, const PrmtopCounts& counts, Prmtop& prmtop)
      : file_(file), counts_(counts), prmtop_(prmtop), terms_(prmtop.terms), types_(prmtop.types) {}

  void read_bonds_and_angles() {
    types_.bonds = springs("BOND_EQUIL_VALUE", "BOND_FORCE_CONSTANT", counts_.bond_types, kAngstrom);
    add("BONDS_INC_HYDROGEN", counts_.hydrogen_bonds, counts_.bond_types, terms_.hydrogen_bonds);
    add("BONDS_WITHOUT_HYDROGEN", counts_.heavy_bonds, counts_.bond_types, terms_.heavy_bonds);
    types_.angles = springs("ANGLE_EQUIL_VALUE", "ANGLE_FORCE_CONSTANT", counts_.angle_types, 1);
    add("ANGLES_INC_HYDROGEN", counts_.hydrogen_angles, counts_.angle_types, terms_.angles);
    add("ANGLES_WITHOUT_HYDROGEN", counts_.heavy_angles, counts_.angle_types, terms_.angles);
  }

  void read_torsions() {
    read_torsion_types();
    add_torsions("DIHEDRALS_INC_HYDROGEN", counts_.hydrogen_torsions);
    add_torsions("DIHEDRALS_WITHOUT_HYDROGEN", counts_.heavy_torsions);
  }

  void read_urey_bradleys() {
    if (!file_.has("CHARMM_UREY_BRADLEY_COUNT") && !file_.has("CHARMM_UREY_BRADLEY")) return;
    const std::size_t types = count("CHARMM_UREY_BRADLEY_COUNT", 1);
    types_.urey_bradleys =
        springs("CHARMM_UREY_BRADLEY_EQUIL_VALUE", "CHARMM_UREY_BRADLEY_FORCE_CONSTANT", types, kAngstrom);
    add("CHARMM_UREY_BRADLEY", count("CHARMM_UREY_BRADLEY_COUNT"), types, terms_.urey_bradleys, Numbering::kFromOne);
  }

  void read_impropers() {
    if (!file_.has("CHARMM_NUM_IMPROPERS") && !file_.has("CHARMM_IMPROPERS")) return;
    const std::size_t types = count("CHARMM_NUM_IMPR_TYPES");
    types_.impropers = springs("CHARMM_IMPROPER_PHASE", "CHARMM_IMPROPER_FORCE_CONSTANT", types, 1);
    // Old files have degrees here, which show by their size.
    const auto is_beyond_a_turn = [](const Harmonic& type) { return std::abs(type.rest) > 2 * std::numbers::pi; };
    if (std::ranges::any_of(types_.impropers, is_beyond_a_turn)) {
      for (Harmonic& type : types_.impropers) type.rest *= kDegree;
    }
    add("CHARMM_IMPROPERS", count("CHARMM_NUM_IMPROPERS"), types, terms_.impropers, Numbering::kFromOne);
  }

  void read_cmaps() {
    const auto is_used = [&](std::string_view prefix) {
      return std::ranges::any_of(file_.flags(), [&](std::string_view flag) { return flag.starts_with(prefix); });
    };
    const std::string prefix = is_used("CHARMM_CMAP_") ? "CHARMM_CMAP_" : "CMAP_";
    if (!is_used(prefix)) return;
    for (const int size : file_.integers(prefix + "RESOLUTION", count(prefix + "COUNT", 1))) {
      if (size < kMinCmapSize || size > kMaxCmapSize) {
        file_.fail(prefix + "RESOLUTION", types_.cmaps.size(),
                   fmt::format("has {}; use grids of {} to {} points a side", size, kMinCmapSize, kMaxCmapSize));
      }
      const std::string flag = fmt::format("{}PARAMETER_{:02}", prefix, types_.cmaps.size() + 1);
      types_.cmaps.push_back({size, file_.reals(flag, std::size_t(size) * size)});
      for (double& energy : types_.cmaps.back().energies) energy *= kKilocalorie;
    }
    add(prefix + "INDEX", count(prefix + "COUNT"), types_.cmaps.size(), terms_.cmaps, Numbering::kFromOne);
  }

  void read_exclusions() {
    const std::vector<int> lengths = file_.integers("NUMBER_EXCLUDED_ATOMS", counts_.atoms);
    const std::vector<int> list = file_.integers("EXCLUDED_ATOMS_LIST", counts_.exclusions);
    std::size_t next = 0;
    for (int atom = 0; atom < std::ssize(lengths); ++atom) {
      const std::size_t end = next + lengths[atom];
      if (lengths[atom] < 0 || end > list.size() || (atom + 1 == std::ssize(lengths) && end < list.size())) {
        file_.fail("NUMBER_EXCLUDED_ATOMS", atom,
                   fmt::format("does not add up to the {} entries of the list; write the file again", list.size()));
      }
      for (; next < end; ++next) {
        if (list[next] == 0) continue;  // stands for an empty list
        const int other = atom_at("EXCLUDED_ATOMS_LIST", list, next, Numbering::kFromOne);
        if (other != atom) terms_.exclusions.push_back({{atom, other}, 0});
      }
    }
  }

 private:
  [[nodiscard]] std::size_t count(std::string_view flag, std::size_t index = 0) const {
    const std::vector<int> values = file_.integers(flag, PrmtopSections::kAnyCount);
    if (index >= values.size() || values[index] < 0) file_.fail(flag, index, "lacks a count; write the file again");
    return values[index];
  }

  [[nodiscard]] std::vector<Harmonic> springs(std::string_view rest_flag, std::string_view stiffness_flag,
                                              std::size_t types, double unit) const {
    const std::vector<double> rests = file_.reals(rest_flag, types);
    const std::vector<double> stiffnesses = file_.reals(stiffness_flag, types);
    std::vector<Harmonic> springs(types);
    for (std::size_t i = 0; i < types; ++i)
      springs[i] = {rests[i] * unit, stiffnesses[i] * kAngleStiffness / (unit * unit)};
    return springs;
  }

  [[nodiscard]] int atom_at(std::string_view flag, std::span<const int> values, std::size_t index,
                            Numbering numbering) const {
    const int value = values[index];
    const int atom = numbering == Numbering::kFromOne ? value - 1 : value % 3 == 0 ? std::abs(value) / 3 : -1;
    if (atom < 0 || std::size_t(atom) >= counts_.atoms) {
      file_.fail(
          flag, index,
          fmt::format("has {}, which stands for none of the {} atoms; write the file again", value, counts_.atoms));
    }
    return atom;
  }

  template <int N>
  [[nodiscard]] Listed<N> term_at(std::string_view flag, std::span<const int> values, std::size_t first,
                                  std::size_t types, Numbering numbering) const {
    Listed<N> term{{}, values[first + N] - 1};
    for (int i = 0; i < N; ++i) {
      term.atoms[i] = atom_at(flag, values, first + i, numbering);
      if (std::count(term.atoms.begin(), term.atoms.begin() + i, term.atoms[i]) > 0) {
        file_.fail(flag, first + i,
                   fmt::format("has atom {} twice in one term; write the file again", term.atoms[i] + 1));
      }
    }
    if (term.parameters < 0 || std::size_t(term.parameters) >= types) {
      file_.fail(flag, first + N,
                 fmt::format("refers to type {} of {}; write the file again", term.parameters + 1, types));
    }
    return term;
  }

  template <int N>
  void add(std::string_view flag, std::size_t count, std::size_t types, std::vector<Listed<N>>& terms,
           Numbering numbering = Numbering::kOffsets) const {
    const std::vector<int> values = file_.integers(flag, count * (N + 1));
    for (std::size_t first = 0; first < values.size(); first += N + 1) {
      terms.push_back(term_at<N>(flag, values, first, types, numbering));
    }
  }

  void add_torsions(std::string_view flag, std::size_t count) {
    constexpr std::size_t kEntries = 5;
    const std::vector<int> values = file_.integers(flag, count * kEntries);
    for (std::size_t first = 0; first < values.size(); first += kEntries) {
      const Listed<4> torsion = term_at<4>(flag, values, first, counts_.torsion_types, Numbering::kOffsets);
      if (types_.torsions[torsion.parameters].amplitude != 0) terms_.torsions.push_back(torsion);
      const AtomPair ends{torsion.atoms.front(), torsion.atoms.back()};
      prmtop_.torsion_ends.push_back(ends);
      if (values[first + 2] >= 0 && values[first + 3] >= 0) claim_pair(ends, torsion.parameters);
    }
  }

  // As in sander, the first torsion to claim a 1-4 pair scales it.
  void claim_pair(AtomPair atoms, int type) {
    if (claimed_pairs_.insert(std::minmax(atoms[0], atoms[1])).second) {
      terms_.pairs.push_back({atoms, type});
    } else {
      prmtop_.repeats_pairs = true;
    }
  }

  // The file has divisors, of which 0 drops the term.
  [[nodiscard]] std::vector<double> pair_scales(std::string_view flag, double usual_divisor) const {
    constexpr double kLeastDivisor = 1e-10;
    std::vector<double> scales =
        file_.has(flag) ? file_.reals(flag, counts_.torsion_types) : std::vector(counts_.torsion_types, usual_divisor);
    for (double& scale : scales) scale = std::abs(scale) < kLeastDivisor ? 0 : 1 / scale;
    return scales;
  }

  void read_torsion_types() {
    constexpr double kRoundedPi = 1e-3;  // tleap writes 3.141594, and sander takes that for pi
    const std::vector<double> amplitudes = file_.reals("DIHEDRAL_FORCE_CONSTANT", counts_.torsion_types);
    const std::vector<double> periodicities = file_.reals("DIHEDRAL_PERIODICITY", counts_.torsion_types);
    const std::vector<double> phases = file_.reals("DIHEDRAL_PHASE", counts_.torsion_types);
    const std::vector<double> charge_scales = pair_scales("SCEE_SCALE_FACTOR", 1.2);
    const std::vector<double> lj_scales = pair_scales("SCNB_SCALE_FACTOR", 2.0);
    for (std::size_t i = 0; i < counts_.torsion_types; ++i) {
      const double periodicity = std::abs(periodicities[i]);
      if (periodicity != std::round(periodicity) || periodicity > kMaxPeriodicity) {
        file_.fail("DIHEDRAL_PERIODICITY", i,
                   fmt::format("has {}; use whole numbers up to {}", periodicities[i], kMaxPeriodicity));
      }
      const double phase = std::abs(phases[i] - std::numbers::pi) <= kRoundedPi ? std::numbers::pi : phases[i];
      types_.torsions.push_back({phase, amplitudes[i] * kKilocalorie, static_cast<int>(periodicity)});
      types_.pairs.push_back({lj_scales[i], charge_scales[i]});
    }
  }

  const PrmtopSections& file_;
  const PrmtopCounts& counts_;
  Prmtop& prmtop_;
  PrmtopTerms& terms_;
  PrmtopTypes& types_;
  std::set<std::pair<int, int>> claimed_pairs_;
};

}  // namespace

void read_terms(const PrmtopSections& file, const PrmtopCounts& counts, Prmtop& prmtop) {
  TermReader reader(file, counts, prmtop);
  reader.read_bonds_and_angles();
  reader.read_torsions();
  reader.read_urey_bradleys();
  reader.read_impropers();
  reader.read_cmaps();
  reader.read_exclusions();
}

}  // namespace tessera::amber
