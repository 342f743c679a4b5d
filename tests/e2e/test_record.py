"""`record` as a launcher: its output file, its streams and signals, and bad input."""
import os
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager

import pytest

from recordings import MPIS, SOURCES, Recording, need, need_namespaces, tagged


@pytest.fixture
def job(build):
    def line(scenario="profiling-names", ranks=2):
        return ["mpiexec.mpich", "-n", str(ranks), str(build / "tests/capture/scenarios"), scenario]

    return line


@pytest.fixture
def output(tmp_path):
    return tmp_path / "run.rks"


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def on_one_core():
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])


@contextmanager
def hanging(rankscape, job, output, *options, scenario="hangs"):
    """A `record` whose ranks have exchanged 200 messages, and now wait for each other for ever."""
    line = [rankscape.path, "record", "--yield", *options, "-o", output, "--", *job(scenario)]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, start_new_session=True,
                          env={**rankscape.environment, "MPIEXEC_TIMEOUT": "60"}) as process:
        try:
            assert process.stdout.readline().startswith("hanging")
            yield process
        finally:
            process.kill()


def test_the_recording_is_one_file_named_run_rks(rankscape, job, output):
    assert "recorded 2 ranks in run.rks" in rankscape("record", "--", *job(), cwd=output.parent).stderr
    assert output.is_file() and names(output.parent) == ["run.rks"]
    info = rankscape.json("info", output)
    assert (info["format"], info["ranks"], info["messages"]) == ("rks", 2, 1)


def test_input_output_status_and_preloads_pass_through(rankscape, job, output):
    script = 'read word; echo "$word $LD_PRELOAD"; echo complaint >&2; cd /; "$@"; exit 42'
    # A sanitized build would refuse to start behind a preloaded library.
    environment = {"LD_PRELOAD": "libm.so.6", "ASAN_OPTIONS": "verify_asan_link_order=0"}
    done = rankscape("record", "--", "sh", "-c", script, "sh", *job(), input="hello\n", status=42, cwd=output.parent,
                     environment=environment)
    assert done.stdout.startswith("hello libm.so.6:") and done.stderr.startswith("complaint\n")
    assert rankscape.json("info", output)["complete"]


def test_a_live_run_opens_and_a_signal_reaches_it(rankscape, job, output):
    with hanging(rankscape, job, output) as process:
        assert output.is_dir()
        info = rankscape.json("info", output)
        assert info["messages"] == 200 and not info["complete"]
        assert "being recorded right now" in rankscape.fails("record", "--force", "-o", output, "--", "true")
        process.send_signal(signal.SIGTERM)
        assert process.wait(timeout=60) >= 0
    assert output.is_file() and rankscape.json("info", output)["messages"] == 200


def test_a_reader_that_looks_as_the_run_starts_does_not_cost_it_its_guard(rankscape, make, job, output):
    reader = make("reader.so", "cc", "-shared", "-fPIC", SOURCES / "nosy_reader.c")
    second = f"! '{rankscape.path}' record --force -o run.rks -- true"
    environment = {"LD_PRELOAD": str(reader), "ASAN_OPTIONS": "verify_asan_link_order=0"}
    done = rankscape("record", "--", "sh", "-c", f'"$@"; {second}', "sh", *job(), cwd=output.parent,
                     environment=environment)
    assert "being recorded right now" in done.stderr


def test_a_killed_recorder_leaves_a_folder_that_opens_and_can_be_replaced(rankscape, job, output):
    with hanging(rankscape, job, output) as process:
        process.kill()
        process.wait()
    assert output.is_dir() and rankscape.json("info", output)["messages"] == 200
    rankscape("record", "--force", "-o", output, "--", *job())
    assert rankscape.json("info", output)["messages"] == 1 and names(output.parent) == ["run.rks"]


