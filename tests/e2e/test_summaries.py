"""The modules `breakdown` and `factors` against the others, and the pipeline's editor in the window."""
import pytest

from desktop import SLOW_RANK_TRACE, until

STATES = ("computing_s", "mpi_s", "waiting_s", "unrecorded_s")
CHOICES = [(), ("--from", "21%", "--to", "77%", "--ranks", "1-10"),
           ("--filter", "region=MPI_Wait*,compute", "--filter", "duration>20us")]


@pytest.fixture(params=CHOICES)
def rows(request, rankscape, halo):
    return lambda module, *words: rankscape.rows(halo(*SLOW_RANK_TRACE)[0], module, *words, *request.param)


def close(value):
    return pytest.approx(value, abs=1e-12)


def test_the_breakdown_agrees_with_activity_and_the_profile(rows):
    ranks = {row["rank"]: row for row in rows("breakdown")}
    activity = rows("activity", "--by", "rank", "--bins", 1)
    assert list(ranks) == [row["rank"] for row in activity]
    for row in activity:
        assert [ranks[row["rank"]][state] for state in STATES] == close([row[state] for state in STATES])
    for cluster in rows("breakdown", "--by", "cluster"):
        for state in STATES:
            assert cluster[state] == close(sum(ranks[rank][state] for rank in cluster["ranks"]) / cluster["size"])

    def times(table):
        return {(row["rank"], row["region"]): row["exclusive_s"] for row in table if row["exclusive_s"]}

    assert times(rows("breakdown", "--of", "region")) == times(rows("profile", "--by", "rank"))


def test_the_factors_are_those_of_the_efficiency_and_their_losses_add_up(rows):
    factors = {row["factor"]: row for row in rows("factors")}
    [efficiency] = rows("efficiency")
    for name in ("parallel", "load_balance", "communication"):
        assert factors[name]["efficiency"] == efficiency[name]
    assert factors["load_balance"]["rank"] == 5
    lost = {name: row["lost_s"] for name, row in factors.items()}
    assert lost["parallel"] == close(efficiency["runtime_s"] * (1 - efficiency["parallel"]))
    assert lost["parallel"] == close(lost["load_balance"] + lost["communication"])
    waits = rows("waits")
    for kind in ("late_sender", "late_receiver", "collective"):
        assert lost[kind] == close(sum(row[f"{kind}_s"] for row in waits) / len(waits))


@pytest.mark.parametrize("setting, said", [("file=absent.ini", "absent.ini"), ("node=culprit", "culprits")])
def test_a_pipeline_that_cannot_be_charted_is_explained(rankscape, halo, tmp_path, setting, said):
    assert said in rankscape.fails("render", halo(*SLOW_RANK_TRACE)[0], "--chart", "pipeline", "--set", setting,
                                   "-o", tmp_path / "graph.png")
    assert not list(tmp_path.iterdir())


def test_a_pipeline_is_edited_and_saved_in_the_window(view, rankscape, halo, tmp_path):
    path = tmp_path / "late.ini"
    path.write_text("[source]\nmodule = waits\n[top]\ncount = 2 ; the worst\nby = total_s\n")
    window = view("--chart", "pipeline", "--set", f"file={path}")
    node, first_field, save = (380, 425), (880, 255), (950, 122)

    def click(place):
        window.fall_asleep()
        window.click(*place)
        window.fall_asleep()

    click(node)
    click(first_field)
    window.keys("5", "Return")
    click(node)
    heading, *lines = window.copy("ctrl+c").splitlines()
    click(save)
    window.keys("Return", "Return")
    until(path.read_text, lambda text: "count = 5 ; the worst" in text, "the saved file")
    right = rankscape.rows(halo(*SLOW_RANK_TRACE)[0], path, "--from", "init", "--to", "finalize")
    assert len(right) == 5
    assert [dict(zip(heading.split("\t"), map(float, line.split("\t")))) for line in lines] == right
