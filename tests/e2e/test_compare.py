"""`compare`, on runs whose differences are known."""
import csv
import io
import json
import re

import pytest


@pytest.fixture(scope="module")
def base(halo):
    return halo(8, 40, "slow=0:0")


def mean(answers, key):
    return sum(rank[key] for rank in answers["by_rank"]) / answers["ranks"]


def test_a_slow_rank_shows_in_regions_and_waits(rankscape, halo, base):
    slow = halo(8, 40, "slow=3:50")
    found = rankscape.json("compare", base[0], slow[0])
    changes = {row["region"]: row["change_s"] for row in found["regions"]}
    changes.update({row["wait"]: row["change_s"] for row in found["waits"]})
    for name, key in (("compute", "compute_s"), ("late sender", "late_sender_s"), ("collective", "collective_s")):
        assert changes[name] == pytest.approx(mean(slow[1], key) - mean(base[1], key), abs=1e-9)
    sizes = [abs(row["change_s"]) for row in found["regions"]]
    assert sizes == sorted(sizes, reverse=True)
    assert "longer than run 1" in found["summary"] and "Load balance falls" in found["summary"]
    text = rankscape("compare", base[0], slow[0]).stdout
    assert " ".join(text.split()).startswith(found["summary"])
    assert max(len(line) for line in text.splitlines() if str(base[0].parents[2]) not in line) <= 100


def test_a_run_equals_itself(rankscape, base):
    found = rankscape.json("compare", base[0], base[0])
    assert "No region changed" in found["summary"]
    assert {row["change_s"] for row in found["regions"] + found["waits"]} == {0}


def test_strong_and_weak_scaling(rankscape, halo, base):
    wide = halo(32, 40, "slow=0:0")
    strong = rankscape.json("compare", base[0], wide[0])
    weak = rankscape.json("compare", base[0], wide[0], "--weak")
    first, last = strong["runs"]
    assert last["speedup"] == pytest.approx(first["runtime_s"] / last["runtime_s"])
    assert last["computation_scaling"] == pytest.approx(mean(base[1], "useful_s") / mean(wide[1], "useful_s") / 4)
    assert last["global"] == pytest.approx(first["parallel"] * last["speedup"] / 4)
    for key in ("speedup", "computation_scaling", "global"):
        assert weak["runs"][1][key] == pytest.approx(4 * last[key])
    assert strong["regions"][0]["region"] == "compute"
    assert abs(next(row for row in weak["regions"] if row["region"] == "compute")["relative"]) < 0.02


def test_regions_of_one_run_are_kept_and_simulated_runs_marked(rankscape, base, tmp_path):
    simulated = tmp_path / "other.rks"
    rankscape("synth", "lu", "--ranks", 4, "--iterations", 5, "-o", simulated)
    found = rankscape.json("compare", base[0], simulated)
    assert [run["origin"] for run in found["runs"]] == ["measured", "simulated"]
    assert any(row["run1_s"] is None and row["change_s"] == row["run2_s"] for row in found["regions"])
    assert any(row["run2_s"] is None and row["relative"] == -1 for row in found["regions"])
    assert "other.rks (simulated)" in rankscape("compare", base[0], simulated).stdout
    assert "other.rks" in rankscape("compare", base[0], simulated, "--ranks", "7", status=2).stderr


def test_a_large_change_is_a_multiple(rankscape, halo, base):
    slow = halo(8, 40, "slow=3:900")[0]
    found = rankscape.json("compare", base[0], slow)
    first, last = (run["runtime_s"] for run in found["runs"])
    assert f"{last / first:.1f} times as long" in found["summary"]
    assert f"{last / first:.1f} times as fast" in rankscape.json("compare", slow, base[0])["summary"]
    text = rankscape("compare", base[0], slow).stdout
    assert "×" in text and not re.search(r"\+\d{3,}(\.\d)?%", text) and "OpenMP" not in text


def with_threads(path, threads, work_s=8):
    """A rank that works for 1 s alone, and then shares more work among its threads."""
    def visit(name, thread, start_s, length_s):
        return {"ph": "X", "name": name, "pid": 0, "tid": thread, "ts": start_s * 1e6, "dur": length_s * 1e6}

    shared = [visit("!$omp parallel", thread, 1, work_s / threads) for thread in range(threads)]
    path.write_text(json.dumps([visit("prepare", 0, 0, 1), *shared]))
    return path


def test_a_series_of_thread_counts_follows_amdahl_s_law(rankscape, tmp_path):
    words = ["compare", *(with_threads(tmp_path / f"{count}.json", count) for count in (1, 2, 4)), "--each", "process"]
    found = rankscape.json(*words)
    assert [run["threads"] for run in found["runs"]] == [1, 2, 4]
    assert [run["openmp"] for run in found["runs"]] == [None, pytest.approx(9 / 10), pytest.approx(9 / 12)]
    assert [run["global"] for run in found["runs"]] == pytest.approx([1, 9 / 10, 9 / 12])
    assert [run["computation_scaling"] for run in found["runs"]] == pytest.approx([1, 1, 1])
    assert "speed-up of 3.00 over run 1 on 1 rank, where 4.00 would be ideal" in found["summary"]
    assert "idle thread time changes most: 3 s more" in found["summary"]
    assert "largest change" not in found["summary"]
    assert re.search(r"^3 +4 +75.0%$", rankscape(*words).stdout, re.MULTILINE)


def test_weak_scaling_gives_each_thread_the_same_work(rankscape, tmp_path):
    traces = [with_threads(tmp_path / f"{count}.json", count, 8 * count) for count in (1, 4)]
    found = rankscape.json("compare", *traces, "--each", "process", "--weak")
    assert (found["runs"][1]["speedup"], found["runs"][1]["global"]) == pytest.approx((4, 1))
    assert next(row["change_s"] for row in found["regions"] if row["region"] == "!$omp parallel") == 0


def test_one_table_and_a_filter(rankscape, base):
    def table(*words):
        return list(csv.DictReader(io.StringIO(rankscape("compare", *[base[0]] * 3, "--csv", *words).stdout)))

    assert [row["region"] for row in table("--filter", "region=compute")] == ["compute"]
    assert [row["run"] for row in table("--table", "runs")] == ["1", "2", "3"]
    assert "run3_s" in table("--table", "waits")[0]
    assert rankscape("compare", base[0], base[0], "--sddf").stdout.startswith("SDDFA")


def test_mistakes(rankscape, base):
    assert "needs TRACE TRACE" in rankscape.fails("compare", base[0], status=2)
    assert "missing.rks" in rankscape.fails("compare", base[0], "missing.rks")
