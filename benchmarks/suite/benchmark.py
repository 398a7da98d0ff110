"""The measurements. They run one after another, so that each has the GPU to itself."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from . import accuracy, biases
from .cases import Case
from .engine import Engine
from .gromacs import Gromacs
from .lj_types import split_types
from .mps import mps_launcher
from .peers import time_gromacs
from .results import Results
from .start_up import watch
from .systems import Systems

OVERHEAD_CASE = Case("apoa1")
PULL_CASE = Case("dhfr")
MUTANT_CASE = Case("dhfr-mutant", "free-energy")
METHOD_CASES = (Case("dhfr", "all-bonds"), MUTANT_CASE)
MANY_STATES = 40
SPLIT_CASES = (Case("apoa1"), Case("apoa1x12"))
FREQUENT_COUPLING = (
    "tcoupl=nose-hoover",
    "nsttcouple=10",
    "pcoupl=parrinello-rahman",
    "nstpcouple=10",
    "tau-p=5",
    "ref-p=1",
    "compressibility=4.5e-5",
)
LJ_TYPE_COUNTS = (64, 1000)
SCALE_CASES = (Case("apoa1x12"), Case("apoa1x120"))


@dataclass(frozen=True)
class Benchmark:
    engine: Engine
    systems: Systems
    results: Results
    step_scale: float

    def _steps(self, case: Case) -> int:
        return max(2, round(case.steps(self.engine.device) * self.step_scale))  # the first step is not timed

    def _speed_of(self, case: Case) -> float:
        if str(case) not in self.results.sections.get("speed", {}):
            self.speed(case)
        return self.results.sections["speed"][str(case)]["ns_per_day"]

    def speed(self, case: Case) -> None:
        run = self.engine.run(self.systems.inputs(case), self._steps(case))
        self.results.device = run.device
        self.results.add(
            "speed",
            str(case),
            atoms=run.atoms,
            steps=self._steps(case),
            ns_per_day=run.ns_per_day,
            us_per_step=case.microseconds_per_step(run.ns_per_day),
            gpu_bytes_per_atom=run.gpu_bytes / run.atoms,
        )
        if case == Case("dhfr"):
            if (drift := accuracy.drift(run.conserved, run.atoms)) is None:
                print("dhfr drift: not measured, since the run is too short", flush=True)
            else:
                self.results.add_accuracy("dhfr drift", drift, accuracy.DRIFT_LIMIT)

    def force_error(self, system: str) -> None:
        forces = self.engine.write_forces(self.systems.inputs(Case(system)))
        error = accuracy.force_error(forces, self.systems.standard / f"{system}.forces.npy")
        self.results.add_accuracy(f"{system} force error", error, accuracy.FORCE_ERROR_LIMITS[system])

    def _compare(self, case: Case, speed: float) -> None:
        self.results.add("speed", str(case), gromacs_ns_per_day=speed, ratio=self._speed_of(case) / speed)

    def against_gromacs(self, gromacs: Gromacs, case: Case) -> None:
        self.results.peer = str(gromacs)
        self._compare(case, gromacs.speed(self.systems.inputs(case), self._steps(case)))

    def against_archive(self, archive: Path, cases: Sequence[Case]) -> None:
        for case, speed in time_gromacs(self.systems.standard, archive, cases):
            self._compare(case, speed)

    def lj_types(self) -> None:
        plain_speed = self._speed_of(OVERHEAD_CASE)
        plain = self.systems.inputs(OVERHEAD_CASE)
        split = replace(plain, topology=self.engine.scratch / "split.top")
        for count in LJ_TYPE_COUNTS:
            split.topology.write_text(split_types(plain.topology.read_text(), count))
            speed = self.engine.run(split, self._steps(OVERHEAD_CASE)).ns_per_day
            self.results.add("lj_types", f"{count} types", ns_per_day=speed, relative_cost=plain_speed / speed)

    def overheads(self) -> None:
        def plugin(name: str, arguments: str) -> list[str]:
            return ["--plugin", f"{self.engine.binary.parent}/lib{name}.so:{arguments}"]

        # The umbrella holds the two protein chains of apoa1.
        field, umbrella = "0,0,0.01", "1,3205,3206,6410,1,10"
        options = {
            "timing": ["--timing"],
            "xtc frames": ["--set", "nstxout-compressed=1000"],
            "frequent xtc frames": ["--set", "nstxout-compressed=100"],
            "trr frames": ["--set", "nstxout=1000"],
            "h5md frames": ["--set", "nstxout=1000", "--h5md"],
            "energy samples": ["--set", "nstcalcenergy=100"],
            "frequent coupling": [word for setting in FREQUENT_COUPLING for word in ("--set", setting)],
            "mesh every second step": ["--set", "mts=yes"],
            "field": plugin("electric_field", field),
            "umbrella": plugin("umbrella", umbrella),
            "field, host mode": plugin("electric_field", f"{field},host"),
            "umbrella, host mode": plugin("umbrella", f"{umbrella},host"),
        }
        plain_speed = self._speed_of(OVERHEAD_CASE)
        for name, words in options.items():
            steps = max(2, self._steps(OVERHEAD_CASE) // (40 if "host" in name else 1))
            speed = self.engine.run(self.systems.inputs(OVERHEAD_CASE), steps, *words).ns_per_day
            self.results.add("overheads", name, ns_per_day=speed, relative_cost=plain_speed / speed)

    def biases(self) -> None:
        """PLUMED is left out unless PLUMED_KERNEL is set."""
        metadynamics = f"{self.engine.binary.parent}/libmetadynamics.so:{biases.METADYNAMICS}"
        runs = {
            "pull": (PULL_CASE, biases.pull_options(self.engine.scratch)),
            "metadynamics": (OVERHEAD_CASE, ["--plugin", metadynamics]),
        }
        if os.environ.get("PLUMED_KERNEL"):
            runs["plumed"] = (OVERHEAD_CASE, biases.plumed_options(self.engine.scratch))
        self._time_options(runs)

    def methods(self) -> None:
        # A state lies at 0.5, as in the parameter file, so the trajectory is the same.
        lambdas = " ".join(str(state / MANY_STATES) for state in range(MANY_STATES))
        states = ["--set", f"fep-lambdas={lambdas}", "--set", f"init-lambda-state={MANY_STATES // 2}"]
        self._time_options(
            {"lj-pme": (OVERHEAD_CASE, ["--set", "vdwtype=PME"]), f"{MANY_STATES} states": (MUTANT_CASE, states)}
        )

    def _time_options(self, runs: dict[str, tuple[Case, list[str]]]) -> None:
        for name, (case, words) in runs.items():
            speed = self.engine.run(self.systems.inputs(case), self._steps(case), *words).ns_per_day
            self.results.add("overheads", name, ns_per_day=speed, relative_cost=self._speed_of(case) / speed)

    def split(self, archive: Path | None) -> None:
        """Three particle ranks and a PME rank on one GPU."""
        speeds = {}
        with mps_launcher(4) as launcher:
            for case in SPLIT_CASES:
                run = replace(self.engine, launcher=launcher).run(
                    self.systems.inputs(case), self._steps(case), "--pme-ranks", "1", "--transport", "peer"
                )
                speeds[case] = run.ns_per_day
                self.results.add(
                    "split", str(case), ns_per_day=run.ns_per_day, gpu_bytes_per_atom=run.gpu_bytes / run.atoms
                )
        for case, speed in speeds.items():
            self.results.add("split", str(case), ratio_to_one_rank=speed / self._speed_of(case))
        for case, speed in time_gromacs(self.systems.standard, archive, SPLIT_CASES, ranks=4) if archive else ():
            self.results.add("split", str(case), gromacs_ns_per_day=speed, ratio=speeds[case] / speed)

    def scale(self) -> None:
        costs = []
        for case in SCALE_CASES:
            run = watch(self.engine, self.systems.inputs(case), self._steps(case))
            self.results.add(
                "scale",
                case.system,
                start_up_s=run.seconds_to_first_forces,
                start_up_host_gb=run.host_bytes_at_first_forces / 1e9,
                peak_host_gb=run.host_bytes / 1e9,
                ns_per_day=run.ns_per_day,
            )
            if run.ns_per_day > 0:  # the progress line rounds a CPU's speed to 0.0
                costs.append(case.microseconds_per_step(run.ns_per_day) / run.atoms)
                self.results.add("scale", case.system, relative_cost_per_atom=costs[-1] / costs[0])
