"""How closely two single points must agree, in kJ/mol and nm."""

import re
from dataclasses import dataclass, replace

import numpy as np


@dataclass(frozen=True)
class Tolerances:
    force_rms: float
    force_component: float
    virial: float
    coulomb: tuple[float, float]  # absolute and relative
    other_terms: tuple[float, float]


# These two are the validation set's, for a converged Ewald sum.
DOUBLE = Tolerances(force_rms=2e-6, force_component=0.02, virial=0.05, coulomb=(0.01, 0), other_terms=(5e-4, 0))
MIXED = Tolerances(force_rms=5e-5, force_component=1, virial=0.5, coulomb=(0, 1e-4), other_terms=(0.1, 1e-5))

# For the same terms in double precision, grouped otherwise before they are rounded to fixed point.
ROUNDING = Tolerances(force_rms=1e-9, force_component=1e-5, virial=1e-3, coulomb=(1e-4, 0), other_terms=(1e-4, 0))


def tolerances_for(device, inputs):
    if device == "cpu":
        return DOUBLE
    # The reaction field's force jumps at the cut-off, and rounding decides on which side a pair falls.
    reaction_field = re.search(r"(?im)^\s*coulombtype\s*=\s*reaction.?field", inputs.parameters.read_text())
    return replace(MIXED, force_component=2) if reaction_field else MIXED


def relative_rms(forces, reference):
    return np.linalg.norm(forces - reference) / np.linalg.norm(reference)


def deviations(found, reference, tolerances):
    """Maps each quantity to its error and its limit."""
    errors = {
        "force rms": (relative_rms(found.forces, reference.forces), tolerances.force_rms),
        "force max": (np.abs(found.forces - reference.forces).max(), tolerances.force_component),
        "virial": (np.abs(found.virial - reference.virial).max(), tolerances.virial),
    }
    for term, expected in reference.energies.items():
        if term != "potential":
            absolute, relative = tolerances.coulomb if term == "coulomb" else tolerances.other_terms
            errors[term] = (abs(found.energies[term] - expected), absolute + relative * abs(expected))
    return errors
