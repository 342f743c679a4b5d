"""The mixer in the real window: each test works the panel, and checks the recorded sound and the pixels."""
import itertools
import time

import numpy
import pytest

from acoustics import RATE_HZ, collectives_s, ticks_s
from desktop import SLOW_RANK_TRACE, changed_share, overheard, until

# Places in the window at its smallest, with the map below.
SOUND_BUTTON = (968, 22)
MAP_REMARK = (750, 238, 1015, 256)
CAPTION = (100, 410, 640, 500)
LOW_Y, HIGH_Y = 276, 329
MUTE_X, SOLO_X = 945, 990
LOW_METER = (762, LOW_Y + 28, 800, LOW_Y + 34)
TRY_AGAIN, TROUBLE = (975, 180), (750, 168, 900, 212)
TAIL_FRAMES = RATE_HZ // 4

TWO_TONES = """version = 1
title = a test
[stream low]
caption = a low tone
instrument = tone
pitch = {} Hz
[stream high]
caption = a high tone
instrument = tone
pitch = 700 Hz
"""


def tones(samples):
    """Which of the test's pitches stand out in the newest sound."""
    tail = samples[:samples.size // 2 * 2].reshape(-1, 2).sum(axis=1)[-TAIL_FRAMES:]
    if tail.size < TAIL_FRAMES:
        return None
    spectrum = numpy.abs(numpy.fft.rfft(tail * numpy.hanning(tail.size))) / tail.size
    return {hertz for hertz in (300, 440, 700) if spectrum[hertz * TAIL_FRAMES // RATE_HZ] > 20}


def has_caution(pixels):
    red, green, blue = numpy.moveaxis(pixels, 2, 0)
    return ((red > 180) & (green > 140) & (blue < 110)).any()


def test_solo_mute_and_an_edited_map_are_heard(view, tmp_path):
    path = tmp_path / "mine.ini"
    path.write_text(TWO_TONES.format(300))
    window, heard = overheard(view, tmp_path, "--map", path, "--solo", "high")

    def hear(*pitches):
        until(lambda: tones(heard()), lambda found: found == set(pitches), f"the tones {pitches}")

    window.click(*SOUND_BUTTON)
    window.keys("l", "space")
    hear(700)
    dark_meter = window.pixels(LOW_METER)
    window.click(SOLO_X, LOW_Y)
    hear(300, 700)
    window.picture(LOW_METER, lambda pixels: changed_share(pixels, dark_meter) > 0.5)
    window.click(MUTE_X, HIGH_Y)
    hear(300)

    path.write_text(TWO_TONES.format("many"))
    window.picture(MAP_REMARK, has_caution)
    assert tones(heard()) == {300}
    path.write_text(TWO_TONES.format(440))
    hear(440)
    assert window.quit().count("mine.ini:6:") == 1


def test_the_legend_sounds_with_captions_until_it_is_stopped(view, tmp_path):
    window, heard = overheard(view, tmp_path, "--mute")
    plain = window.final(CAPTION)
    window.keys("ctrl+l")
    window.picture(CAPTION, lambda pixels: changed_share(pixels, plain) > 0.3)
    until(heard, lambda samples: (abs(samples) > 300).sum() > 5000, "sound")
    window.keys("Escape")
    window.picture(CAPTION, lambda pixels: changed_share(pixels, plain) == 0)
    until(heard, lambda samples: not samples[-1000:].any(), "silence")


def test_without_a_card_it_says_so_and_can_try_again(view, tmp_path):
    folder = tmp_path / "later"
    (tmp_path / "alsoft.conf").write_text(f"[wave]\nfile={folder}/heard.wav\n")
    window = view(environment={"ALSOFT_DRIVERS": "wave", "ALSOFT_CONF": str(tmp_path / "alsoft.conf")})
    window.keys("ctrl+m")
    window.picture(TROUBLE, has_caution)
    window.fall_asleep()
    folder.mkdir()
    window.click(*TRY_AGAIN)
    window.picture(TROUBLE, lambda pixels: not has_caution(pixels))
    assert (folder / "heard.wav").exists()


def test_a_wrong_map_or_stream_fails_before_a_window_opens(rankscape, halo):
    trace = halo(*SLOW_RANK_TRACE)[0]
    assert "balance" in rankscape.fails("view", trace, "--map", "nonsense", status=2)
    assert "imbalance" in rankscape.fails("view", trace, "--solo", "nonsense", status=2)


@pytest.mark.alone
def test_the_window_ticks_as_its_playhead_crosses_the_collectives(rankscape, halo, view, tmp_path):
    trace = halo(4, 16, "spike=1:6:170000")[0]
    window, heard = overheard(view, tmp_path, "--solo", "events", trace=trace)
    until(heard, lambda samples: samples.size > 2 * RATE_HZ, "a second of silence")

    def written_s():
        return (tmp_path / "heard.wav").stat().st_size / 4 / RATE_HZ

    # Times are places in the file. On a busy machine its driver falls behind the clock, but it is never ahead.
    pressed = written_s()
    window.keys("space")
    window.state(lambda state: state.motion == "playing")
    playing_by_clock = time.monotonic()
    playing = 0
    while "paused" not in window.title():
        playing = max(playing, written_s() - (time.monotonic() - playing_by_clock))
        time.sleep(0.05)
    samples = heard()
    ticks = ticks_s(samples[:samples.size // 2 * 2].reshape(-1, 2) / 32768)
    shares = collectives_s(rankscape, trace, 1)

    # A machine that stalls can cost a tick or shift one, so the line is fitted through medians.
    def fit(skipped):
        pairs = list(zip(shares[skipped:], ticks))
        length = numpy.median([(b[1] - a[1]) / (b[0] - a[0]) for a, b in itertools.combinations(pairs, 2)])
        start = numpy.median([tick - share * length for share, tick in pairs])
        return sum(abs(start + shares * length - tick).min() < 0.02 for tick in ticks), start

    in_step, start = max(map(fit, range(3)))
    assert in_step > len(shares) / 2
    assert pressed - 0.02 < start < playing + 0.02
