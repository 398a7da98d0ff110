"""LJ-PME, the fuller dispersion corrections, the other names for an Ewald sum, walls, and 12-6-4 ions."""

from dataclasses import replace

import numpy as np
import pytest

from against_mdrun import errors_against_mdrun, errors_against_one_cpu, write_inputs
from amber_files import KILOCALORIE, read_positions, write_positions, write_sample
from gromacs_files import read_gro, write_gro
from gromacs_tools import needs_gromacs
from harness import ONE_RANK, Layout, cpu_only, settings
from long_runs import WATER

MIXTURE = """
[ defaults ]
1 2
[ atomtypes ]
OW 16 0 A 0.315 0.64
HW 8 0 A 0 0
OX 16 0 A 0.29 0.9
HX 8 0 A 0.08 0.2
LOW 12 0 A 0.34 0.4
TOP 12 0 A 0.3 0.7
[ nonbond_params ]
OW OX 1 0.3 0.5
{molecules}
[ system ]
Two kinds of flexible water
[ molecules ]
SOL 95
ALT 30
"""
MOLECULE = """
[ moleculetype ]
{0} 2
[ atoms ]
1 O{1} 1 {0} OW 1 {2}
2 H{1} 1 {0} HW1 1 0.4
3 H{1} 1 {0} HW2 1 0.4
[ bonds ]
1 2 1 0.096 2e5
1 3 1 0.096 2e5
[ angles ]
2 1 3 1 104.5 400
"""
SHORT = {"rvdw": 0.7, "rcoulomb": 0.7, "rlist": 0.75}
USUAL_MESH = {"ewald-rtol": 1e-5, "fourierspacing": 0.12, "pme-order": 4}
NO_COULOMB_MESH = {"coulombtype": "reaction-field"}
LJ_PME = {"vdwtype": "PME"}
ARITHMETIC = LJ_PME | {"lj-pme-comb-rule": "Lorentz-Berthelot"}
WALLS = {"pbc": "xy", "nwall": 2, "wall-atomtype": "LOW TOP", "wall-density": "60 110", "ewald-geometry": "3dc"}
BAROSTAT = {"tcoupl": "v-rescale", "tc-grps": "System", "tau-t": 0.1, "ref-t": 300, "pcoupl": "c-rescale", "tau-p": 1}
BAROSTAT |= {"pcoupltype": "semiisotropic", "ref-p": "1 1", "compressibility": "4.5e-5 4.5e-5", "nstpcouple": 5}


def mixture(folder, keys, oxygen_charge=-0.8):
    """With room above and below, if the keys are for a slab."""
    start = read_gro(WATER.coordinates)
    labels = [label if i < 3 * 95 else label.replace("SOL", "ALT") for i, label in enumerate(start.labels)]
    start = replace(start, labels=labels, velocities=np.zeros_like(start.positions))
    if "ewald-geometry" in keys:
        start = replace(start, positions=start.positions + np.array([0, 0, 0.3]), box=start.box + np.diag([0, 0, 0.6]))
    molecules = MOLECULE.format("SOL", "W", -0.8) + MOLECULE.format("ALT", "X", oxygen_charge)
    coordinates = write_gro(folder / "conf.gro", start)
    return write_inputs(folder, MIXTURE.format(molecules=molecules), coordinates, SHORT | keys)


CASES = {
    "geometric": LJ_PME | {"ewald-rtol-lj": 1e-5, "DispCorr": "EnerPres", "energygrps": "SOL ALT"},
    "arithmetic": ARITHMETIC | {"ewald-rtol-lj": 1e-5, "vdw-modifier": "None"},
    "repulsion": NO_COULOMB_MESH | {"DispCorr": "AllEnerPres"},
    "switched repulsion": NO_COULOMB_MESH
    | {"DispCorr": "AllEnerPres", "vdw-modifier": "Force-switch", "rvdw-switch": 0.5},
    "repulsion's energy": NO_COULOMB_MESH
    | {"DispCorr": "AllEner", "vdw-modifier": "Potential-switch", "rvdw-switch": 0.5},
    "PME-Switch": {"coulombtype": "PME-Switch", "rcoulomb-switch": 0.67},
    "Ewald": {"coulombtype": "Ewald", "fourierspacing": 0.1},
    "9-3 walls": WALLS | LJ_PME | {"wall-r-linpot": 0.3, "wall-ewald-zfac": 2.5, "DispCorr": "EnerPres"},
    "10-4 walls": WALLS | NO_COULOMB_MESH | {"wall-type": "10-4", "energygrps": "ALT"},
    "12-6 walls": WALLS | NO_COULOMB_MESH | {"wall-type": "12-6"},
    "slab": {"ewald-geometry": "3dc"},
}


