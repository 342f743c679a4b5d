"""`waits`, `calltree`, `histogram` and `activity`, the filter, and what holds for every module."""
import collections

import pytest

WINDOW = ("--from", "21%", "--to", "77%", "--ranks", "1-10")
KINDS = ("late_sender_s", "late_receiver_s", "collective_s")


def nanoseconds(rows, *columns):
    return sum(round(row[column] * 1e9) for row in rows for column in columns)


@pytest.fixture(scope="module")
def run(halo):
    return halo(12, 150, "slow=5:40", "spike=2:70:900000")


@pytest.fixture(scope="module")
def trace(run):
    return run[0]


def test_every_module_gives_the_same_bytes_on_any_number_of_threads(rankscape, halo, tmp_path):
    """Each number of threads also builds its own index."""
    trace, _ = halo(12, 20, "slow=5:40", "spike=2:7:900000")
    modules = [row["module"] for row in rankscape.json("reduce", "--list")["rows"]]
    assert {"profile", "waits", "causes", "findings"} <= set(modules)
    for module in modules:
        for words in (("--json",), (*WINDOW, "--sddf")):
            one, other = (rankscape("reduce", trace, module, *words, "--threads", count, "--index", tmp_path / count)
                          for count in ("1", "7"))
            assert one.stdout == other.stdout, (module, words)


@pytest.mark.parametrize("line", ["calltree --by rank", "histogram --by region", "activity --by rank --bins 3500",
                                  "activity --by region", "waits --by region", "profile --filter duration>=3us"])
def test_so_do_their_options(rankscape, trace, line):
    one, other = (rankscape("reduce", trace, *line.split(), *WINDOW, "--csv", "--threads", n).stdout for n in (1, 7))
    assert one == other and len(one.splitlines()) > 1


def test_waits_are_exact(rankscape, run):
    trace, answers = run
    rows = rankscape.rows(trace, "waits")
    for row, right in zip(rows, answers["by_rank"], strict=True):
        assert (row["rank"], row["late_receiver_s"]) == (right["rank"], 0)
        assert (row["late_sender_s"], row["collective_s"]) == (right["late_sender_s"], right["collective_s"])
    regions = {row["region"]: row for row in rankscape.rows(trace, "waits", "--by", "region")}
    assert nanoseconds([regions["MPI_Waitall"]], "total_s") == nanoseconds(rows, "late_sender_s")


@pytest.mark.parametrize("words", [(), WINDOW, ("--filter", "region=MPI_Wait*,compute", "--filter", "duration>20us")])
def test_the_modules_agree(rankscape, trace, words):
    def rows(module, *more):
        return rankscape.rows(trace, module, *more, *words)

    waiting = nanoseconds(rows("waits"), *KINDS)
    own = nanoseconds(rows("profile"), "exclusive_s")
    [counts] = rows("counts")
    assert waiting > 0
    assert nanoseconds(rows("ranks"), "useful_s", "mpi_s") == own
    for by in ((), ("--by", "rank")):
        tree = rows("calltree", *by)
        assert nanoseconds([row for row in tree if row["depth"] == 0], "waiting_s") == waiting
        assert nanoseconds([row for row in tree if row["calls"]], "exclusive_s") == own
    for by in ((), ("--by", "rank"), ("--by", "region")):
        series = rows("activity", "--bins", 37, *by)
        assert nanoseconds(series, "waiting_s") == waiting
        assert nanoseconds(series, "computing_s", "mpi_s", "waiting_s", "unrecorded_s") == own
        assert sum(row["visits"] for row in rows("histogram", *by)) == counts["visits"]
        assert sum(row["bytes"] for row in rows("histogram", "--of", "size", *by)) == counts["message_bytes"]
    assert sum(row["messages"] for row in rows("activity")) == counts["messages"]


def test_a_bin_of_activity_is_its_window(rankscape, trace):
    part = rankscape.rows(trace, "activity", "--bins", 7)[3]
    window = ("--from", part["time_s"], "--to", part["time_s"] + part["duration_s"])
    assert rankscape.rows(trace, "activity", "--bins", 1, *window) == [part]
    shares = rankscape.rows(trace, "activity", "--by", "rank", "--as", "shares", "--bins", 3000)
    assert len(shares) == 12 * 3000
    assert all(abs(row["computing"] + row["mpi"] + row["waiting"] - 1) < 1e-9 for row in shares)


