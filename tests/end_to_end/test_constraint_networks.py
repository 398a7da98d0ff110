"""Constraints and virtual sites that connect whole molecules, which then span domains."""

import numpy as np
import pytest

from against_gromacs import GromacsRun
from gromacs_files import read_gro, read_top
from gromacs_outputs import read_trr
from gromacs_tools import needs_gromacs
from harness import ONE_RANK, Layout, every_transport, gpu_only, settings
from method_cases import on_every_layout, short_run, short_run_errors, single_point_errors
from polymer import write_polymer

ALL_BONDS = settings(constraints="all-bonds", coulombtype="reaction-field", rcoulomb=0.7, rvdw=0.7, nstenergy=10)
FOUR_DOMAINS = Layout(4, grid="2x2x1")


def largest_bond_error(run, inputs):
    frames, topology = read_trr(run.file("trr"))["position"], read_top(inputs.topology)
    x = frames[max(frames)]
    return max(abs(np.linalg.norm(x[i] - x[j]) / length - 1) for i, j, length in topology.bonds)


@on_every_layout
@pytest.mark.parametrize("name", ["peptide_all_bonds", "coarse_grained_helix"])
def test_reference_case(tessera, methods, name, layout, assert_within):
    case = methods(name)
    run_errors = short_run_errors(tessera, case, short_run(tessera, case, layout))
    assert_within(run_errors | {f"first {key}": x for key, x in single_point_errors(tessera, case, layout).items()})


@needs_gromacs
@pytest.mark.parametrize("constraints", ["none", "all-bonds"])
def test_a_chain_of_sites_through_the_whole_box_moves_as_in_gromacs(tessera, constraints, assert_within):
    expected = GromacsRun(tessera.folder, write_polymer(tessera.folder), {"constraints": constraints})
    for layout in (ONE_RANK, FOUR_DOMAINS):
        assert_within(expected.errors(tessera.run(expected.inputs, layout=layout, name=str(layout)), tessera.device))


@every_transport
def test_a_chain_moves_alike_on_any_ranks_and_repeats_its_bits(tessera, assert_within):
    inputs = write_polymer(tessera.folder)
    inputs.parameters.write_text("dt = 0.002\nintegrator = sd\ntc-grps = System\ntau-t = 0.5\nref-t = 300\n")
    options = [*ALL_BONDS, *settings(nstxout=230, pcoupl="C-rescale", ref_p=1, compressibility=1e-4, nstpcouple=5)]
    alone = tessera.run(inputs, *options, "--steps", 230, name="alone")
    divided = tessera.run(inputs, *options, "--steps", 230, layout=FOUR_DOMAINS, name="divided")
    assert divided.search_interval() < 230
    tessera.run(inputs, *options, "--steps", 210, layout=FOUR_DOMAINS, name="resumed")
    resumed = tessera.run(inputs, *options, "--steps", 230, layout=FOUR_DOMAINS, name="resumed")

    one, four, again = (read_trr(run.file("trr"))["position"][230] for run in (alone, divided, resumed))
    assert np.array_equal(four, again)
    assert_within({"difference": (np.abs(one - four).max(), 5e-3 if tessera.device == "gpu" else 1e-4)})


def test_a_barostat_is_booked_and_keeps_the_bonds(tessera, example, assert_within):
    coupling = settings(pcoupl="Parrinello-Rahman", ref_p=3000, compressibility=4.5e-5, tau_p=1, nstxout=150)
    run = tessera.run(example, "--steps", 150, *ALL_BONDS, *coupling, *settings(rvdw_switch=0.6, vdwtype="switch"))
    table = run.table()
    assert table["volume"][-1] < 0.97 * table["volume"][0]
    assert_within(
        {
            "bond error": (largest_bond_error(run, example), 1e-5),
            "excursion / kinetic energy": (np.ptp(table["conserved"][1:]) / table["kinetic"].mean(), 6e-3),
        }
    )


@pytest.mark.parametrize("layout", [ONE_RANK, FOUR_DOMAINS], ids=str)
def test_a_minimiser_converges_on_the_constraints(tessera, layout, assert_within):
    inputs = write_polymer(tessera.folder, beads=100)
    inputs.parameters.write_text("integrator = l-bfgs\nemtol = 1\nnsteps = 2000\nnstxout = 2000\n")
    run = tessera.run(inputs, *ALL_BONDS, *settings(rvdw_switch=0.6, vdwtype="switch"), layout=layout)
    assert run.summary()["converged"]
    frames = read_trr(run.file("trr"))["position"]
    bonds = np.diff(frames[max(frames)][:100], axis=0)
    edge = read_gro(inputs.coordinates).box[0, 0]
    lengths = np.linalg.norm(bonds - edge * np.rint(bonds / edge), axis=1)
    assert_within({"bond error": (np.abs(lengths / 0.15 - 1).max(), 1e-5)})


@gpu_only
def test_dhfr_with_all_bonds_meets_the_drift_limit(tessera, unpack, assert_within):
    inputs = unpack("dhfr", "all-bonds.mdp")
    table = tessera.run(inputs, "--steps", 100_000, *settings(tcoupl="no", nstenergy=200)).table()
    late = table[table["time"] >= 10]
    slope = np.polyfit(late["time"], late["total"], 1)[0] / len(read_gro(inputs.coordinates).labels)
    assert_within({"drift, kJ/mol/ps per atom": (abs(slope), 6e-5)})