@needs_gromacs
@cpu_only
@pytest.mark.parametrize("case", CASES)
def test_the_terms_are_those_of_mdrun(tessera, case, assert_within):
    # One group's share of a mesh's short range is only estimated.
    unlike = ["Coul-SR:rest-rest", "LJ-SR:rest-rest"] if case == "9-3 walls" else []
    assert_within(errors_against_mdrun(tessera, mixture(tessera.folder, CASES[case]), unlike))


@needs_gromacs
@cpu_only
def test_a_charged_slab_is_that_of_mdrun(tessera, assert_within):
    """GROMACS has the wrong virial for the background, and spreads that over the box in place of the Ewald cell."""
    inputs = mixture(tessera.folder, WALLS | {"wall-ewald-zfac": 2}, oxygen_charge=-0.75)
    charge, beta, volume = 1.5, 4.05224 / 0.7, np.linalg.det(read_gro(inputs.coordinates).box)
    excess = -138.935458 * np.pi * (charge / beta) ** 2 / 2 * (1 / volume - 1 / (2 * volume))
    unlike = ["Vir-XX", "Vir-YY", "Vir-ZZ", "Coul-SR:rest-rest"]
    assert_within(errors_against_mdrun(tessera, inputs, unlike, coulomb_excess=excess))


@pytest.mark.parametrize(
    ("keys", "layout"),
    [
        (ARITHMETIC | USUAL_MESH, Layout(2, 1)),
        (WALLS | LJ_PME | {"ewald-rtol-lj": 1e-5}, Layout(3, exchange="slabs")),
        (WALLS | LJ_PME | USUAL_MESH | NO_COULOMB_MESH, Layout(2, grid="1x1x2")),
    ],
    ids=["arithmetic", "fine", "walls"],
)
def test_any_device_and_layout_agrees(tessera, keys, layout, assert_within):
    assert_within(errors_against_one_cpu(tessera, mixture(tessera.folder, keys), layout))


@pytest.mark.parametrize("keys", [LJ_PME, ARITHMETIC], ids=["geometric", "arithmetic"])
def test_the_usual_mesh_of_lj_pme_is_close_to_a_fine_one(tessera, keys, assert_within):
    """The limits are those of the validation set for usual settings."""
    fine = tessera.energy(mixture(tessera.folder, keys | NO_COULOMB_MESH))
    usual = tessera.energy(mixture(tessera.folder, keys | NO_COULOMB_MESH | USUAL_MESH))
    assert_within(
        {
            "energy": (abs(usual.energies["lj"] - fine.energies["lj"]), 0.1),
            "force rms": (np.linalg.norm(usual.forces - fine.forces) / np.linalg.norm(fine.forces), 1e-3),
            "virial": (np.abs(usual.virial - fine.virial).max(), 10),
        }
    )


def test_an_exclusion_holds_beyond_the_cutoff_of_lj_pme(tessera):
    """Two excluded atoms then feel only their images, which are far off and hardly change."""
    topology = MIXTURE[: MIXTURE.index("{")] + "[ moleculetype ]\nTwo 0\n[ atoms ]\n1 OW 1 A A 1\n2 OX 1 A B 2\n"
    topology += "[ exclusions ]\n1 2\n[ system ]\nTwo\n[ molecules ]\nTwo 1\n"

    def energy(distance):
        atoms = [f"    1A    {name:>5}{i + 1:5}{i * distance:8.3f}   1.000   1.000\n" for i, name in enumerate("AB")]
        (tessera.folder / "conf.gro").write_text(f"Two\n2\n{''.join(atoms)}4 4 4\n")
        keys = SHORT | LJ_PME | NO_COULOMB_MESH | {"fourierspacing": 0.06}
        return tessera.energy(write_inputs(tessera.folder, topology, tessera.folder / "conf.gro", keys)).energies["lj"]

    assert energy(0.71) == pytest.approx(energy(0.69), abs=1e-3)  # the pair itself would have -0.02


