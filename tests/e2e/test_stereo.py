"""`--stereo`, judged by where the two eyes' pictures differ."""
import subprocess

import numpy
import pytest
from PIL import Image

from desktop import HEIGHT, SLOW_RANK_TRACE, WIDTH, changed_share


@pytest.fixture
def render(rankscape, halo, tmp_path):
    def pixels(size, *words):
        rankscape("render", halo(*SLOW_RANK_TRACE)[0], "-o", tmp_path / "picture.png", "--size", size, *words)
        return numpy.asarray(Image.open(tmp_path / "picture.png").convert("RGB")).astype(int)

    return pixels


def ridge_ends(pixels):
    """The far and the near end of the terrain's ridge, as x and y."""
    y, x = numpy.nonzero((pixels[..., 0] > 235) & (pixels[..., 1] > 110) & (pixels[..., 2] < 130))
    y, x = y[y < 0.85 * len(pixels)], x[y < 0.85 * len(pixels)]
    return [numpy.array((end, y[x == end].mean())) for end in (x.min(), x.max())]


def parallax(render, *words):
    left, right = numpy.hsplit(render("1600x500", "--stereo", "side-by-side", "--camera", "45,0", *words), 2)
    return [there - here for here, there in zip(ridge_ends(left), ridge_ends(right))]


def test_what_is_far_lies_behind_the_screen_and_what_is_near_before_it(render):
    far, near = parallax(render, "--eye-distance", 6)
    assert far[0] > 4 and near[0] < -4
    wider_far, wider_near = parallax(render, "--eye-distance", 12)
    assert wider_far[0] - wider_near[0] == pytest.approx(2 * (far[0] - near[0]), abs=4)
    swapped_far, swapped_near = parallax(render, "--eye-distance", -6)
    assert (swapped_far[0], swapped_near[0]) == (-far[0], -near[0])


def test_the_projections_are_off_axis_so_nothing_shifts_upward(render):
    left, right = numpy.hsplit(render("1600x500", "--stereo", "side-by-side", "--eye-distance", 20, "--bare"), 2)
    extents = [numpy.flatnonzero((eye[..., 2] - eye[..., 0] > 50)[:440].any(axis=1))[[0, -1]] for eye in (left, right)]
    assert numpy.allclose(*extents, atol=1)
    assert changed_share(left, right) > 0.02


@pytest.mark.parametrize("scene", ["terrain", "tunnel", "topology", "scatter", "logical"])
def test_the_heading_stays_in_the_screen_and_no_distance_gives_the_plain_picture(render, scene):
    plain = render("640x400", "--scene", scene)
    left, right = numpy.hsplit(render("1280x400", "--scene", scene, "--stereo", "side-by-side"), 2)
    assert (left[:36] == plain[:36]).all() and (right[:36] == plain[:36]).all()
    assert changed_share(left, right) > 0.002
    for eye in numpy.hsplit(render("1280x400", "--scene", scene, "--stereo", "side-by-side", "--eye-distance", 0), 2):
        assert (eye == plain).all()


@pytest.mark.parametrize("width", [800, 2500])
def test_the_other_forms_hold_the_same_two_pictures(render, width):
    """The greater width takes several tiles."""
    left, right = numpy.hsplit(render(f"{2 * width}x300", "--stereo", "side-by-side", "--eye-distance", 10), 2)
    squeezed = render(f"{width}x300", "--stereo", "squeezed", "--eye-distance", 10)
    halved = numpy.hstack([(eye[:, ::2] + eye[:, 1::2]) / 2 for eye in (left, right)])
    assert numpy.abs(squeezed - halved).max() <= 2

    anaglyph = render(f"{width}x300", "--stereo", "anaglyph", "--eye-distance", 10)
    differing = numpy.abs(left - right).max(axis=2) > 60

    def likeness(channel, eye):
        return numpy.corrcoef(anaglyph[..., channel][differing], eye.mean(axis=2)[differing])[0, 1]

    assert likeness(0, left) > 0.8 > likeness(0, right)
    assert likeness(1, right) > 0.8 > likeness(1, left)


def test_a_video_gives_each_eye_the_usual_size(rankscape, halo, tmp_path):
    rankscape("render", halo(*SLOW_RANK_TRACE)[0], "-o", tmp_path / "film.mp4", "--stereo", "side-by-side",
              "--seconds", 0.1, "--fps", 10)
    probe = ["ffprobe", "-v", "error", "-select_streams", "v", "-show_entries", "stream=width,height", "-of", "csv=p=0"]
    assert subprocess.run([*probe, tmp_path / "film.mp4"], capture_output=True, text=True).stdout.split() == [
        "2560,720"]


def test_each_half_of_the_window_is_a_whole_window(view):
    window = view("--stereo", "side-by-side", "--mute")
    whole = (0, 0, WIDTH, HEIGHT)
    left, right = numpy.hsplit(window.final(whole), 2)
    assert (left[:50] == right[:50]).all() and left[:50].std() > 10
    assert changed_share(left, right) > 0.01
    window.keys(*["parenleft"] * 7)
    window.picture(whole, lambda pixels: changed_share(*numpy.hsplit(pixels, 2)) == 0)
    window.keys(*["parenright"] * 6)
    window.picture(whole, lambda pixels: changed_share(*numpy.hsplit(pixels, 2)) > 0.01)
    assert "--stereo side-by-side --eye-distance 3" in window.copy("ctrl+shift+c")
    window.click(WIDTH // 2 + 42, 11)
    window.state(lambda state: state.scene.lower() == "timeline")
    assert changed_share(*numpy.hsplit(window.final(whole), 2)) == 0


def test_an_anaglyph_leaves_the_timeline_its_colours(view):
    def reddest(pixels):
        return (pixels[..., 0] - pixels[..., 1]).max()

    overview = (20, 50, 1000, 76)
    window = view("--stereo", "anaglyph", "--mute")
    assert reddest(window.final(overview)) < 40
    window.keys("1")
    window.picture(overview, lambda pixels: reddest(pixels) > 80)


@pytest.mark.parametrize("words, said", [
    (["-o", "a.png", "--stereo", "polarised"], "side-by-side|squeezed|anaglyph"),
    (["-o", "a.png", "--stereo", "anaglyph", "--eye-distance", "65"], "--eye-distance"),
    (["-o", "a.png", "--eye-distance", "3"], "Add --stereo"),
    (["-o", "a.png", "--stereo", "anaglyph", "--scene", "timeline"], "needs a 3D scene"),
    (["-o", "a.svg", "--stereo", "anaglyph"], "picture or a video"),
])
def test_wrong_options(rankscape, halo, tmp_path, words, said):
    assert said in rankscape.fails("render", halo(*SLOW_RANK_TRACE)[0], *words, status=2, cwd=tmp_path)
