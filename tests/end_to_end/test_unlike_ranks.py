"""Ranks on nodes that differ either agree or are refused."""

import shutil
from pathlib import Path

import pytest

from harness import Layout, cpu_only, settings
from long_runs import BAD_INPUT, WATER, editable_water, the_message, water_in

pytestmark = cpu_only

TWO_RANKS = Layout(2)

IN_OWN_FOLDER = ("sh", "-c", 'cd "$0/$OMPI_COMM_WORLD_RANK" && exec "$@"')


@pytest.mark.parametrize(
    ("action", "name", "old", "new"),
    [
        ("energy", "conf.gro", "    1   0.", "    1   1."),
        ("run", "water.itp", "0.636386", "0.636387"),
        ("run", "md.mdp", "= 60", "= 61"),
    ],
)
def test_copies_of_an_input_that_differ_are_refused(tessera, monkeypatch, action, name, old, new):
    monkeypatch.setenv("OMPI_MCA_odls_base_sigkill_timeout", "0")
    water = editable_water(tessera.folder)
    water.topology.rename(water.topology.with_name("water.itp"))
    water.topology.write_text('#include "water.itp"\n')
    for rank in "01":
        shutil.copytree(water.topology.parent, tessera.folder / rank)
    changed = tessera.folder / "1" / name
    changed.write_text(changed.read_text().replace(old, new, 1))

    in_own_folder = tessera.using(launcher=(*IN_OWN_FOLDER, tessera.folder))
    output = ["-o", "out"] if action == "run" else []
    result = in_own_folder.attempt(action, water_in(Path()), *output, layout=TWO_RANKS)
    assert f"{name}: the copy that rank 1 reads differs" in the_message(result, BAD_INPUT)


def test_only_the_root_needs_the_inputs(tessera):
    water = editable_water(tessera.folder)
    shutil.copytree(water.topology.parent, tessera.folder / "0")
    (tessera.folder / "1").mkdir()
    in_own_folder = tessera.using(launcher=(*IN_OWN_FOLDER, tessera.folder))
    result = in_own_folder.energy(water_in(Path()), layout=TWO_RANKS)
    assert (result.forces == tessera.energy(water, layout=TWO_RANKS).forces).all()


def test_all_ranks_follow_the_roots_plan(tessera):
    library = tessera.binary.with_name("libtessera_other_processor.so")
    preload = ("sh", "-c", '[ "$OMPI_COMM_WORLD_RANK" = 0 ] || export LD_PRELOAD="$0"; exec "$@"', library)
    # The box shrinks by enough to be planned anew.
    options = ["--steps", 130, "--watchdog-seconds", 60, *settings(pcoupl="berendsen", ref_p=12000, tau_p=0.3)]
    mixed = tessera.using(launcher=preload).run(WATER, *options, layout=TWO_RANKS)
    alike = tessera.run(WATER, *options, layout=TWO_RANKS, name="alike")
    volume = alike.table()["volume"]
    assert volume[alike.table()["step"] == 100] < 0.97**3 * volume[0]
    assert mixed.text("energy.csv") == alike.text("energy.csv")
