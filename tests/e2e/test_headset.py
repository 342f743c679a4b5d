"""`view --xr` through the real OpenXR loader and its validation layer, with the runtime of tests/headset."""
import re

import numpy
import pytest

from desktop import changed_share, overheard, until
from headset import Headset

SLOW_RANK = 5
SCENES = ["terrain", "tunnel", "topology", "scatter", "logical"]
HAND = (0.3, 1.4, -0.2)
TRIGGER = "/user/hand/right/input/trigger/value"
SCRUB, TELEPORT = (f"/user/hand/right/input/thumbstick/{axis}" for axis in "xy")
SWITCH, ZOOM = (f"/user/hand/left/input/thumbstick/{axis}" for axis in "xy")
PLAY, SCALE, PANELS = (f"/user/hand/{key}/click" for key in ("right/input/a", "right/input/b", "left/input/x"))
MIRROR = (0, 136, 738, 554)
FLAG_COLOR = (255, 232, 176)


@pytest.fixture
def wear(view, build, tmp_path):
    """wear(WORDS...) gives a headset in use and its window. Nothing may be amiss once that has quit."""
    worn = []

    def put_on(*words, opener=view, **kind):
        headset = Headset(build, tmp_path, **{"side": 480, "period_ms": 120, **kind})
        worn.append((headset, opener("--xr", *words, environment=headset.environment)))
        until(lambda: states(headset), lambda seen: "focused" in seen, "the focus")
        headset.head(pitch=-20)
        return worn[-1]

    yield put_on
    for headset, window in worn:
        if window.process.returncode is None:
            window.quit()
        assert headset.validated() and headset.faults() == []
        assert [event["event"] for event in headset.log() if event["event"].startswith("destroy-")][-2:] == [
            "destroy-session", "destroy-instance"]


def states(headset):
    return [event["state"] for event in headset.log() if event["event"] == "state"]


def complaints(said):
    return [line for line in said.splitlines() if "window alone" in line or not line.startswith(("rankscape:", "Core"))]


def flag_in(eye):
    """The middle of the plate that names the slow rank, which is the one wide patch of its colour, or None."""
    plate = numpy.abs(eye.pixels - FLAG_COLOR).max(axis=2) < 10
    rows = numpy.flatnonzero(plate.sum(axis=1) > 0.12 * plate.shape[1])
    if rows.size == 0:
        return None
    x = numpy.flatnonzero(plate[rows[0]])
    return (x.min() + x.max()) / 2, rows[0]


def flagged(headset):
    """A shot with the flag in both eyes."""
    return until(headset.shot, lambda shot: all(flag_in(eye) for eye in shot.eyes), "the flag")


def column_in(eye):
    """The middle of the one hot column of the topology."""
    y, x = numpy.nonzero((eye.pixels[..., 0] > 130) & (eye.pixels[..., 0] > 2 * eye.pixels[..., 2]))
    return x.mean(), y.mean()


def column_place(headset):
    shot = flagged(headset)
    return shot.triangulate(*map(column_in, shot.eyes))


def command_of(window):
    return window.copy("ctrl+shift+c")


def selected_rank(window):
    match = re.search(r"--select[ =]'?(\d+)", command_of(window))
    return match and int(match[1])


@pytest.mark.parametrize("scene", SCENES)
def test_both_eyes_see_a_scene_and_its_label_within_reach(wear, scene):
    headset, window = wear("--scene", scene, "--mute", period_ms=250)
    shot = flagged(headset)
    place = shot.triangulate(*map(flag_in, shot.eyes))
    assert 0.4 < -place[2] < 1.8 and 1 < place[1] < 2
    for eye in shot.eyes:
        assert numpy.allclose(eye.project(place), flag_in(eye), atol=1), "the two rays meet"
    assert len(shot.quads) == 2
    assert all((quad.pixels.min(axis=2) > 180).mean() > 0.005 for quad in shot.quads), "words on both panels"


