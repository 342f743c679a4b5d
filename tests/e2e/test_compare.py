"""`compare`, on runs whose differences are known."""
import csv
import io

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
