"""Findings about runs that are easily misjudged: threads, tasks, coupled codes, polls and pipelines."""
import subprocess

import pytest
from pytest import approx

from foreign import PAJE_HEADER
from recordings import SOURCES, need


@pytest.fixture
def diagnose(rankscape, build, tmp_path):
    def run(program, *words):
        path = tmp_path / "run.rks"
        rankscape("record", "--yield", "-o", path, "--", "mpiexec.mpich", "-n", 4, "env", "KMP_BLOCKTIME=0",
                  build / "tests/capture" / program, *words, timeout=60)
        return rankscape.json("report", path)

    return run


@pytest.fixture
def hybrid(make):
    need("clang")
    return make("hybrid", "mpicc.mpich", "-cc=clang", "-fopenmp", SOURCES / "hybrid.c")


@pytest.mark.parametrize("stage", ["listener", "threads", "coupled"])
def test_the_waiting_for_a_slow_rank_counts_once(diagnose, stage):
    findings = diagnose("staged_loops", stage, "uneven")["findings"]
    assert (findings[0]["kind"], findings[0]["ranks"][0]) == ("load-imbalance", 1)
    assert 0.2 < sum(finding["share"] for finding in findings) < 0.6
    assert "spends nothing" not in findings[0]["text"]


def test_a_listening_thread_loses_no_rank_time(diagnose):
    assert sum(finding["share"] for finding in diagnose("staged_loops", "listener")["findings"]) < 0.5


def test_no_gain_is_denied_for_calls_that_a_replay_keeps(diagnose):
    first = diagnose("staged_loops", "neighbours", "uneven")["findings"][0]
    assert (first["kind"], first["ranks"][0], first["gain"], first["prediction"]) == ("load-imbalance", 1, None, "")


def test_sleep_between_polls_does_not_pass_for_health(diagnose):
    first = diagnose("staged_loops", "polls", "uneven")["findings"][0]
    assert (first["kind"], first["ranks"], first["region"]) == ("polling", [1], "MPI_Test")
    assert first["share"] == approx(0.375, abs=0.15)


def paje(folder, ranks, events):
    """Each event is a time, and a line with a place for it."""
    events = events + [(0, f"{code} {{}} S r{rank}{state}") for rank in range(ranks)
                       for code, state in ((6, " init"), (7, ""))]
    lines = [*PAJE_HEADER, "0 R 0 MPI", "1 S R MPI_STATE", "2 L 0 R R MPI_LINK", "3 init S MPI_Init",
             "3 recv S MPI_Recv", "3 send S MPI_Send", "3 scan S MPI_Scan", "3 probe S MPI_Probe",
             *(f"4 0 r{rank} R 0 rank-{rank}" for rank in range(ranks)),
             *(line.format(f"{time:.6f}") for time, line in sorted(events))]
    (folder / "run.paje").write_text("\n".join(lines) + "\n")
    return folder / "run.paje"


def token_ring(folder, before, holding, ranks=4):
    """Each rank works for `before` seconds, receives a token, works for `holding(turn)` more, and passes it on."""
    events, free, sent = [], [0] * ranks, 0
    for turn in range(20 * ranks):
        rank = turn % ranks
        got = max(free[rank] + before, sent) + 0.002
        events += [(free[rank] + before, f"6 {{}} S r{rank} recv"), (got, f"7 {{}} S r{rank}")]
        events += [(got - 0.001, f"9 {{}} L 0 PTP r{rank} m{turn}")] if turn else []
        sent, free[rank] = got + holding(turn), got + holding(turn) + 0.002
        events += [(sent, f"6 {{}} S r{rank} send"), (free[rank], f"7 {{}} S r{rank}"),
                   (sent + 0.001, f"8 {{}} L 0 PTP r{rank} m{turn + 1} 8")]
    return paje(folder, ranks, events)


def test_equal_work_at_different_times_is_no_imbalance(rankscape, tmp_path):
    trace = token_ring(tmp_path, 16, lambda turn: 8)
    assert [finding["title"] for finding in rankscape.rows(trace, "findings")] == ["Ranks take turns"]


def test_the_last_rank_of_a_ring_takes_turns_too(rankscape, tmp_path):
    finding, = rankscape.json("report", token_ring(tmp_path, 0.001, lambda turn: 8))["findings"]
    assert (finding["title"], sorted(finding["ranks"])) == ("Ranks take turns", [0, 1, 2, 3])


