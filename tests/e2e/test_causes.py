"""Who is to blame: causes, the critical path, logical steps and findings, on traces with planted faults."""
import os
import re
import shutil

import pytest

WORK = "--from", "init", "--to", "finalize"
WAIT_COLUMNS = "late_sender_s", "late_receiver_s", "collective_s"


@pytest.fixture
def synth(rankscape, tmp_path):
    def make(pattern, *options, ranks=16):
        path = tmp_path / "run.rks"
        rankscape("synth", pattern, "--ranks", ranks, "--iterations", 60, *options, "-o", path)
        return path

    return make


@pytest.fixture
def staged(rankscape, build, tmp_path):
    def record(stage, ranks):
        path = tmp_path / "run.rks"
        rankscape("record", "--yield", "-o", path, "--", "mpiexec.mpich", "-n", ranks,
                  build / "tests/capture/staged_waits", stage, timeout=60)
        return path

    return record


def culprit(row):
    return row["rank"], row["region"]


def findings(rankscape, trace):
    return rankscape.rows(trace, "findings", *WORK)


@pytest.mark.parametrize("ranks, iterations, slow, percent", [(2, 50, 1, 50), (4, 1, 0, 50), (7, 40, 6, 20),
                                                              (40, 10, 20, 5), (8, 10, 4, 5), (128, 400, 9, 2),
                                                              (16, 50, 3, 1000), (400, 10, 77, 30)])
def test_the_slow_rank_heads_every_table(rankscape, halo, ranks, iterations, slow, percent):
    trace, answers = halo(ranks, iterations, f"slow={slow}:{percent}")
    causes = rankscape.rows(trace, "causes")
    path = rankscape.rows(trace, "critical-path")
    assert culprit(causes[0]) == culprit(path[0]) == (slow, "compute")
    waiting = sum(row["late_sender_s"] + row["collective_s"] for row in answers["by_rank"])
    assert sum(row["caused_s"] for row in causes) == pytest.approx(waiting, abs=1e-9 * len(causes))
    assert sum(row["time_s"] for row in path) == pytest.approx(answers["duration_s"], abs=1e-12)

    [finding] = findings(rankscape, trace)
    assert (finding["kind"], finding["ranks"], finding["region"]) == ("load-imbalance", [slow], "compute")
    assert finding["cost_s"] == pytest.approx(causes[0]["caused_s"], rel=0.01)


def test_a_finding_says_how_much_longer(rankscape, halo):
    trace, answers = halo(16, 100, "slow=5:50")
    times = sorted(row["compute_s"] for row in answers["by_rank"])
    longer = 100 * (times[-1] / times[7] - 1)
    assert findings(rankscape, trace)[0]["text"].startswith(
        f"Rank 5 computes {longer:.0f}% longer than the median in `compute`. The other ranks wait ")


@pytest.mark.parametrize("ranks, iterations", [(1, 20), (2, 1), (2, 300), (3, 5), (5, 2), (64, 100), (400, 3)])
def test_a_healthy_run_has_no_finding(rankscape, halo, ranks, iterations):
    for seed in range(3):
        assert findings(rankscape, halo(ranks, iterations, "slow=0:0", f"seed={seed}")[0]) == []


