"""Job scripts, once as they are and once with `tessera` before mdrun. The same analysis must work on both."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from gromacs_files import Configuration, read_gro, write_gro
from gromacs_tools import Shell, needs_gromacs
from water import TOPOLOGY, write_water

pytestmark = needs_gromacs

SCRIPTS = Path(__file__).parent / "mdrun_protocols"

FORCES = {"coulombtype": "PME", "rcoulomb": 0.7, "rvdw": 0.7, "fourierspacing": 0.14}
MINIMISATION = FORCES | {"integrator": "steep", "nsteps": 40}
DYNAMICS = FORCES | {"dt": 0.002, "nsteps": 40, "constraints": "h-bonds", "continuation": "yes", "ld-seed": 1}
DYNAMICS |= {"nstenergy": 10, "nstcalcenergy": 5, "nstxout-compressed": 10, "nstxout": 20, "nstvout": 20}
START = {"continuation": "no", "gen-vel": "yes", "gen-seed": 1}
PRESSURE = {"pcoupl": "C-rescale", "tau-p": 2, "ref-p": 1, "compressibility": 4.5e-5, "refcoord-scaling": "com"}

CHAIN = """[ moleculetype ]
LIP 2
[ atoms ]
1 C 1 LIP C1 1
2 C 1 LIP C2 2
3 C 1 LIP C3 3
4 C 1 LIP C4 4
[ bonds ]
1 2 1 0.25 20000
2 3 1 0.25 20000
3 4 1 0.25 20000
[ angles ]
1 2 3 2 170 100
2 3 4 2 170 100
#ifdef POSRES_FC
[ position_restraints ]
1 1 0 0 POSRES_FC
#endif
"""


def write_parameters(folder, **stages):
    for name, values in stages.items():
        (folder / f"{name}.mdp").write_text("".join(f"{key} = {value}\n" for key, value in values.items()))


def write_soluble(folder, example):
    shutil.copytree(example.topology.parent, folder)
    with (folder / "enkephalin.itp").open("a") as molecule:
        molecule.write("#ifdef POSRES\n[ position_restraints ]\n1 1 1000 1000 1000\n5 1 1000 1000 1000\n#endif\n")
    dynamics = DYNAMICS | {"tcoupl": "V-rescale", "tc-grps": "Protein Non-Protein", "DispCorr": "EnerPres"}
    dynamics |= {"tau-t": "0.1 0.1", "ref-t": "300 300"}
    write_parameters(
        folder,
        em=MINIMISATION | {"nsteps": 10},
        nvt=dynamics | START | {"define": "-DPOSRES"},
        npt=dynamics | PRESSURE | {"define": "-DPOSRES", "nsteps": 20},
        md=dynamics | PRESSURE | {"pcoupl": "Parrinello-Rahman", "nsteps": 20},
    )


def write_membrane(folder, _):
    """Upright chains stand in for lipids, above a layer of water."""
    folder.mkdir()
    water = read_gro(write_water(folder, 6).coordinates)
    edge = water.box[0, 0]
    beads = np.array(
        [[(i + 0.5) * edge / 4, (j + 0.5) * edge / 4, edge + 0.2 + 0.25 * k] for i, j, k in np.ndindex(4, 4, 4)]
    )
    labels = [f"{i // 4 + 1:5}LIP     C{i % 4 + 1}{i + 1:5}" for i in range(len(beads))]
    positions = np.vstack([beads + np.random.default_rng(1).normal(0, 0.01, beads.shape), water.positions])
    box = np.diag([edge, edge, edge + 1.15])
    write_gro(folder / "conf.gro", Configuration(labels + water.labels, positions, 0 * positions, box))
    topology = TOPOLOGY.format(6**3).replace("[ moleculetype ]", f"C 28 0 A 0.41 0.7\n{CHAIN}[ moleculetype ]")
    (folder / "topol.top").write_text(topology.replace("[ molecules ]", "[ molecules ]\nLIP 16"))
    groups = {"MEMB": range(len(beads)), "SOLV": range(len(beads), len(positions)), "System": range(len(positions))}
    index = (f"[ {name} ]\n" + "".join(f"{atom + 1}\n" for atom in atoms) for name, atoms in groups.items())
    (folder / "index.ndx").write_text("".join(index))

    dynamics = DYNAMICS | PRESSURE | {"pcoupltype": "semiisotropic", "ref-p": "1 1", "compressibility": "4.5e-5 4.5e-5"}
    dynamics |= {"vdw-modifier": "Force-switch", "rvdw-switch": 0.6, "comm-grps": "MEMB SOLV", "tau-p": 5}
    dynamics |= {"tcoupl": "berendsen", "tc-grps": "MEMB SOLV", "tau-t": "0.1 0.1", "ref-t": "310 310"}
    write_parameters(
        folder,
        em=MINIMISATION,
        equilibrate1=dynamics | START | {"define": "-DPOSRES_FC=1000", "pcoupl": "no", "nsteps": 100},
        equilibrate2=dynamics | {"define": "-DPOSRES_FC=100"},
        md=dynamics | {"tcoupl": "Nose-Hoover", "tau-t": "1 1", "pcoupl": "Parrinello-Rahman", "nsteps": 20},
    )


def analyse(shell, solute):
    menu = shell.gmx("energy -f md.edr -o first.xvg", "1\n\n").partition("or a zero.")[2].partition("\n\n")[0]
    terms = {name: number for number, name in re.findall(r"(\d+)\s+(\S+)", menu)}
    wanted = ["Potential", "Temperature", "Box-X", "Density"]
    times, *by_name = shell.energies("md.edr", " ".join(wanted))
    assert np.array_equal(shell.energies("md.edr", " ".join(terms[name] for name in wanted))[1:], by_name)

    checks = [shell.gmx(f"check {words}") for words in ("-f md.xtc", "-e md.edr")]
    shell.gmx("trjconv -s md.tpr -f md.xtc -pbc mol -o whole.xtc", "System\n")
    shell.gmx("rms -s md.tpr -f whole.xtc -o rmsd.xvg", f"{solute}\n{solute}\n")
    universe = pytest.importorskip("MDAnalysis").Universe(shell.folder / "md.tpr", shell.folder / "whole.xtc")
    exactly = {
        "terms": terms,
        "times": list(times.round(6)),
        "checks": [re.findall(r"^(?:Step|Time|Coords|Box) +\d+.*|Found \d+ frames", text, re.M) for text in checks],
        "frames": [round(frame.time, 5) for frame in universe.trajectory],
    }
    roughly = dict(zip(wanted, np.mean(by_name, axis=1), strict=True)) | {
        "rmsd": np.loadtxt(shell.folder / "rmsd.xvg", comments=["#", "@"])[-1, 1],
        "longest bond": max(universe.bonds.values().max() for _ in universe.trajectory),
    }
    return exactly, roughly


# The two runs part at once, by their minimisers and their noise, so they agree as two short samples do.
SPREAD = {"Potential": 0.03, "Temperature": 0.1, "Box-X": 0.01, "Density": 0.02, "rmsd": 0.4, "longest bond": 0.1}


@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::DeprecationWarning")
@pytest.mark.parametrize(
    ("name", "write", "solute"), [("soluble", write_soluble, "Protein"), ("membrane", write_membrane, "LIP")]
)
def test_one_word_changed(name, write, solute, binary, example, tmp_path, assert_within):
    results = []
    for engine, word in [("gromacs", "gmx"), ("tessera", f"'{binary}'")]:
        shell = Shell(tmp_path / engine, binary)
        write(shell.folder, example)
        (shell.folder / "job.sh").write_text((SCRIPTS / f"{name}.sh").read_text().replace("gmx mdrun", f"{word} mdrun"))
        shell.call("bash", "job.sh")
        assert (shell.folder / "em.log").read_text().startswith("Tessera") == (engine == "tessera")
        results.append(analyse(shell, solute))

    (expected, theirs), (found, ours) = results
    assert all(expected["checks"])
    assert_within({key: (abs(ours[key] / theirs[key] - 1), limit) for key, limit in SPREAD.items()})
    assert found == expected
