"""The repair of clocks, on imported traces whose true answers are known."""
import pytest

FAR_NS = 1000 * 10**9
DISAGREE = "The ranks' clocks disagree."


@pytest.mark.parametrize("rank, skew_ns", [(4, FAR_NS), (8, FAR_NS), (0, 130000)])
def test_a_skewed_rank_gives_the_true_answers(rankscape, halo, rank, skew_ns):
    trace, truth = halo(16, 100, f"skew={rank}:{skew_ns}")
    info = rankscape.json("info", trace)
    assert info["problems"] == {} and info["duration_s"] == pytest.approx(truth["duration_s"], abs=2e-6)
    clocks = info["clocks"]
    assert clocks["repaired"] and (clocks["backward_messages"], clocks["backward_barriers"]) == (400, 0)
    assert clocks["largest_shift_s"] == pytest.approx(skew_ns / 1e9, abs=2e-6)
    assert (clocks["largest_interval_change"], clocks["jumps"], clocks["largest_jump_s"]) == (0, 0, 0)
    for waits, times, true in zip(rankscape.rows(trace, "waits"), rankscape.rows(trace, "ranks"), truth["by_rank"]):
        assert times["useful_s"] == pytest.approx(true["useful_s"], abs=1e-9)
        for column in "late_sender_s", "collective_s":
            assert waits[column] == pytest.approx(true[column], abs=100 * 1e-6)


def test_the_repair_is_reported_and_can_be_turned_off(rankscape, halo, tmp_path):
    trace, _ = halo(16, 100, f"skew=4:{FAR_NS}")
    page = tmp_path / "report.html"
    for text in rankscape("info", trace).stdout, rankscape("report", trace, "--html", page).stdout, page.read_text():
        words = " ".join(text.split())
        assert "400 messages and 0 barriers ran backward" in words and "up to 1000 s" in words
        assert "Local intervals kept their lengths." in words and "disagree" not in words
    assert "were repaired" in rankscape("reduce", trace, "waits").stderr

    for index in (), ("--index", tmp_path / "kept"):
        assert rankscape.json("info", trace, *index)["clocks"]["repaired"]
        raw = rankscape.json("info", trace, "--no-clock-correction", *index)
        assert raw["problems"] == {"backward_messages": 400} and raw["duration_s"] > 1000
        assert not raw["clocks"]["repaired"]
    assert DISAGREE in rankscape("report", trace, "--no-clock-correction").stdout


def test_a_sound_trace_is_left_alone(rankscape, halo):
    trace, _ = halo(16, 100)
    assert not rankscape.json("info", trace)["clocks"]["repaired"]
    assert "repaired" not in rankscape("info", trace).stdout + rankscape("report", trace).stdout
