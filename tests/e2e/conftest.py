"""Fixtures of the end-to-end tests, which run the built program as a user would.

RANKSCAPE_BUILD names the build folder; it is `build` by default.
"""
import json
import os
import subprocess
from pathlib import Path

import pytest

from desktop import SLOW_RANK_TRACE, Window, until, x_server
from recordings import OPEN_MPI_ENVIRONMENT, Recording, need

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("RANKSCAPE_BUILD", ROOT / "build")).resolve()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """These two fixtures record programs whose waiting is staged by the clock."""
    for item in items:
        if {"diagnose", "staged"} & set(item.fixturenames):
            item.add_marker("alone")


class Program:
    """Runs `rankscape` with a private cache, bookmarks and settings, no display and no sound card."""

    def __init__(self, cache):
        self.path = BUILD / "rankscape"
        self.environment = {**os.environ, "RANKSCAPE_CACHE": str(cache), "ALSOFT_DRIVERS": "none",
                            "XDG_DATA_HOME": f"{cache}-data", "XDG_CONFIG_HOME": f"{cache}-config",
                            **OPEN_MPI_ENVIRONMENT}
        for name in ("DISPLAY", "WAYLAND_DISPLAY"):
            self.environment.pop(name, None)

    def __call__(self, *words, status=0, environment=None, timeout=120, **options):
        line = ["timeout", "--kill-after=5", str(timeout), str(self.path), *map(str, words)]
        done = subprocess.run(line, capture_output=True, text=True, env={**self.environment, **(environment or {})},
                              **options)
        assert status is None or done.returncode == status, done.stderr
        return done

    def json(self, *words):
        return json.loads(self(*words, "--json").stdout)

    def rows(self, trace, module, *words):
        return self.json("reduce", trace, module, *words)["rows"]

    def fails(self, *words, status=1, **options):
        """The one line of a failure."""
        done = self(*words, status=status, **options)
        assert len(done.stderr.splitlines()) == 1, done.stderr
        return done.stderr


@pytest.fixture(scope="session")
def rankscape(tmp_path_factory):
    return Program(tmp_path_factory.mktemp("cache"))


@pytest.fixture(autouse=True)
def settings_file(rankscape, tmp_path_factory, monkeypatch):
    """No test finds what the windows of another have remembered."""
    folder = tmp_path_factory.mktemp("config")
    for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.setitem(rankscape.environment, name, str(folder))
    return folder / "rankscape/settings.ini"


@pytest.fixture(scope="session")
def build():
    return BUILD


@pytest.fixture(scope="session")
def halo(tmp_path_factory):
    """halo(RANKS, ITERATIONS, "slow=3:50", ...) gives an OTF2 trace's anchor file and its right answers."""
    made = {}

    def make(*words):
        if words not in made:
            folder = tmp_path_factory.mktemp("halo") / "trace"
            answers = subprocess.run([BUILD / "tests/halo_otf2", folder, *map(str, words)], check=True,
                                     capture_output=True).stdout
            made[words] = folder / "traces.otf2", json.loads(answers)
        return made[words]

    return make


@pytest.fixture
def record(rankscape, build, tmp_path):
    """record(RANKS, "scenario") or record(RANKS, PROGRAM, WORDS...) gives a Recording. With 0 RANKS, no launcher."""
    def run(ranks, *program, options=(), status=0, mpi="mpich", environment=None):
        need(f"mpiexec.{mpi}")
        if len(program) == 1 and isinstance(program[0], str):
            program = build / "tests/capture" / ("scenarios" if mpi == "mpich" else f"scenarios-{mpi}"), program[0]
        path = tmp_path / "run.rks"
        launcher = [f"mpiexec.{mpi}", "-n", ranks] if ranks else []
        done = rankscape("record", "--yield", "--force", *options, "-o", path, "--", *launcher, *program,
                         status=status, cwd=tmp_path, environment=environment)
        recording = Recording(rankscape, build, path)
        recording.stdout, recording.stderr = done.stdout, done.stderr
        return recording

    return run


@pytest.fixture
def make(tmp_path):
    def compile_into(name, compiler, *words):
        need(compiler)
        subprocess.run([compiler, "-g", f"-I{ROOT}", *map(str, words), "-o", name], cwd=tmp_path, check=True,
                       timeout=120)
        return tmp_path / name

    return compile_into


@pytest.fixture(scope="module")
def display():
    with x_server() as name:
        yield name


@pytest.fixture
def window_of(rankscape, display, tmp_path):
    """window_of(WORDS...) starts `view`, and does not wait for it. It must quit cleanly when the test ends."""
    windows = []

    def start(*words, environment=None):
        windows.append(Window([rankscape.path, "view", *words],
                              {**rankscape.environment, "DISPLAY": display, **(environment or {})}, tmp_path))
        return windows[-1]

    yield start
    for window in windows:
        try:
            if window.process.returncode is None:
                window.quit()
        finally:
            window.kill()


@pytest.fixture
def view(window_of, halo):
    """view(WORDS...) opens a window, with no trace on the start screen."""
    def open_window(*words, trace=SLOW_RANK_TRACE, environment=None):
        path = halo(*trace)[0] if isinstance(trace, tuple) else trace
        window = window_of(*([path] if path else []), *words, environment=environment)
        until(window.title, lambda title: (" · ranks " if path else "Start") in title, "the window")
        return window

    return open_window
