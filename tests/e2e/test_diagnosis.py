"""Findings about runs that are easily misjudged: threads, tasks, coupled codes, polls and pipelines."""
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


def test_equal_work_at_different_times_is_no_imbalance(rankscape, tmp_path):
    """Each rank works for 16 s, receives a token, works for 8 s more, and passes it on."""
    ranks, events, free, sent = 4, [], [0] * 4, 0
    for turn in range(20 * ranks):
        rank = turn % ranks
        got = max(free[rank] + 16, sent) + 0.002
        events += [(free[rank] + 16, f"6 {{}} S r{rank} recv"), (got, f"7 {{}} S r{rank}")]
        events += [(got - 0.001, f"9 {{}} L 0 PTP r{rank} m{turn}")] if turn else []
        sent, free[rank] = got + 8, got + 8.002
        events += [(sent, f"6 {{}} S r{rank} send"), (free[rank], f"7 {{}} S r{rank}"),
                   (sent + 0.001, f"8 {{}} L 0 PTP r{rank} m{turn + 1} 8")]
    events += [(0, f"{code} {{}} S r{rank}{state}") for rank in range(ranks) for code, state in ((6, " init"), (7, ""))]
    lines = [*PAJE_HEADER, "0 R 0 MPI", "1 S R MPI_STATE", "2 L 0 R R MPI_LINK", "3 init S MPI_Init",
             "3 recv S MPI_Recv", "3 send S MPI_Send", *(f"4 0 r{rank} R 0 rank-{rank}" for rank in range(ranks)),
             *(line.format(f"{time:.6f}") for time, line in sorted(events))]
    (tmp_path / "run.paje").write_text("\n".join(lines) + "\n")
    assert [finding["title"] for finding in rankscape.rows(tmp_path / "run.paje", "findings")] == ["Ranks take turns"]


def test_a_delay_before_the_first_call_from_a_site_is_an_outlier(diagnose):
    first = diagnose("staged_loops", "start")["findings"][0]
    assert (first["kind"], first["ranks"]) == ("outlier", [1])


@pytest.mark.parametrize("stage", ["tasks", "untied"])
def test_tasks_that_run_in_a_barrier_are_work(diagnose, hybrid, stage):
    assert diagnose(hybrid, stage)["efficiency"]["openmp"] > 0.6


@pytest.mark.parametrize("stage, kind, words", [("steady", "load-imbalance", "its own threads"),
                                                ("spike", "outlier", "!$omp parallel")])
def test_a_slow_openmp_thread_is_followed_through_its_barrier(diagnose, hybrid, stage, kind, words):
    first = diagnose(hybrid, stage)["findings"][0]
    assert (first["kind"], first["ranks"][0]) == (kind, 1) and words in first["text"] and first["gain"] > 0.2
