"""The .edr file against that of the gmx_d of this machine, for the same input."""

import re
import shutil
from dataclasses import replace

import numpy as np
import pytest

from gromacs_files import read_gro, write_gro
from gromacs_outputs import read_edr, read_trr
from harness import FOUR_BLOCKS, ONE_RANK, Inputs, cpu_only, settings
from live_gromacs import gmx, write_mdp
from long_runs import WATER

pytestmark = [cpu_only, pytest.mark.skipif(not shutil.which("gmx_d"), reason="needs gmx_d, from Debian's gromacs")]

COMMON = {
    "nsteps": 0,
    "dt": 0.001,
    "constraints": "h-bonds",
    "coulombtype": "PME",
    "rcoulomb": 0.7,
    "rvdw": 0.7,
    "ewald-rtol": 1e-7,
    "fourierspacing": 0.05,
    "pme-order": 6,
    "coulomb-modifier": "None",
    "verlet-buffer-tolerance": -1,
    "rlist": 0.75,
    "nstlist": 1,
    "comm-mode": "None",
    "lincs-order": 8,
    "lincs-iter": 4,
    "shake-tol": 1e-8,
}
BATHS = {"tc-grps": "protein Non-Protein", "ref-t": "300 300", "tau-t": "1 1"}
PISTON = {"ref-p": 100, "compressibility": 4.5e-5, "tau-p": 5}
SEMI_ISOTROPIC = {"pcoupltype": "semiisotropic", "ref-p": "1 400", "compressibility": "4.5e-5 4.5e-5", "tau-p": 5}
CASES = {
    "constant energy": {"DispCorr": "Ener", "constraint-algorithm": "shake", **BATHS},
    "constant pressure": {"tcoupl": "v-rescale", **BATHS, "pcoupl": "c-rescale", **PISTON, "DispCorr": "EnerPres"},
    "membrane": {
        "tcoupl": "nose-hoover",
        **BATHS,
        "print-nose-hoover-chain-variables": "yes",
        "pcoupl": "parrinello-rahman",
        **SEMI_ISOTROPIC,
        "energygrps": "protein",
    },
    "Langevin": {"integrator": "sd", **BATHS, "tau-t": "1e9 1e9"},
    "reaction field": {"coulombtype": "reaction-field", "coulomb-modifier": "Potential-shift", "constraints": "none"},
    "minimisation": {"integrator": "steep", "tcoupl": "v-rescale", **BATHS, "pcoupl": "c-rescale", **PISTON},
}
# By unit. The two programs' meshes differ.
TOLERANCES = {"kJ/mol": 0.5, "bar": 1, "bar nm": 2, "K": 0.02, "": 1e-6}

EVERY_FORM = """
[ moleculetype ]
Forms 3
[ atoms ]
1 HW 1 FRM A 1  0.9 12
2 HW 1 FRM B 1 -0.1 12
3 HW 1 FRM C 1  0.1 12
4 HW 1 FRM D 1 -0.2 12
5 HW 1 FRM E 1  0.3 12
[ bonds ]
1 2 1 0.12 2000
2 3 2 0.13 90000
3 4 5
4 5 1 0.16 3000
1 5 6 0.2 300
1 4 10 0.1 0.15 0.2 400
[ pairs ]
1 4 1 0.3 0.5
[ angles ]
1 2 3 1 100 30
2 3 4 2 110 40
3 4 5 5 120 50 0.2 600
[ dihedrals ]
1 2 3 4 9 10 3 2
1 2 3 4 4 180 5 2
2 3 4 5 3 1 2 3 4 5 6
1 3 4 5 5 2 3 4 5
1 2 4 5 2 20 7
[ dihedral_restraints ]
1 2 3 5 1 60 5 11
[ position_restraints ]
1 1 900 800 700
2 2 1 0.01 5000
[ system ]
"""


