"""Indexes that several MPI processes build together, held against those of threads."""
import gzip
import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

import foreign
from recordings import ROOT, need, need_namespaces

SOME_MODULES = "profile", "messages", "collectives", "causes", "hang", "counters", "topology"


class Job:
    def __init__(self, rankscape, build):
        self.program = build / "rankscape-mpi"
        self.environment = rankscape.environment

    def start(self, *groups, mpi="mpich"):
        """Each group is a number of processes and their command line."""
        need(f"mpiexec.{mpi}")
        words = [str(word) for count, *line in groups for word in (":", "-n", count, *line)][1:]
        # hwloc's plugins and Open MPI's leak, and are unloaded before a suppression could name them.
        environment = {**self.environment, "HWLOC_PLUGINS_PATH": os.devnull, "OMPI_MCA_odls_base_sigkill_timeout": "0"}
        if mpi == "openmpi":
            environment["ASAN_OPTIONS"] = environment.get("ASAN_OPTIONS", "") + ":detect_leaks=0"
        return subprocess.Popen(["timeout", "--kill-after=5", "120", f"mpiexec.{mpi}", *words], env=environment,
                                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)

    def line(self, *words):
        return self.program, "index", *words

    def __call__(self, count, *words, mpi="mpich"):
        return succeed(self.start((count, *self.line(*words)), mpi=mpi))


def succeed(launcher):
    output, errors = launcher.communicate()
    assert launcher.returncode == 0, errors
    [summary] = output.splitlines()
    return summary


def fail(launcher, status=1):
    """The one line that is ours."""
    _, errors = launcher.communicate()
    assert launcher.returncode == status or status is None, errors
    [message] = [line for line in errors.splitlines() if line.startswith("rankscape: ")]
    return message


@pytest.fixture
def job(rankscape, build):
    if not (build / "rankscape-mpi").exists():
        pytest.skip("this build has no MPI")
    return Job(rankscape, build)


def files(folder):
    return {file.name: file.stat().st_ino for file in folder.iterdir()}


def answers(rankscape, trace, modules, *options):
    return {"info": rankscape("info", trace, "--json", *options).stdout,
            **{module: rankscape("reduce", trace, module, "--csv", *options).stdout for module in modules}}


def assert_same(rankscape, trace, folder, *options, modules=SOME_MODULES):
    """The folder holds an index, which `rankscape` uses as it is, and which answers as one of its own does."""
    built = files(folder)
    found = answers(rankscape, trace, modules, "--index", folder, *options)
    assert len(built) == 1 and files(folder) == built
    assert found == answers(rankscape, trace, modules, *options)
    return json.loads(found["info"])


def test_any_number_of_processes_gives_the_answers_of_threads(rankscape, job, tmp_path):
    trace = tmp_path / "run.rks"
    # Long enough to have tiles and digests, and with fewer ranks than the most processes.
    rankscape("synth", "halo2d", "--ranks", 6, "--iterations", 1200, "--slow", "4:40", "--delay", "5:700:9ms",
              "--marker", "1:5:early", "--marker", "5:900:late", "-o", trace)
    modules = [row["module"] for row in rankscape.json("reduce", "--list")["rows"] if row["kind"] == "module"]
    assert len(modules) > 25

    def everything(folder):
        found = answers(rankscape, trace, modules, "--index", folder)
        if "render" in rankscape("--help").stdout:
            rankscape("render", trace, "--scene", "timeline", "--size", "400x240", "-o", tmp_path / "timeline.svg",
                      "--index", folder)
            found["timeline"] = (tmp_path / "timeline.svg").read_text()
        return found

    right = everything(tmp_path / "threads")
    for count, threads in (1, 1), (2, 2), (3, 1), (7, 1):
        folder = tmp_path / str(count)
        assert f"on 6 ranks, by {count} process" in job(count, trace, "--index", folder, "--threads", threads)
        built = files(folder)
        assert everything(folder) == right
        assert len(built) == 1 and files(folder) == built


def test_many_ranks_in_the_least_memory_on_what_seem_two_nodes(rankscape, job, halo, tmp_path):
    need_namespaces("--uts")
    trace, _ = halo(600, 30)
    line = job.line(trace, "--index", tmp_path / "index", "--memory", "32M")
    elsewhere = "unshare", "--uts", "sh", "-c", 'hostname elsewhere && exec "$@"', "sh"
    succeed(job.start((1, *line), (2, *elsewhere, *line)))
    assert_same(rankscape, trace, tmp_path / "index", modules=("activity", "causes", "matrix"))


def test_counters_and_a_hang_through_the_other_mpi(rankscape, job, build, tmp_path):
    if not (build / "rankscape-mpi-openmpi").exists():
        pytest.skip("this build has one MPI")
    subprocess.run([build / "tests/sensors_otf2", tmp_path / "run"], check=True)
    assert "by 3 processes" in job(3, tmp_path / "run", "--index", tmp_path / "index", mpi="openmpi")
    assert_same(rankscape, tmp_path / "run", tmp_path / "index")