def test_histograms_have_round_bins_without_holes(rankscape, trace):
    sizes = collections.Counter(row["bytes"] for row in rankscape.rows(trace, "messages"))
    rows = rankscape.rows(trace, "histogram", "--of", "size")
    assert {row["at_least"]: row["messages"] for row in rows} == sizes
    rows = rankscape.rows(trace, "histogram")
    assert [row["at_least_s"] for row in rows[:4]] == [2e-7, 5e-7, 1e-6, 2e-6]
    assert all(one["below_s"] == other["at_least_s"] for one, other in zip(rows, rows[1:]))
    [counts] = rankscape.rows(trace, "counts", "--filter", "duration>=2us", "--filter", "duration<5us")
    assert counts["visits"] == rows[3]["visits"] > 0


def test_the_call_tree_is_indented_for_people(rankscape, trace):
    lines = rankscape("reduce", trace, "calltree").stdout.splitlines()
    assert lines[2].index("compute") == lines[1].index("main") + 2
    assert rankscape.rows(trace, "calltree")[1]["path"] == "main/compute"


@pytest.mark.parametrize("term, keeps", [
    ("bytes>=8K", lambda row: row["bytes"] >= 8192),
    ("bytes < 8192", lambda row: row["bytes"] < 8192),
    ("tag=0,2-3", lambda row: row["tag"] in (0, 2, 3)),
    ("peer!=0-10:2", lambda row: row["receiver"] % 2 == 1),
])
def test_messages_are_filtered(rankscape, trace, term, keeps):
    everything = rankscape.rows(trace, "messages", "--to", "10%")
    kept = rankscape.rows(trace, "messages", "--to", "10%", "--filter", term)
    assert kept == [row for row in everything if keeps(row)] and 0 < len(kept) < len(everything)


@pytest.mark.parametrize("term, regions", [
    ("region=compute, MPI_I????", {"compute", "MPI_Isend", "MPI_Irecv"}),
    ("region~^MPI_(Wait|All)", {"MPI_Waitall", "MPI_Allreduce"}),
    ("region~^M+P+I+_+W+a+i+t+a+l+l+$", {"MPI_Waitall"}),
    ("region!=MPI_*", {"main", "compute"}),
    ("group!=MPI", {"main", "compute"}),
])
def test_regions_are_filtered(rankscape, trace, term, regions):
    kept = rankscape.rows(trace, "profile", "--filter", term)
    assert kept == [row for row in rankscape.rows(trace, "profile") if row["region"] in regions]


def test_a_term_without_effect_is_said(rankscape, trace):
    assert "Did you mean 'compute'?" in rankscape("reduce", trace, "profile", "--filter", "region=main,comptue").stderr
    assert "'tag=1' does not apply to profile" in rankscape("reduce", trace, "profile", "--filter", "tag=1").stderr
    assert rankscape("reduce", trace, "histogram", "--of", "size", "--filter", "tag=1").stderr == ""
    assert "on a node" in rankscape("reduce", trace, "ranks", "--filter", "node=nowhere", status=2).stderr
    assert len(rankscape.rows(trace, "ranks", "--filter", "node!=nowhere")) == 12


@pytest.mark.parametrize("term, advice", [
    ("regoin=main", "Did you mean 'region'?"), ("duration", "in quotes"), ("duration>=fast", "duration>=50us"),
    ("region~(a{3000}){3000}", "repeats too much"), ("region~a" + "+" * 30, "repeats too much"),
    ("region~(a{40}[)]){40}", "repeats too much"), (r"region~(|)(\1\1)*", "Back-references"),
    ("region~(", "regular expression"), ("region>=a", "region="), ("tag=x", "tag=7"), ("bytes=>1", "bytes>=4K"),
    ("rank=x", "rank=0-15"), ("collective=bcast", "one-to-all"),
    ("region=" + "x" * 2000, "longer than"),
], ids=lambda text: text[:16])
def test_a_wrong_term_is_explained_before_the_trace_is_read(rankscape, term, advice):
    assert advice in rankscape.fails("reduce", "missing.rks", "profile", "--filter", term, status=2)


def test_only_commands_that_honour_the_filter_take_it(rankscape, trace):
    assert "unknown option --filter" in rankscape.fails("info", trace, "--filter", "tag=1", status=2)


def test_help_lists_options_under_their_module(rankscape):
    lines = [line.split()[:2] for line in rankscape("reduce", "--help").stdout.splitlines()]
    assert lines[lines.index(["--of", "duration|size"]) - 1][0] == "histogram"
