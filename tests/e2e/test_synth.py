"""`rankscape synth`: what the patterns hold, where the faults land, and what is refused."""
import itertools
import os
import pty
import resource
import signal
import subprocess

import pytest

ITERATIONS = 5
GRIDS = {1: (1, 1), 2: (2, 1), 7: (7, 1), 16: (4, 4)}


def inner_edges(ranks):
    width, height = GRIDS[ranks]
    return (width - 1) * height + width * (height - 1)


# For each pattern: its computing regions, and the messages and collectives of an iteration.
PATTERNS = {
    "halo2d": ({"compute"}, lambda ranks: 4 * ranks, 1),
    "halo3d": ({"compute"}, lambda ranks: 6 * ranks, 1),
    "ring": ({"compute"}, lambda ranks: ranks, 0),
    "master-worker": ({"work", "assign"}, lambda ranks: 2 * (ranks - 1), 0),
    "wavefront": ({"sweep"}, inner_edges, 0),
    "alltoall": ({"transform_rows", "transform_columns"}, lambda ranks: 0, 2),
    "lu": ({"factor_panel", "update"}, lambda ranks: 0, 2),
}
SIZES = [size for size in itertools.product(PATTERNS, GRIDS) if size != ("master-worker", 1)]


@pytest.fixture
def synth(rankscape, tmp_path):
    numbers = itertools.count()

    def make(pattern, ranks, iterations, *words):
        path = tmp_path / f"{next(numbers)}.rks"
        rankscape("synth", pattern, "--ranks", ranks, "--iterations", iterations, "-o", path, *words)
        return path

    return make


def useful(rankscape, trace, *words):
    return [row["useful_s"] for row in rankscape.rows(trace, "ranks", *words)]


def receivers(rankscape, trace, sender):
    return {row["receiver"] for row in rankscape.rows(trace, "matrix") if row["sender"] == sender}


def test_the_list_names_every_pattern(rankscape):
    assert [line.split()[0] for line in rankscape("synth", "--list").stdout.splitlines()] == list(PATTERNS)


@pytest.mark.parametrize("pattern, ranks", SIZES)
def test_a_pattern_opens_without_problems(rankscape, synth, pattern, ranks):
    regions, messages, collectives = PATTERNS[pattern]
    trace = synth(pattern, ranks, ITERATIONS)
    info = rankscape.json("info", trace)
    assert (info["ranks"], info["problems"], info["complete"], info["simulated"]) == (ranks, {}, True, True)
    assert (info["messages"], info["collectives"]) == (ITERATIONS * messages(ranks), ITERATIONS * collectives)
    profile = {row["region"]: row for row in rankscape.rows(trace, "profile")}
    assert {name for name, row in profile.items() if row["group"] == "user"} == regions | {"main"}
    assert [profile[name]["calls"] for name in ("main", "MPI_Init", "MPI_Finalize")] == [ranks] * 3


def test_it_prints_the_events_and_has_a_default_name(rankscape, tmp_path):
    done = rankscape("synth", "halo", "--ranks", 10, "--iterations", 100, cwd=tmp_path)
    assert "39,070 events on 10 ranks" in done.stdout and done.stderr == ""
    assert "39,070 events" in rankscape("index", tmp_path / "halo2d.rks").stdout


@pytest.mark.parametrize("pattern, ranks, sender, neighbours", [
    ("halo2d", 20, 0, {1, 4, 5, 15}),
    ("halo3d", 60, 26, {25, 27, 21, 31, 6, 46}),
    ("ring", 5, 4, {0}),
    ("wavefront", 12, 0, {1, 4}),
    ("master-worker", 4, 0, {1, 2, 3}),
])
def test_ranks_send_to_their_neighbours(rankscape, synth, pattern, ranks, sender, neighbours):
    assert receivers(rankscape, synth(pattern, ranks, 1), sender) == neighbours


def test_a_wavefront_turns_round_after_sixteen_blocks(rankscape, synth):
    rows = rankscape.rows(synth("wavefront", 12, 35), "matrix")
    assert {(row["sender"], row["receiver"]): row["messages"] for row in rows if 0 in (row["sender"], row["receiver"])
            } == {(0, 1): 19, (0, 4): 19, (1, 0): 16, (4, 0): 16}


def test_the_steps_of_lu_shrink(rankscape, synth):
    update, = (row for row in rankscape.rows(synth("lu", 4, 10, "--noise", 0), "profile") if row["region"] == "update")
    assert (update["max_s"], update["min_s"]) == pytest.approx((2e-3, 2e-5), abs=2e-9)


@pytest.mark.parametrize("pattern", PATTERNS)
def test_slow_ranks_and_delays_land_where_they_were_planted(rankscape, synth, pattern):
    healthy = useful(rankscape, synth(pattern, 6, 6, "--noise", 0))
    faulty = useful(rankscape, synth(pattern, 6, 6, "--noise", 0, "--slow", "2:50", "--slow", "5:10%",
                                     "--delay", "0:1:3ms", "--delay", "4:5:250us"))
    extra = [3e-3, 0, healthy[2] * 0.5, 0, 250e-6, healthy[5] * 0.1]
    assert faulty == pytest.approx([sum(pair) for pair in zip(healthy, extra)], abs=1e-8)