@pytest.fixture(scope="module")
def moving_peptide(example, tmp_path_factory):
    start = read_gro(example.coordinates)
    velocities = np.random.default_rng(1).normal(0, 0.5, start.positions.shape)
    path = tmp_path_factory.mktemp("moving") / "conf.gro"
    return replace(example, coordinates=write_gro(path, replace(start, velocities=velocities)))


def with_both(tessera, inputs, keys, layout=ONE_RANK):
    """Returns Tessera's run. GROMACS's files are ener.edr and so on."""
    inputs = replace(inputs, parameters=tessera.folder / "grompp.mdp")
    write_mdp(inputs.parameters, COMMON | keys)
    reference = inputs.restraints or inputs.coordinates
    gmx(tessera.folder, f"grompp -p {inputs.topology} -c {inputs.coordinates} -r {reference} -maxwarn 3")
    gmx(tessera.folder, "mdrun -nt 1")
    return tessera.run(inputs, layout=layout)


def assert_same_terms(run, unlike=()):
    found, expected = read_edr(run.file("edr")), read_edr(run.prefix.with_name("ener.edr"), "d")
    assert list(found.units.items()) == list(expected.units.items())
    assert found.steps == expected.steps
    wrong = {
        name: (found.column(name), expected.column(name))
        for name, unit in found.units.items()
        if name not in unlike
        and found.column(name) != pytest.approx(expected.column(name), rel=1e-5, abs=TOLERANCES.get(unit, 1e-6))
    }
    assert wrong == {}
    return found


@pytest.mark.parametrize("case", CASES)
def test_the_terms_are_those_of_mdrun(tessera, moving_peptide, case):
    unlike = {
        "constant pressure": ["Conserved En."],  # mdrun's first row already has the work of a random scaling
        "membrane": ["vXi-Protein", "vXi-non-Protein"],  # mdrun has them only from its first coupling on
        "minimisation": ["#Surf*SurfTen"],  # mdrun writes 0
    }
    assert_same_terms(with_both(tessera, moving_peptide, CASES[case]), unlike.get(case, []))


@pytest.mark.parametrize("layout", [ONE_RANK, FOUR_BLOCKS], ids=str)
def test_each_form_of_a_bonded_term_has_its_own_energy(tessera, layout):
    """It also has a net charge, for which mdrun's virial changes with ewald-rtol, and so cannot be right."""
    inputs = Inputs(*(tessera.folder / name for name in ("forms.top", "forms.gro", "grompp.mdp", "held.gro")))
    inputs.topology.write_text(WATER.topology.read_text().replace("[ system ]", EVERY_FORM) + "Forms 1\n")
    water = read_gro(WATER.coordinates)
    labels = water.labels + [f"  126FRM  {name:>5}{376 + i:5}" for i, name in enumerate("ABCDE")]
    chain = [[0.3, 0.3, 0.3], [0.42, 0.35, 0.3], [0.5, 0.45, 0.36], [0.64, 0.42, 0.33], [0.7, 0.3, 0.42]]
    positions = np.vstack([water.positions, chain])
    start = replace(water, labels=labels, positions=positions, velocities=np.zeros_like(positions))
    write_gro(inputs.coordinates, start)
    write_gro(inputs.restraints, replace(start, positions=positions + 0.05))

    diagonal = ["Pressure", *(f"{tensor}-{axis}{axis}" for tensor in ("Vir", "Pres") for axis in "XYZ")]
    found = assert_same_terms(with_both(tessera, inputs, {}, layout), unlike=diagonal)
    expected = read_edr(tessera.folder / "ener.edr", "d")
    names = list(found.units)
    bonded = [name for name in names[: names.index("Potential")] if not name.endswith(("(SR)", "recip."))]
    assert len(bonded) == 18
    for name in bonded:
        assert found.column(name) == pytest.approx(expected.column(name), rel=1e-6), name