@pytest.mark.parametrize("ranks, iterations, percent, move", [
    (40, 120, 50, 30), (40, 120, 50, 1), (2, 300, 20, 10), (16, 120, 50, 100), (8, 7, 250, 2), (200, 20, 250, 1),
    (16, 100, 50, 90), (2, 40, 10, 10), (64, 100, 10, 10), (16, 100, 5, 25), (300, 100, 10, 50), (2, 100, 5, 2),
    (4, 100, 5, 1), (16, 1000, 2, 100), (16, 100, 8, 90), (64, 2000, 4, 700), (1024, 100, 6, 10), (16, 720, 50, 700),
    (2, 11, 250, 10), (16, 701, 50, 700), (4, 730, 5, 700), (16, 100, 5000, 10), (2, 100, 100000, 1),
    (256, 1050, 30, 1000), (2, 21000, 30, 20000),
])
def test_a_moving_imbalance_heads_the_findings(rankscape, halo, ranks, iterations, percent, move):
    trace, _ = halo(ranks, iterations, f"slow=1:{percent}", f"move={move}")
    [finding] = findings(rankscape, trace)
    assert (finding["kind"], finding["region"]) == ("moving-imbalance", "compute")
    assert set(finding["ranks"]) == {(1 + iteration // move) % ranks for iteration in range(iterations)}


@pytest.mark.parametrize("ranks", [2, 16, 64])
def test_one_percent_is_found_in_a_long_run(rankscape, halo, ranks):
    [finding] = findings(rankscape, halo(ranks, 1000, "slow=1:1")[0])
    assert (finding["kind"], finding["ranks"], finding["region"]) == ("load-imbalance", [1], "compute")


@pytest.mark.parametrize("percent, kinds", [(2, []), (5, ["load-imbalance"])])
def test_an_efficient_run_may_have_cores_that_differ_a_little(rankscape, synth, percent, kinds):
    trace = synth("ring", "--slow", f"1:{percent}", ranks=4)
    assert rankscape.json("report", trace)["efficiency"]["parallel"] > 0.95
    assert [finding["kind"] for finding in findings(rankscape, trace)] == kinds


def test_noise_is_said_to_move_at_random_and_a_hot_spot_is_not(rankscape, synth):
    assert "changes at random" in findings(rankscape, synth("halo2d", "--noise", 30))[0]["text"]
    assert "at random" not in findings(rankscape, synth("halo2d", "--noise", 30, "--drift", "--force"))[0]["text"]


def test_no_gain_is_predicted_from_some_ranks_alone(rankscape, halo):
    finding = rankscape.json("report", halo(16, 100, "slow=5:50")[0], "--ranks", "8-15")["findings"][0]
    assert (finding["ranks"], finding["gain"]) == ([5], None)


def test_a_small_imbalance_that_moves_is_sized_and_dated(rankscape, halo):
    trace, _ = halo(16, 100, "slow=1:5", "move=25")
    [finding] = findings(rankscape, trace)
    assert "computes 5% longer" in finding["text"] and "rank 1 from 50 µs to 3.1" in finding["text"]
    assert finding["cost_s"] < 0.7 * sum(row["caused_s"] for row in rankscape.rows(trace, "causes", *WORK))


def test_a_spike_does_not_distort_a_small_imbalance_that_moves(rankscape, halo):
    moving, spike = findings(rankscape, halo(64, 100, "slow=5:10", "move=10", "spike=40:77:400000")[0])
    assert (sorted(moving["ranks"]), spike["kind"], spike["ranks"]) == (list(range(5, 15)), "outlier", [40])
    assert "computes 10% longer" in moving["text"]


def test_a_small_imbalance_that_moves_is_found_in_any_window(rankscape, halo):
    trace, _ = halo(16, 100, "slow=1:5", "move=25")
    for start in 400, 500, 512, 518:
        assert rankscape.json("report", trace, "--from", f"{start}us")["findings"][0]["kind"] == "moving-imbalance"


def test_a_load_that_changes_hands_near_the_window_s_ends_is_dated(rankscape, halo):
    trace, _ = halo(16, 300, "slow=5:50", "move=100")
    whole = findings(rankscape, trace)[0]["text"]
    [finding] = rankscape.json("report", trace, "--from", "15.8ms", "--to", "33.3ms")["findings"]
    assert (finding["kind"], finding["ranks"]) == ("moving-imbalance", [6, 5, 7])
    assert "rank 7 from 32.61 ms" in whole and "rank 7 from 32.61 ms to 33.3 ms" in finding["text"]
    assert "computes 48% longer" in finding["text"] and "rank 5 from 15.8 ms to 16.29 ms" in finding["text"]


@pytest.mark.parametrize("ranks, spike", [(2, "0:19:100000"), (2, "0:0:100000"), (16, "9:19:50000"),
                                          (64, "30:19:100000")])
def test_a_delay_at_an_end_of_the_run_is_no_handover(rankscape, halo, ranks, spike):
    found = findings(rankscape, halo(ranks, 20, "slow=1:50", f"spike={spike}")[0])
    assert (found[0]["kind"], found[0]["ranks"]) == ("load-imbalance", [1])
    assert {finding["kind"] for finding in found[1:]} <= {"outlier"}


@pytest.mark.parametrize("ranks, slow, seed", [(4, "2:15", 18), (16, "11:12", 71)])
def test_a_rank_s_turn_at_being_slow_is_no_outlier_finding(rankscape, halo, ranks, slow, seed):
    trace, _ = halo(ranks, 20, f"slow={slow}", f"seed={seed}", "move=1")
    assert [finding["kind"] for finding in findings(rankscape, trace)] == ["moving-imbalance"]


def test_a_rank_that_no_long_spell_falls_on_is_not_named(rankscape, halo):
    [finding] = findings(rankscape, halo(5, 2000, "slow=4:2", "seed=23", "move=700")[0])
    assert sorted(finding["ranks"]) == [0, 1, 4]


@pytest.mark.parametrize("ranks", [2, 16])
def test_a_rank_with_fifty_times_the_work_is_out_of_balance_and_not_late(rankscape, halo, ranks):
    [finding] = findings(rankscape, halo(ranks, 100, "slow=1:5000")[0])
    assert (finding["kind"], finding["ranks"]) == ("load-imbalance", [1]) and finding["gain"] > 0.45


def test_a_spike_does_not_end_a_spell_and_another_rank_s_turn_does(rankscape, halo):
    text = findings(rankscape, halo(16, 600, "move=200", "spike=3:300:900000")[0])[0]["text"]
    assert "rank 9 from 32.71 ms to 66.12 ms, rank 10 from 66.12 ms" in text
    text = findings(rankscape, halo(2, 100, "slow=0:100", "move=1")[0])[0]["text"]
    assert re.search(r"rank 0 from 50 µs to 2\d\d\S* µs, rank 1 from 2\d\d\S* µs to 4\d\d\S* µs, and at other", text)


def test_a_round_that_the_window_cuts_is_no_finding_of_its_own(rankscape, halo):
    trace, _ = halo(64, 51, "seed=40", "slow=4:400", "move=10")
    found = rankscape.json("report", trace, "--from", "73.4%", "--to", "99%")["findings"]
    assert [(finding["kind"], finding["ranks"]) for finding in found] == [("moving-imbalance", [8, 7])]


def test_a_spike_shows_just_as_the_other_rank_takes_its_turn(rankscape, halo):
    [row] = rankscape.rows(halo(2, 200, "slow=0:100", "move=2", "spike=0:15:300000")[0], "outliers")
    assert row["rank"] == 0 and row["duration_s"] > 400e-6


@pytest.mark.parametrize("words, window, kinds", [
    ((4, 200, "slow=0:0", "spike=0:60:10000000"), ("--from", 0.0168), ["outlier"]),
    ((16, 200, "slow=9:300", "spike=3:27:100000000"), ("--from", 0.07, "--to", 0.125), ["outlier", "load-imbalance"]),
    ((16, 200, "slow=9:300", "spike=3:27:100000000"), ("--from", 0.05, "--to", 0.06), ["outlier"]),
    ((16, 100, "slow=14:0"), ("--from", 0.00414778, "--to", 0.004503088), []),
])
def test_a_window_that_cuts_a_spike_or_a_round_invents_nothing(rankscape, halo, words, window, kinds):
    assert [finding["kind"] for finding in rankscape.rows(halo(*words)[0], "findings", *window)] == kinds


def test_the_gain_of_balancing_leaves_out_the_rank_s_spike(rankscape, halo):
    spike, steady = findings(rankscape, halo(8, 50, "slow=3:20", "spike=3:20:10000000")[0])
    assert (spike["kind"], steady["kind"]) == ("outlier", "load-imbalance") and 0 < steady["gain"] < 0.1


def test_nothing_is_predicted_from_a_trace_that_is_cut(rankscape, halo, tmp_path):
    trace = shutil.copytree(halo(16, 100)[0].parent, tmp_path / "cut")
    os.truncate(trace / "traces" / "5.evt", 5000)
    imbalance = next(found for found in rankscape.json("report", trace)["findings"]
                     if found["kind"] == "load-imbalance")
    assert (imbalance["ranks"], imbalance["gain"]) == ([8], None)
    assert "Do not trust this prediction" in rankscape("replay", trace, "--balance").stdout


def test_who_was_slow_when(rankscape, halo):
    trace, _ = halo(40, 120, "slow=1:50", "move=30")
    assert [row["rank"] for row in rankscape.rows(trace, "causes", "--by", "time", "--bins", 8, *WORK)] == [
        1, 1, 2, 2, 3, 3, 4, 4]
    text = findings(rankscape, trace)[0]["text"]
    assert text.index("rank 1 from 50 µs to 4.9") < text.index("rank 2 from 4.9") < text.index("rank 3 from 9.8")


@pytest.mark.parametrize("slow, kinds", [("slow=0:0", ["outlier"]), ("slow=2:50", ["load-imbalance", "outlier"]),
                                         ("slow=9:50", ["load-imbalance", "outlier"])])
def test_a_spike_is_a_finding_of_its_own(rankscape, halo, slow, kinds):
    found = findings(rankscape, halo(16, 100, slow, "spike=9:40:3000000")[0])
    assert [finding["kind"] for finding in found] == kinds
    assert (found[-1]["ranks"], found[-1]["region"]) == ([9], "compute")
    assert found[-1]["cost_s"] == pytest.approx(16 * 0.003, rel=0.05)


def test_a_delay_wave_is_charged_to_its_origin(rankscape, synth):
    trace = synth("ring", "--delay", "5:10:20ms", ranks=32)
    first = rankscape.rows(trace, "causes")[0]
    assert culprit(first) == (5, "compute") and first["share"] > 0.95
    assert first["direct_s"] == pytest.approx(0.02, rel=0.05)
    assert first["propagated_s"] == pytest.approx(30 * 0.02, rel=0.05)

    steps = rankscape.rows(trace, "logical")
    origin = max(steps, key=lambda step: step["added_s"])
    assert origin["rank"] == 5 and origin["added_s"] == pytest.approx(0.02, rel=0.05)
    reached = [min(step["step"] for step in steps if step["rank"] == rank and step["lateness_s"] > 0.015)
               for rank in range(5, 15)]
    assert reached == sorted(set(reached))
    assert all(step["added_s"] < 0.001 for step in steps if step["rank"] != 5)


def test_ranks_that_run_alike_share_their_steps(rankscape, halo):
    trace, _ = halo(6, 5)
    steps = rankscape.rows(trace, "logical")
    calls = (["MPI_Isend"] * 4 + ["MPI_Waitall", "MPI_Allreduce"]) * 5
    for rank in range(6):
        assert [(step["step"], step["region"]) for step in steps if step["rank"] == rank] == list(enumerate(calls, 1))
    for step in steps:
        earliest = min(other["time_s"] for other in steps if other["step"] == step["step"])
        assert step["lateness_s"] == pytest.approx(step["time_s"] - earliest, abs=1e-12)


@pytest.mark.parametrize("pattern, kinds", [("halo3d", []), ("ring", []), ("alltoall", []),
                                            ("wavefront", ["serialisation"])])
def test_patterns_without_a_planted_fault(rankscape, synth, pattern, kinds):
    assert [finding["kind"] for finding in findings(rankscape, synth(pattern))] == kinds


def test_ranks_and_filters_choose_rows(rankscape, halo):
    trace, _ = halo(16, 100, "slow=5:50")
    for module in "causes", "critical-path":
        wanted = [row for row in rankscape.rows(trace, module) if row["rank"] in (5, 9) and row["region"] != "compute"]
        assert wanted and rankscape.rows(trace, module, "--ranks", "5,9", "--filter", "region!=compute") == wanted


def test_clocks_that_disagree_lose_nothing(rankscape, halo):
    trace, _ = halo(9, 30, "skew=4:130000")
    waits, causes, path = (rankscape.rows(trace, module, "--no-clock-correction")
                           for module in ("waits", "causes", "critical-path"))
    waiting = sum(row[column] for row in waits for column in WAIT_COLUMNS)
    assert sum(row["caused_s"] for row in causes) == pytest.approx(waiting, rel=1e-4)
    assert sum(row["share"] for row in path) == pytest.approx(1)


def test_a_scratch_folder_that_is_missing_is_named(rankscape, halo, tmp_path):
    message = rankscape.fails("reduce", halo(6, 5)[0], "causes", environment={"TMPDIR": str(tmp_path / "none")})
    assert "none" in message and "TMPDIR" in message


@pytest.mark.parametrize("stage, column, waiters, kind", [
    ("sender", "late_sender_s", {0}, "late-sender"),
    ("isend", "late_sender_s", {0}, "late-sender"),
    ("probe", "late_sender_s", {0}, "late-sender"),
    ("thread", "late_sender_s", {0}, "late-sender"),
    ("workers", "late_sender_s", {0}, "late-sender"),
    ("relay", "late_sender_s", {0, 2, 3}, "late-sender"),
    ("receiver", "late_receiver_s", {0}, "late-receiver"),
    ("barrier", "collective_s", {0, 2, 3}, "load-imbalance"),
    ("broadcast", "collective_s", {0, 2, 3}, "load-imbalance"),
    ("iallreduce", "collective_s", {0, 2, 3}, "load-imbalance"),
    ("reduce", "collective_s", {0}, "load-imbalance"),
    ("scan", "collective_s", {2, 3}, "load-imbalance"),
    ("half", "collective_s", {3}, "load-imbalance"),
])
def test_real_programs_that_stage_a_wait(rankscape, staged, stage, column, waiters, kind):
    """Rank 1 sleeps for 240 ms in all. What others wait for it is told from the machine's noise by half of that."""
    # To others, a main thread that joins a waiting one would look like the cause.
    threaded = stage in ("thread", "workers")
    trace = staged(stage, 2 if threaded else 4)
    waits = rankscape.rows(trace, "waits", "--filter", "region!=MPI_Finalize")
    assert {(row["rank"], name) for row in waits for name in WAIT_COLUMNS if row[name] > 0.12} == {
        (rank, column) for rank in waiters}
    rank, region = culprit(rankscape.rows(trace, "causes", *WORK)[0])
    assert rank == 1 and ("(staged_waits.c:" in region or region == "computation" and threaded)
    assert any(finding["kind"] == kind and finding["ranks"][0] == 1 for finding in findings(rankscape, trace))


@pytest.mark.parametrize("stage, ranks, title", [("turns", 2, "Late receiver"), ("master", 4, "One rank serves all")])
def test_real_programs_with_a_flaw_in_their_order(rankscape, staged, stage, ranks, title):
    costliest = findings(rankscape, staged(stage, ranks))[0]
    assert (costliest["title"], costliest["ranks"]) == (title, [1])


def test_senders_that_pass_nothing_on_are_late_and_no_chain(rankscape, staged):
    costliest = findings(rankscape, staged("pairs", 4))[0]
    assert (costliest["kind"], sorted(costliest["ranks"])) == ("late-sender", [1, 3])


def test_a_rank_with_one_partner_does_not_serve_all(rankscape, staged):
    found = findings(rankscape, staged("aside", 4))
    assert found[0]["ranks"] == [1] and all(finding["title"] != "One rank serves all" for finding in found)


def test_a_loop_of_polls_waits(rankscape, staged):
    trace = staged("polls", 2)
    polls = next(row for row in rankscape.rows(trace, "profile") if row["region"] == "MPI_Iprobe")
    assert polls["calls"] > 10 * rankscape.json("info", trace)["visits"]
    assert rankscape.rows(trace, "waits", "--filter", "region=MPI_Iprobe")[0]["late_sender_s"] > 0


@pytest.mark.parametrize("kept", [0, 0.5])
def test_lost_events_are_named_and_not_mistaken(rankscape, halo, tmp_path, kept):
    whole, _ = halo(9, 2000, "slow=4:50")
    trace = shutil.copytree(whole.parent, tmp_path / "trace")
    events = trace / "traces/2.evt"
    events.write_bytes(events.read_bytes()[:int(kept * events.stat().st_size)])
    found = {finding["kind"]: finding["ranks"] for finding in rankscape.rows(trace, "findings")}
    assert found == {"load-imbalance": [4], "missing-events": [2]}
    assert "incomplete" in rankscape("report", trace, "--require", "parallel>=0.1", status=1).stderr
    compared = rankscape.json("compare", whole, trace, "--table", "runs")["rows"][1]
    assert (compared["speedup"], compared["complete"]) == (None, 0)


def test_even_workers_are_not_blamed_for_an_idle_master(rankscape, tmp_path):
    trace = tmp_path / "run.rks"
    rankscape("synth", "master-worker", "--ranks", 16, "--iterations", 64, "--noise", 0, "-o", trace)
    assert "load-imbalance" not in [finding["kind"] for finding in findings(rankscape, trace)]
