"""Sets of simulations in folders."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from harness import Inputs, Tessera
from long_runs import WATER
from results import Run

NO_FRAME_KEYS = dict.fromkeys(["nstxout", "nstvout", "nstfout", "nstxout_compressed"], 0)


def with_keys(text, keys):
    """An .mdp file's text with these values."""
    keys = {key.replace("_", "-"): value for key, value in keys.items()}
    kept = [line for line in text.splitlines() if line.partition("=")[0].strip() not in keys]
    return "\n".join([*kept, *(f"{key} = {value}" for key, value in keys.items()), ""])


@dataclass(frozen=True)
class Set:
    tessera: Tessera
    root: Path
    names: tuple[str, ...]

    @staticmethod
    def write(tessera, place, members, base=WATER):
        """`members` has each folder's changes to the parameters. Its key `inputs` replaces the base."""
        for name, changes in members.items():
            keys = dict(changes)
            inputs = keys.pop("inputs", base)
            folder = tessera.folder / place / name
            folder.mkdir(parents=True)
            (folder / "topol.top").write_text(inputs.topology.read_text())
            (folder / "conf.gro").write_text(inputs.coordinates.read_text())
            (folder / "md.mdp").write_text(with_keys(inputs.parameters.read_text(), keys))
        return Set(tessera, tessera.folder / place, tuple(members))

    def of(self, *names):
        return replace(self, names=names)

    def __getitem__(self, name):
        return Run(self.root / name / "md", "")

    def __iter__(self):
        return (self[name] for name in self.names)

    def command(self, *options):
        inputs = Inputs(Path("topol.top"), Path("conf.gro"), Path("md.mdp"))
        folders = [self.root / name for name in self.names]
        return self.tessera.command("run", inputs, "-o", "md", "--seed", 1, "--multidir", *folders, *options)

    def attempt(self, *options, ranks=1):
        return self.tessera.call(self.command(*options), ranks)

    def run(self, *options, ranks=1):
        result = self.attempt(*options, ranks=ranks)
        assert result.returncode == 0, result.stdout + result.stderr
        return result

    def files(self):
        return {path: path.read_bytes() for path in self.root.rglob("*") if path.is_file()}

    def walkers(self):
        """The steps, and the walkers by row and simulation."""
        tables = np.array([np.loadtxt(run.file("exchanges.csv"), int, delimiter=",", skiprows=1) for run in self])
        assert (tables[:, :, 0] == tables[0, :, 0]).all()
        assert (np.sort(tables[:, :, 1].T) == np.arange(len(self.names))).all()
        return tables[0, :, 0], tables[:, :, 1].T
