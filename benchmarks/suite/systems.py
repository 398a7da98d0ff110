"""Writes the benchmark systems: tiles of the example peptide, or of the standard systems in a folder."""

import lzma
import re
from dataclasses import dataclass
from pathlib import Path

from .cases import Case, System
from .tiling import Cell, counts_near, multiply, read_cell, write_tiles

BENCHMARKS = Path(__file__).resolve().parents[1]
PARAMETERS = BENCHMARKS / "parameters"
PEPTIDE = BENCHMARKS.parent / "examples" / "peptide"


@dataclass(frozen=True)
class Inputs:
    topology: Path
    coordinates: Path
    parameters: Path


def _with_includes(file: Path) -> str:
    return re.sub(r'(?m)^#include "(.*)"$', lambda line: _with_includes(file.parent / line[1]), file.read_text())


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
        if system.is_standard:
            return [self.standard / f"{system.base}.{suffix}.xz" for suffix in ("top", "gro")]
        return [PEPTIDE / "topol.top", PEPTIDE / "conf.gro"]

    def _parameters(self, case: Case) -> Path:
        return (self.standard if System.parse(case.system).is_standard else PARAMETERS) / f"{case.parameters}.mdp"

    def _cell(self, system: System) -> Cell:
        topology, configuration = self._sources(system)
        if system.is_standard:
            return read_cell(*(lzma.decompress(file.read_bytes()).decode() for file in (topology, configuration)))
        return read_cell(_with_includes(topology), configuration.read_text())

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
            counts = (1, 1, 1) if system.is_standard else counts_near(cell, system.atoms)
            write_tiles(cell, multiply(cell, counts, system.times), topology, configuration)
            self._written.add(case.system)
        return Inputs(topology, configuration, self._parameters(case))
