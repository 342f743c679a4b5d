"""The test runtime itself: it tells on a client that breaks a rule, and a client sees what the script does."""
import math
import os
import subprocess
import time

import numpy
import pytest
from pytest import approx

from desktop import PATIENCE_S, until
from headset import Headset

TRIGGER = "/user/hand/right/input/trigger/value"
BLUE = [0, 0, 128]
UP = ["idle", "ready", "synchronized", "visible", "focused"]
DOWN = ["visible", "synchronized", "stopping"]
FORM_FACTOR_UNAVAILABLE, INSTANCE_LOST, SESSION_LOST = -35, -13, -17

# For each rule: words of the first fault, and the XrResult that the client gets, if it is an error.
OFFENCES = {
    "structure-type": ("VUID-XrSessionCreateInfo-type-type", -1),
    "requirements": ("graphics requirements", -50),
    "visual": ("GLX binding is incomplete", -38),
    "name": ("'All' is not well formed", -21),
    "binding": ("touch_controller has no /user/hand/left/input/a/click", -22),
    "attach": ("not attached", -46),
    "action-type": ("does not fit the type", -27),
    "early-begin": ("xrBeginSession was called in the state idle", -28),
    "early-end": ("xrEndSession was called in the state focused", -29),
    "frame-order": ("without xrBeginFrame", -37),
    "image-wait": ("had not been waited for", -37),
    "release": ("no released image", -23),
    "rectangle": ("not within its swapchain", -25),
    "untracked": ("pose is not finite", -39),
    "discard": ("discarded", None),
    "time": ("not the one predicted", None),
    "should-render": ("shouldRender was false", None),
    "pose": ("pose of view 1", None),
    "field": ("field of view 1", None),
    "destroy": ("destroyed while it was running", None),
}


@pytest.fixture
def start(build, display, tmp_path):
    """start(RULE, ...) gives a headset and the offender's process."""
    if not (build / "tests/headset/offender").exists():
        pytest.skip("built without OpenXR")
    clients = []

    def run(rule, without=None, **options):
        headset = Headset(build, tmp_path, period_ms=10, **options)
        environment = {**os.environ, "DISPLAY": display, **headset.environment}
        environment.pop(without, None)
        clients.append(subprocess.Popen([build / "tests/headset/offender", rule], env=environment, text=True,
                                        stdout=subprocess.PIPE, stderr=subprocess.PIPE))
        return headset, clients[-1]

    yield run
    for client in clients:
        if client.returncode is None:
            client.kill()
            client.communicate()


@pytest.fixture
def worn(start):
    """A headset with a focused client, which must leave without a fault."""
    headset, client = start("none")
    reach(headset, UP)
    yield headset
    headset.state("exiting")
    assert error_of(client) is None
    assert headset.faults() == []


def error_of(client):
    printed, said = client.communicate(timeout=PATIENCE_S)
    assert client.returncode == (1 if printed else 0) and "Sanitizer" not in said, said
    return int(printed) if printed else None


def states(headset):
    return [event["state"] for event in headset.log() if event["event"] == "state"]


def reach(headset, wanted):
    until(lambda: states(headset), lambda seen: seen == wanted, "the states")


def color(headset):
    return list(headset.shot().eyes[0].pixels[0, 0])


def last_frame(headset):
    headset.frames(2)
    return [event for event in headset.log() if event["event"] == "frame"][-1]


@pytest.mark.parametrize("rule", OFFENCES)
def test_an_offence_is_reported(start, rule):
    words, error = OFFENCES[rule]
    headset, client = start(rule)
    assert error_of(client) == error
    assert words in headset.faults()[0]


def test_a_good_client_has_no_fault(start):
    headset, client = start("none")
    assert all((eye.pixels == BLUE).all() for eye in headset.shot().eyes)
    assert last_frame(headset) == {"event": "frame", "layers": 1, "width": 64, "height": 64}
    headset.state("exiting")
    assert error_of(client) is None
    assert states(headset) == [*UP, *DOWN, "idle", "exiting"]
    assert [event["event"] for event in headset.log()[-2:]] == ["destroy-session", "destroy-instance"]
    assert headset.faults() == []
    assert headset.validated()