def test_a_delay_travels_round_the_ring_one_rank_an_iteration(rankscape, synth):
    ranks, iterations = 8, 12
    sends = [[] for _ in range(ranks)]
    for row in rankscape.rows(synth("ring", ranks, iterations, "--noise", 0, "--delay", "6:3:20ms"), "messages"):
        sends[row["sender"]].append(row["send_s"])
    first_late = [next(index for index, time in enumerate(sorted(times)) if time > 0.02) for times in sends]
    assert first_late == [3 + (rank - 6) % ranks for rank in range(ranks)]


def test_the_hot_spot_drifts_from_the_first_rank_to_the_last(rankscape, synth):
    trace = synth("halo2d", 40, 80, "--drift")
    for percent in (5, 30, 55, 90):
        times = useful(rankscape, trace, "--from", f"{percent}%", "--to", f"{percent + 5}%")
        assert times.index(max(times)) == pytest.approx(40 * (percent + 2.5) / 100, abs=2)
        assert max(times) > 1.5 * min(times)


def test_noise_lengthens_computation_up_to_its_share(rankscape, synth):
    trace = synth("ring", 16, 100, "--noise", 30)
    compute, = (row for row in rankscape.rows(trace, "profile") if row["region"] == "compute")
    assert 1e-3 <= compute["min_s"] < 1.01e-3 and 1.29e-3 < compute["max_s"] <= 1.3e-3
    assert compute["mean_s"] == pytest.approx(1.15e-3, rel=0.01)


@pytest.mark.parametrize("pattern", ["halo2d", "master-worker"])
def test_the_seed_decides_the_run(rankscape, synth, pattern):
    first, again, other = (synth(pattern, 9, 20, "--seed", seed) for seed in (1, 1, 2))
    assert first.read_bytes() == again.read_bytes()
    assert rankscape.rows(first, "messages") == rankscape.rows(again, "messages") != rankscape.rows(other, "messages")


@pytest.mark.parametrize("alias, name", [("halo", "halo2d"), ("all-to-all", "alltoall")])
def test_other_spellings(synth, alias, name):
    assert synth(alias, 4, 2).read_bytes() == synth(name, 4, 2).read_bytes()


@pytest.mark.parametrize("words, message", [
    ("", "needs PATTERN"),
    ("wavefrnt", "Did you mean wavefront?"),
    ("spiral", "--list"),
    ("ring --ranks 0", "from 1 to 4,194,304"),
    ("ring --ranks 4194305", "from 1 to 4,194,304"),
    ("ring --iterations 2.5", "whole number"),
    ("ring --ranks 1000000 --iterations 1000000", "at most 10,000,000,000"),
    ("master-worker --ranks 1", "2 or more"),
    ("ring --slow 3", "RANK:PERCENT"),
    ("ring --slow 3:", "RANK:PERCENT"),
    ("ring --slow -1:50", "RANK:PERCENT"),
    ("ring --slow 3:nan", "RANK:PERCENT"),
    ("ring --ranks 4 --slow 4:50", "ranks are 0 to 3"),
    ("ring --slow 99999999999999999999999:50", "names no rank"),
    ("ring --delay 1:5ms", "RANK:ITERATION:TIME"),
    ("ring --delay 1:2:40%", "RANK:ITERATION:TIME"),
    ("ring --delay 1:2:1e30s", "at most a day"),
    ("ring --iterations 10 --delay 1:10:5ms", "iterations are 0 to 9"),
    ("ring --marker 1:2:", "RANK:ITERATION:NAME"),
    ("ring --ranks 4 --marker 4:2:restart", "ranks are 0 to 3"),
    ("ring --noise -1", "--noise takes"),
    ("ring --seed x", "--seed takes"),
])
def test_wrong_usage_is_explained(rankscape, tmp_path, words, message):
    assert message in rankscape.fails("synth", *words.split(), status=2, cwd=tmp_path)
    assert os.listdir(tmp_path) == []


def test_only_force_replaces_a_recording(rankscape, synth):
    trace = synth("ring", 3, 2)
    before = trace.read_bytes()
    assert "--force" in rankscape.fails("synth", "lu", "-o", trace)
    assert trace.read_bytes() == before
    rankscape("synth", "lu", "--ranks", 5, "-o", trace, "--force")
    assert rankscape.json("info", trace)["ranks"] == 5


def test_nothing_else_is_replaced(rankscape, tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("precious")
    for path in (notes, tmp_path):
        assert "even --force" in rankscape.fails("synth", "ring", "-o", path, "--force")
    assert notes.read_text() == "precious"
    assert "missing/run.rks" in rankscape.fails("synth", "ring", "-o", tmp_path / "missing/run.rks")


def test_a_failed_write_keeps_the_old_recording(rankscape, synth, tmp_path):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))

    trace = synth("ring", 3, 2)
    before = trace.read_bytes()
    assert "cannot write" in rankscape.fails("synth", "halo2d", "--ranks", 256, "-o", trace, "--force",
                                             preexec_fn=limit_files)
    assert os.listdir(tmp_path) == [trace.name] and trace.read_bytes() == before


def test_a_terminal_shows_progress_and_an_interrupt_leaves_nothing(rankscape, tmp_path):
    reader, terminal = pty.openpty()
    line = ["timeout", "60", rankscape.path, "synth", "halo2d", "--iterations", "1000000"]
    with subprocess.Popen(line, stderr=terminal, cwd=tmp_path, env=rankscape.environment) as child:
        os.close(terminal)
        shown = b""
        while b"simulating" not in shown:
            shown += os.read(reader, 4096)
        child.send_signal(signal.SIGINT)
    os.close(reader)
    assert child.returncode != 0 and os.listdir(tmp_path) == []
