"""Forces, energies and the virial depend on the system alone, not on how it is divided or written down."""

from dataclasses import replace

import numpy as np
import pytest

from argon import write_argon
from gromacs_files import read_gro, write_gro
from harness import CPU, GPU_PEER, ONE_RANK, THREE_PLUS_ONE, Layout, every_transport, gpu_only, settings
from tolerances import DOUBLE, MIXED, ROUNDING, deviations, relative_rms
from water import write_water

LAYOUTS = [
    Layout(2),
    Layout(1, 1),
    THREE_PLUS_ONE,
    Layout(5),
    Layout(7, grid="1x1x7"),  # domains a third of the cut-off thick
    Layout(2, exchange="slabs"),
    Layout(6, grid="1x2x3", exchange="slabs"),
]


@pytest.fixture(scope="module")
def on_one_rank(example):
    results = {}

    def result(tessera):
        if tessera.device not in results:
            results[tessera.device] = tessera.energy(example)
        return results[tessera.device]

    return result


@every_transport
@pytest.mark.parametrize("layout", LAYOUTS, ids=str)
def test_layouts_agree_with_one_rank(tessera, example, layout, on_one_rank, assert_within):
    tolerances = ROUNDING if tessera.device == "cpu" else MIXED
    assert_within(deviations(tessera.energy(example, layout=layout), on_one_rank(tessera), tolerances))


@pytest.mark.alone
@pytest.mark.parametrize("tessera", [CPU, GPU_PEER], indirect=True)
@pytest.mark.parametrize("shape", ["cube", "dodecahedron"])
@pytest.mark.parametrize("exchange", ["whole", "slabs"])
def test_any_number_of_ranks_agrees_with_one(tessera, example, tmp_path, shape, exchange, assert_within):
    inputs = write_water(tmp_path, 8) if shape == "cube" else example
    one = tessera.energy(inputs)
    tolerances = ROUNDING if tessera.device == "cpu" else MIXED
    errors = {}
    for ranks in (2, 3, 5, 7, 8, 12, 27):
        found = deviations(tessera.energy(inputs, layout=Layout(ranks, exchange=exchange)), one, tolerances)
        errors |= {f"{name} on {ranks}": error for name, error in found.items()}
    assert_within(errors)


@gpu_only
def test_the_gpu_agrees_with_the_cpu(tessera, example, on_one_rank, assert_within):
    assert_within(deviations(on_one_rank(tessera), on_one_rank(tessera.using(device="cpu")), MIXED))


# The longest axis decides whether the GPU transforms the mesh by matrices, by its own FFT or by cuFFT.
@gpu_only
@pytest.mark.parametrize("stretch", [(1.2, 2.4, 1.7), (2.9, 1, 1.4), (1, 3.6, 1.4), (1.4, 1, 8)], ids=str)
def test_the_gpu_agrees_with_the_cpu_on_a_mesh_of_any_shape(tessera, tmp_path, stretch, assert_within):
    inputs = write_water(tmp_path, 8, stretch=stretch)
    assert_within(deviations(tessera.energy(inputs), tessera.using(device="cpu").energy(inputs), MIXED))


@pytest.mark.parametrize("layout", [ONE_RANK, THREE_PLUS_ONE], ids=str)
def test_an_unreduced_box_with_scattered_atoms_is_the_same_system(tessera, example, layout, tmp_path, assert_within):
    original = read_gro(example.coordinates)
    images = np.random.default_rng(1).integers(-2, 3, original.positions.shape)
    shear = np.array([[1, 0, 0], [2, 1, 0], [-1, 3, 1]])
    restated = replace(original, positions=original.positions + images @ original.box, box=shear @ original.box)
    inputs = replace(example, coordinates=write_gro(tmp_path / "restated.gro", restated))

    # The two boxes may get different PME grids, so the sum has to be converged.
    converged = settings(ewald_rtol=1e-8, fourierspacing=0.03, pme_order=6)
    found = tessera.energy(inputs, *converged, layout=layout)
    expected = tessera.energy(example, *converged)
    assert_within(deviations(found, expected, DOUBLE if tessera.device == "cpu" else MIXED))


@gpu_only
@pytest.mark.parametrize("modifier", ["potential-shift", "force-switch", "potential-switch"])
def test_an_atom_without_interactions_may_pass_through_another(tessera, tmp_path, modifier, assert_within):
    inputs = write_argon(tmp_path, spacing=0.35)  # well off the minimum, where a relative error would mean nothing
    atoms = read_gro(inputs.coordinates)
    atoms.positions[-1] = atoms.positions[0] + [0.001, 0, 0]
    write_gro(inputs.coordinates, atoms)
    ghost = "[ moleculetype ]\nGH 0\n[ atoms ]\n1 GH 1 AR AR 1\n[ system ]"
    topology = inputs.topology.read_text().replace("[ atomtypes ]", "[ atomtypes ]\nGH 40 0 A 0 0")
    inputs.topology.write_text(topology.replace("[ system ]", ghost).replace("AR 27", "AR 26\nGH 1"))

    options = settings(vdw_modifier=modifier)
    found = tessera.energy(inputs, *options)
    assert not found.forces[-1].any()
    expected = tessera.using(device="cpu").energy(inputs, *options)
    assert_within({"force rms": (relative_rms(found.forces, expected.forces), MIXED.force_rms)})