def averages_by_number(folder, file):
    """As a script gets them: the name, the average and the RMS fluctuation."""
    report = gmx(folder, f"energy -f {file}", answer=" ".join(map(str, range(1, 35))) + "\n\n")
    rows = re.findall(r"^(\S.{23}) *(\S+) +\S+ +(\S+) +\S+ +\((.*)\)$", report, re.MULTILINE)
    return re.search(r"All statistics are over (\d+) points", report)[1], rows


def test_gmx_energy_gives_the_same_averages_by_number(tessera, moving_peptide):
    keys = {"nsteps": 12, "nstenergy": 6, "nstcalcenergy": 2, "nstxout": 4, "nstvout": 6, "nstfout": 12, **BATHS}
    run = with_both(tessera, moving_peptide, keys)
    assert_same_terms(run)
    points, found = averages_by_number(tessera.folder, run.file("edr"))
    expected_points, expected = averages_by_number(tessera.folder, "ener.edr")
    assert (points, expected_points, len(found)) == ("7", "7", 34)
    for (name, *numbers, unit), (expected_name, *expected_numbers, _) in zip(found, expected, strict=True):
        assert name == expected_name
        assert list(map(float, numbers)) == pytest.approx(list(map(float, expected_numbers)), 1e-5, TOLERANCES[unit])
    steps = {name: list(frames) for name, frames in read_trr(run.file("trr")).items()}
    assert steps == {"position": [0, 4, 8, 12], "velocity": [0, 6, 12], "force": [0, 12]}


def test_the_variables_of_the_coupling_are_those_that_it_applies(tessera):
    """The two programs couple at different points of a step, so each variable is held to its definition."""
    every_step = settings(nstenergy=1, nsttcouple=1, nstpcouple=1)
    weak = read_edr(
        tessera.run(WATER, "--steps", 6, *every_step, *settings(tcoupl="berendsen", pcoupl="no")).file("edr")
    )
    # A factor tells the temperature of the half step before. Step 1 also removes the drift.
    squares = weak.column("Lamb-System")[2:] ** 2
    half_steps = 300 / (1 + (squares - 1) * 0.1 / 0.002)
    assert weak.column("T-System")[2:-1] == pytest.approx(((squares * half_steps)[:-1] + half_steps[1:]) / 2, rel=1e-5)

    keys = settings(tcoupl="nose-hoover", print_nose_hoover_chain_variables="yes", pcoupl="parrinello-rahman")
    cooling = settings(ref_t=150, tau_t=2, tau_p=5)
    extended = read_edr(tessera.run(WATER, "--steps", 20, *every_step, *keys, *cooling, name="extended").file("edr"))
    for name, rate in [("Box-Z", "Box-Vel-ZZ"), ("Xi-System", "vXi-System")]:
        change = 0.002 * extended.column(rate)[1:].sum()
        assert change == pytest.approx(np.diff(extended.column(name)).sum(), rel=0.03), name


def test_a_minimisation_has_a_row_for_each_step_and_its_last_frame(tessera):
    run = tessera.run(WATER, "--steps", 7, *settings(integrator="steep", nstxout=0, nstfout=0))
    energies = read_edr(run.file("edr"))
    assert energies.steps == list(range(8))
    assert energies.column("Potential")[[0, 4, 7]] == pytest.approx(run.table()["potential"], rel=1e-6)
    ((step, positions),) = read_trr(run.file("trr"))["position"].items()
    assert step == 7
    assert positions == pytest.approx(read_gro(run.file("gro")).positions, abs=5.1e-4)


def test_the_frames_of_a_trajectory_have_the_terms_of_a_rerun(tessera, moving_peptide):
    run = with_both(tessera, moving_peptide, CASES["membrane"] | {"nstxout": 1})
    gmx(tessera.folder, f"mdrun -nt 1 -rerun {run.file('trr')}")
    inputs = replace(moving_peptide, parameters=tessera.folder / "grompp.mdp")
    frames = replace(run, prefix=tessera.folder / "frames")
    assert tessera.attempt("energy", inputs, "--trajectory", run.file("trr"), "-o", frames.prefix).returncode == 0
    assert_same_terms(frames)
