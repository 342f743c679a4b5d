"""`reduce hang` on real MPI programs that never finish. They are in tests/capture/deadlocks.c."""
import functools
import json
import re
import subprocess
import time

import pytest

from recordings import ROOT, need

# For each rank: its call, whom that waits for, and its cycle.
POLLING = [("MPI_Iprobe", [1, 2], 1), ("MPI_Improbe", [0], 1), ("MPI_Win_test", [3], 1), ("MPI_Test", [0], 1)]
STANDSTILLS = {
    "both-receive": [("MPI_Recv", [1], 1), ("MPI_Recv", [0], 1), ("MPI_Recv", [3], 2), ("MPI_Recv", [2], 2)],
    "all-send": [("MPI_Send", [1], 1), ("MPI_Send", [2], 1), ("MPI_Send", [3], 1), ("MPI_Send", [0], 1)],
    "barrier-against-receive": [("MPI_Barrier", [2], 1), ("MPI_Barrier", [2], 0), ("MPI_Recv", [0], 1),
                                ("MPI_Barrier", [2], 0)],
    "waits-for-all": [("MPI_Waitall", [2], 1), ("MPI_Recv", [0], 0), ("MPI_Recv", [0], 1),
                      ("MPI_Finalize", [0, 1, 2], 0)],
    "in-halves": [("MPI_Barrier", [2], 1), ("MPI_Probe", [3], 2), ("MPI_Recv", [0], 1), ("MPI_Recv", [1], 2)],
    "rows-and-columns": [("MPI_Barrier", [2], 1), ("MPI_Barrier", [0], 1), ("MPI_Barrier", [3], 1),
                         ("MPI_Barrier", [1], 1)],
    "one-computes": [("MPI_Bcast", [3], 0), ("MPI_Recv", [0, 2, 3], 0), ("MPI_Recv", [1], 0), ("computation", [], 0)],
    "lock-kept": [("MPI_Win_lock", [3], 0), ("MPI_Recv", [0], 0), ("MPI_Recv", [0], 0), ("computation", [], 0)],
    "locks-crossed": [("MPI_Win_lock", [1, 3], 1), ("MPI_Win_lock", [0], 1), ("MPI_Recv", [0], 0),
                      ("MPI_Recv", [0], 1)],
    "spinning": POLLING,
    "napping": POLLING,
    "polled-before": [("MPI_Recv", [3], 0)] * 3 + [("computation", [], 0)],
}
# In the order of the finding, which follows each cycle.
ON_COMMUNICATORS = {"in-halves": [("0", "even"), ("1", "'odd'")],
                    "rows-and-columns": [("0", "column"), ("2", "row"), ("3", "column"), ("1", "row")]}

MISTAKES_SOURCE = ROOT / "tests/capture/mistakes.c"
MISTAKES = {
    "skip": [("MPI_Allreduce", [2], 0), ("MPI_Allreduce", [2], 1), ("MPI_Waitall", [1], 1)],
    "loop": [("MPI_Allreduce", [2], 0), ("MPI_Allreduce", [2], 0), ("computation", [], 0)],
    "tag": [("MPI_Waitall", [2], 1), ("MPI_Allreduce", [0], 0), ("MPI_Allreduce", [0], 1)],
    "communicator": [("MPI_Waitall", [2], 1), ("MPI_Allreduce", [0], 0), ("MPI_Allreduce", [0], 1)],
}


def outline(rows):
    return [(row["region"], row["waits_for"], row["cycle"]) for row in rows]


def recording(build, output, scenario, ranks, options=()):
    return ["record", "--yield", *options, "-o", output, "--", "mpiexec.mpich", "-n", str(ranks),
            build / "tests/capture/scenarios", scenario]


def watch(rankscape, output, expected):
    """Reads the live recording until it shows this standstill, or for a long time."""
    deadline = time.monotonic() + 30
    while time.monotonic() < deadline:
        done = rankscape("reduce", output, "hang", "--json", status=None)
        if done.returncode == 0 and outline(json.loads(done.stdout)["rows"]) == expected:
            return True
        time.sleep(0.05)
    return False


