"""Recording a part of a run, or only its totals."""
import pytest
from pytest import approx

from recordings import MPIS, SOURCES


def check_pairs(recording):
    """A message's size tells its round, so one that is paired across a gap with another round's receive shows."""
    received = {(event["rank"], event["time"]): event["bytes"] for event in recording.events()
                if event["kind"] == "receive"}
    origin = min(event["time"] for event in recording.events() if event["kind"] == "enter")
    rows = recording.rows("messages", "--from", 0, "--to", "100%")
    assert rows and all(received[row["receiver"], origin + round(row["receive_s"] * 1e9)] == row["bytes"]
                        for row in rows)
    assert not [name for name in recording.problems() if name.startswith(("unmatched", "backward"))]
    return rows


def summary_lines(rankscape, recording):
    return dict(line.split(maxsplit=1) for line in rankscape("info", recording.path).stdout.splitlines()
                if line.startswith("  "))


@pytest.mark.parametrize("mpi", MPIS)
def test_pcontrol_leaves_a_gap_after_which_messages_still_meet(record, rankscape, mpi):
    recording = record(2, "paused", mpi=mpi)
    assert sorted(row["bytes"] for row in check_pairs(recording)) == [1, 1, 2, 2, 8, 8, 9, 9, 10, 10]
    assert recording.calls["MPI_Barrier"] == 7 + 6 and recording.info["collectives"] == 5
    assert recording.problems() == {"recording_gaps": 2}
    said = summary_lines(rankscape, recording)
    assert said["problems"] == "none" and said["gaps"].endswith(": 2")


@pytest.mark.parametrize("options", [[], ["--profile"]])
def test_a_region_that_is_open_across_a_gap_is_one_call(record, make, options):
    recording = record(1, make("gaps", "mpicc.mpich", SOURCES / "gaps.c"), options=options)
    regions = {name: row for name, row in recording.profile().items() if row["group"] == "user"}
    assert {name: row["calls"] for name, row in regions.items()} == {"across": 1, "before": 1, "after": 1}
    assert regions["across"]["exclusive_s"] < 0.1 and set(recording.problems()) == {"recording_gaps"}


def test_a_slice_of_a_run(record, rankscape):
    recording = record(2, "steady", options=["--start-after", "300ms", "--duration", "0.4"])
    rounds = {row["bytes"] for row in check_pairs(recording)}
    assert 1 < min(rounds) and max(rounds) < 200 and rounds == set(range(min(rounds), max(rounds) + 1))
    first_init = min(event["time"] for event in recording.events() if event["kind"] == "off")
    for event in recording.events():
        if event["kind"] == "enter" and event["region"] == "MPI_Send":
            assert event["time"] - first_init > 0.3e9
    covered = recording.info["covered"]
    report = rankscape.json("report", recording.path)
    assert covered["from_s"] > 0.3 and report["window"] == covered
    assert "from MPI_Init" not in rankscape("report", recording.path).stdout
    assert report["findings"][0]["ranks"] == [1]


@pytest.mark.parametrize("scenario, column", [("late-send", "late_sender_s"), ("late-receive", "late_receiver_s"),
                                              ("late-barrier", "collective_s"), ("late-root", "collective_s")])
def test_a_wait_across_a_slice_s_end_is_put_down_to_the_late_rank(record, rankscape, scenario, column):
    recording = record(2, scenario, options=["--duration", "200ms"])
    assert recording.rows("waits")[0][column] > 0.3 and recording.rows("causes")[0]["rank"] == 1
    findings = rankscape.json("report", recording.path)["findings"]
    assert findings[0]["ranks"] == [1] and "transfer" not in {finding["kind"] for finding in findings}


def test_a_receive_that_was_posted_unseen_has_its_wait(record):
    recording = record(2, "posted-unseen")
    assert recording.waiting("MPI_Wait") == {0} and len(check_pairs(recording)) == 2


def test_after_a_full_disk_analysis_keeps_to_the_common_span(record, rankscape):
    recording = record(2, "half-full")
    times = [event for event in recording.events() if event["kind"] != "problem"]
    last = (max(event["time"] for event in times if event["rank"] == 1) - min(event["time"] for event in times)) / 1e9
    assert recording.problems()["lost_events"] == 1 and last < recording.info["duration_s"] - 0.2
    assert rankscape.json("report", recording.path)["window"]["to_s"] == approx(last, abs=1e-9)
    assert recording.rows("efficiency")[0]["runtime_s"] == approx(last, abs=1e-9)


def test_a_slice_that_never_begins_is_named(record):
    assert "ended before the time of --start-after" in record(2, "paused", options=["--start-after", "1000s"]).stderr


def test_a_killed_profile_keeps_its_totals(record):
    assert record(2, "cut-off", options=["--profile"], status=None).calls["MPI_Send"] == 40000


def test_what_a_killed_rank_only_counted_is_not_unmatched(record):
    recording = record(2, "cut-off", options=["--max-size", "1M"], status=None)
    assert recording.info["counted_calls"] > 0 and recording.info["messages"] > 0
    # One may have been under way at the edge.
    assert all(recording.problems().get(f"unmatched_{ends}", 0) <= 1 for ends in ("sends", "receives"))


def test_a_profile_has_the_totals_in_constant_space(record, rankscape):
    recording = record(2, "hurried", options=["--profile"])
    assert recording.calls == {"MPI_Init": 2, "MPI_Finalize": 2, **dict.fromkeys(
        ["MPI_Irecv", "MPI_Send", "MPI_Wait", "MPI_Barrier"], 40000)}
    assert recording.info["totals_only"] and recording.path.stat().st_size < 8192
    said = summary_lines(rankscape, recording)
    assert (said["messages"], said["collectives"], said["problems"]) == ("not recorded", "not recorded", "none")
    assert recording.info["messages"] == 0

    recording = record(2, "steady", options=["--profile"])
    slow, fast = recording.rows("ranks", "--from", "init", "--to", "finalize")[::-1]
    assert slow["useful_s"] > 1.2 and fast["mpi_s"] > slow["mpi_s"] and fast["useful_s"] < slow["useful_s"] - 0.3
    in_mpi = sum(row["exclusive_s"] for row in recording.rows("profile", "--ranks", 0) if row["calls"] > 1)
    assert fast["mpi_s"] == approx(in_mpi, rel=0.1)
    assert "Only totals were recorded" in rankscape("report", recording.path).stdout


def test_at_the_most_size_totals_take_over_and_analysis_keeps_to_the_common_span(record, rankscape, tmp_path):
    recording = record(2, "hurried", options=["--max-size", "256K"])
    assert "2 threads reached --max-size" in recording.stderr and recording.path.stat().st_size < 256 * 1024
    assert 100 < len(check_pairs(recording)) < 10000
    assert recording.profile("--to", "100%")["MPI_Send"]["calls"] == 40000
    stops = [event["time"] for event in recording.events() if event["kind"] == "off"]
    origin = min(event["time"] for event in recording.events() if event["kind"] == "enter")
    assert recording.rows("efficiency")[0]["runtime_s"] == approx((min(stops) - origin) / 1e9, abs=1e-9)
    assert "while all ranks record" in rankscape("reduce", recording.path, "waits").stderr


@pytest.mark.parametrize("words", ["--duration 0", "--start-after soon", "--max-size 1K", "--profile --max-size 1G",
                                   "--spool relative", "--routine-limit many", "--exclude a;b"])
def test_wrong_limits(rankscape, tmp_path, words):
    assert words.split()[-2] in rankscape.fails("record", *words.split(), "--", "true", status=2, cwd=tmp_path)
