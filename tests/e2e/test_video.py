"""`rankscape render -o FILE.mp4`, judged by decoding what it writes."""
import json
import os
import pty
import resource
import select
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from acoustics import RATE_HZ, lean_db, level_db, ticks_s
from test_render import calm, hot

TINY = "--size", "320x200"
ENDLESS = *TINY, "--seconds", "3600"


def probe(path):
    said = subprocess.check_output(["ffprobe", "-v", "error", "-show_streams", "-of", "json", f"file:{path}"])
    return {stream["codec_type"]: stream for stream in json.loads(said)["streams"]}


def decode(path, *words):
    return subprocess.check_output(["ffmpeg", "-nostdin", "-v", "error", "-i", path, *words, "-"])


def frames_of(path, width, height):
    pixels = decode(path, "-f", "rawvideo", "-pix_fmt", "rgb24", "-sws_flags", "accurate_rnd+full_chroma_int")
    return np.frombuffer(pixels, np.uint8).reshape(-1, height, width, 3).astype(int)


def sound_of(path):
    return np.frombuffer(decode(path, "-f", "f32le"), np.float32).reshape(-1, 2)


@pytest.fixture(scope="module")
def trace(halo):
    return halo(4, 3, "slow=3:100")[0]


class Playback:
    """Two seconds of the timeline at 20 frames a second, with only the ticks and the rain."""

    def __init__(self, rankscape, trace, folder):
        self.path = folder / "playback.mp4"
        rankscape("render", trace, "-o", self.path, "--size", "639x359", "--seconds", 2, "--fps", 20,
                  "--solo", "events")
        rankscape("render", trace, "-o", folder / "still.png", "--size", "640x360")
        self.still = np.asarray(Image.open(folder / "still.png")).astype(int)
        self.frames = frames_of(self.path, 640, 360)
        self.playheads = np.abs(self.frames - self.still).sum(axis=(1, 3)).argmax(axis=1)


@pytest.fixture(scope="module")
def playback(rankscape, trace, tmp_path_factory):
    return Playback(rankscape, trace, tmp_path_factory.mktemp("playback"))


def test_it_is_a_file_that_every_player_takes(playback):
    video, audio = (probe(playback.path)[kind] for kind in ("video", "audio"))
    assert (video["codec_name"], video["pix_fmt"], video["color_space"]) == ("h264", "yuv420p", "bt709")
    assert (video["width"], video["height"], video["nb_frames"], video["r_frame_rate"]) == (640, 360, "40", "20/1")
    assert (audio["codec_name"], audio["channels"], audio["sample_rate"]) == ("aac", 2, str(RATE_HZ))
    assert [float(stream["duration"]) for stream in (video, audio)] == pytest.approx([2, 2], abs=0.025)
    contents = playback.path.read_bytes()
    assert contents.index(b"moov") < contents.index(b"mdat")


@pytest.mark.parametrize("colour", [hot, calm])
def test_its_colours_are_those_of_the_picture(playback, colour):
    errors = (playback.frames[0] - playback.still)[colour(playback.still)]
    assert np.abs(np.median(errors, axis=0)).max() <= 4


def test_the_playhead_crosses_the_plot_evenly(playback):
    steps = np.diff(playback.playheads)
    assert steps.min() > 8 and np.ptp(steps) <= 2


def test_a_tick_sounds_in_the_frame_in_which_its_collective_ends(playback):
    waiting = hot(playback.still)[:300].mean(axis=0) > 0.2
    ends = np.flatnonzero(waiting[:-1] & ~waiting[1:])
    ends = ends[np.append(np.diff(ends) > 40, True)][:2]
    seen_s = np.interp(ends, playback.playheads, np.arange(40) / 20)
    assert ticks_s(sound_of(playback.path))[:2] == pytest.approx(seen_s, abs=1 / 20)


TOUR = """version = 1
[stop]
caption = Paused
scene = terrain
camera = 90,30
seconds = 1
[stop]
caption = From one side
scene = terrain
camera = 90,30
travel = 0.25
seconds = 1
play = yes
speed = 0.0002
[stop]
caption = From the other
scene = terrain
camera = -90,30
travel = 0.25
seconds = 1
play = yes
speed = 0.0002
"""


