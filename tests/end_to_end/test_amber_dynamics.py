"""AMBER's further thermostats and its belly, from an mdin file to the trajectory."""

import numpy as np
import pytest

from amber_files import read_positions, write_sample

VACUUM = "ntb=0, cut=99, ntc=2, ntf=2, dt=0.0005, ntxo=1"


@pytest.mark.parametrize(
    "thermostat",
    ["ntt=2, vrand=20", "ischeme=1, ithermostat=1, therm_par=100", "ischeme=1, ithermostat=2, therm_par=100"],
)
def test_a_thermostat_brings_atoms_from_rest_to_its_temperature(tessera, thermostat):
    """They kick drift and rotation too, so `nscm` must not take those degrees of freedom from the temperature."""
    inputs = write_sample(tessera.folder, f"{VACUUM}, {thermostat}, temp0=400, nstlim=8000, ntpr=10")
    assert tessera.run(inputs).table()["temperature"][200:].mean() == pytest.approx(400, rel=0.06)


def test_only_the_belly_moves(tessera):
    """Bonds to hydrogen and a rigid water lie across its edge. The last atom is that water's site."""
    keys = "ibelly=1, bellymask='@2-5,12-13', ntt=3, gamma_ln=20, tempi=300, nstlim=200"
    inputs = write_sample(tessera.folder, f"{VACUUM}, {keys}")
    start = read_positions(tessera.run(inputs, "--steps", 0, name="start").file("rst7"))
    moved = np.linalg.norm(read_positions(tessera.run(inputs).file("rst7")) - start, axis=1)
    assert list(np.flatnonzero(moved > 1e-5) + 1) == [2, 3, 4, 5, 12, 13, 14]
