"""The sums over the steps between rows, and what the log makes of them."""

import re

import numpy as np
import pytest

from gromacs_outputs import read_edr
from harness import ONE_RANK, THREE_PLUS_ONE, Layout, cpu_only, every_transport, settings
from long_runs import NO_FRAMES, WATER, amber_sample, assert_same_outputs, editable_water

EXTENDED = settings(tcoupl="nose-hoover", tau_t=0.5, pcoupl="Parrinello-Rahman", tau_p=3)


def divided_water(folder):
    """With two heat baths and two energy groups, whose kernel's work changes at each search."""
    inputs = editable_water(folder)
    index = folder / "index.ndx"
    halves = {"Few": range(1, 91), "Many": range(91, 376)}
    index.write_text("".join(f"[ {name} ]\n{' '.join(map(str, atoms))}\n" for name, atoms in halves.items()))
    keys = settings(tc_grps="few many", ref_t="300 300", tau_t="0.1 0.1", nsttcouple=1, energygrps="few")
    return inputs, "-n", index, *keys, *NO_FRAMES


def assert_sums_are_those_of_the_rows(sampled, dense, interval):
    summed, rows = read_edr(sampled.file("edr")), read_edr(dense.file("edr"))
    steps = np.array(rows.steps)
    for frame in summed.frames[1:]:
        covered = (steps > frame.step - frame.steps_covered) & (steps <= frame.step) & (steps % interval == 0)
        assert frame.samples == covered.sum() > 1
        for name in summed.units:
            values = rows.column(name)[covered]
            rounding = 2e-7 * np.abs(values).max()
            assert frame.sums[name] == pytest.approx(values.sum(), abs=rounding * len(values)), name
            assert np.sqrt(frame.squared_deviations[name] / len(values)) == pytest.approx(values.std(), abs=rounding)


@every_transport
@pytest.mark.parametrize("layout", [ONE_RANK, THREE_PLUS_ONE], ids=str)
def test_samples_are_the_steps_own_energies_and_change_no_bit(tessera, layout):
    """They span searches, and on one rank are more than the device has room for."""
    interval, rows = (1, 300) if layout == ONE_RANK else (3, 110)
    common = (*divided_water(tessera.folder), "--steps", rows + 30)
    sampled = tessera.run(*common, *settings(nstenergy=rows, nstcalcenergy=interval), layout=layout, name="sampled")
    dense = tessera.run(*common, *settings(nstenergy=interval), layout=layout, name="dense")
    plain = tessera.run(*common, *settings(nstenergy=rows, nstcalcenergy=0), layout=layout, name="plain")
    assert sampled.search_interval() < rows
    assert sampled.text("energy.csv") == plain.text("energy.csv")
    assert sampled.digest("gro") == plain.digest("gro") == dense.digest("gro")
    assert {frame.samples for frame in read_edr(plain.file("edr")).frames} == {0}
    assert_sums_are_those_of_the_rows(sampled, dense, interval)
    assert sampled.averages() == dense.averages()


def test_the_sums_survive_a_restart(tessera):
    common = (WATER, *EXTENDED, *settings(nstenergy=20, nstcalcenergy=2))
    for steps in (13, 26, 47):
        pieces = tessera.run(*common, "--steps", steps, layout=Layout(2))
    unbroken = tessera.run(*common, "--steps", 47, layout=Layout(2), name="unbroken")
    assert_same_outputs(pieces, unbroken)
    assert [frame.samples for frame in read_edr(pieces.file("edr")).frames] == [0, 10, 10, 3]
    assert pieces.averages() == unbroken.averages()


@cpu_only
@pytest.mark.parametrize("family", ["gromacs", "amber"])
def test_the_log_has_terms_averages_and_the_speed(tessera, family):
    inputs = WATER if family == "gromacs" else amber_sample(tessera.folder)
    run = tessera.run(inputs, "--steps", 20)
    table, log = run.table(), run.text("log")
    names, values = re.findall(r"Energies \(kJ/mol\)\n((?:.+\n)+)", log)[-1].splitlines(), {}
    for heads, numbers in zip(names[::2], names[1::2], strict=True):
        values |= {heads[15 * i : 15 * i + 15].strip(): float(word) for i, word in enumerate(numbers.split())}
    assert "Averages of 6 samples, from step 0 to 20" in log
    for name, column in {"LJ (SR)": "lj", "Potential": "potential", "Temperature": "temperature"}.items():
        assert values[name] == pytest.approx(table[column][-1], rel=1e-5)
        assert run.averages()[name] == pytest.approx((table[column].mean(), table[column].std()), rel=1e-5)
    word, speed, *_ = log.splitlines()[-1].split()
    assert (word, float(speed)) == ("Performance:", pytest.approx(run.summary()["ns_per_day"], abs=1e-3))


@cpu_only
def test_the_log_echoes_the_values_in_effect(tessera):
    run = tessera.run(WATER, "--steps", 2, *settings(nsttcouple=-1, nstpcouple=500), seed=77)
    echo = dict(re.findall(r"^  (\S+) = ([^;\n]*?)(?:  ;.*)?$", run.text("log"), re.MULTILINE))
    expected = {"nsteps": "2", "nsttcouple": "10", "nstpcouple": "20", "nstcalcenergy": "4", "ld-seed": "77"}
    assert {key: echo[key] for key in expected} == expected
    assert "PME: {fourier-nx} x {fourier-ny} x {fourier-nz} points, order {pme-order}".format(**echo) in run.text("log")
    assert "emtol" not in echo
