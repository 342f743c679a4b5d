"""`view --follow` in the real window, on a real MPI job that the test steers: tests/window/steered_job.c."""
import json
import subprocess
import time

import numpy
import pytest
from pytest import approx

from desktop import PATIENCE_S, SLOW_RANK_TRACE, overheard, until

LIVE_BUTTON = (210, 578)
IDLER_LANE = (300, 470, 500, 500)  # of the last of four ranks
SLOW_LANE = (300, 245, 500, 275)


class Job:
    def __init__(self, rankscape, build, folder, ranks, words):
        self.orders = folder / "orders"
        self.steer("go")
        line = [rankscape.path, "record", "--yield", *words, "-o", folder / "run.rks", "--", "timeout", "300",
                "mpiexec.mpich", "-n", ranks, build / "tests/window/steered_job", self.orders]
        self.recorder = subprocess.Popen(list(map(str, line)), env=rankscape.environment, stdout=subprocess.DEVNULL,
                                         stderr=subprocess.DEVNULL)

    def steer(self, order):
        """In one step, so that the job never reads an empty file."""
        draft = self.orders.with_suffix(".next")
        draft.write_text(order)
        draft.replace(self.orders)

    def end(self):
        self.steer("end")
        return self.recorder.wait(timeout=PATIENCE_S)


@pytest.fixture
def start(rankscape, build, tmp_path):
    if not (build / "tests/window/steered_job").exists():
        pytest.skip("built without MPI")
    jobs = []

    def start_job(*words, ranks=4):
        jobs.append(Job(rankscape, build, tmp_path, ranks, words))
        return jobs[-1]

    yield start_job
    for job in jobs:
        job.end()


@pytest.fixture
def follow(window_of, tmp_path):
    def open_window(*words, environment=None):
        own = {"RANKSCAPE_CACHE": str(tmp_path / "cache"), **(environment or {})}
        return window_of("run.rks", "--follow", *words, environment=own)

    return open_window


def when(window, word, good=bool):
    return window.state(lambda state: state.name == f"run.rks · {word}" and good(state))


def red_share(pixels):
    """Of the colour of waiting, and the darker one of a call that never returned."""
    red, green, blue = numpy.moveaxis(pixels, 2, 0)
    return ((red > 80) & (red > 1.6 * green) & (red > 1.6 * blue)).mean()


def blue_share(pixels):
    red, _, blue = numpy.moveaxis(pixels, 2, 0)
    return ((blue > 110) & (blue > 2 * red)).mean()


def recorded(rankscape, tmp_path):
    """How many seconds there are by now."""
    done = rankscape("info", tmp_path / "run.rks", "--json", status=None)
    return json.loads(done.stdout)["duration_s"] if done.returncode == 0 else 0


def test_it_waits_then_plays_the_run_to_its_end(follow, start, rankscape, tmp_path):
    window, heard = overheard(follow, tmp_path)
    until(window.title, lambda title: title == "run.rks · waiting · Rankscape", "the window to wait")
    job = start()
    first = when(window, "live")
    assert (first.ranks, first.motion) == (range(4), "playing")
    later = when(window, "live", lambda state: state.end > first.end + 3)
    so_far = len(heard())
    until(lambda: numpy.abs(heard()[so_far:]).max(initial=0), lambda peak: peak > 500, "the sound of later events")

    assert job.end() == 0
    last = when(window, "ended", lambda state: state.motion == "paused")
    assert later.end < last.end and last.playhead == last.end
    assert last.end == approx(rankscape.json("report", tmp_path / "run.rks")["window"]["to_s"], abs=0.01)
    window.picture(IDLER_LANE, lambda pixels: red_share(pixels) > 0.9)
    assert len(list((tmp_path / "cache").iterdir())) == 1
    assert "incomplete" not in window.quit()


def test_no_frame_lacks_its_picture_or_shows_a_hang(follow, start):
    start()
    window = follow("--mute")
    first = when(window, "live", lambda state: state.length > 2)
    window.picture(SLOW_LANE, lambda pixels: blue_share(pixels) > 0.2)
    ends = set()
    while len(ends) < 6:
        for _ in range(10):
            assert blue_share(window.pixels(SLOW_LANE)) > 0.1
            assert red_share(window.pixels(IDLER_LANE)) < 0.1
        ends.add(when(window, "live").end)
    assert max(ends) > first.end


