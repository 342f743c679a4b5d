"""An analyst's jobs in the real window, on traces of real programs. What it shows must be what `reduce` says."""
import csv
import io
import os
import re
import shlex
import subprocess

import pytest
from pytest import approx

from conftest import ROOT
from desktop import seconds, until
from foreign import REAL_TRACES

# In the window at its smallest.
IN_THE_SCENE, IN_THE_CHART = (400, 250), (400, 480)
PLOT_MIDDLE_X = 335

JOBS = {
    "recording": (ROOT / "assets/recordings/imbalance.rks", "MPI_Waitall"),
    "score-p": (REAL_TRACES / "otf2/casita-late-sender/traces.otf2", "MPI_Recv"),
}


def copied(window, key, where=IN_THE_SCENE):
    window.point(*where)
    window.fall_asleep()
    return window.copy(key)


def selection(window):
    """Its title, and the first value of each of its lines."""
    title, *lines = copied(window, "ctrl+i").splitlines()
    return title, dict(line.split(": ", 1) for line in reversed(lines) if ": " in line)


def table_of(text, delimiter):
    return list(csv.DictReader(io.StringIO(text), delimiter=delimiter))


def visible_time(window):
    """As options of `reduce`."""
    words = shlex.split(copied(window, "ctrl+shift+c"))
    start, end = words[words.index("--zoom") + 1].split(",")
    return ["--from", start, "--to", end]


def add_filter(window, term):
    window.keys("ctrl+e")
    window.xdotool("type", term)
    window.keys("Return", "Escape")


@pytest.mark.parametrize("job", JOBS)
def test_from_the_worst_wait_to_its_sender_and_a_figure(view, rankscape, tmp_path, job):
    trace, receive = JOBS[job]
    if not trace.exists():
        pytest.skip("the sample traces are not here")
    window = view("--mute", "--chart", "functions", trace=None)
    window.keys("ctrl+o")
    window.xdotool("type", str(trace))
    window.keys("Return")
    whole = window.state()

    add_filter(window, f"region={receive}")
    window.keys("exclam")
    title, wait = selection(window)
    assert title == f"Waiting in {receive}"
    waiter, sender = int(wait["Rank"]), int(re.match(r"rank (\d+), which sent late", wait["Waits for"])[1])
    call = ["--from", f"{seconds(wait['Start']):.9f}", "--to", f"{seconds(wait['End']):.9f}"]
    late = rankscape.rows(trace, "waits", *call, "--ranks", waiter)[0]["late_sender_s"]
    assert seconds(wait["Waiting"].partition(" (")[0]) == approx(late, rel=1e-3)
    calls = rankscape.rows(trace, "profile", "--filter", f"region={receive}")[0]["calls"]
    assert late > sum(row["late_sender_s"] for row in rankscape.rows(trace, "waits")) / calls

    window.keys("f", "plus", "plus", "plus")
    window.state(lambda state: state.length < min(whole.length, 2 * late))
    window.keys("Return")
    title, send = selection(window)
    assert re.fullmatch("MPI_I?[sS]end", title) and int(send["Rank"]) == sender
    assert seconds(send["Start"]) == approx(seconds(wait["Start"]) + late, abs=2e-9)

    window.keys("ctrl+z", "minus")
    shown = table_of(copied(window, "ctrl+c", IN_THE_CHART), "\t")
    wanted = rankscape("reduce", trace, "profile", *visible_time(window), "--filter", f"region={receive}", "--csv")
    assert shown == table_of(wanted.stdout, ",") and [row["region"] for row in shown] == [receive]

    line = copied(window, "ctrl+shift+c").replace("timeline.png", "timeline.svg")
    search_path = f"{rankscape.path.parent}:{os.environ['PATH']}"
    subprocess.run(["bash", "-c", line], cwd=tmp_path, env={**rankscape.environment, "PATH": search_path}, check=True,
                   timeout=120)
    assert f"region={receive}" in (tmp_path / "timeline.svg").read_text()


def test_a_click_selects_the_call_under_the_pointer(view, rankscape):
    trace = JOBS["recording"][0]
    window = view("--mute", "--ranks", 9, "--zoom", "2.175s,2.195s", trace=trace)
    window.fall_asleep()
    window.click(PLOT_MIDDLE_X, 330)
    title, call = selection(window)
    rows = rankscape.rows(trace, "profile", "--ranks", 9, "--from", call["Start"].replace(" ", ""), "--to",
                          call["End"].replace(" ", ""))
    assert title == f"Waiting in {rows[0]['region']}"
    assert seconds(call["Inclusive"]) == approx(rows[0]["max_s"], rel=1e-3)


def test_the_differences_of_two_runs_are_those_of_compare(view, rankscape, halo):
    before, after = halo(16, 40, "slow=5:80")[0], halo(16, 40, "slow=0:0")[0]
    window = view(after, "--mute", trace=before)
    shown = table_of(copied(window, "ctrl+c", IN_THE_CHART), "\t")
    assert shown == table_of(rankscape("compare", before, after, "--table", "regions", "--csv").stdout, ",")
    window.keys("plus")
    until(lambda: table_of(copied(window, "ctrl+c", IN_THE_CHART), "\t"), lambda table: table != shown, "new figures")
    assert f"{before} {after} " in copied(window, "ctrl+shift+c")


def test_beside_a_longer_run_the_first_keeps_its_figures_and_the_command_all_of_the_view(view, rankscape, halo):
    short, long = halo(16, 40, "slow=5:80")[0], halo(16, 160)[0]
    window = view(long, "--mute", "--align", "finalize", "--chart", "efficiency", "--select-second", "3@1ms",
                  trace=short)
    shown = table_of(copied(window, "ctrl+c", (150, 500)), "\t")
    wanted = rankscape("reduce", short, "factors", "--from", "init", "--to", "finalize", "--csv").stdout
    assert shown == table_of(wanted, ",")
    window.keys("plus")
    line = until(lambda: copied(window, "ctrl+shift+c"), lambda line: "--zoom" in line, "a zoom")
    assert "--zoom -" in line and "--select-second 3@1ms" in line
