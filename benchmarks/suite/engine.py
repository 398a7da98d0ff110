"""Starts Tessera on one core, and reads what it writes."""

import csv
import json
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .cores import on_one_core
from .systems import Inputs


@dataclass(frozen=True)
class Run:
    device: str
    atoms: int
    ns_per_day: float
    gpu_bytes: int
    conserved: dict[float, float]  # by time


@dataclass(frozen=True)
class Engine:
    binary: Path
    device: str
    scratch: Path
    launcher: Sequence[str] = ()  # replaces the pinning to one core

    def _command(self, action: str, inputs: Inputs, *options: object) -> list[str]:
        files = ["-p", inputs.topology, "-c", inputs.coordinates, "-f", inputs.parameters]
        return [
            *(self.launcher or on_one_core()),
            *map(str, [self.binary, action, *files, "--device", self.device, *options]),
        ]

    def run_command(self, inputs: Inputs, steps: int, prefix: Path) -> list[str]:
        return self._command("run", inputs, "--steps", steps, "--seed", 1, "-o", prefix, "--overwrite")

    def run(self, inputs: Inputs, steps: int, *options: str) -> Run:
        prefix = self.scratch / "timed"
        output = subprocess.check_output([*self.run_command(inputs, steps, prefix), *options], text=True)
        device = next(line.removeprefix("Device: ") for line in output.splitlines() if line.startswith("Device: "))
        summary = json.loads(prefix.with_suffix(".summary.json").read_text())
        rows = csv.DictReader(prefix.with_suffix(".energy.csv").read_text().splitlines())
        conserved = {float(row["time"]): float(row["conserved"] or "nan") for row in rows}
        return Run(device, summary["atoms"], summary["ns_per_day"], summary["gpu_bytes"], conserved)

    def set_speed(self, inputs: Inputs, steps: int, *options: object) -> float:
        """Of all simulations together, in ns/day."""
        command = [*self.run_command(inputs, steps, Path("timed")), *map(str, options)]
        output = subprocess.check_output(command, cwd=self.scratch, text=True)
        return float(output.partition("\nIn all: ")[2].split()[0])

    def device_for(self, inputs: Inputs) -> str:
        """`gpu` or `cpu`, whichever a run takes."""
        prefix = self.scratch / "probe"
        subprocess.run(self.run_command(inputs, 0, prefix), stdout=subprocess.DEVNULL, check=True)
        return str(json.loads(prefix.with_suffix(".summary.json").read_text())["device"])

    def write_forces(self, inputs: Inputs) -> Path:
        file = self.scratch / "forces.txt"
        command = self._command("energy", inputs, "--forces", file)
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        return file