def test_a_delay_in_a_ring_holds_up_each_rank_once(rankscape, tmp_path):
    trace = token_ring(tmp_path, 0.001, lambda turn: 14 if turn == 1 else 8)
    outlier, = (found for found in rankscape.json("report", trace)["findings"] if found["kind"] == "outlier")
    assert outlier["cost_s"] == approx(4 * 6, rel=0.01)


def scans(folder, works, transfer):
    """In each round the ranks work, and all leave a scan `transfer` seconds after the last has entered it."""
    events, start = [], 0
    for work in works:
        end = start + max(work) + transfer
        for rank, seconds in enumerate(work):
            events += [(start + seconds, f"6 {{}} S r{rank} scan"), (end, f"7 {{}} S r{rank}")]
        start = end
    return paje(folder, len(works[0]), events)


def test_a_scan_that_holds_the_lower_ranks_is_the_slow_rank_s_fault(rankscape, tmp_path):
    trace = scans(tmp_path, [(10, 10, 10, 30)] * 10, 1)
    assert all(row["collective_s"] == 0 for row in rankscape.rows(trace, "waits"))
    finding, = rankscape.json("report", trace)["findings"]
    assert (finding["kind"], finding["ranks"]) == ("load-imbalance", [3]) and "`MPI_Scan` until" in finding["text"]
    assert (finding["cost_s"], finding["gain_s"]) == approx((10 * 3 * 20, 10 * 15))
    assert rankscape.json("replay", trace)["predicted_s"] == approx(10 * 31)
    assert "gains more" not in rankscape("replay", scans(tmp_path, [(10, 10, 10, 30)] * 10, 0.1), "--balance").stdout


def test_those_who_wait_for_a_rank_and_those_whom_it_holds_make_one_finding(rankscape, tmp_path):
    finding, = rankscape.json("report", scans(tmp_path, [(10, 30, 10, 10)] * 10, 0.1))["findings"]
    assert (finding["title"], finding["ranks"], finding["cost_s"]) == ("Load imbalance", [1], approx(10 * 3 * 20))
    assert "wait 400 s for it" in finding["text"] and "costs 200 s more" in finding["text"]


def test_equal_ranks_that_hold_a_scan_in_turn_are_late_and_not_overloaded(rankscape, tmp_path):
    findings = rankscape.json("report", scans(tmp_path, [(10, 30), (30, 10)] * 10, 0.1))["findings"]
    held, = (finding for finding in findings if finding["title"] == "Collectives stall")
    assert (held["kind"], held["ranks"], held["cost_s"]) == ("late-collective", [1], approx(10 * 20))
    assert held["gain_s"] == approx(10 * 20, rel=0.1)


def test_a_long_collective_is_not_blamed_on_a_rank_that_enters_meanwhile(rankscape, tmp_path):
    findings = rankscape.json("report", scans(tmp_path, [(10, 10, 10, 30)] * 10, 15))["findings"]
    assert [finding["kind"] for finding in findings] == ["transfer"]


@pytest.mark.parametrize("stage", ["scan", "reduce", "broadcast", "halves"])
def test_balance_frees_the_ranks_that_a_library_holds_in_a_collective(diagnose, stage):
    findings = diagnose("staged_loops", stage, "uneven")["findings"]
    assert (findings[0]["kind"], findings[0]["ranks"][0]) == ("load-imbalance", 1) and findings[0]["gain"] > 0.2
    assert any(finding["kind"] == "load-imbalance" and "The library holds others" in finding["text"]
               for finding in findings)


def test_waiting_in_a_probe_does_not_withhold_the_prediction(rankscape, tmp_path):
    """Rank 0 sends every 30 s. Rank 1 works for 10 s, and then probes. The format does not say for what."""
    events = []
    for turn in range(10):
        start, sent = 30 * turn, 30 * turn + 29.99
        events += [(sent, "6 {} S r0 send"), (sent + 0.001, f"8 {{}} L 0 PTP r0 m{turn} 8"),
                   (sent + 0.002, "7 {} S r0"),
                   (start + 10, "6 {} S r1 probe"), (sent + 0.003, "7 {} S r1"), (sent + 0.004, "6 {} S r1 recv"),
                   (sent + 0.005, f"9 {{}} L 0 PTP r1 m{turn}"), (sent + 0.006, "7 {} S r1")]
    finding, = rankscape.json("report", paje(tmp_path, 2, events))["findings"]
    assert (finding["kind"], finding["ranks"]) == ("late-sender", [0]) and finding["prediction"]
    assert finding["cost_s"] == approx(10 * 19.99)
    assert "less work" in finding["advice"] and finding["gain_s"] == approx(10 * 10, rel=0.1)