def test_parallax_is_that_of_a_thing_that_stands_still_in_the_room(wear):
    headset, window = wear("--scene", "topology", "--mute", side=800, period_ms=400)
    place = column_place(headset)
    assert 0.5 < -place[2] < 1.5
    for pose in ({"at": (0.25, 1.6, 0), "pitch": -20}, {"at": (-0.1, 1.55, 0.3), "yaw": -10, "pitch": -10, "roll": 25}):
        headset.head(**pose)
        for eye in headset.shot().eyes:
            assert numpy.allclose(eye.project(place), column_in(eye), atol=8)


def test_a_controller_picks_the_slow_rank_and_scrubs(wear):
    headset, window = wear("--scene", "topology", "--mute")
    headset.hand("right", HAND, column_place(headset))
    assert selected_rank(window) is None
    controls = headset.shot().quads[1].pixels
    headset.press(TRIGGER)
    assert selected_rank(window) == SLOW_RANK
    assert changed_share(headset.shot().quads[1].pixels, controls) > 0.01, "the panel tells of it"

    first = window.state()
    headset.set(SCRUB, 1)
    window.state(lambda state: state.playhead > first.start + 0.3 * first.length)
    headset.set(SCRUB, -1)
    window.state(lambda state: state.playhead == first.playhead)
    headset.set(SCRUB, 0)
    headset.set(ZOOM, 1)
    window.state(lambda state: state.length < first.length / 2)


def test_the_stick_goes_round_the_3d_scenes_one_flick_at_a_time(wear):
    headset, window = wear("--mute", side=240)
    for scene in [*SCENES[1:], SCENES[0]]:
        headset.press(SWITCH)
        window.state(lambda state: state.scene.lower() == scene)
    headset.set(SWITCH, -1)
    headset.frames(5)
    assert window.state().scene.lower() == SCENES[-1]


def test_hands_carry_and_scale_the_scene(wear):
    headset, window = wear("--scene", "topology", "--mute", side=640, period_ms=300)
    before = column_place(headset)
    headset.hand("left", (-0.1, 1, 0.2))
    headset.hand("right", (0.1, 1, 0.2))
    headset.set("/user/hand/right/input/squeeze/value", 1)
    headset.frames(2)
    headset.hand("right", (0.3, 1.1, 0.2))
    carried = column_place(headset)
    assert numpy.allclose(carried - before, (0.2, 0.1, 0), atol=0.04)

    headset.hand("left", (0.1, 1.1, 0.2))
    headset.set("/user/hand/left/input/squeeze/value", 1)
    headset.frames(2)
    headset.hand("left", (0, 1.1, 0.2))
    pivot = numpy.array((0.3, 1.1, 0.2))
    assert numpy.allclose(column_place(headset) - pivot, 1.5 * (carried - pivot), atol=0.15)


def test_a_teleport_is_one_jump_when_the_stick_is_let_go(wear):
    headset, window = wear("--scene", "topology", "--mute", side=640, period_ms=300)
    before = column_place(headset)
    headset.hand("right", (0.2, 1.2, 0.1), (0, 0, 0.5))
    headset.set(TELEPORT, 1)
    headset.frames()
    assert numpy.allclose(column_place(headset), before, atol=0.01)
    headset.set(TELEPORT, 0)
    assert numpy.allclose(column_place(headset) - before, (0, 0, -0.5), atol=0.1)


def test_room_scale_and_back(wear):
    headset, window = wear("--scene", "topology", "--xr-scale", "room", "--mute", side=640, period_ms=300)
    headset.head()
    assert numpy.linalg.norm(column_place(headset)[::2]) > 2.5
    headset.press(SCALE)
    assert numpy.linalg.norm(column_place(headset)[::2]) < 1.5


