"""The options of the biases whose cost is measured."""

from pathlib import Path

# The backbone torsions of apoa1's second residue.
TORSIONS = ((13, 15, 17, 27), (15, 17, 27, 29))
METADYNAMICS = ",".join("-".join(map(str, atoms)) for atoms in TORSIONS) + ",1.2,0.35,6,500"


def pull_options(folder: Path) -> list[str]:
    """An umbrella between two parts of dhfr."""
    groups = {"Head": range(600, 1300), "Tail": range(2200, 2490)}
    index = folder / "pull.ndx"
    index.write_text("".join(f"[ {name} ]\n{' '.join(map(str, atoms))}\n" for name, atoms in groups.items()))
    keys = {"ngroups": 2, "group1-name": "Head", "group2-name": "Tail", "group1-pbcatom": 950, "group2-pbcatom": 2350}
    keys |= {"pbc-ref-prev-step-com": "yes", "nstxout": 100, "nstfout": 100}
    keys |= {"coord1-groups": "1 2", "coord1-start": "yes", "coord1-k": 1000}
    settings = [word for key, value in keys.items() for word in ("--set", f"pull-{key}={value}")]
    return ["-n", str(index), "--set", "pull=yes", *settings]


def plumed_options(folder: Path) -> list[str]:
    """The metadynamics of the plugin."""
    lines = [f"t{i}: TORSION ATOMS={','.join(map(str, atoms))}" for i, atoms in enumerate(TORSIONS)]
    lines.append(
        "METAD ARG=t0,t1 HEIGHT=1.2 SIGMA=0.35,0.35 BIASFACTOR=6 PACE=500 GRID_MIN=-pi,-pi GRID_MAX=pi,pi "
        f"FILE={folder / 'HILLS'}"
    )
    (folder / "plumed.dat").write_text("\n".join([*lines, ""]))
    return ["--plumed", str(folder / "plumed.dat")]
