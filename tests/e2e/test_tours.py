"""Tours and bookmarks in the real window."""
from pathlib import Path

import pytest

from desktop import SLOW_RANK_TRACE, Window, until

SAMPLE = Path(__file__).parents[1] / "scenes" / "tour-1.ini"
WORDS = (20, 455, 700, 550)  # of a caption, on the screen
FIRST_EDIT, FIRST_DOWN, FIRST_DELETE = (612, 162), (678, 162), (706, 162)


@pytest.fixture
def view(rankscape, halo, display, tmp_path):
    """view(WORDS...) opens a window. The windows of one test share their bookmarks."""
    windows = []
    environment = {**rankscape.environment, "DISPLAY": display, "XDG_DATA_HOME": str(tmp_path)}

    def open_window(*words, trace=SLOW_RANK_TRACE):
        windows.append(Window([rankscape.path, "view", halo(*trace)[0], *words], environment))
        windows[-1].state()
        return windows[-1]

    yield open_window
    for window in windows:
        window.kill()


def saved(folder):
    return "".join(path.read_text() for path in folder.glob("rankscape/bookmarks/*.ini"))


def test_a_tour_plays_steps_and_is_left(view, tmp_path):
    tour = tmp_path / "slow.ini"
    tour.write_text(SAMPLE.read_text().replace("seconds = 2", "seconds = 600", 1))
    window = view("--tour", tour)
    window.state(lambda state: "stop 1 of 3" in state.name and state.scene == "Terrain" and state.motion == "playing")
    window.picture(WORDS, lambda pixels: (pixels.min(axis=2) > 180).mean() > 0.01)
    window.keys("space", "j", "j")
    there = window.state(lambda state: (state.start, state.end) == pytest.approx((0.002, 0.00245)))
    assert "stop 3 of 3" in there.name and there.scene == "Timeline"
    window.keys("Escape")
    assert window.state(lambda state: "stop" not in state.name).start == there.start
    window.quit()


@pytest.mark.parametrize("trace, stops", [(SLOW_RANK_TRACE, 4), ((16, 40, "slow=0:0"), 2)])
def test_without_a_file_the_findings_make_the_tour(view, trace, stops):
    window = view("--tour", trace=trace)
    window.state(lambda state: f"stop 1 of {stops}" in state.name)
    window.quit()


def test_bookmarks_are_saved_at_once_and_come_back(view, tmp_path):
    window = view()
    window.keys("ctrl+b", "plus", "Prior", "ctrl+b", "ctrl+j")
    marked = window.state(lambda state: len(state.ranks) == 8)
    until(lambda: saved(tmp_path).count("[stop]") == 2)
    window.fall_asleep()
    window.click(*FIRST_EDIT)
    window.fall_asleep()
    window.keys("a", "l", "l", "Return")
    until(lambda: "caption = all" in saved(tmp_path))
    window.fall_asleep()
    window.click(*FIRST_DOWN)
    until(lambda: "caption" in saved(tmp_path).split("[stop]")[2])
    window.kill()

    window = view("--scene", "terrain")
    window.keys("j", "ctrl+j")
    window.state(lambda state: state == marked)
    window.fall_asleep()
    window.click(*FIRST_DELETE)
    assert "caption = all" in until(lambda: saved(tmp_path), lambda text: text.count("[stop]") == 1)
    window.quit()


@pytest.mark.parametrize("line", ["TRACE --tour FILE", "TRACE --tour=FILE", "--tour FILE TRACE"])
def test_a_mistake_is_found_before_a_window_opens(rankscape, halo, tmp_path, line):
    tour = tmp_path / "my.ini"
    tour.write_text("[stop]\nscene = terain\n")
    words = [word.replace("FILE", str(tour)).replace("TRACE", str(halo(*SLOW_RANK_TRACE)[0])) for word in line.split()]
    said = rankscape("view", *words, status=1).stderr
    assert f"{tour}:2: there is no scene 'terain'. Did you mean 'terrain'?" in said