def test_a_controller_with_one_button_works_the_panels(wear):
    headset, window = wear("--mute", side=240, profile="khr/simple_controller", stage=False)
    findings, controls = headset.shot().quads

    def click(quad, u, v):
        headset.hand("left", HAND, quad.place(u, v))
        headset.press("/user/hand/left/input/select/click")

    whole = window.state()
    click(controls, 0.5, 0.06)
    window.state(lambda state: state.scene.lower() == "topology")
    click(controls, 0.5, 0.182)
    window.state(lambda state: abs(state.playhead - (whole.start + whole.end) / 2) < whole.length / 50)
    until(lambda: click(findings, 0.5, 0.29) or selected_rank(window), lambda rank: rank == SLOW_RANK, "the finding")


@pytest.mark.parametrize("profile", ["valve/index_controller", "htc/vive_controller", "microsoft/motion_controller"])
def test_other_controllers_scrub(wear, profile):
    headset, window = wear("--mute", side=240, profile=profile)
    first = window.state()
    headset.set(SCRUB.replace("thumbstick", "trackpad") if "vive" in profile else SCRUB, 1)
    window.state(lambda state: state.playhead > first.playhead)


def test_the_panels_hide_and_are_fetched(wear):
    headset, window = wear("--mute", side=240)
    headset.press(PANELS)
    assert headset.shot().quads == []
    headset.press(PANELS)
    headset.head(at=(4, 1.6, 0))
    headset.press(PANELS)
    assert [round(quad.at[0]) for quad in headset.shot().quads] == [3, 5]


def test_no_camera_of_the_window_moves_the_scene(wear):
    headset, window = wear("--scene", "topology", "--mute", side=640, period_ms=300)
    before = column_place(headset)
    for key in ("7", "c", "1"):
        window.keys(key)
        headset.frames()
        assert numpy.allclose(column_place(headset), before, atol=0.01)


def test_the_window_mirrors_the_head(wear):
    headset, window = wear("--mute")
    window.picture(MIRROR, lambda pixels: (pixels[..., 0] > 200).mean() > 0.01)
    headset.head(yaw=180)
    window.picture(MIRROR, lambda pixels: not (pixels[..., 0] > 200).any())


