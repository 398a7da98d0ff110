// A small set of GROMACS inputs in a temporary folder, for tests to edit and read.
#pragma once

#include <optional>

#include "folder_case.hpp"

namespace tessera {

inline constexpr std::string_view kTopology = R"([ defaults ]
1 2 yes 0.5 0.8
[ atomtypes ]
CT 12.0  0.1 A 0.3 0.4
N  14.0 -0.3 A 0.4 0.9
H   1.0  0.2 A 0.1 0.0
OW 16.0 -0.8 A 0.5 1.6
HW  1.0  0.4 A 0.2 0.0
; more types
[ bondtypes ]
N  H  1 0.10 4000
N  CT 1 0.14 3000
CT CT 1 0.15 2000
[ angletypes ]
CT N H 1 120 400
[ dihedraltypes ]
X N CT X 9 0 1.5 3
; more dihedral types
[ moleculetype ]
Peptide 3
[ atoms ]
1 H  7 GLY H  1  0.25  1.5
2 N  7 GLY N  1 -0.25 14.5
3 CT 7 GLY CA 1  0.5  12.5
4 CT 8 ALA C  2 -0.5  12.5
5 CT 8 ALA CB 2 -1.0  12.5
[ bonds ]
1 2 1
2 3 1
3 4 1
4 5 1
[ pairs ]
2 5 1
[ angles ]
1 2 3 1
[ dihedrals ]
1 2 3 4 9
; more terms
[ moleculetype ]
Water 2
[ atoms ]
1 OW 1 SOL OW  1
2 HW 1 SOL HW1 1
3 HW 1 SOL HW2 1
[ settles ]
1 1 0.1 0.16
[ exclusions ]
1 2 3
2 3
[ moleculetype ]
Sodium 1
[ atoms ]
1 N 1 NA NA 1 1.0 23.0
; more molecules
[ system ]
A small case
[ molecules ]
Peptide 1
Water 2
Sodium 1
)";

inline constexpr std::string_view kConfiguration = R"(A small case
   12
    7GLY      H    1   0.100   0.200   0.300
    7GLY      N    2   0.200   0.200   0.300
    7GLY     CA    3   0.300   0.300   0.300
    8ALA      C    4   0.400   0.300   0.400
    8ALA     CB    5   0.500   0.400   0.400
    9SOL     OW    6   1.000   1.000   1.000
    9SOL    HW1    7   1.100   1.000   1.000
    9SOL    HW2    8   0.972   1.096   1.000
   10SOL     OW    9   2.000   2.000   2.000
   10SOL    HW1   10   2.100   2.000   2.000
   10SOL    HW2   11   1.972   2.096   2.000
   11NA      NA   12   2.500  -0.500   1.500
   3.00000   4.00000   5.00000
)";

class InputCase : public FolderCase {
 public:
  [[nodiscard]] Inputs read() const override {
    write("a.top", top);
    write("a.gro", gro);
    write("a.mdp", mdp);
    InputFiles files{folder / "a.top", folder / "a.gro", folder / "a.mdp", {}, {}, overrides};
    if (ndx) {
      write("a.ndx", *ndx);
      files.index = folder / "a.ndx";
    }
    if (restraint_gro) {
      write("r.gro", *restraint_gro);
      files.restraint_coordinates = folder / "r.gro";
    }
    return read_inputs(files, purpose);
  }

  void add_types(std::string_view text) { insert_before("; more types", text); }
  void add_dihedral_types(std::string_view text) { insert_before("; more dihedral types", text); }
  void add_terms(std::string_view text) { insert_before("; more terms", text); }
  void insert_before(std::string_view mark, std::string_view text) {
    replace(top, mark, fmt::format("{}\n{}", text, mark));
  }

  [[nodiscard]] MoleculeType peptide() const { return read().system.molecule_types[0]; }

  std::string top{kTopology};
  std::string gro{kConfiguration};
  std::string mdp = "coulombtype = PME\n";
  std::optional<std::string> ndx;
  std::optional<std::string> restraint_gro;
};

}  // namespace tessera
