"""Writes the benchmark systems: tiles of the example peptide, or of the standard systems in a folder."""

import lzma
import re
from dataclasses import dataclass
from pathlib import Path

from .cases import Case, System
from .mutant import mutated
from .tiling import Cell, Counts, counts_near, multiply, read_cell, write_tiles

BENCHMARKS = Path(__file__).resolve().parents[1]
PARAMETERS = BENCHMARKS / "parameters"
PEPTIDE = BENCHMARKS.parent / "examples" / "peptide"
COARSE_COPIES = (6, 6, 6)


@dataclass(frozen=True)
class Inputs:
    topology: Path
    coordinates: Path
    parameters: Path


def _with_includes(file: Path) -> str:
    return re.sub(r'(?m)^#include "(.*)"$', lambda line: _with_includes(file.parent / line[1]), file.read_text())


def _text_of(file: Path) -> str:
    return lzma.decompress(file.read_bytes()).decode() if file.suffix == ".xz" else _with_includes(file)


def _copies(system: System, cell: Cell) -> Counts:
    if system.base == "coarse":
        return COARSE_COPIES
    return (1, 1, 1) if system.is_standard else counts_near(cell, system.atoms)


class Systems:
    def __init__(self, folder: Path, standard: Path | None = None) -> None:
        self._folder = folder
        self._standard = standard
        self._written: set[str] = set()

    @property
    def standard(self) -> Path:
        if not self._standard:
            raise ValueError("dhfr and apoa1 need the folder that benchmarks/build-standard-systems writes")
        return self._standard

    def _sources(self, system: System) -> list[Path]:
        if system.base == "coarse":
            return [self.standard.parent / "methods/coarse_grained_helix" / name for name in ("topol.top", "conf.gro")]
        if system.is_standard:
            return [self.standard / f"{system.base.removesuffix('-mutant')}.{suffix}.xz" for suffix in ("top", "gro")]
        return [PEPTIDE / "topol.top", PEPTIDE / "conf.gro"]

    def _parameters(self, case: Case) -> Path:
        return (self.standard if System.parse(case.system).is_standard else PARAMETERS) / f"{case.parameters}.mdp"

    def _cell(self, system: System) -> Cell:
        topology, configuration = map(_text_of, self._sources(system))
        return read_cell(mutated(topology) if system.base == "dhfr-mutant" else topology, configuration)

    def check(self, case: Case) -> None:
        for file in [*self._sources(System.parse(case.system)), self._parameters(case)]:
            if not file.is_file():
                raise ValueError(f"{case} needs {file}, which does not exist")

    def inputs(self, case: Case) -> Inputs:
        """Writes the system when it is first asked for."""
        topology, configuration = (self._folder / f"{case.system}.{suffix}" for suffix in ("top", "gro"))
        if case.system not in self._written:
            system = System.parse(case.system)
            cell = self._cell(system)
            write_tiles(cell, multiply(cell, _copies(system, cell), system.times), topology, configuration)
            self._written.add(case.system)
        return Inputs(topology, configuration, self._parameters(case))