def test_what_a_killed_recorder_has_put_aside_is_named(rankscape, job, output):
    rankscape("record", "-o", output, "--", *job())
    with hanging(rankscape, job, output, "--force") as process:
        assert "was killed" not in rankscape("info", output).stderr
        process.kill()
        process.wait()
    previous, = output.parent.glob("*.previous")
    for command in ("info", "report"):
        said = rankscape(command, output).stderr
        assert said.count("was killed") == 1 and str(previous) in said
    assert str(previous) in rankscape("record", "--force", "-o", output, "--", *job()).stderr
    assert rankscape.json("info", previous)["messages"] == 1


def test_times_are_in_seconds(rankscape, build, output):
    """The example sleeps 48 times 42 ms on its slow rank, all within this test."""
    began = time.monotonic()
    rankscape("record", "--yield", "-o", output, "--", "mpiexec.mpich", "-n", 3, build / "examples/imbalance")
    elapsed = time.monotonic() - began
    assert 48 * 0.042 < rankscape.json("info", output)["duration_s"] < elapsed
    assert max(rankscape.rows(output, "ranks"), key=lambda row: row["useful_s"])["rank"] == 1


@pytest.mark.parametrize("wrapper, words", [([], "are about to share 1 core"), (["env"], "shared 1 core")])
def test_yield_is_suggested_once_when_ranks_outnumber_cores(rankscape, job, output, wrapper, words):
    said = rankscape("record", "-o", output, "--", *wrapper, *job(), preexec_fn=on_one_core).stderr
    assert f"2 ranks {words}" in said and said.count("--yield") == 1
    said = rankscape("record", "--force", "--yield", "-o", output, "--", *job(), preexec_fn=on_one_core).stderr
    assert "--yield" not in said


def test_a_moved_installation_with_spaces_in_its_path(rankscape, build, job, tmp_path):
    home = tmp_path / "my tools"
    (home / "capture").mkdir(parents=True)
    program = shutil.copy(rankscape.path, home)
    line = ["timeout", "60", program, "record", "--yield", "-o", "my run.rks", "--", *job()]
    lacking = subprocess.run(line, cwd=home, capture_output=True, text=True)
    assert lacking.returncode == 1 and "cannot find librankscape-capture.so" in lacking.stderr
    for library in (build / "capture").glob("*.so"):
        shutil.copy(library, home / "capture")
    subprocess.run(line, cwd=home, check=True)
    assert rankscape.json("info", home / "my run.rks")["messages"] == 1


def test_a_launcher_of_another_mpi_is_suspected(rankscape, build, output):
    """Such a launcher starts each process as a job of its own, as this script does."""
    script = "; ".join([f"{build}/tests/capture/scenarios collectives"] * 2)
    assert "belongs to another MPI" in rankscape("record", "-o", output, "--", "sh", "-c", script, status=None).stderr


def test_only_the_first_of_two_jobs_is_recorded(rankscape, job, output):
    script = " ".join([*job(), "&&", *job("collectives", ranks=4)])
    assert "several MPI jobs" in rankscape("record", "--yield", "-o", output, "--", "sh", "-c", script).stderr
    info = rankscape.json("info", output)
    assert (info["ranks"], info["messages"], info["collectives"], info["complete"]) == (2, 1, 0, True)


@pytest.mark.parametrize("launch, status, words", [
    (["no-such-launcher"], 127, "cannot run no-such-launcher"),
    (["/dev/null"], 126, "cannot run /dev/null"),
    (["sh", "-c", "exit 5"], 5, "ended with status 5"),
    (["sh", "-c", "kill -KILL $$"], 137, "ended with status 137"),
    (["mpiexec.mpich", "-n", "1", "true"], 1, "called MPI_Init"),
])
def test_a_launch_that_records_nothing_leaves_nothing(rankscape, output, launch, status, words):
    assert words in rankscape.fails("record", "-o", output, "--", *launch, status=status)
    assert names(output.parent) == []