def test_a_delay_before_the_first_call_from_a_site_is_an_outlier(diagnose):
    first = diagnose("staged_loops", "start")["findings"][0]
    assert (first["kind"], first["ranks"]) == ("outlier", [1])


@pytest.mark.parametrize("stage", ["tasks", "untied"])
def test_tasks_that_run_in_a_barrier_are_work(diagnose, hybrid, stage):
    assert diagnose(hybrid, stage)["efficiency"]["openmp"] > 0.6


def test_threads_that_lack_tasks_get_advice_about_tasks(diagnose, hybrid):
    idle, = (found for found in diagnose(hybrid, "one-task")["findings"] if found["kind"] == "idle-threads")
    assert "tasks" in idle["advice"]


@pytest.mark.parametrize("stage, kind", [("steady", "load-imbalance"), ("spike", "outlier")])
def test_a_slow_openmp_thread_is_followed_through_its_barrier(diagnose, hybrid, stage, kind):
    first = diagnose(hybrid, stage)["findings"][0]
    assert (first["kind"], first["ranks"][0]) == (kind, 1) and first["gain"] > 0.2
    assert first["region"].startswith("!$omp parallel")


@pytest.mark.parametrize("stage", ["messages", "join"])
def test_a_rank_whose_thread_waits_only_passes_the_delay_on(rankscape, diagnose, request, tmp_path, stage):
    diagnose(request.getfixturevalue("hybrid") if stage == "messages" else "staged_loops", stage)
    for module in "causes", "critical-path":
        first = rankscape.rows(tmp_path / "run.rks", module, "--from", "init", "--to", "finalize")[0]
        assert first["rank"] == 1 and "barrier" not in first["region"] and first["share"] > 0.5


def test_workers_wait_at_the_last_region_s_barrier_too(rankscape, diagnose, hybrid, tmp_path):
    diagnose(hybrid)
    for row in rankscape.rows(tmp_path / "run.rks", "threads", "--from", "init", "--to", "finalize"):
        assert row["barrier_s"] > max(0.3, row["serial_s"])


def test_a_rank_that_polls_is_not_simply_called_overloaded(diagnose):
    findings = diagnose("staged_loops", "poller", "uneven")["findings"]
    blamed = [finding for finding in findings if 0 in finding["ranks"] and finding["share"] > 0.1]
    assert any("may only be waiting" in finding["text"] and finding["gain"] is None for finding in blamed)


WRAPPED = """#include <mpi.h>
#include <unistd.h>
void helper(void) { usleep(1000); }
void solve(int hangs) { usleep(100000); helper(); while (hangs) pause(); }
int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    solve(argc > 1 && rank == 1);
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Finalize();
}
"""


def test_computing_before_a_call_is_matched_across_an_edit_and_sped_up(rankscape, make, tmp_path):
    for name, lead in ("old", ""), ("new", "\n"):
        (tmp_path / "wrapped.c").write_text(lead + WRAPPED)
        rankscape("record", "-o", tmp_path / f"{name}.rks", "--", "mpiexec.mpich", "-n", 2,
                  make(name, "mpicc.mpich", "wrapped.c"), timeout=60)
    rows = rankscape.json("compare", tmp_path / "old.rks", tmp_path / "new.rks")["regions"]
    [row] = [row for row in rows if row["region"] == "main (wrapped.c:12)"]
    assert min(row["run1_s"], row["run2_s"]) > 0.05
    replay = rankscape.json("replay", tmp_path / "new.rks", "--speedup", "computation=2")
    assert replay["measured_s"] - replay["predicted_s"] > 0.04
    assert "named after the MPI call" in rankscape("reduce", tmp_path / "new.rks", "profile").stderr


def test_a_stuck_rank_is_not_placed_in_a_routine_that_it_has_left(rankscape, make, tmp_path):
    (tmp_path / "wrapped.c").write_text(WRAPPED)
    program = make("wrapped", "mpicc.mpich", "-finstrument-functions", "wrapped.c")
    subprocess.run([rankscape.path, "record", "--yield", "-o", tmp_path / "run.rks", "--", "timeout", "4",
                    "mpiexec.mpich", "-n", "2", program, "hang"], env=rankscape.environment, timeout=60)
    assert {row["rank"]: row["region"] for row in rankscape.rows(tmp_path / "run.rks", "hang")} == {
        0: "MPI_Barrier", 1: "solve"}
