#include "formats/amber/prmtop.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <set>
#include <tuple>
#include <utility>

#include "formats/amber/prmtop_sections.hpp"
#include "formats/amber/prmtop_terms.hpp"
#include "formats/amber/units.hpp"
#include "formats/input_faults.hpp"
#include "formats/lj_table.hpp"
#include "formats/text.hpp"

namespace tessera::amber {
namespace {

// In kcal A / (mol e^2). A file's charges are multiplied by the root.
constexpr double kAmberCoulombConstant = 18.2223 * 18.2223;
constexpr double kCharmmCoulombConstant = 332.0716;

// How the flags of such sections start, and what they are for.
constexpr std::array<std::pair<std::string_view, std::string_view>, 9> kUnsupportedSections{{
    {"AMOEBA_", "the AMOEBA force field"},
    {"POL_GAUSS_", "polarisable Gaussian multipoles"},
    {"DRUDE_", "Drude oscillators"},
    {"LES_", "locally enhanced sampling"},
    {"PERT_", "a perturbed topology"},
    {"CAP_INFO", "a solvent cap"},
    {"VIRTUAL_SITE_", "custom extra points"},
    {"EXPVDWMODEL_", "exponential repulsion"},
    {"LENNARD_JONES_D", "12-6-4 terms on pairs of atoms"},
}};

bool any_nonzero(const std::vector<double>& values) {
  return std::ranges::any_of(values, [](double value) { return value != 0; });
}

void refuse_unsupported(const PrmtopSections& file) {
  InputFaults faults;
  std::set<std::string_view> features;
  const auto refuse = [&](std::string_view flag, std::string_view feature) {
    if (features.insert(feature).second)
      faults.add({file.where(flag), fmt::format("{} asks for {}, which this version lacks", flag, feature)});
  };
  for (const std::string_view flag : file.flags()) {
    for (const auto& [start, feature] : kUnsupportedSections) {
      if (flag.starts_with(start)) refuse(flag, feature);
    }
  }
  if (file.has("IPOL") && file.integers("IPOL", 1).front() != 0) refuse("IPOL", "polarisation");
  faults.throw_if_any();
}

PrmtopCounts read_counts(const PrmtopSections& file) {
  constexpr std::size_t kLeastPointers = 30;
  const std::vector<int> pointers = file.integers("POINTERS", PrmtopSections::kAnyCount);
  if (pointers.size() < kLeastPointers) {
    file.fail("POINTERS", pointers.size(), fmt::format("has under {} values; is the file truncated?", kLeastPointers));
  }
  const auto at = [&](std::size_t index, int least = 0, int most = std::numeric_limits<int>::max()) {
    if (pointers[index] < least || pointers[index] > most) {
      file.fail("POINTERS", index,
                fmt::format("has {} as value {}, which must be from {} to {}; check the file", pointers[index],
                            index + 1, least, most));
    }
    return static_cast<std::size_t>(pointers[index]);
  };
  return {.atoms = at(0, 1, kMaxAtoms),
          .lj_types = at(1, 1, kMaxLennardJonesTypes),
          .residues = at(11, 1),
          .exclusions = at(10),
          .hydrogen_bonds = at(2),
          .heavy_bonds = at(12),
          .hydrogen_angles = at(4),
          .heavy_angles = at(13),
          .hydrogen_torsions = at(6),
          .heavy_torsions = at(14),
          .bond_types = at(15),
          .angle_types = at(16),
          .torsion_types = at(17),
          .ten_twelve_types = at(19),
          .box_kind = at(27)};
}

// Sections that we have no use for come before optional ones such as CMAP, so a cut in one of them could lose energy.
void check_ending(const PrmtopSections& file, const PrmtopCounts& counts) {
  const std::string_view flag = file.last_flag();
  if (flag == "TREE_CHAIN_CLASSIFICATION") std::ignore = file.names(flag, counts.atoms);
  if (lists_word("JOIN_ARRAY IROTAT RADII SCREEN", flag)) std::ignore = file.reals(flag, counts.atoms);
  if (flag == "SOLVENT_POINTERS") std::ignore = file.integers(flag, 3);
  if (flag == "BOX_DIMENSIONS") std::ignore = file.reals(flag, 4);
  if (flag == "ATOMS_PER_MOLECULE") std::ignore = file.integers(flag, file.integers("SOLVENT_POINTERS", 3)[1]);
}

std::vector<PrmtopAtom> read_atoms(const PrmtopSections& file, const PrmtopCounts& counts, double charge_unit) {
  const auto names = file.names("ATOM_NAME", counts.atoms);
  const auto types = file.names("AMBER_ATOM_TYPE", counts.atoms);
  const auto lj_types = file.integers("ATOM_TYPE_INDEX", counts.atoms);
  const auto charges = file.reals("CHARGE", counts.atoms);
  const auto masses = file.reals("MASS", counts.atoms);
  // Only group input looks at the tree, and not every writer fills it in.
  constexpr std::string_view kTree = "TREE_CHAIN_CLASSIFICATION";
  auto trees = file.has(kTree) ? file.names(kTree, PrmtopSections::kAnyCount) : std::vector<std::string_view>();
  trees.resize(counts.atoms);

  std::vector<PrmtopAtom> atoms(counts.atoms);
  for (std::size_t i = 0; i < atoms.size(); ++i) {
    if (lj_types[i] < 1 || std::size_t(lj_types[i]) > counts.lj_types) {
      file.fail("ATOM_TYPE_INDEX", i,
                fmt::format("refers to type {} of {}; write the file again", lj_types[i], counts.lj_types));
    }
    if (masses[i] < 0) file.fail("MASS", i, fmt::format("is negative for atom {}; correct it", i + 1));
    atoms[i] = {.name = std::string(names[i]),
                .type = std::string(types[i]),
                .tree = std::string(trees[i]),
                .lj_type = lj_types[i] - 1,
                .charge = charges[i] / charge_unit,
                .mass = types[i] == "EP" ? 0 : masses[i]};
  }
  return atoms;
}

void read_residues(const PrmtopSections& file, const PrmtopCounts& counts, Prmtop& prmtop) {
  const auto names = file.names("RESIDUE_LABEL", counts.residues);
  prmtop.residue_names.assign(names.begin(), names.end());
  std::vector<int> starts = file.integers("RESIDUE_POINTER", counts.residues);
  const int end = static_cast<int>(counts.atoms) + 1;
  starts.push_back(end);
  for (int residue = 0; residue < std::ssize(names); ++residue) {
    if (starts.front() != 1 || starts[residue + 1] <= starts[residue] || starts[residue + 1] > end) {
      file.fail("RESIDUE_POINTER", residue, "must start at 1 and rise within the atoms; write the file again");
    }
    for (int atom = starts[residue]; atom < starts[residue + 1]; ++atom) prmtop.atoms[atom - 1].residue = residue;
  }
}

// Charges are rounded in the file. As sander does, this takes a small sum for an error, and shares it out.
void remove_residual_charge(std::vector<PrmtopAtom>& atoms) {
  constexpr double kLargestResidual = 0.01;
  double total = 0;
  for (const PrmtopAtom& atom : atoms) total += atom.charge;
  if (std::abs(total) >= kLargestResidual) return;
  for (PrmtopAtom& atom : atoms) atom.charge -= total / static_cast<double>(atoms.size());
}

void refuse_ten_twelve_terms(const PrmtopSections& file, const PrmtopCounts& counts) {
  for (const std::string_view flag : {"HBOND_ACOEF", "HBOND_BCOEF"}) {
    if (counts.ten_twelve_types > 0 && any_nonzero(file.reals(flag, counts.ten_twelve_types))) {
      file.fail(flag, 0, "has 10-12 hydrogen-bond terms, which this version lacks");
    }
  }
}

// A negative index points to 10-12 terms, which are all zero.
LennardJonesTable read_lj_table(const PrmtopSections& file, const std::string& prefix, std::size_t types) {
  const double sixth_power = std::pow(kAngstrom, 6);
  const std::vector<int> indices = file.integers("NONBONDED_PARM_INDEX", types * types);
  const std::vector<double> a = file.reals(prefix + "ACOEF", types * (types + 1) / 2);
  const std::vector<double> b = file.reals(prefix + "BCOEF", a.size());
  LennardJonesTable table{static_cast<int>(types), std::vector<LennardJones>(indices.size())};
  for (std::size_t pair = 0; pair < indices.size(); ++pair) {
    const int index = indices[pair];
    if (index == 0 || index > std::ssize(a) || index != indices[pair % types * types + pair / types]) {
      file.fail("NONBONDED_PARM_INDEX", pair,
                fmt::format("has {}, but must be symmetric and point to one of {} pairs; "
                            "write the file again",
                            index, a.size()));
    }
    if (index < 0) continue;
    table.pairs[pair] = {b[index - 1] * kKilocalorie * sixth_power,
                         a[index - 1] * kKilocalorie * sixth_power * sixth_power};
  }
  return table;
}

// Empty if all are zero. The indices have been checked.
std::vector<double> read_c4_table(const PrmtopSections& file, std::size_t types) {
  constexpr std::string_view kFlag = "LENNARD_JONES_CCOEF";
  if (!file.has(kFlag) || !any_nonzero(file.reals(kFlag, PrmtopSections::kAnyCount))) return {};
  const std::vector<double> c4 = file.reals(kFlag, types * (types + 1) / 2);
  std::vector<double> table;
  for (const int index : file.integers("NONBONDED_PARM_INDEX", types * types))
    table.push_back(index > 0 ? c4[index - 1] * kKilocalorie * std::pow(kAngstrom, 4) : 0);
  return table;
}

}  // namespace

Prmtop read_prmtop(const std::filesystem::path& path) {
  const PrmtopSections file(path);
  refuse_unsupported(file);
  const PrmtopCounts counts = read_counts(file);
  check_ending(file, counts);
  const bool is_chamber = file.has("CTITLE") || file.has("CHARMM_UREY_BRADLEY_COUNT");
  const double coulomb_constant = is_chamber ? kCharmmCoulombConstant : kAmberCoulombConstant;

  Prmtop prmtop;
  for (const std::string_view flag : {"TITLE", "CTITLE"}) {
    if (file.has(flag)) prmtop.title = file.first_line(flag);
  }
  prmtop.coulomb_constant = coulomb_constant * kKilocalorie * kAngstrom;
  prmtop.box_shape = counts.box_kind == 0   ? BoxShape::kNone
                     : counts.box_kind == 1 ? BoxShape::kRectangular
                                            : BoxShape::kOblique;
  prmtop.is_octahedron = counts.box_kind == 2;
  prmtop.is_chamber = is_chamber;
  if (constexpr std::string_view kSizes = "ATOMS_PER_MOLECULE"; file.has(kSizes))
    prmtop.molecule_sizes = file.integers(kSizes, PrmtopSections::kAnyCount);
  prmtop.atoms = read_atoms(file, counts, std::sqrt(coulomb_constant));
  remove_residual_charge(prmtop.atoms);
  read_residues(file, counts, prmtop);

  refuse_ten_twelve_terms(file, counts);
  prmtop.lj = read_lj_table(file, "LENNARD_JONES_", counts.lj_types);
  const bool has_own_lj14 = is_chamber || file.has("LENNARD_JONES_14_ACOEF");
  prmtop.lj14 = has_own_lj14 ? read_lj_table(file, "LENNARD_JONES_14_", counts.lj_types) : prmtop.lj;
  prmtop.lj.c4 = read_c4_table(file, counts.lj_types);

  read_terms(file, counts, prmtop);
  prmtop.bonds_given_at = file.where("BONDS_INC_HYDROGEN");
  prmtop.exclusions_given_at = file.where("EXCLUDED_ATOMS_LIST");
  return prmtop;
}

}  // namespace tessera::amber
