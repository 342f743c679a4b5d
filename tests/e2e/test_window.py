"""The real window under Xvfb: each test works it as a user would, and checks its title and its pixels."""
import os
import shutil
import signal

import numpy
import pytest
from pytest import approx

from desktop import HEIGHT, SLOW_RANK_TRACE, WIDTH, changed_share, overheard, until

# Places in the window at its smallest, as left, top, right and bottom or as x and y.
SCENE = (0, 104, 738, 554)
PLOT = (70, 140, 570, 520)
LOWER_SCENE = (100, 420, 700, 520)
SIDE = (742, 104, WIDTH, 440)
OVERVIEW_LEFT, OVERVIEW_RIGHT, OVERVIEW_Y, RULER_Y = 14, 1010, 64, 92
IN_SCENE = (400, 300)
TERRAIN_TAB = (154, 22)
PLAY_BUTTON = (89, 578)
FILTER_CHIP = (493, 22)
FIRST_FINDING, FIRST_SHOW_BUTTON, FIRST_HEAR_BUTTON = (800, 148), (932, 170), (986, 170)
CULPRIT_SHOW_BUTTON = (932, 378)  # below one folded finding
SPACE = (0, 136, 738, 554)
RIDE_BUTTON, FROM_TOP_BUTTON, COLOR_BUTTON = (166, 118), (205, 118), (700, 118)
WAITING_IN_LEGEND = (940, 493)
WHEEL_UP = 4

SPIKED_TRACE = (64, 40, "slow=0:0", "spike=50:30:1000000")


def hot_share(pixels):
    """The share of the pixels that have the colour of waiting."""
    red, green, blue = numpy.moveaxis(pixels, 2, 0)
    return ((red > 180) & (green < 130) & (blue < 110)).mean()


def overview_x(share):
    return round(OVERVIEW_LEFT + share * (OVERVIEW_RIGHT - OVERVIEW_LEFT))


def timeline_of(window):
    window.picture(SCENE, lambda pixels: hot_share(pixels) > 0.05)
    window.fall_asleep()
    return window.pixels(SCENE)


def test_zoom_pan_and_undo(view):
    window = view("--mute")
    whole = window.state()
    assert (whole.name, whole.scene, whole.ranks) == ("trace/traces.otf2", "Timeline", range(16))
    first = timeline_of(window)

    window.click(*IN_SCENE, button=WHEEL_UP, times=6)
    window.rest_pointer()
    window.state(lambda state: state.length < whole.length / 2)
    window.picture(SCENE, lambda pixels: changed_share(pixels, first) > 0.1)
    window.fall_asleep()
    zoomed = window.state()
    assert whole.start < zoomed.start and zoomed.end < whole.end

    window.drag(IN_SCENE, (IN_SCENE[0] - 150, IN_SCENE[1]))
    panned = window.state(lambda state: state.start > zoomed.start)
    assert panned.length == approx(zoomed.length, rel=0.01)

    window.keys("ctrl+z")
    window.state(lambda state: state == zoomed)
    window.keys("ctrl+y")
    window.state(lambda state: state == panned)
    window.rest_pointer()
    window.keys("Home")
    window.picture(SCENE, lambda pixels: changed_share(pixels, first) == 0)


def test_terrain_orbits_and_links_to_the_timeline(view):
    window = view("--mute")
    timeline = timeline_of(window)
    window.click(*TERRAIN_TAB)
    before = window.state(lambda state: state.scene == "Terrain")
    window.rest_pointer()
    window.fall_asleep()
    terrain = window.pixels(SCENE)
    assert changed_share(terrain, timeline) > 0.4 and hot_share(terrain) > 0.002

    window.drag(IN_SCENE, (IN_SCENE[0] + 120, IN_SCENE[1] + 20))
    window.rest_pointer()
    window.picture(SCENE, lambda pixels: changed_share(pixels, terrain) > 0.1)
    assert window.state() == before

    alone = window.pixels(LOWER_SCENE)
    window.keys("v")
    window.picture(LOWER_SCENE, lambda pixels: changed_share(pixels, alone) > 0.4)
    window.click(400, 480, button=WHEEL_UP, times=3)
    assert window.state(lambda state: state.length < before.length * 0.9).scene == "Terrain"
    window.keys("1")
    window.state(lambda state: state.scene == "Timeline" and state.length < before.length * 0.9)