def test_another_mpi_runs_unharmed_and_gets_a_message(rankscape, build, output):
    done = rankscape("record", "-o", output, "--", build / "tests/capture/foreign_program", status=1)
    assert done.stdout == "unharmed\n"
    assert "uses Open MPI" in done.stderr and len(done.stderr.splitlines()) == 1
    assert names(output.parent) == []


def test_an_unwritable_output_stops_the_launch(rankscape, tmp_path):
    output = tmp_path / "missing" / "run.rks"
    assert f"cannot write {output}" in rankscape.fails("record", "-o", output, "--", "touch", tmp_path / "ran")
    assert names(tmp_path) == []


def test_a_recording_is_replaced_only_by_force_and_only_by_another(rankscape, job, output):
    rankscape("record", "-o", output, "--", *job())
    first = output.read_bytes()
    assert "--force" in rankscape.fails("record", "-o", output, "--", *job())
    assert "nothing was recorded" in rankscape.fails("record", "--force", "-o", output, "--", "true")
    assert output.read_bytes() == first
    rankscape("record", "--force", "--yield", "-o", output, "--", *job("send-modes"))
    assert rankscape.json("info", output)["messages"] == 8 and names(output.parent) == ["run.rks"]


def test_force_never_deletes_what_is_no_recording(rankscape, tmp_path):
    thesis = tmp_path / "work" / "recording"
    thesis.parent.mkdir()
    thesis.write_text("three years of it")
    for path in (thesis, thesis.parent):
        assert "is no recording" in rankscape.fails("record", "--force", "-o", path, "--", "true")
    assert thesis.read_text() == "three years of it"


@pytest.mark.parametrize("words", [[], ["--clock", "sundial", "--", "true"], ["--fast", "--", "true"]])
def test_wrong_usage(rankscape, tmp_path, words):
    assert "record --help" in rankscape.fails("record", *words, status=2, cwd=tmp_path)
    assert names(tmp_path) == []


ALL_ROUNDS = tagged(*100 * [(0, 1, 1), (1, 0, 2)])


@pytest.mark.parametrize("mpi", MPIS)
@pytest.mark.parametrize("scenario, spool", [("killed", False), ("killed", True), ("crashed", False),
                                             ("aborted", False)])
def test_a_bad_end_loses_no_call(record, tmp_path, scenario, spool, mpi):
    recording = record(2, scenario, status=None, mpi=mpi, options=["--spool", tmp_path if spool else "none"])
    assert recording.messages() == ALL_ROUNDS and names(tmp_path) == ["run.rks"] and recording.path.is_file()
    assert not recording.info["complete"] and recording.problems()["unfinished_ranks"] == 2
    assert ("MPI_Abort" in recording.calls) == (scenario == "aborted")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_to_the_whole_job_loses_no_call(rankscape, build, job, output, number):
    with hanging(rankscape, job, output) as process:
        os.killpg(process.pid, number)
        process.wait(timeout=60)
    assert output.is_file() and Recording(rankscape, build, output).messages() == ALL_ROUNDS


def await_deadlock(rankscape, output):
    deadline = time.monotonic() + 60
    while "deadlock\n" not in (said := rankscape("report", output, status=None).stdout).lower():
        assert time.monotonic() < deadline, said
        time.sleep(0.2)
    return {row["rank"]: (row["region"], row["waits_for"]) for row in rankscape.rows(output, "hang")}


def test_a_spooled_run_can_be_read_while_it_hangs(rankscape, job, output, tmp_path):
    with hanging(rankscape, job, output, "--spool", tmp_path):
        assert await_deadlock(rankscape, output) == {0: ("MPI_Recv", [1]), 1: ("MPI_Recv", [0])}
        assert len(list(tmp_path.glob("rankscape-*/rank-*"))) == 2


def test_a_hang_in_a_loop_of_polls_is_named(rankscape, job, output):
    with hanging(rankscape, job, output, scenario="spins"):
        assert {region for region, _ in await_deadlock(rankscape, output).values()} == {"MPI_Test"}
        assert "transfer" not in [finding["kind"] for finding in rankscape.json("report", output)["findings"]]