def test_the_sound_of_a_tour_follows_its_playhead_and_its_camera(rankscape, trace, tmp_path):
    (tmp_path / "tour.ini").write_text(TOUR)
    path = tmp_path / "tour.mp4"
    rankscape("render", trace, "-o", path, *TINY, "--tour", tmp_path / "tour.ini", "--fps", 4, "--solo", "imbalance")
    assert len(frames_of(path, 320, 200)) == 14
    sound = sound_of(path)
    paused, one_side, other_side = (sound[int(start * RATE_HZ):][:RATE_HZ // 2] for start in (0.25, 1.6, 2.85))
    assert level_db(paused) < -80 and level_db(one_side) > -50
    assert lean_db(one_side) < -1 and lean_db(other_side) > 1


def test_a_muted_tour_of_the_findings_fits_the_time_and_takes_any_name(rankscape, trace, tmp_path):
    name = "-i pipe:0 $(x) %d.mp4"
    rankscape("render", trace, f"--output={name}", *TINY, "--tour", "--seconds", 2, "--fps", 2, "--mute", cwd=tmp_path)
    assert os.listdir(tmp_path) == [name]
    assert list(probe(tmp_path / name)) == ["video"]
    frames = frames_of(tmp_path / name, 320, 200)
    assert len(frames) == 4 and np.abs(frames[2] - frames[0]).mean() > 3


@pytest.mark.parametrize("words, told", [
    (["-o", "a.png", "--seconds", "3"], "FILE.mp4"),
    (["--benchmark", "--tour"], "FILE.mp4"),
    (["-o", "a.mp4", "--fps", "0"], "120"),
    (["-o", "a.mp4", "--seconds", "0"], "3600"),
    (["-o", "a.mp4", "--mute", "--solo", "events"], "--mute"),
    (["-o", "a.mp4", "--solo", "drums"], "efficiency"),
])
def test_wrong_usage_writes_nothing(rankscape, trace, tmp_path, words, told):
    assert told in rankscape.fails("render", trace, *words, status=2, cwd=tmp_path)
    assert not os.listdir(tmp_path)


@pytest.mark.parametrize("script, told", [
    (None, "apt-get install ffmpeg"),
    ("echo Unknown encoder >&2; echo more >&2; exit 1", "(Unknown encoder)"),
])
def test_an_unfit_ffmpeg_is_found_before_the_trace_is_opened(rankscape, tmp_path, script, told):
    if script:
        (tmp_path / "ffmpeg").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "ffmpeg").chmod(0o755)
    done = subprocess.run([rankscape.path, "render", "absent.rks", "-o", "a.mp4"], cwd=tmp_path, capture_output=True,
                          text=True, env={**rankscape.environment, "PATH": str(tmp_path)})
    assert done.returncode == 1 and told in done.stderr and len(done.stderr.splitlines()) == 1
    assert set(os.listdir(tmp_path)) <= {"ffmpeg"}


def test_a_full_disk_keeps_the_old_video(rankscape, trace, playback, tmp_path):
    path = tmp_path / "a.mp4"
    path.write_text("old")
    room = 24 * 1024  # for the pictures, but not for the sound as well
    done = rankscape("render", trace, "-o", path, *TINY, "--seconds", 2, "--fps", 1, status=1,
                     preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    assert "File too large" in done.stderr.splitlines()[-1]
    assert os.listdir(tmp_path) == ["a.mp4"] and path.read_text() == "old"


@pytest.mark.parametrize("victim, number", [("rankscape", signal.SIGINT), ("ffmpeg", signal.SIGKILL)])
def test_progress_shows_and_an_interruption_leaves_nothing(rankscape, trace, tmp_path, victim, number):
    screen, terminal = pty.openpty()
    with subprocess.Popen([rankscape.path, "render", trace, "-o", "a.mp4", *ENDLESS], cwd=tmp_path, stderr=terminal,
                          env=rankscape.environment,
                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        os.close(terminal)
        shown = b""
        while b"drawing the frames" not in shown:
            shown += os.read(screen, 4096)
        ffmpeg = int(Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text())
        ffmpeg_ended = os.pidfd_open(ffmpeg)
        os.kill(ffmpeg if victim == "ffmpeg" else process.pid, number)
        assert process.wait(60) == (1 if victim == "ffmpeg" else -number)
    assert select.select([ffmpeg_ended], [], [], 60)[0]
    assert victim == "rankscape" or b"ended by a signal" in os.read(screen, 1 << 16)
    assert not os.listdir(tmp_path)
    os.close(ffmpeg_ended)
    os.close(screen)
