"""Sets of simulations on one GPU: their summed speed, the cost of exchange, and the start of a large one."""

import time
from pathlib import Path

from .benchmark import Benchmark
from .cases import Case
from .systems import BENCHMARKS, Inputs

CASE = Case("dhfr")
COPIES = 8
MANY_COPIES = 64
EXCHANGE_INTERVALS = (500, 100)
HYDRATION = Inputs(*(BENCHMARKS.parent / "examples/hydration" / name for name in ("topol.top", "conf.gro", "md.mdp")))


def _folders(scratch: Path, count: int) -> list[str | Path]:
    """Equal states accept every swap, which is the dearest case."""
    folders = [scratch / f"copy{i}" for i in range(count)]
    for folder in folders:
        folder.mkdir(exist_ok=True)
    return ["--multidir", *folders]


def measure(benchmark: Benchmark, case: Case) -> None:
    engine, results = benchmark.engine, benchmark.results
    inputs = benchmark.systems.inputs(case)
    steps = max(2, round(case.steps(engine.device) * benchmark.step_scale / 4))

    copies = _folders(engine.scratch, COPIES)
    plain = engine.set_speed(inputs, steps, *copies)
    results.add("sets", f"{COPIES} x {case.system}", ns_per_day=plain)
    for interval in EXCHANGE_INTERVALS:
        speed = engine.set_speed(inputs, steps, "--replex", interval, *copies)
        results.add("sets", f"exchange every {interval} steps", ns_per_day=speed, relative_cost=plain / speed)

    states = ",".join(map(str, range(COPIES)))
    speed = engine.set_speed(HYDRATION, 2 * steps, "--set", "pcoupl=no", "--lambda-states", states)
    results.add("sets", f"{COPIES} states of ethanol", ns_per_day=speed)

    # The whole job, which bounds its start.
    start = time.monotonic()
    engine.set_speed(inputs, 2, *_folders(engine.scratch, MANY_COPIES))
    results.add("sets", f"{MANY_COPIES} x {case.system}, 2 steps", seconds=time.monotonic() - start)
