"""The modules outliers, phases, clusters and threads."""
import pytest

from conftest import ROOT
from foreign import REAL_TRACES

HYBRID = REAL_TRACES / "otf2/casita-jacobi-hybrid/traces.otf2"


@pytest.fixture
def synth(rankscape, tmp_path):
    def make(pattern, ranks, iterations, *words):
        path = tmp_path / "run.rks"
        rankscape("synth", pattern, "--ranks", ranks, "--iterations", iterations, *words, "-o", path, "--force")
        return path

    return make


@pytest.mark.parametrize("ranks, iterations, words, rank, iteration, typical", [
    (1, 3, ["slow=0:0"], 0, 0, 105),
    (2, 3, ["slow=1:250"], 1, 2, 355),
    (16, 40, ["slow=3:250", "seed=5"], 3, 0, 355),
    (16, 40, ["slow=3:50", "move=10"], 3, 25, 105),
    (40, 30, ["slow=0:250", "move=1"], 35, 7, 105),
    (256, 4, [], 7, 3, 105),
])
def test_a_spike_is_the_one_outlier(rankscape, halo, ranks, iterations, words, rank, iteration, typical):
    trace, _ = halo(ranks, iterations, *words, f"spike={rank}:{iteration}:30000")
    [row] = rankscape.rows(trace, "outliers")
    assert (row["rank"], row["region"], row["visits"], row["part"]) == (rank, "compute", iterations, "")
    assert row["start_s"] == rankscape.rows(trace, "phases")[iteration]["time_s"]
    assert row["typical_s"] == pytest.approx(typical * 1e-6, abs=5e-6)
    assert row["duration_s"] == pytest.approx((typical + 30) * 1e-6, abs=5e-6)


@pytest.mark.parametrize("words", [["slow=0:0"], ["slow=3:250"], ["slow=3:50", "move=13"], ["slow=3:50", "move=1"]])
def test_imbalance_and_its_victims_are_no_outliers(rankscape, halo, words):
    assert rankscape.rows(halo(16, 40, *words)[0], "outliers") == []


@pytest.mark.parametrize("ranks, steps", [(1, 30), (4, 5), (16, 200)])
def test_shrinking_steps_are_no_outliers_but_a_delay_in_them_is(rankscape, synth, ranks, steps):
    assert rankscape.rows(synth("lu", ranks, steps), "outliers") == []
    [row] = rankscape.rows(synth("lu", ranks, steps, "--delay", f"{ranks - 1}:{steps - 2}:400us"), "outliers")
    assert (row["rank"], row["region"]) == (ranks - 1, "update")
    assert row["excess_s"] == pytest.approx(400e-6, rel=0.1)


def test_outliers_heed_limit_window_ranks_and_filter(rankscape, synth):
    trace = synth("halo2d", 9, 60, "--delay", "2:10:1ms", "--delay", "5:30:3ms", "--delay", "7:50:2ms")

    def ranks(*words):
        return [row["rank"] for row in rankscape.rows(trace, "outliers", *words)]

    assert ranks() == [5, 7, 2]
    assert ranks("--limit", 2) == [5, 7]
    assert ranks("--from", "70%") == [7]
    assert ranks("--ranks", "0-4") == [2]
    assert ranks("--filter", "region=MPI_*") == []


@pytest.mark.parametrize("ranks, iterations", [(1, 1), (2, 2), (4, 3), (2, 5000)])
def test_every_iteration_of_a_halo_is_found(rankscape, halo, ranks, iterations):
    trace, answers = halo(ranks, iterations)
    rows = rankscape.rows(trace, "phases")
    assert [row["iteration"] for row in rows] == list(range(iterations))
    assert sum(row["duration_s"] for row in rows) == pytest.approx(answers["duration_s"] - 100e-6)
    [phase] = rankscape.rows(trace, "phases", "--by", "phase")
    assert phase["iterations"] == iterations
    assert phase["load_balance"] == pytest.approx(answers["load_balance"])


def test_iterations_show_an_imbalance_that_moves(rankscape, halo):
    trace, _ = halo(16, 40, "slow=3:50", "move=13")
    rows = rankscape.rows(trace, "phases")
    assert [row["slowest_rank"] for row in rows] == [3 + iteration // 13 for iteration in range(40)]
    row = rows[20]
    [whole] = rankscape.rows(trace, "efficiency", "--from", f"{row['time_s']:.9f}", "--to", f"{rows[21]['time_s']:.9f}")
    for factor in ("parallel", "load_balance", "communication"):
        assert row[factor] == pytest.approx(whole[factor])


@pytest.mark.parametrize("pattern", ["ring", "wavefront", "alltoall", "lu", "master-worker"])
def test_each_pattern_is_one_loop(rankscape, synth, pattern):
    rows = rankscape.rows(synth(pattern, 16, 20), "phases", "--by", "phase")
    assert [row["iterations"] for row in rows] == [20]


def test_a_healthy_halo_is_one_cluster_and_a_slow_rank_is_its_own(rankscape, halo):
    [everyone] = rankscape.rows(halo(16, 40, "slow=0:0")[0], "clusters")
    assert everyone["ranks"] == list(range(16))
    trace, _ = halo(16, 40, "slow=3:250")
    usual, neighbours, slow = rankscape.rows(trace, "clusters")
    assert (usual["size"], neighbours["ranks"], slow["ranks"]) == (11, [0, 2, 7, 15], [3])
    assert neighbours["traits"].startswith("MPI_Waitall") and slow["traits"].startswith("compute")
    rows = rankscape.rows(trace, "clusters", "--by", "rank", "--ranks", "2-5")
    assert [row["rank"] for row in rows if row["cluster"] == 0] == [4, 5]
    assert max(row["distance"] for row in rows) < 0.01


def test_a_master_is_told_from_its_workers(rankscape, synth):
    workers, master = rankscape.rows(synth("master-worker", 16, 30), "clusters")
    assert (workers["size"], master["ranks"]) == (15, [0])


def test_a_trace_without_openmp_has_no_threads_row(rankscape, halo):
    assert rankscape.rows(halo(4, 3)[0], "threads") == []


@pytest.mark.skipif(not HYBRID.exists(), reason="no other tools' traces beside the checkout")
def test_a_hybrid_run_has_its_threads_and_iterations(rankscape):
    [whole] = rankscape.rows(HYBRID, "threads")
    assert whole["threads"] == 8
    for part in ("rank", "region"):
        assert sum(row["idle_s"] for row in rankscape.rows(HYBRID, "threads", "--by", part)) == \
            pytest.approx(whole["idle_s"])
    assert [row["iterations"] for row in rankscape.rows(HYBRID, "phases", "--by", "phase")] == [1000]


@pytest.mark.parametrize("module", ["outliers", "phases", "clusters"])
def test_any_number_of_threads_gives_the_same_bytes(rankscape, module):
    trace = ROOT / "assets/recordings/imbalance.rks"
    one, many = (rankscape("reduce", trace, module, "--csv", "--threads", threads).stdout for threads in (1, 7))
    assert one == many and len(one.splitlines()) > 2
