"""`info` and `reduce`, against traces whose right answers are known."""
import csv
import io
import json
import re

import pytest

from foreign import REAL_TRACES

NANOSECOND = 1.01e-9


@pytest.fixture(scope="module")
def run(halo):
    return halo(12, 150, "slow=5:40", "spike=2:70:900000")


def test_info_gives_the_known_counts(rankscape, run):
    trace, answers = run
    info = rankscape.json("info", trace)
    for key in ("ranks", "visits", "messages", "message_bytes", "collectives"):
        assert info[key] == answers[key]
    assert info["duration_s"] == pytest.approx(answers["duration_s"], abs=NANOSECOND)
    assert (info["format"], info["locations"], info["complete"], info["problems"]) == ("otf2", 12, True, {})
    assert rankscape.json("info", trace.parent) == info
    assert "7,200, carrying 42.2 MiB" in rankscape("info", trace).stdout


def test_ranks_profile_and_efficiency_are_exact(rankscape, run):
    trace, answers = run
    computing = [row for row in rankscape.rows(trace, "profile", "--by", "rank") if row["region"] == "compute"]
    for row, compute, right in zip(rankscape.rows(trace, "ranks"), computing, answers["by_rank"], strict=True):
        assert row["rank"] == compute["rank"] == right["rank"]
        assert row["useful_s"] == pytest.approx(right["useful_s"], abs=NANOSECOND)
        assert row["useful_s"] + row["mpi_s"] == pytest.approx(answers["duration_s"], abs=NANOSECOND)
        assert compute["exclusive_s"] == pytest.approx(right["compute_s"], abs=NANOSECOND)
    [factors] = rankscape.rows(trace, "efficiency")
    assert factors["load_balance"] == pytest.approx(answers["load_balance"], abs=1e-8)
    assert factors["communication"] == pytest.approx(answers["communication"], abs=1e-8)
    assert factors["parallel"] == pytest.approx(factors["load_balance"] * factors["communication"])


def test_the_matrix_sums_the_messages_of_a_window_and_some_ranks(rankscape, run):
    trace, _ = run
    part = ["--from", "2ms", "--to", "0.011", "--ranks", "0-2,5,7-11:2"]
    wanted = [message for message in rankscape.rows(trace, "messages")
              if 0.002 <= message["send_s"] < 0.011 and message["sender"] in (0, 1, 2, 5, 7, 9, 11)]
    assert len(wanted) > 1000 and all(message["receive_s"] > message["send_s"] for message in wanted)
    assert rankscape.rows(trace, "messages", *part) == wanted
    pairs = {}
    for message in wanted:
        pairs.setdefault((message["sender"], message["receiver"]), []).append(message["bytes"])
    assert rankscape.rows(trace, "matrix", *part) == [
        {"sender": sender, "receiver": receiver, "messages": len(sizes), "bytes": sum(sizes)}
        for (sender, receiver), sizes in sorted(pairs.items())]
    info = rankscape.json("info", trace, *part)
    assert (info["ranks"], info["messages"], info["duration_s"]) == (7, len(wanted), 0.009)


def test_two_windows_add_up_to_the_whole(rankscape, run):
    trace, answers = run
    halves = [["--to", "37.3%"], ["--from", "37.3%"]]
    for key in ("messages", "collectives"):
        assert sum(rankscape.json("info", trace, *half)[key] for half in halves) == answers[key]
    parts = [row for half in halves for row in rankscape.rows(trace, "profile", *half)]
    for whole in rankscape.rows(trace, "profile"):
        for key in ("inclusive_s", "exclusive_s"):
            assert sum(row[key] for row in parts if row["region"] == whole["region"]) == pytest.approx(whole[key])
    assert rankscape.json("info", trace, "--ranks", "3,4")["collectives"] == answers["collectives"]


def test_init_and_finalize_bound_the_work(rankscape, run):
    regions = {row["region"] for row in rankscape.rows(run[0], "profile", "--from", "init", "--to", "finalize")}
    assert regions == {"main", "compute", "MPI_Irecv", "MPI_Isend", "MPI_Waitall", "MPI_Allreduce"}


def test_all_forms_of_a_table_hold_the_same_values(rankscape, run):
    document = rankscape.json("reduce", run[0], "profile")
    assert document["module"] == "profile"
    assert document["columns"][3] == {"name": "inclusive_s", "type": "number", "unit": "s"}
    from_csv = list(csv.DictReader(io.StringIO(rankscape("reduce", run[0], "profile", "--csv").stdout)))
    assert from_csv == [{key: str(value) for key, value in row.items()} for row in document["rows"]]
    sddf = rankscape("reduce", run[0], "profile", "--sddf").stdout
    assert sddf.startswith("SDDFA\n")
    assert re.findall(r'^"profile" \{ \[\d+\] \{ "(\w+)" \}', sddf, re.M) == [row["region"] for row in from_csv]


@pytest.mark.skipif(not REAL_TRACES.is_dir(), reason="no other tools' traces beside the checkout")
def test_other_tools_traces_give_their_known_answers(rankscape):
    cases = sorted(REAL_TRACES.glob("otf2/*/expected.json"))
    assert cases
    for case in cases:
        expected = json.loads(case.read_text())
        words = [case.parent / expected["open"], *expected["arguments"]]
        info = rankscape.json("info", *words)
        assert {key: info[key] for key in expected["info"]} == pytest.approx(expected["info"], abs=2e-9), case
        calls = {row["region"]: row["calls"] for row in rankscape.rows(words[0], "profile", *words[1:])}
        assert all(calls[region["region"]] == region["calls"] for region in expected["regions"]), case
