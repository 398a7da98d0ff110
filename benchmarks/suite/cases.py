"""What is timed, and for how long."""

import re
from dataclasses import dataclass

SECONDS_PER_DAY = 86400
TIME_STEP_NS = 2e-6
COARSE_TIME_STEP_NS = 2e-5
SEARCH_INTERVAL = 200

# Two seconds or more on an H200, in whole pair-search intervals. dhfr's 200 ps also give its drift.
STEPS = {"dhfr": 100_000, "apoa1": 20_000, "apoa1x12": 2000, "apoa1x120": 400}
STEPS |= {"dhfr-mutant": 50_000, "coarse": 20_000}
STANDARD_ATOMS = {"dhfr": 23_558, "apoa1": 92_224, "dhfr-mutant": 23_558, "coarse": 123_336}
PEPTIDE_CELL_ATOMS = 3912
# Atoms times steps, for a few seconds of any other system.
WORK = {"gpu": 2e9, "cpu": 2e5}

# Beyond this, an atom's number overflows in either engine.
MOST_ATOMS = 2**31 - 1


@dataclass(frozen=True)
class System:
    base: str
    atoms: int  # roughly, before it is multiplied
    times: int

    @classmethod
    def parse(cls, name: str) -> "System":
        match = re.fullmatch(rf"(?:({'|'.join(STANDARD_ATOMS)})|peptide-(\d+(?:\.\d+)?)([kM]?))(?:x([1-9]\d*))?", name)
        if not match:
            raise ValueError(f"{name} is no system; name one like peptide-30k, peptide-1.5Mx4, dhfr or apoa1x12")
        standard, number, unit, times = match.groups()
        atoms = STANDARD_ATOMS[standard] if standard else float(number) * {"": 1, "k": 1e3, "M": 1e6}[unit]
        atoms = max(atoms, PEPTIDE_CELL_ATOMS)
        if atoms * int(times or 1) > MOST_ATOMS:
            raise ValueError(f"{name} has more than {MOST_ATOMS:,} atoms")
        return cls(standard or "peptide", round(atoms), int(times or 1))

    @property
    def is_standard(self) -> bool:
        return self.base in STANDARD_ATOMS


@dataclass(frozen=True)
class Case:
    system: str
    parameters: str = "bench"

    @classmethod
    def parse(cls, text: str) -> "Case":
        """Reads SYSTEM or SYSTEM/PARAMETERS."""
        return cls(*text.split("/", 1))

    def __str__(self) -> str:
        return f"{self.system}/{self.parameters}"

    def steps(self, device: str) -> int:
        if self.system in STEPS:
            return STEPS[self.system]
        system = System.parse(self.system)
        steps = WORK[device] / (system.atoms * system.times)
        if device == "cpu":
            return max(10, round(steps))
        return SEARCH_INTERVAL * max(2, round(steps / SEARCH_INTERVAL))

    def microseconds_per_step(self, ns_per_day: float) -> float:
        time_step = COARSE_TIME_STEP_NS if self.parameters == "coarse" else TIME_STEP_NS
        return 1e6 * SECONDS_PER_DAY * time_step / ns_per_day


def _small_to_large(small: str, medium: str, large: str) -> list[Case]:
    set_ups = ("bench", "npt", "force-switch", "langevin")
    return [Case(small), *(Case(medium, parameters) for parameters in set_ups), Case(large)]


STANDARD_CASES = _small_to_large("dhfr", "apoa1", "apoa1x12")
PEPTIDE_CASES = {
    "gpu": _small_to_large("peptide-24k", "peptide-100k", "peptide-1M"),
    "cpu": [Case("peptide-4k"), Case("peptide-4k", "npt"), Case("peptide-16k")],
}
