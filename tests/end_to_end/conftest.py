import lzma
import shutil
from pathlib import Path

import pytest

pytest.register_assert_rewrite("harness")

from harness import CPU, GPU, Inputs, Tessera  # noqa: E402
from method_cases import Case  # noqa: E402

ROOT = Path(__file__).resolve().parents[2]
EXAMPLE = ROOT / "examples" / "peptide"


def absolute(path):
    """Some tests change the working folder."""
    return str(Path(path).resolve())


def pytest_addoption(parser):
    group = parser.getgroup("tessera")
    group.addoption("--binary", type=absolute, default=str(ROOT / "build/bin/tessera"), help="the program to test")
    group.addoption("--validation", type=absolute, help="a folder of reference cases, with ../protocols beside it")
    group.addoption("--benchmarks", type=absolute, help="the folder with dhfr, apoa1 and bench.mdp")
    group.addoption("--gromacs", action="append", default=[], help="a gmx to make .tpr and .cpt files with as well")
    group.addoption("--require-gpu", action="store_true", help="fail GPU tests rather than skip them without one")


def pytest_generate_tests(metafunc):
    if "any_gmx" in metafunc.fixturenames:
        metafunc.parametrize("any_gmx", ["gmx", *metafunc.config.getoption("gromacs")])


def pytest_terminal_summary(terminalreporter):
    reports = terminalreporter.getreports("passed") + terminalreporter.getreports("failed")
    lines = [f"{report.head_line}: {figure}" for report in reports for _, figure in report.user_properties]
    if lines:
        terminalreporter.section("measured")
        terminalreporter.line("\n".join(sorted(lines)))


def inputs_in(folder):
    return Inputs(folder / "topol.top", folder / "conf.gro", folder / "md.mdp")


@pytest.fixture(scope="session")
def example():
    return inputs_in(EXAMPLE)


@pytest.fixture
def editable_example(tmp_path):
    return inputs_in(shutil.copytree(EXAMPLE, tmp_path / "example"))


@pytest.fixture
def validation(pytestconfig, monkeypatch):
    folder = Path(pytestconfig.getoption("validation") or pytest.skip("needs --validation=FOLDER"))
    monkeypatch.setenv("GMXLIB", str(folder / "forcefields"))
    return folder


@pytest.fixture
def methods(validation):
    """Gives a reference case by its name."""
    folder = validation.parent / "methods"
    if not folder.is_dir():
        pytest.skip("needs a folder `methods` beside --validation")
    return lambda name: Case.read(folder / name)


@pytest.fixture
def amber_case(validation):
    def inputs(name, parameters):
        return Inputs(*(validation / name / file for file in ("system.prmtop", "system.rst7", parameters)))

    return inputs


@pytest.fixture
def benchmarks(pytestconfig):
    return Path(pytestconfig.getoption("benchmarks") or pytest.skip("needs --benchmarks=FOLDER"))


@pytest.fixture
def unpack(benchmarks, tmp_path):
    def inputs(system, parameters="bench.mdp"):
        files = [tmp_path / f"{system}.{suffix}" for suffix in ("top", "gro")]
        for file in files:
            file.write_bytes(lzma.decompress((benchmarks / f"{file.name}.xz").read_bytes()))
        return Inputs(*files, benchmarks / parameters)

    return inputs


@pytest.fixture(scope="session")
def binary(pytestconfig):
    path = Path(pytestconfig.getoption("binary"))
    assert path.is_file(), "build it with scripts/build, or name another with --binary=PATH"
    return path


@pytest.fixture(scope="session")
def missing_gpu(pytestconfig, binary, example, tmp_path_factory):
    """The program's reason for not using a GPU, if any. A broken GPU has another status, and fails the tests."""
    if pytestconfig.getoption("require_gpu"):
        return None
    result = Tessera(binary, tmp_path_factory.mktemp("probe"), "gpu").attempt("energy", example)
    return result.stderr.strip() if result.stderr.startswith("--device gpu:") else None


@pytest.fixture
def tessera_on(request, binary, tmp_path):
    def program(device, transport):
        if device == "gpu" and (reason := request.getfixturevalue("missing_gpu")):
            pytest.skip(reason)
        return Tessera(binary, tmp_path, device, transport)

    return program


@pytest.fixture(params=[CPU, GPU])
def tessera(request, tessera_on):
    return tessera_on(*request.param)


@pytest.fixture
def outside_mps(monkeypatch):
    """For jobs that fail or are instrumented, which can take an MPS server's other clients down with them."""
    monkeypatch.delenv("CUDA_MPS_PIPE_DIRECTORY", raising=False)


@pytest.fixture
def report(request):
    """Adds a line to the figures that are printed at the end."""
    return lambda figure: request.node.user_properties.append(("measured", figure))


@pytest.fixture
def assert_within(report):
    """Takes a mapping of quantities to (value, limit), and reports the first and the one nearest to its limit."""

    def check(figures):
        def describe(name):
            return "{} {:.3g} (limit {:.3g})".format(name, *figures[name])

        nearest = max(figures, key=lambda name: figures[name][0] / figures[name][1])
        report(", ".join(map(describe, dict.fromkeys([next(iter(figures)), nearest]))))
        assert [describe(name) for name, (value, limit) in figures.items() if not value <= limit] == []

    return check