@pytest.mark.parametrize("layout", [ONE_RANK, Layout(2)], ids=str)
def test_a_run_between_moving_walls_goes_on_with_the_same_bits(tessera, layout):
    steps = {"nsteps": 40, "dt": 0.0002, "nstenergy": 10, "nstcalcenergy": 10, "nstfout": 0, "comm-mode": "Linear"}
    steps |= {"gen-vel": "yes", "continuation": "no"}  # from rest, the first rescaling is too large for `conserved`
    inputs = mixture(tessera.folder, WALLS | ARITHMETIC | USUAL_MESH | BAROSTAT | steps)
    unbroken = tessera.run(inputs, layout=layout, name="unbroken")
    tessera.run(inputs, "--steps", 20, layout=layout)
    resumed = tessera.run(inputs, layout=layout)
    assert resumed.text("energy.csv") == unbroken.text("energy.csv")

    table, end = unbroken.table(), read_gro(unbroken.file("gro"))
    assert np.ptp(table["volume"]) > 0
    assert table["volume"][-1] == pytest.approx(np.linalg.det(end.box), rel=1e-3)
    assert np.ptp(table["conserved"]) < 0.02 * np.ptp(table["potential"])


@cpu_only
def test_an_atom_beyond_a_soft_wall_is_written_there(tessera):
    inputs = mixture(tessera.folder, WALLS | NO_COULOMB_MESH | {"wall-r-linpot": 0.3})
    start = read_gro(inputs.coordinates)
    write_gro(inputs.coordinates, replace(start, positions=start.positions - [0, 0, 0.5]))
    written = read_gro(tessera.run(inputs).file("gro"))
    np.testing.assert_allclose(written.positions[:, 2], start.positions[:, 2] - 0.5, atol=1e-3)

    result = tessera.attempt("energy", inputs, *settings(wall_r_linpot=-1))
    assert result.returncode == 2
    assert "is not between the walls" in result.stderr


@cpu_only
@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (WALLS | {"nwall": 1}, "nwall = 1 is not supported"),
        (WALLS | {"nwall": 0}, "pbc = xy is not supported by this version without two walls"),
        (WALLS | {"pbc": "xyz"}, "nwall = 2 needs pbc = xy"),
        (WALLS | {"wall-type": "table"}, "wall-type = table is not supported"),
        (WALLS | {"wall-atomtype": "LOW"}, "name an atom type for each wall"),
        (WALLS | {"wall-atomtype": "LOW UP"}, "atom type 'UP' is unknown"),
        (WALLS | {"wall-density": 60}, "give a positive number for each wall"),
        (WALLS | {"wall-ewald-zfac": 1.5}, "wall-ewald-zfac = 1.5 is out of range"),
        (LJ_PME | {"rvdw": 0.6}, "rvdw = 0.6 differs from rcoulomb"),
        (LJ_PME | {"vdw-modifier": "Force-switch", "rvdw-switch": 0.5}, "does not go with vdwtype = PME"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_mistakes_are_named(tessera, keys, message):
    result = tessera.attempt("energy", mixture(tessera.folder, keys))
    assert (result.returncode, message in result.stderr) == (2, True), result.stderr


def test_an_ion_induces_a_dipole(tessera):
    """Of the pairs that have a C4, all are excluded or out of range but the ion and one oxygen, 3 A apart."""
    inputs = write_sample(tessera.folder, "cut=9")
    positions = read_positions(inputs.coordinates)
    positions[9] = positions[5] + [0, 0, 3]
    write_positions(inputs.coordinates, positions)
    section = "".join(f"{c4:16.8E}\n" for c4 in (0, 100, 0, 0, 0, 0))
    inputs.topology.write_text(f"{inputs.topology.read_text()}%FLAG LENNARD_JONES_CCOEF\n%FORMAT(1E16.8)\n{section}")
    gain = tessera.energy(inputs).energies["lj"] - tessera.energy(inputs, *settings(lj1264=0)).energies["lj"]
    assert gain == pytest.approx(-100 * KILOCALORIE / 3**4, rel=1e-4)
