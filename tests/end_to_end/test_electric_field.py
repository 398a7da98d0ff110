"""Applied fields, in GROMACS's and AMBER's terms."""

import numpy as np
import pytest

from gromacs_files import read_gro
from harness import ONE_RANK, THREE_PLUS_ONE, Layout, every_transport, settings
from long_runs import BAD_INPUT, WATER, amber_sample, assert_same_outputs, the_message
from vacuum import MASS, last_state, write_vacuum

PER_VOLT = 96.485332
PER_KILOCALORIE = 41.84
DEBYES = 48.032047
CHARGES = np.array([-0.834, 0.417, 0.417])
FIELDS = settings(electric_field_x="0.3 0 0 0", electric_field_y="-0.5 40 0 0", electric_field_z="2 25 0.05 0.03")


def field_at(time):
    pulse = 2 * np.cos(25 * (time - 0.05)) * np.exp(-0.5 * ((time - 0.05) / 0.03) ** 2)
    return np.array([0.3 + 0 * time, -0.5 * np.cos(40 * time), pulse]).T


@pytest.mark.parametrize("layout", [ONE_RANK, THREE_PLUS_ONE], ids=str)
def test_a_field_pushes_each_charge_and_adds_no_energy_or_virial(tessera, layout):
    plain = tessera.energy(WATER, layout=layout)
    pushed = tessera.energy(WATER, *FIELDS, *settings(tinit=0.02, init_step=5), layout=layout)
    charges = np.resize(CHARGES, len(plain.forces))
    assert pushed.forces - plain.forces == pytest.approx(PER_VOLT * np.outer(charges, field_at(0.03)), abs=2e-3)
    assert pushed.energies == plain.energies
    assert np.array_equal(pushed.virial, plain.virial)


@every_transport
def test_a_run_plots_its_field_and_goes_on_with_the_same_bits(tessera):
    unbroken = tessera.run(WATER, *FIELDS, layout=Layout(2), name="unbroken")
    plotted = np.loadtxt(unbroken.file("field.xvg"), comments=["#", "@"])
    assert plotted[:, 0] == pytest.approx(unbroken.table()["time"])
    assert plotted[:, 1:] == pytest.approx(field_at(plotted[:, 0]), abs=1e-7)

    last = read_gro(unbroken.file("gro")).positions
    dipole = DEBYES * np.resize(CHARGES, len(last)) @ last
    assert [unbroken.table()[f"dipole_{axis}"][-1] for axis in "xyz"] == pytest.approx(dipole, abs=0.5)

    tessera.run(WATER, *FIELDS, "--steps", 27, layout=Layout(2))
    resumed = tessera.run(WATER, *FIELDS, layout=Layout(2))
    assert_same_outputs(resumed, unbroken)
    assert resumed.text("field.xvg") == unbroken.text("field.xvg")


def test_a_free_ion_follows_ambers_oscillating_field(tessera):
    """The field's clock starts with the run, whatever its time."""
    keys = "cut=9, nstlim=300, dt=0.001, t=7.3, nscm=0, ntpr=300, efx=2, efz=-1, effreq=2000, efphase=30"
    run = tessera.run(write_vacuum(tessera.folder, [[1, 2, 3]], [[0, 0, 0]], keys, charges=[-1]))
    wave = np.cos(4 * np.pi * 0.001 * np.arange(301) - np.pi / 6)
    force = -PER_KILOCALORIE * np.array([2, 0, -1])
    positions, velocities = last_state(run)
    assert velocities[0] == pytest.approx(force / MASS * 0.001 * wave[:300].sum(), abs=1e-4)
    assert run.table()["external"][-1] == pytest.approx(-wave[300] * force @ positions[0], rel=1e-4)


def test_efn_makes_the_field_a_voltage(tessera):
    inputs = amber_sample(tessera.folder)
    length = float(inputs.coordinates.read_text().split()[-4])
    voltage = tessera.energy(inputs, *settings(efz=3, efn=1))
    field = tessera.energy(inputs, *settings(efz=3 / length))
    assert voltage.energies["external"] != 0
    assert voltage.forces == pytest.approx(field.forces, abs=2e-3)


def test_a_minimiser_stretches_a_dipole_along_the_field(tessera):
    keys = "imin=1, cut=99, maxcyc=500, drms=1e-3, efy=10"
    inputs = write_vacuum(tessera.folder, [[0, 0, 0], [0.15, 0, 0]], np.zeros((2, 3)), keys, [1, -1], [(0, 1)])
    positions = last_state(tessera.run(inputs))[0]
    assert positions[0] - positions[1] == pytest.approx([0, 0.155, 0], abs=1e-4)


@pytest.mark.parametrize(("value", "complaint"), [("1 2", "write four numbers"), ("1 0 5 0", "no pulse")])
def test_an_unclear_field_is_refused(tessera, value, complaint):
    assert complaint in the_message(tessera.attempt("energy", WATER, *settings(electric_field_x=value)), BAD_INPUT)