def test_a_compressed_and_cut_recording_by_thread(rankscape, job, tmp_path):
    whole = gzip.compress((ROOT / "tests/log/version-1/packed.rks").read_bytes())
    trace = tmp_path / "run.rks.gz"
    trace.write_bytes(whole[:-20])
    job(2, trace, "--index", tmp_path / "index", "--each", "thread")
    assert_same(rankscape, trace, tmp_path / "index", "--each", "thread", modules=("profile", "ranks"))


@pytest.mark.parametrize("converted", [False, True])
def test_a_clock_that_jumps_is_repaired_alike(rankscape, job, tmp_path, monkeypatch, converted):
    def read(rank, time):
        return time + 1500 * (rank == 2 and time > 2 * foreign.ROUND)

    monkeypatch.setattr(foreign, "VISITS", [
        visit._replace(start=read(visit.rank, visit.start), end=read(visit.rank, visit.end))
        for visit in foreign.VISITS])
    monkeypatch.setattr(foreign, "MESSAGES", [
        message._replace(sent=read(message.sender, message.sent), received=read(message.receiver, message.received))
        for message in foreign.MESSAGES])
    trace = foreign.write(tmp_path, foreign.clog2())
    if converted:
        rankscape("convert", trace, "--no-clock-correction", "-o", tmp_path / "run.rks")
        trace = tmp_path / "run.rks"
    job(3, trace, "--index", tmp_path / "index")
    clocks = assert_same(rankscape, trace, tmp_path / "index", modules=("profile", "messages", "causes"))["clocks"]
    assert clocks["repaired"] and clocks["jumps"] > 0


def test_the_cache_is_filled_and_a_damaged_index_replaced(rankscape, job, halo, tmp_path, monkeypatch):
    monkeypatch.setitem(rankscape.environment, "RANKSCAPE_CACHE", str(tmp_path))
    trace, truth = halo(16, 100)
    job(2, trace)
    [index] = tmp_path.iterdir()
    assert "there already" in job(2, trace)
    with open(index, "r+b") as damaged:
        damaged.seek(64 * 1024)
        damaged.write(bytes(4096))
    assert "by 2 processes" in job(2, trace)
    built = files(tmp_path)
    assert rankscape("index", trace).stderr == "" and rankscape.json("info", trace)["messages"] == truth["messages"]
    assert files(tmp_path) == built


def test_one_process_that_cannot_write_ends_all_with_one_message(job, halo, tmp_path):
    line = job.line(halo(32, 1500)[0], "--index", tmp_path)
    message = fail(job.start((1, *line), (1, "prlimit", "--fsize=9000000", *line), (1, *line)))
    assert "process 1 on " in message and str(tmp_path) in message and "Make room" in message
    assert files(tmp_path) == {}


def test_a_process_that_sees_another_trace_is_named(job, halo, tmp_path):
    lines = [(1, *job.line(halo(4, iterations)[0], "--index", tmp_path)) for iterations in (10, 11)]
    assert "is not the trace that process 0 sees" in fail(job.start(*lines))
    assert files(tmp_path) == {}


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_a_killed_process_leaves_no_index_and_nothing_for_good(rankscape, job, halo, tmp_path, ending):
    trace, _ = halo(32, 1500)
    folder = tmp_path / "index"
    line = job.line(trace, "--index", folder)
    launcher = job.start((1, *line), (1, "sh", "-c", f'echo $$ >{tmp_path}/pid && exec "$@"', "sh", *line))
    while not any(file.stat().st_size for file in folder.glob("*.unfinished")):
        assert launcher.poll() is None
        time.sleep(0.001)
    os.kill(int((tmp_path / "pid").read_text()), ending)
    if ending == signal.SIGTERM:
        assert "stopped before the index was whole" in fail(launcher, status=None)
    else:
        launcher.communicate()
    assert launcher.returncode not in (0, 124)
    assert {Path(name).suffix for name in files(folder)} <= {".lock", ".unfinished" * (ending == signal.SIGKILL)}
    (folder / "mine.unfinished").touch()
    os.utime(folder / "mine.unfinished", (1, 1))
    rankscape("index", trace, "--index", folder)
    assert sorted(Path(name).suffix for name in files(folder)) == [".index", ".unfinished"]
    assert "mine.unfinished" in files(folder)


def test_wrong_usage_and_a_foreign_launcher_get_one_message(job, halo, tmp_path):
    assert "needs index and a trace" in fail(job.start((2, job.program)), status=2)
    alone = shutil.copy(job.program, tmp_path)
    line = alone, "index", halo(4, 10)[0], "--index", tmp_path / "index"
    assert "2 processes were started, but each is alone" in fail(job.start((2, *line), mpi="openmpi"))
    assert not (tmp_path / "index").exists()