def test_a_flight_lasts_while_a_key_is_held_and_is_one_step_to_undo(view):
    window = view("--mute", "--scene", "terrain")
    first = window.final(SPACE)
    window.xdotool("keydown", "s")
    begun = window.picture(SPACE, lambda pixels: changed_share(pixels, first) > 0.1)
    window.xdotool("keydown", "a", "keyup", "s")
    window.picture(SPACE, lambda pixels: changed_share(pixels, begun) > 0.05)
    window.xdotool("keyup", "a")
    window.fall_asleep()
    window.keys("ctrl+z")
    window.picture(SPACE, lambda pixels: changed_share(pixels, first) == 0)


def test_the_toolbar_looks_from_the_top_and_rides(view):
    window = view("--mute", "--scene", "terrain", "--split")
    first = window.final(SPACE)
    window.click(*FROM_TOP_BUTTON)
    window.rest_pointer()
    window.picture(SPACE, lambda pixels: changed_share(pixels, first) > 0.03)
    window.keys("Home")
    window.picture(SPACE, lambda pixels: changed_share(pixels, first) == 0)
    window.click(*RIDE_BUTTON)
    window.state(lambda state: state.motion == "playing")


def test_a_wrong_metric_changes_nothing_and_a_right_one_recolours(view):
    window = view("--mute", "--scene", "terrain")
    first = window.final(SPACE)
    window.click(*COLOR_BUTTON)
    window.rest_pointer()
    window.keys(*"counter", "colon", *"wasd", "Return")
    assert changed_share(window.final(SPACE), first) > 0.01
    window.keys("Escape")
    window.picture(SPACE, lambda pixels: changed_share(pixels, first) == 0)
    window.keys("H", *"mpi", "Return")
    assert changed_share(window.final(SPACE), first) > 0.1
    window.keys("ctrl+z")
    window.picture(SPACE, lambda pixels: changed_share(pixels, first) == 0)


def test_each_scene_has_its_key_and_rests_beside_the_timeline(view):
    window = view("--mute", "--scene", "terrain", "--split", "--critical-path")
    for key, scene in enumerate(["Tunnel", "Topology", "Scatter", "Logical"], 3):
        window.keys(key)
        window.state(lambda state: state.scene == scene)
        assert hot_share(window.final(LOWER_SCENE)) > 0.05


def test_full_screen_and_back(view):
    window = view("--mute", "--size", "800x500", "--full-screen")
    until(window.size, lambda size: size == (WIDTH, HEIGHT), "the whole screen")
    window.point(*IN_SCENE)
    window.keys("F11")
    until(window.size, lambda size: size == (800, 500), "the window's own size")


def test_hover_pick_and_frame(view):
    window = view("--mute")
    whole = window.state()
    timeline_of(window)
    tip_box = (IN_SCENE[0] + 20, IN_SCENE[1] + 20, IN_SCENE[0] + 140, IN_SCENE[1] + 70)
    bare, side = window.pixels(tip_box), window.pixels(SIDE)
    window.point(*IN_SCENE)
    window.picture(tip_box, lambda pixels: changed_share(pixels, bare) > 0.8)

    window.click(*IN_SCENE)
    window.rest_pointer()
    window.picture(tip_box, lambda pixels: changed_share(pixels, bare) < 0.1)
    window.picture(SIDE, lambda pixels: changed_share(pixels, side) > 0.01)
    window.fall_asleep()
    window.keys("f")
    window.state(lambda state: state.length < whole.length / 10)


def test_play_forward_and_backward(view):
    window = view("--mute", "--at", "50%")
    middle = window.state().playhead
    still = timeline_of(window)
    window.keys("bracketleft", "bracketleft", "bracketleft")
    window.click(*PLAY_BUTTON)
    window.state(lambda state: state.motion == "playing")
    window.picture(SCENE, lambda pixels: changed_share(pixels, still) > 0.001)
    window.keys("space")
    later = window.state(lambda state: state.motion == "paused").playhead
    assert later > middle

    window.keys(*["bracketright"] * 8, "b")
    window.state(lambda state: state.playhead == state.start)


def test_the_view_follows_the_playhead_to_the_end(view):
    window = view("--mute")
    whole = window.state()
    window.keys("plus", "plus", "less", *["bracketright"] * 4, "space")
    ended = window.state(lambda state: state.playhead == approx(whole.end, rel=0.01))
    assert ended.end == ended.playhead and ended.length == approx(whole.length / 4, rel=0.02)


