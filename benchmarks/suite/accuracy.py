"""The limits under which a speed counts: those that GROMACS meets with the same parameter file."""

import statistics
from pathlib import Path

FORCE_ERROR_LIMITS = {"dhfr": 5.7e-4, "apoa1": 5.2e-4}
DRIFT_LIMIT = 6e-5  # kJ/mol/ps per atom, for dhfr
DRIFT_WINDOW_PS = (10, 200)


def force_error(forces: Path, reference: Path) -> float:
    """The relative RMS error."""
    import numpy as np  # late, since the peptide systems are timed without it

    exact = np.load(reference).astype(float)
    return float(np.linalg.norm(np.loadtxt(forces) - exact) / np.linalg.norm(exact))


def drift(conserved: dict[float, float], atoms: int) -> float | None:
    """The least-squares slope of the conserved energy over time, per atom. A run that ends early has none."""
    start, end = DRIFT_WINDOW_PS
    if round(max(conserved), 6) < end:
        return None
    times = [time for time in conserved if start <= round(time, 6) <= end]
    return statistics.linear_regression(times, [conserved[time] for time in times]).slope / atoms