def test_turning_the_head_swaps_the_sides_of_the_sound(wear, view, tmp_path):
    sound = {}

    def opener(*words, environment):
        def with_headset(*words, **more):
            return view(*words, environment={**more["environment"], **environment})

        window, sound["heard"] = overheard(with_headset, tmp_path, *words)
        return window

    headset, window = wear("--scene", "topology", opener=opener, side=240)
    window.keys("l")
    headset.press(PLAY)

    def left_over_right(yaw):
        """In dB, over two seconds that begin once the voices have moved."""
        headset.head(yaw=yaw)
        headset.frames()
        start = (sound["heard"]().size // 2 + 24000) * 2
        samples = until(sound["heard"], lambda samples: samples.size > start + 192000, "sound")
        left, right = (samples[start:start + 192000].reshape(-1, 2).astype(float) ** 2).mean(axis=0)
        return 10 * numpy.log10(left / right)

    assert left_over_right(80) < -3
    assert left_over_right(-80) > 3


def test_detail_follows_the_period(wear):
    headset, window = wear("--mute", period_ms=1000, side=320)

    def width():
        return [event["width"] for event in headset.log() if event["event"] == "frame" and event["layers"]][-1]

    headset.frames(2)
    assert width() == 320
    headset.period(0.2)
    until(width, lambda pixels: pixels == 160, "fewer pixels")


def test_without_the_focus_the_run_pauses_and_controllers_do_nothing(wear):
    headset, window = wear("--mute", side=240)
    window.keys("l")
    headset.press(PLAY)
    window.state(lambda state: state.motion == "playing")
    headset.state("visible")
    paused = window.state(lambda state: state.motion == "paused")
    headset.set(SCRUB, 1)
    headset.press(SWITCH)
    assert len(headset.shot().eyes) == 2 and window.state() == paused
    headset.set(SCRUB, 0)
    headset.state("focused")
    headset.press(PLAY)
    window.state(lambda state: state.motion == "playing")


def test_frames_go_on_empty_while_nothing_can_be_shown(wear):
    headset, window = wear("--mute", side=240)

    def layers():
        headset.frames()
        return [event["layers"] for event in headset.log() if event["event"] == "frame"][-1]

    headset.tracking(False)
    assert layers() == 0
    headset.tracking(True)
    assert layers() == 3
    headset.state("synchronized")
    assert layers() == 0


def test_the_headset_can_be_taken_off_and_put_on_again(wear):
    headset, window = wear("--mute", side=240)
    headset.state("idle")
    until(lambda: states(headset), lambda seen: seen[-1] == "idle", "the session to stop")
    window.keys("1")
    window.state(lambda state: state.scene.lower() == "timeline")
    headset.state("focused")
    assert len(headset.shot().eyes) == 2
    assert complaints(window.quit()) == []
    assert states(headset)[-3:] == ["stopping", "idle", "exiting"]


def test_frames_go_on_while_the_window_shows_a_dialog(wear):
    headset, window = wear("--mute", side=240)
    window.keys("ctrl+o")
    until(window.title, lambda title: " · ranks " not in title, "the dialog")
    headset.press(SWITCH)
    assert len(headset.shot().eyes) == 2
    window.keys("Escape")
    window.state(lambda state: state.scene.lower() == "tunnel")


def test_recentring_sets_the_scene_up_before_the_head(wear):
    headset, window = wear("--scene", "topology", "--mute", side=640, period_ms=300)
    headset.head(yaw=90, pitch=-20)
    headset.recenter()
    headset.frames()
    assert 0.5 < -column_place(headset)[0] < 1.5


@pytest.mark.parametrize("loss, reason", [("session-pending", "headset was lost"), ("session", "headset was lost"),
                                          ("instance-pending", "runtime was lost"), ("instance", "runtime was lost"),
                                          ("exiting", "session was ended")])
def test_a_lost_session_ends_cleanly_and_leaves_the_window(wear, loss, reason):
    headset, window = wear("--mute", side=240)
    (headset.state if loss == "exiting" else headset.lose)(loss)
    until(headset.log, lambda events: any(event["event"] == "destroy-instance" for event in events), "the end")
    window.keys("1")
    window.state(lambda state: state.scene.lower() == "timeline")
    window.fall_asleep()
    said = complaints(window.quit())
    assert len(said) == 1 and reason in said[0]


def test_quitting_asks_the_runtime_to_end_the_session(wear):
    headset, window = wear("--mute", side=240)
    assert complaints(window.quit()) == []
    assert states(headset)[-3:] == ["stopping", "idle", "exiting"]


@pytest.mark.parametrize("present, reason", [(None, "no OpenXR runtime answers"), (False, "no headset is connected")])
def test_without_a_headset_it_says_so_in_one_line_and_opens_the_window(view, build, tmp_path, present, reason):
    environment = ({"XR_RUNTIME_JSON": str(tmp_path / "none.json")} if present is None
                   else Headset(build, tmp_path, present=False).environment)
    window = view("--xr", "--mute", environment=environment)
    assert window.state().scene.lower() == "terrain"
    window.picture(MIRROR, lambda pixels: (pixels[..., 0] > 200).mean() > 0.01)
    window.fall_asleep()
    assert complaints(window.quit()) == [f"rankscape: {reason}, so the trace is shown in the window alone"]


@pytest.mark.parametrize("words, said", [(["--xr", "--stereo", "anaglyph"], "Leave one of them out"),
                                         (["--xr-scale", "room"], "Add --xr"),
                                         (["--xr", "--xr-scale", "huge"], "table|room")])
def test_wrong_options(rankscape, words, said):
    assert said in rankscape.fails("view", *words, status=2)