def test_the_overview_chooses_moves_and_resizes_the_window_and_scrubs(view):
    window = view("--mute")
    whole = window.state()

    def shows(start, end):
        expected = [whole.start + share * whole.length for share in (start, end)]
        window.state(lambda state: [state.start, state.end] == approx(expected, abs=whole.length / 100))

    for start, end, visible in (0.2, 0.4, (0.2, 0.4)), (0.3, 0.6, (0.5, 0.7)), (0.7, 0.9, (0.5, 0.9)):
        window.drag((overview_x(start), OVERVIEW_Y), (overview_x(end), OVERVIEW_Y))
        shows(*visible)
    window.drag((overview_x(0.1), RULER_Y), (overview_x(0.75), RULER_Y))
    window.state(lambda state: state.playhead == approx(whole.start + 0.75 * whole.length, rel=0.02))


def test_input_during_a_slow_frame_is_not_lost(view):
    window = view("--mute")
    whole = window.state()
    window.process.send_signal(signal.SIGSTOP)
    window.keys("plus", "plus", "plus", "plus", "minus")
    window.click(*TERRAIN_TAB)
    window.click(*PLAY_BUTTON, times=2)
    window.keys("Prior")
    window.process.send_signal(signal.SIGCONT)
    state = window.state(lambda state: len(state.ranks) == 8)
    assert (state.scene, state.motion) == ("Terrain", "paused")
    assert state.length == approx(whole.length / 8, rel=0.02)


def test_filters_are_shown_and_clear_with_a_click(view):
    window = view("--mute", "--ranks", "4-11")
    assert window.state().ranks == range(4, 12)
    window.click(*FILTER_CHIP)
    window.state(lambda state: state.ranks == range(16))
    timeline_of(window)
    window.click(*WAITING_IN_LEGEND)
    window.picture(PLOT, lambda pixels: hot_share(pixels) == 0)
    window.click(*FILTER_CHIP)
    window.picture(SCENE, lambda pixels: hot_share(pixels) > 0.05)


def mark_in(window):
    """A place in the one mark on an abnormal visit: just above its lowest corner, since its tag lies over it."""
    window.fall_asleep()
    red, green, blue = numpy.moveaxis(window.pixels(SCENE), 2, 0)
    marked = (abs(red - 0x9d) < 8) & (green > 0xf8) & (abs(blue - 0xce) < 8)
    rows, columns = numpy.nonzero(marked)
    assert rows.size
    return SCENE[0] + int(numpy.median(columns[rows == rows.max()])), SCENE[1] + int(rows.max()) - 6


def test_a_mark_leads_from_a_thousand_ranks_to_one_visit(view):
    window = view("--mute", trace=(1280, 10, "spike=1001:7:400000"))
    whole = window.state()
    window.click(*mark_in(window), times=2)
    found = window.state(lambda state: state.length < whole.length)
    assert found.length == approx(2 * 505e-6, rel=0.02) and 1001 in found.ranks and len(found.ranks) == 32

    window.keys("Escape", "Home", "p")
    window.state(lambda state: state.ranks == whole.ranks)
    window.keys("n")
    window.state(lambda state: (state.start, state.ranks) == (found.start, found.ranks))


def test_a_key_goes_to_the_abnormal_visits_in_turn(view):
    window = view("--mute", trace=(256, 40, "slow=200:900", "spike=20:20:300000"))
    for key, rank in (("n", 20), ("n", 200), ("n", 20), ("N", 200)):
        window.keys(key)
        window.state(lambda state: len(state.ranks) == 32 and rank in state.ranks)


def test_search_and_show_lead_to_one_slow_call(view, rankscape, halo):
    profile = rankscape.rows(halo(*SPIKED_TRACE)[0], "profile")
    longest = next(row["max_s"] for row in profile if row["region"] == "compute")
    window = view("--mute", trace=SPIKED_TRACE)
    whole = window.state()
    window.keys("slash", *"COMPx", "BackSpace", "ctrl+Return")
    found = window.state(lambda state: state.length < whole.length)
    assert found.length == approx(2 * longest, rel=0.01) and 50 in found.ranks and 10 not in found.ranks

    window.keys("Escape", "Escape", "Home")
    window.state(lambda state: len(state.ranks) == 64)
    window.fall_asleep()
    window.click(*FIRST_FINDING)
    window.click(*CULPRIT_SHOW_BUTTON)
    shown = window.state(lambda state: state.length < whole.length)
    assert found.start < shown.playhead < found.end and shown.ranks == found.ranks

    window.keys("slash", "3", "Return")
    window.state(lambda state: 3 in state.ranks)