def test_a_spool_of_many_chunks_arrives_whole_and_one_that_cannot_be_made_is_done_without(record, tmp_path):
    assert record(2, "hurried", options=["--spool", tmp_path]).info["messages"] == 40000
    recording = record(2, "profiling-names", options=["--spool", tmp_path / "absent"])
    assert recording.info["messages"] == 1 and "cannot spool" in recording.stderr and names(tmp_path) == ["run.rks"]


def test_the_program_runs_on_past_a_limit_on_file_sizes(record):
    recording = record(2, "out-of-room")
    assert recording.problems()["lost_events"] == 2 and not recording.info["complete"]
    assert 0 < recording.calls["MPI_Iprobe"] < 400000
    assert "stopped early on 2 threads" in recording.stderr


@pytest.mark.parametrize("spool", [False, True])
def test_the_program_runs_on_when_the_disk_fills(rankscape, job, tmp_path, spool):
    need_namespaces("--mount")
    disk = tmp_path / "disk"
    disk.mkdir()
    script = ('mount -t tmpfs -o size=1500k none "$0" || exit 77; '
              '"$@"; status=$?; cp -r "$0/run.rks" "$0/.."; exit $status')
    done = subprocess.run(["timeout", "120", "unshare", "--mount", "sh", "-c", script, disk, rankscape.path, "record",
                           "--yield", "--spool", tmp_path if spool else "none", "-o", disk / "run.rks",
                           "--", *job("chatters")],
                          env=rankscape.environment, capture_output=True, text=True)
    if done.returncode == 77:
        pytest.skip("this user cannot mount")
    assert done.returncode == 0 and "for lack of room" in done.stderr, done.stderr
    info = rankscape.json("info", tmp_path / "run.rks")
    assert info["problems"]["lost_events"] > 0 and not info["complete"]


@pytest.mark.parametrize("mpi", MPIS)
def test_wrappers_after_the_launcher_share_one_recording(rankscape, build, output, mpi):
    need(f"mpiexec.{mpi}")

    def launch(scenario, *options):
        program = build / "tests/capture" / ("scenarios" if mpi == "mpich" else f"scenarios-{mpi}")
        return subprocess.run(["timeout", "100", f"mpiexec.{mpi}", "-n", "4", rankscape.path, "record",
                               "--yield", *options, "-o", output, "--", program, scenario],
                              env=rankscape.environment, capture_output=True, text=True)

    done = launch("collectives")
    assert done.returncode == 0 and done.stderr.count("recorded 4 ranks") == 1 and output.is_file(), done.stderr
    refused = launch("intercommunicator")
    assert refused.returncode not in (0, 124) and refused.stderr.count("--force") == 1
    assert rankscape.json("info", output)["collectives"] == 34
    assert launch("intercommunicator", "--force").returncode == 0
    assert rankscape.json("info", output)["messages"] == 3 and names(output.parent) == ["run.rks"]


def test_an_mpi_that_this_build_lacks_gets_a_message(rankscape, build, tmp_path):
    need("mpiexec.openmpi")
    (tmp_path / "capture").mkdir()
    shutil.copy(rankscape.path, tmp_path)
    for name in ("capture", "mpich"):
        shutil.copy(build / f"capture/librankscape-{name}.so", tmp_path / "capture")
    done = subprocess.run(["timeout", "100", tmp_path / "rankscape", "record", "--", "mpiexec.openmpi", "-n", "2",
                           build / "tests/capture/scenarios-openmpi", "send-modes"], cwd=tmp_path,
                          env=rankscape.environment, capture_output=True, text=True)
    assert done.returncode == 1 and len(done.stderr.splitlines()) == 1
    assert "uses Open MPI, and this Rankscape was built without it" in done.stderr