def test_a_stalled_run_shows_who_waits_until_it_goes_on(follow, start):
    job = start()
    window = follow("--mute")
    when(window, "live", lambda state: state.length > 1)
    job.steer("stall")
    stalled = when(window, "stalled", lambda state: state.motion == "paused")
    window.picture(IDLER_LANE, lambda pixels: red_share(pixels) > 0.9)
    job.steer("go")
    when(window, "live", lambda state: state.end > stalled.end + 5 and state.motion == "playing")
    window.picture(IDLER_LANE, lambda pixels: red_share(pixels) < 0.1)


def test_the_view_stays_put_until_it_is_sent_back(follow, start, rankscape, tmp_path):
    start()
    window = follow("--mute")
    when(window, "live", lambda state: state.length > 1)
    window.keys("space")
    paused = when(window, "growing")
    until(lambda: recorded(rankscape, tmp_path), lambda seconds: seconds > paused.end + 4, "the run to go on")
    assert window.state() == paused
    window.keys("End")
    when(window, "live", lambda state: state.end > paused.end + 2 and state.motion == "playing")

    window.keys("plus")
    zoomed = when(window, "growing")
    assert zoomed.motion == "paused"
    window.click(*LIVE_BUTTON)
    back = when(window, "live", lambda state: state.end > zoomed.end + 4)
    assert back.length == approx(zoomed.length, abs=0.02)


def test_what_the_user_has_set_outlasts_every_renewal(follow, start):
    job = start()
    words = ["--scene", "terrain", "--chart", "matrix", "--camera", "top", "--filter", "rank=0-2", "--sort", "-rank",
             "--select", "1"]
    window = follow(*words)
    until(window.title, lambda title: " · live · " in title, "the run")
    window.keys("ctrl+t")
    time.sleep(1)
    window.keys("Escape", "ctrl+e")
    time.sleep(1)
    job.end()
    until(window.title, lambda title: " · ended · " in title and "paused" in title, "the end")
    window.keys("Escape")
    command = window.copy("ctrl+shift+c")
    for kept in ("--scene terrain", "--camera", "rank=0-2", "--sort=-rank", "--select 1"):
        assert kept in command.replace("--sort -", "--sort=-")


def test_a_killed_recorder_is_told_and_the_window_falls_idle(follow, start):
    job = start()
    window = follow("--mute")
    when(window, "live", lambda state: state.length > 1)
    job.recorder.kill()
    job.steer("end")
    when(window, "killed", lambda state: state.motion == "paused")
    window.fall_asleep()


def test_a_finished_recording_opens_whole_and_gives_way_to_a_new_run(follow, start, rankscape, tmp_path):
    job = start()
    until(lambda: recorded(rankscape, tmp_path), lambda seconds: seconds > 1, "the first run")
    job.end()
    window = follow("--mute", "--index", tmp_path / "indexes")
    old = when(window, "ended")
    assert (old.motion, old.playhead, old.ranks) == ("paused", old.start, range(4))
    window.keys("2")
    when(window, "ended", lambda state: state.scene == "Terrain")
    window.fall_asleep()

    job = start("--force", ranks=3)
    new = when(window, "live", lambda state: state.length > 2)
    assert (new.scene, new.ranks) == ("Terrain", range(3))
    job.end()
    when(window, "ended", lambda state: state.motion == "paused" and state.ranks == range(3))
    window.fall_asleep()
    assert [path.suffix for path in (tmp_path / "indexes").iterdir()] == [".index", ".index"]


def test_an_option_that_the_run_cannot_meet_ends_the_wait(follow, start):
    start()
    window = follow("--ranks", "7")
    said = window.process.communicate(timeout=PATIENCE_S)[1]
    assert window.process.returncode == 2 and "7" in said


def test_waiting_can_be_cancelled(follow):
    window = follow()
    until(window.title, lambda title: "waiting" in title, "the window to wait")
    assert window.quit() == ""


def test_what_cannot_be_followed_is_refused(rankscape, halo, tmp_path):
    foreign = halo(*SLOW_RANK_TRACE)[0]
    (tmp_path / "notes").write_text("no trace")
    assert "Leave out --follow" in rankscape.fails("view", foreign, "--follow", status=2)
    assert "one recording" in rankscape.fails("view", "a.rks", "b.rks", "--follow", status=2)
    assert "needs the recording" in rankscape.fails("view", "--follow", status=2)
    assert "--to" in rankscape.fails("view", "a.rks", "--follow", "--to", "1s", status=2)
    assert "is no trace" in rankscape.fails("view", tmp_path / "notes", "--follow")