def test_it_knows_when_the_validation_layer_is_missing(start):
    headset, client = start("time", without="XR_ENABLE_API_LAYERS")
    assert error_of(client) is None
    assert not headset.validated()


def test_an_absent_headset_is_no_fault(start):
    headset, client = start("none", present=False)
    assert error_of(client) == FORM_FACTOR_UNAVAILABLE
    assert headset.faults() == []


@pytest.mark.parametrize("what, error", [("session-pending", None), ("instance-pending", None),
                                         ("session", SESSION_LOST), ("instance", INSTANCE_LOST)])
def test_leaving_at_once_after_a_loss_is_no_fault(start, what, error):
    headset, client = start("none")
    headset.frames()
    headset.lose(what)
    assert error_of(client) == error
    assert headset.faults() == []


@pytest.mark.parametrize("what", ["session", "instance"])
def test_use_after_a_loss_is_a_fault(start, what):
    headset, client = start("loss")
    headset.frames()
    headset.lose(what)
    assert error_of(client)
    assert headset.faults() == [f"xrRequestExitSession was called after the {what} had reported its loss"]


def test_taking_the_headset_off_and_on(worn):
    worn.state("idle")
    reach(worn, [*UP, *DOWN, "idle"])
    worn.state("focused")
    reach(worn, [*UP, *DOWN, *UP])


def test_nothing_is_drawn_unseen_or_untracked(worn):
    worn.state("synchronized")
    assert last_frame(worn)["layers"] == 0
    worn.state("visible")
    assert last_frame(worn)["layers"] == 1
    worn.tracking(False)
    assert last_frame(worn)["layers"] == 0


def test_frames_keep_to_the_period(worn):
    worn.period(100)
    began = time.monotonic()
    worn.frames(5)
    assert time.monotonic() - began > 0.25


def test_the_trigger_reaches_actions_only_with_focus(worn):
    worn.set(TRIGGER, 0.2)
    assert color(worn) == [51, 0, 128]
    worn.set(TRIGGER, 1)
    assert color(worn) == [255, 255, 128]
    worn.state("visible")
    assert color(worn) == BLUE
    worn.state("focused")
    worn.press(TRIGGER)
    assert color(worn) == BLUE
    with pytest.raises(AssertionError, match="refused"):
        worn.set("/user/hand/left/input/a/click", 1)


def test_the_eyes_follow_the_head_wherever_local_space_is(worn):
    left, right = worn.shot().eyes
    assert left.at == approx((-0.032, 1.6, 0), abs=1e-5)
    assert numpy.degrees(numpy.arctan([left.tangents, right.tangents])).round().tolist() == [[-48, 42, 43, -47],
                                                                                             [-42, 48, 43, -47]]
    worn.head(at=(1, 1.2, 2), yaw=90, pitch=30)
    worn.recenter()
    shot = worn.shot()
    left, right = shot.eyes
    assert right.at == approx((1, 1.2, 2 - 0.032), abs=1e-5)
    assert left.rotation @ (0, 0, -1) == approx((-math.sqrt(0.75), 0.5, 0), abs=1e-5)
    point = (-1, 2, 2.3)
    assert shot.triangulate(left.project(point), right.project(point)) == approx(point, abs=1e-3)
    worn.head(at=(0, 1.6, 0), roll=90)
    assert worn.shot().eyes[1].at == approx((0, 1.632, 0), abs=1e-5)


def test_a_quad_is_composed_where_the_hand_points(worn):
    worn.hand("right", at=(0.2, 1.2, 0), toward=(0.2, 1.8, -0.8))
    shot = worn.shot()
    quad, = shot.quads
    assert quad.at == approx((0.2, 1.8, -0.8), abs=1e-5)
    assert quad.size == (0.5, 0.5)
    assert (quad.pixels[0] == 255).all() and (quad.pixels[-1] == 0).all()
    for index, eye in enumerate(shot.eyes):
        composed = shot.composed(index)
        seen = [composed.getpixel(tuple(map(round, eye.project(quad.place(u, v)))))
                for u, v in [(0.5, 0.25), (0.5, 0.75), (1.3, 0.5)]]
        assert seen == [(255, 255, 255), (0, 0, 0), tuple(BLUE)]
    worn.hand("right", None)
    assert worn.shot().quads == []