def hang_and_kill(rankscape, words, output, expected, meanwhile=lambda: None):
    """The rows of the killed run, which must be those that it showed while it lasted."""
    line = ["timeout", "--kill-after=5", "60", rankscape.path, *words]
    with subprocess.Popen(line, stdout=subprocess.DEVNULL, env=rankscape.environment) as process:
        try:
            seen_live = watch(rankscape, output, expected)
            meanwhile()
        finally:
            process.terminate()
    rows = rankscape.rows(output, "hang")
    assert outline(rows) == expected and seen_live
    return rows


@pytest.mark.parametrize("scenario", STANDSTILLS)
def test_a_deadlock_shows_while_it_lasts_and_once_killed(rankscape, build, tmp_path, scenario):
    output = tmp_path / "run.rks"
    rows = hang_and_kill(rankscape, recording(build, output, scenario, 4), output, STANDSTILLS[scenario])
    assert [row["rank"] for row in rows] == [0, 1, 2, 3]
    assert all(row["reason"].startswith("outside MPI") == (row["region"] == "computation") for row in rows)
    # In waits-for-all, rank 1 has posted a receive for the message with the other tag.
    assert not any("never received" in row["reason"] for row in rows)
    assert rankscape.rows(output, "hang", "--ranks", "2") == [rows[2]]

    finding = rankscape.json("report", output)["findings"][0]
    on_cycles = [row["rank"] for row in rows if row["cycle"]]
    assert (finding["kind"], finding["ranks"]) == ("hang", on_cycles or [3])
    assert ("rank 3 holds a lock on rank 1's window" in finding["text"]) == (scenario == "lock-kept")
    assert ("Take locks in the same order" in finding["advice"]) == (scenario == "locks-crossed")
    assert (finding["title"] == "Possible deadlock") == (STANDSTILLS[scenario] is POLLING)
    assert ("MPI_Sendrecv" in finding["advice"]) == (scenario in ("both-receive", "all-send"))
    assert ("1 MiB with tag 5" in finding["text"] and "buffers" in finding["advice"]) == (scenario == "all-send")
    assert re.findall(r"rank (\d) waits in `\w+` on `(.+?)`", finding["text"]) == ON_COMMUNICATORS.get(scenario, [])
    assert ("different communicators" in finding["advice"]) == (scenario == "rows-and-columns")
    assert ("In another circle" in finding["text"]) == (scenario in ("both-receive", "in-halves"))
    assert not re.search(r"and \d+ more", finding["text"])
    text = rankscape("report", output).stdout
    assert text.splitlines()[2] == f"1. {finding['title']}" and "flaw" not in text


