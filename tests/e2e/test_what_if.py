"""The what-if panel in the real window. Its title says what the panel predicts."""
import re
import shlex

import pytest

from desktop import changed_share, seconds, until

SCENE = (0, 102, 740, 556)
LEFT, RIGHT = 762, 1006
RESET, MACHINE, COPY, SAVE = (955, 122), (850, 270), (800, 505), (900, 505)
LATENCY, BANDWIDTH, BALANCE, SPEEDUP, NOISE = DIALS = 316, 356, 396, 436, 476


def predicted(window, good=bool):
    found = until(lambda: re.search(r" · predicted (\S+ \S+) · ", window.title()),
                  lambda match: match and good(seconds(match[1])), "a prediction")
    return seconds(found[1])


def slide(window, height, share):
    window.drag(((LEFT + RIGHT) // 2, height), (round(LEFT + share * (RIGHT - LEFT)), height))


def test_the_panel_predicts_what_replay_does_and_shows_it_beside_the_run(view, rankscape, tmp_path):
    window = view("--index", tmp_path / "indexes")
    alone, whole = window.final(SCENE), window.state()
    indexes = sorted((tmp_path / "indexes").iterdir())
    window.keys("ctrl+p")
    assert predicted(window) == pytest.approx(whole.length, rel=0.01)

    window.click(*MACHINE)
    window.keys("Down", "Down", "Return")
    for height, share in [(LATENCY, 0.6), (BANDWIDTH, 0.3), (BALANCE, 0.7), (SPEEDUP, 0.5), (NOISE, 0.2)]:
        window.click(round(LEFT + share * (RIGHT - LEFT)), height)
    assert changed_share(window.final(SCENE), alone) > 0.2
    shown = predicted(window)
    assert shown > 2 * whole.length

    window.click(*COPY)
    line = shlex.split(until(window.clipboard, lambda text: text.startswith("rankscape replay"), "the command"))
    assert {"--machine", "--latency", "--bandwidth", "--balance-share", "--speedup", "--noise"} <= set(line)
    figure = rankscape.json(*line[1:])["predicted_s"]
    assert shown == pytest.approx(figure, rel=5e-4)

    window.click(*SAVE)
    saved, = until(lambda: list(tmp_path.glob("rankscape-*.rks")), what="the saved prediction")
    assert rankscape.json("info", saved)["duration_s"] == pytest.approx(figure, rel=1e-3)

    window.keys("ctrl+p")
    window.rest_pointer()
    assert window.state(lambda state: "predicted" not in state.name) == whole
    assert changed_share(window.final(SCENE), alone) == 0
    assert sorted((tmp_path / "indexes").iterdir()) == indexes
    with open(f"/proc/{window.process.pid}/maps") as maps:
        assert "prediction-" not in maps.read()


def test_a_longer_prediction_widens_the_view_and_undo_does_not_outlive_it(view):
    window = view("--machine", "ethernet")
    first = predicted(window)
    slide(window, LATENCY, 1)
    longer = predicted(window, lambda time: time > 1.2 * first)
    window.state(lambda state: state.length == pytest.approx(longer, rel=0.01))

    window.keys("plus")
    zoomed = window.state(lambda state: state.length < 0.6 * longer)
    slide(window, NOISE, 1)
    predicted(window, lambda time: time > longer)
    window.fall_asleep()
    assert (window.state().start, window.state().end) == (zoomed.start, zoomed.end)

    window.click(*RESET)
    measured = predicted(window, lambda time: time < longer)
    window.keys("ctrl+z")
    window.state(lambda state: state.length == pytest.approx(measured, rel=0.01))


def test_a_wrong_machine_fails_before_a_window_opens(rankscape, halo, tmp_path):
    assert "absent.ini" in rankscape.fails("view", halo(4, 4)[0], "--machine", tmp_path / "absent.ini")