def test_theme_and_help(view):
    window = view("--mute", "--theme", "light")
    window.picture(SIDE, lambda pixels: pixels.mean() > 200)
    window.keys("t")
    window.picture(SIDE, lambda pixels: pixels.mean() < 60)
    timeline = timeline_of(window)
    window.keys("question")
    window.picture(SCENE, lambda pixels: hot_share(pixels) == 0)
    window.keys("Escape")
    window.picture(SCENE, lambda pixels: changed_share(pixels, timeline) == 0)


def test_without_a_sound_card_it_says_so_once_and_plays(view):
    window = view()
    window.keys("m", "m", "l", "space")
    window.state(lambda state: state.motion == "playing")
    assert len([line for line in window.quit().splitlines() if "sound" in line]) == 1


def test_show_goes_to_a_finding_and_undo_leads_back(view, rankscape, halo):
    trace = (64, 40, "slow=50:80")
    first = rankscape.json("report", halo(*trace)[0])["findings"][0]
    window = view("--mute", "--scene", "terrain", trace=trace)
    whole = window.state()
    window.fall_asleep()
    window.click(*FIRST_SHOW_BUTTON)
    shown = window.state(lambda state: state.length < whole.length)
    assert [shown.start, shown.end] == approx([first["show_from_s"], first["show_to_s"]], abs=shown.length / 100)
    assert 50 in shown.ranks and len(shown.ranks) == 32 and shown.playhead == shown.start
    window.keys("ctrl+z")
    window.state(lambda state: (state.length, state.ranks) == (whole.length, whole.ranks))


def test_hear_loops_a_finding_and_turns_the_sound_on(view, tmp_path):
    window, heard = overheard(view, tmp_path, "--mute")
    window.fall_asleep()
    window.click(*FIRST_HEAR_BUTTON)
    looping = window.state(lambda state: state.motion == "playing")
    until(heard, lambda samples: (abs(samples) > 500).sum() > 10000, "sound")
    window.keys(*["bracketright"] * 12)
    so_far = heard().size
    until(heard, lambda samples: samples.size > so_far + 30000, "many turns of the loop")
    assert window.state() == looping


def test_sound_only_while_playing(view, tmp_path):
    window, heard = overheard(view, tmp_path)
    window.picture(SCENE, lambda pixels: hot_share(pixels) > 0.05)
    assert not heard().any()
    window.keys("l", "space")
    until(heard, lambda samples: (abs(samples) > 500).sum() > 10000, "sound")
    window.keys("space")
    until(heard, lambda samples: not samples[-1000:].any(), "silence")
    assert "sound" not in window.quit()


def test_any_file_name_makes_a_clean_title(view, halo, tmp_path):
    trace = halo(*SLOW_RANK_TRACE)[0]
    folder = tmp_path / os.fsdecode("%s%n##расчёт 計算\x1b".encode() + b"\xff")
    shutil.copytree(trace.parent, folder)
    assert view("--mute", trace=folder).state().name == "%s%n##расчёт 計算\ufffd\ufffd"


def test_no_display_names_render(rankscape, halo):
    assert "`rankscape render`" in rankscape.fails("view", halo(*SLOW_RANK_TRACE)[0])


@pytest.mark.parametrize("words, said", [
    (["--scene", "volcano"], "terrain"),
    (["--theme", "blue"], "dark|light"),
    (["--size", "100x100"], "640x360"),
    (["--size", "wide"], "640x360"),
    (["--from", "soon"], "soon"),
])
def test_a_wrong_option_fails_before_any_window(rankscape, halo, words, said):
    assert said in rankscape.fails("view", halo(*SLOW_RANK_TRACE)[0], *words, status=2)


def test_a_wrong_file_fails_before_any_window(rankscape, tmp_path):
    (tmp_path / "empty").touch()
    (tmp_path / "notes").write_text("This is no trace.\n")
    for name in "missing", "empty", "notes":
        assert name in rankscape.fails("view", tmp_path / name)


def test_a_mistake_that_needs_the_trace_closes_the_window(rankscape, halo, display):
    trace = halo(*SLOW_RANK_TRACE)[0]
    assert "99" in rankscape.fails("view", trace, "--ranks", "99", status=2, environment={"DISPLAY": display})
    assert "'cycles'" in rankscape("view", trace, "--scene", "scatter", "--height", "counter:cycles", status=2,
                                   environment={"DISPLAY": display}).stderr