def test_circles_that_do_not_fit_are_counted(rankscape, build, tmp_path):
    output = tmp_path / "run.rks"
    pairs = [("MPI_Recv", [rank ^ 1], rank // 2 + 1) for rank in range(8)]
    hang_and_kill(rankscape, recording(build, output, "both-receive", 8), output, pairs)
    text = rankscape.json("report", output)["findings"][0]["text"]
    assert re.findall(r"rank (\d) waits", text) == list("0123") and "Other ranks form 2 more circles." in text


def test_the_time_of_a_hang_that_polls_is_not_called_transfer(rankscape, build, tmp_path):
    output = tmp_path / "run.rks"
    expected = [("MPI_Iprobe", [1], 1), ("MPI_Barrier", [0], 1), ("MPI_Barrier", [0], 0), ("MPI_Barrier", [0], 0)]
    hang_and_kill(rankscape, recording(build, output, "unanswered", 4), output, expected, lambda: time.sleep(1.5))
    report = rankscape.json("report", output)
    assert "tag 5" in report["findings"][0]["text"] and "should answer the poll" in report["findings"][0]["advice"]
    assert report["efficiency"]["transfer"] is None
    assert any(re.fullmatch(r"Ranks are stuck for the last .*; --to \d+us leaves that out.", caveat)
               for caveat in report["caveats"])


@pytest.mark.parametrize("options", [[], ["--profile"]])
def test_a_deadlock_of_a_window_s_epochs(rankscape, build, tmp_path, options):
    output = tmp_path / "run.rks"
    expected = [("MPI_Win_wait", [1], 1), ("MPI_Win_wait", [0], 1), ("MPI_Win_wait", [0, 1], 0)]
    rows = hang_and_kill(rankscape, recording(build, output, "exposed-first", 4, options), output, expected)
    assert rows[2]["reason"].startswith("an origin has not called MPI_Win_complete")
    report = rankscape.json("report", output)
    assert report["findings"][0]["ranks"] == [0, 1] and "MPI_Win_complete before" in report["findings"][0]["advice"]
    assert report["unmatched_receives"] == 0


def test_a_loop_of_several_polls_waits_for_any_of_them(rankscape, build, tmp_path):
    output = tmp_path / "run.rks"
    expected = [("MPI_Iprobe", [1, 2], 0), ("computation", [], 0), ("MPI_Recv", [0], 0)]
    hang_and_kill(rankscape, recording(build, output, "tests-and-probes", 4), output, expected)
    assert "It all hangs on rank 1." in rankscape.json("report", output)["findings"][0]["text"]


def test_the_holder_of_a_lock_is_not_guessed_while_tracing_is_off(rankscape, build, tmp_path):
    output = tmp_path / "run.rks"
    expected = [("MPI_Win_lock", [1, 2, 3], 0), *STANDSTILLS["lock-kept"][1:]]
    hang_and_kill(rankscape, recording(build, output, "lock-kept", 4, ["--profile"]), output, expected)
    assert "does not say who holds a lock" in rankscape.json("report", output)["findings"][0]["text"]


def test_the_report_says_how_long_a_job_has_hung(rankscape, build, tmp_path):
    output = tmp_path / "run.rks"

    def seconds(words):
        [found] = filter(None, (re.search(words + r" ([\d.]+) s ", caveat)
                                for caveat in rankscape.json("report", output)["caveats"]))
        return float(found[1])

    def wait_and_ask():
        time.sleep(1.5)
        assert 1.5 <= seconds("still running. Its last event was") <= time.monotonic() - began

    began = time.monotonic()
    hang_and_kill(rankscape, recording(build, output, "both-receive", 4), output, STANDSTILLS["both-receive"],
                  wait_and_ask)
    assert 1.5 <= seconds("The job ended") <= time.monotonic() - began


@pytest.mark.parametrize("scenario", ["both-receive", "all-send", "barrier-against-receive", "one-computes",
                                      "napping"])
def test_a_profile_names_who_waits_for_whom(rankscape, build, tmp_path, scenario):
    output = tmp_path / "run.rks"
    rows = hang_and_kill(rankscape, recording(build, output, scenario, 4, ["--profile"]), output, STANDSTILLS[scenario])
    finding = rankscape.json("report", output)["findings"][0]
    assert (finding["kind"], finding["ranks"]) == ("hang", [row["rank"] for row in rows if row["cycle"]] or [3])


@pytest.mark.parametrize("options", ["--profile", "--duration 20ms", "--max-size 256K", "--start-after 1000s"])
def test_a_hang_after_tracing_has_stopped_is_named_with_what_is_not_known(rankscape, build, tmp_path, options):
    output = tmp_path / "run.rks"
    expected = [("MPI_Waitall", [1, 3], 0), ("MPI_Recv", [0], 0), ("MPI_Barrier", [0, 1, 3], 0), ("computation", [], 0)]
    rows = hang_and_kill(rankscape, recording(build, output, "late", 4, options.split()), output, expected)
    assert all("untraced" in row["reason"] for row in rows[:3])
    assert (rows[3]["last_call"], rows[3]["line"]) == ("", None)
    finding = rankscape.json("report", output)["findings"][0]
    assert (finding["kind"], finding["ranks"]) == ("hang", [3]) and "Tracing was off" in finding["text"]


@pytest.mark.parametrize("scenario, region, reason", [("killed", "computation", "outside MPI"),
                                                      ("aborted", "MPI_Abort", "aborted the run")])
def test_a_rank_that_died_is_named(rankscape, build, tmp_path, scenario, region, reason):
    rankscape(*recording(build, tmp_path / "run.rks", scenario, 2), status=None)
    dead, waiting = rankscape.rows(tmp_path / "run.rks", "hang")
    assert outline([dead, waiting]) == [(region, [], 0), ("MPI_Recv", [0], 0)]
    assert dead["reason"].startswith(reason)
    finding = rankscape.json("report", tmp_path / "run.rks")["findings"][0]
    assert "It all hangs on rank 0." in finding["text"] and finding["region"] == region


@pytest.fixture(scope="module")
def mistaken(rankscape, tmp_path_factory):
    """mistaken(MISTAKE) gives the rows and the finding of a run of mistakes.c."""
    need("mpicc.mpich")
    folder = tmp_path_factory.mktemp("mistakes")
    subprocess.run(["mpicc.mpich", "-g", "-O0", "-o", folder / "mistakes", MISTAKES_SOURCE], check=True)

    @functools.cache
    def run(mistake):
        output = folder / f"{mistake}.rks"
        words = ["record", "--yield", "-o", output, "--", "mpiexec.mpich", "-n", "3", folder / "mistakes", mistake]
        rows = hang_and_kill(rankscape, words, output, MISTAKES[mistake])
        return rows, rankscape.json("report", output)["findings"][0]

    return run


def line_of(call):
    return next(number for number, text in enumerate(MISTAKES_SOURCE.read_text().splitlines(), 1) if call + "(" in text)


def test_each_stuck_call_has_its_place(mistaken):
    rows, finding = mistaken("skip")
    assert [(row["last_call"], row["function"], row["file"], row["line"]) for row in rows[1:]] == [
        ("MPI_Allreduce", "step", str(MISTAKES_SOURCE), line_of("MPI_Allreduce")),
        ("MPI_Waitall", "exchange", str(MISTAKES_SOURCE), line_of("MPI_Waitall"))]
    assert f"rank 2 waits in `MPI_Waitall` at mistakes.c:{line_of('MPI_Waitall')} for rank 1" in finding["text"]


def test_a_rank_outside_mpi_has_its_last_call(mistaken):
    rows, finding = mistaken("loop")
    assert (rows[2]["last_call"], rows[2]["line"]) == ("MPI_Waitall", line_of("MPI_Waitall"))
    assert f"its last call was `MPI_Waitall` at mistakes.c:{line_of('MPI_Waitall')}." in finding["text"]


@pytest.mark.parametrize("mistake, tag, ending", [("tag", 8, ""), ("communicator", 7, " on another communicator")])
def test_a_send_that_misses_its_receive_is_named(mistaken, mistake, tag, ending):
    rows, finding = mistaken(mistake)
    words = f"rank 2 sent tag {tag} to rank 0, which was never received; rank 0 awaits tag 7{ending}"
    assert rows[0]["reason"] == words and words in finding["text"]


@pytest.mark.parametrize("mistake, advice", [("tag", "same tag"), ("communicator", "same tag and communicator"),
                                             ("skip", "has not joined a collective"), ("loop", "crashed, loop")])
def test_the_advice_fits_the_mistake(mistaken, mistake, advice):
    finding = mistaken(mistake)[1]
    assert advice in finding["advice"] and "MPI_Sendrecv" not in finding["advice"]
    counts = "Rank 1 has entered 6 collectives on its communicator, and rank 2 has entered 5 there."
    assert (counts in finding["text"]) == (mistake == "skip")


def test_a_finished_run_has_no_rows(rankscape, halo):
    assert rankscape.rows(halo(4, 5)[0], "hang") == []
