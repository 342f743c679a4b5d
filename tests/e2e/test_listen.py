"""`rankscape listen`: what the written and the played signal tell about a run, and how the command fails."""
import ctypes
import os
import pty
import resource
import signal
import subprocess

import numpy as np
import pytest

RATE_HZ = 48000
LEFT, RIGHT = 0, 1
SLOWDOWNS = (0, 20, 45, 100, 250)


class SoundFileInfo(ctypes.Structure):
    _fields_ = [("frames", ctypes.c_int64)] + [
        (name, ctypes.c_int) for name in ("rate", "channels", "format", "sections", "seekable")]


def read_sound(path):
    """Frames of a left and a right sample, from any format."""
    library, info = ctypes.CDLL("libsndfile.so.1"), SoundFileInfo()
    library.sf_open.restype = ctypes.c_void_p
    file = ctypes.c_void_p(library.sf_open(bytes(path), 0x10, ctypes.byref(info)))
    assert file and (info.rate, info.channels) == (RATE_HZ, 2)
    sound = np.zeros((info.frames, 2))
    library.sf_readf_double(file, ctypes.c_void_p(sound.ctypes.data), ctypes.c_int64(info.frames))
    library.sf_close(file)
    return sound


def loudness_and_true_peak(sound):
    """In LUFS and dBTP."""
    integrated_and_true_peak = 0b110101
    library, values = ctypes.CDLL("libebur128.so.1"), [ctypes.c_double() for _ in range(3)]
    library.ebur128_init.restype = ctypes.c_void_p
    meter = ctypes.c_void_p(library.ebur128_init(2, ctypes.c_ulong(RATE_HZ), integrated_and_true_peak))
    library.ebur128_add_frames_double(meter, ctypes.c_void_p(sound.ctypes.data), ctypes.c_size_t(len(sound)))
    library.ebur128_loudness_global(meter, ctypes.byref(values[2]))
    for channel in LEFT, RIGHT:
        library.ebur128_true_peak(meter, channel, ctypes.byref(values[channel]))
    library.ebur128_destroy(ctypes.byref(meter))
    return values[2].value, 20 * np.log10(max(values[LEFT].value, values[RIGHT].value))


def level_db(samples):
    return 10 * np.log10(np.mean(samples ** 2) + 1e-12)


def lean_db(sound):
    """How much louder the right is than the left."""
    return level_db(sound[:, RIGHT]) - level_db(sound[:, LEFT])


def strongest_hz(samples):
    size = max(len(samples), 4 * RATE_HZ)
    return np.argmax(np.abs(np.fft.rfft(samples * np.hanning(len(samples)), size))) * RATE_HZ / size


def band(sound, lowest_hz, highest_hz):
    """The analytic signal of a band of the two channels' mean, whose magnitude is the envelope."""
    spectrum, hertz = np.fft.fft(sound.mean(axis=1)), np.fft.fftfreq(len(sound), 1 / RATE_HZ)
    return np.fft.ifft(2 * spectrum * ((hertz >= lowest_hz) & (hertz < highest_hz)))


def ticks_s(sound):
    loud = np.flatnonzero(np.abs(band(sound, 800, 2000)) > 0.03)
    return loud[np.diff(loud, prepend=-RATE_HZ) > RATE_HZ / 20] / RATE_HZ


@pytest.fixture
def listen(rankscape, tmp_path):
    def render(trace, *words, seconds=3, name="sound.wav"):
        rankscape("listen", trace, "-o", tmp_path / name, "--seconds", seconds, *words)
        return read_sound(tmp_path / name)

    return render


@pytest.fixture
def slow(halo):
    return lambda percent, rank=20, *more: halo(40, 300, f"slow={rank}:{percent}", *more)[0]


@pytest.fixture
def small(halo):
    return halo(4, 12, "slow=0:100")[0]


def test_the_tone_falls_with_efficiency(listen, slow):
    pitches = np.array([strongest_hz(listen(slow(percent), "--solo", "efficiency")[:, LEFT]) for percent in SLOWDOWNS])
    assert np.all(pitches[1:] < 0.97 * pitches[:-1]), pitches


def test_the_pitch_gives_the_efficiency_and_holds_through_iterations(rankscape, listen, small):
    efficiency = rankscape.rows(small, "efficiency", "--from", "init", "--to", "finalize")[0]["parallel"]
    sound = listen(small, "--solo", "efficiency")[RATE_HZ // 2:-RATE_HZ // 2, LEFT]
    pitches = [strongest_hz(part) for part in np.array_split(sound, 25)]
    assert pitches == pytest.approx([196 * 2 ** efficiency] * 25, rel=0.015)


def test_the_beating_swells_and_quickens_with_imbalance(listen, slow):
    sounds = [listen(slow(percent), "--solo", "imbalance") for percent in (0, 5, *SLOWDOWNS[1:])]
    levels = np.array([level_db(sound) for sound in sounds])
    assert np.all(np.diff(levels) > 0.5) and levels[4] - levels[0] > 12, levels
    envelopes = [np.abs(band(sound, 400, 900)) for sound in sounds[2:]]
    beats_hz = [strongest_hz(envelope - envelope.mean()) for envelope in envelopes]
    assert 3.5 < beats_hz[0] < 5 and np.all(np.diff(beats_hz) > 0) and beats_hz[-1] > 20, beats_hz


def test_the_beating_comes_from_the_slow_rank(listen, slow):
    left, middle, right = (lean_db(listen(slow(100, rank), "--solo", "imbalance")) for rank in (3, 20, 37))
    assert left < -6 and abs(middle) < 2 and right > 6


def test_the_beating_follows_a_moving_culprit(listen, slow):
    sound = listen(slow(100, 0, "move=8"), "--solo", "imbalance", seconds=6)
    leans = [lean_db(part) for part in np.array_split(sound, 6)]
    assert leans[0] < -6 and np.all(np.diff(leans) > 0) and leans[-1] > 6, leans


def test_the_chosen_ranks_span_left_to_right(listen, slow):
    assert lean_db(listen(slow(100), "--solo", "imbalance", "--ranks", "20-39")) < -6
    assert level_db(listen(slow(100), "--solo", "imbalance", "--ranks", "0-9")) < -60


def test_a_delay_is_heard_when_it_happens(listen, halo):
    trace, _ = halo(8, 100, "slow=0:0", "spike=6:50:2000000")
    levels = [level_db(part) for part in np.array_split(listen(trace, "--solo", "imbalance", seconds=5), 5)]
    assert levels[2] > max(levels[0], levels[4]) + 12, levels


def collectives_s(rankscape, trace, seconds):
    """When a halo's collectives end in its sound. An iteration's last receive comes 3 µs before that."""
    window = "--from", "init", "--to", "finalize"
    ends = {}
    for message in rankscape.rows(trace, "messages", *window):
        ends.setdefault((message["sender"], message["tag"]), []).append(message["receive_s"])
    last_receives = np.max([sorted(times) for times in ends.values()], axis=0)
    length = rankscape.rows(trace, "efficiency", *window)[0]["runtime_s"]
    return (last_receives - last_receives[-1] + length)[:-1] * seconds / length


def test_ticks_fall_on_their_collectives(rankscape, listen, halo):
    trace, _ = halo(4, 12, "spike=1:3:170000")
    ticks = ticks_s(listen(trace, "--solo", "events", seconds=6))
    assert ticks == pytest.approx(collectives_s(rankscape, trace, 6), abs=0.02)


def test_rain_falls_while_messages_are_sent(listen, small):
    rain = np.abs(band(listen(small, "--solo", "events", seconds=6), 4000, 9000))
    by_phase = (rain ** 2).reshape(12, 10, -1).mean(axis=(0, 2))
    assert by_phase[4:].sum() > 100 * by_phase[1:4].sum()


def test_dense_ticks_merge_into_a_quiet_texture(listen, slow):
    sound = listen(slow(0), "--solo", "events", seconds=1)
    levels = [level_db(part) for part in np.array_split(band(sound, 800, 2000).real, 10)]
    assert -50 < min(levels) and max(levels) < -30, levels


@pytest.mark.parametrize("percent, rank", [(0, 20), (100, 3), (250, 20)])
def test_the_mix_is_moderate_and_clean(listen, slow, percent, rank):
    sound = listen(slow(percent, rank), "--to", "10%", seconds=5)
    loudness, peak = loudness_and_true_peak(sound)
    assert -26 < loudness < -16 and peak < -1
    assert level_db(band(sound, 2100, 4000).real) < level_db(sound) - 35
    assert np.abs(band(sound, 10000, 24000)).max() < 10 ** (-75 / 20), "a click"
    assert np.abs(sound[[0, -1]]).max() < 1e-4


def test_an_overview_lasts_twenty_seconds(rankscape, small, tmp_path):
    assert rankscape("listen", small, "-o", tmp_path / "run.wav", "--solo", "efficiency").stdout == ""
    assert len(read_sound(tmp_path / "run.wav")) == 20 * RATE_HZ


@pytest.mark.parametrize("ending, magic", [("wav", b"RIFF"), ("FLAC", b"fLaC"), ("ogg", b"OggS")])
def test_the_ending_chooses_the_format(listen, small, tmp_path, ending, magic):
    sound = listen(small, seconds=0.75, name="sound." + ending)
    assert (tmp_path / ("sound." + ending)).read_bytes()[:4] == magic
    assert len(sound) == 0.75 * RATE_HZ and level_db(sound) > -30


@pytest.mark.parametrize("ranks, words", [(1, ()), (4, ("--from", "100us", "--to", "100.001us"))])
def test_one_rank_or_one_nanosecond_still_sounds(listen, halo, ranks, words):
    assert -30 < level_db(listen(halo(ranks, 5)[0], *words, seconds=0.5)) < -15


def test_playing_sounds_like_the_file_and_shows_progress(rankscape, listen, small, tmp_path):
    settings = tmp_path / "alsoft.conf"
    settings.write_text(f"[general]\nchannels=stereo\n[wave]\nfile={tmp_path}/live.wav\n")
    screen, terminal = pty.openpty()
    subprocess.run([rankscape.path, "listen", small, "--seconds", "2"], stderr=terminal, check=True, timeout=60,
                   env={**rankscape.environment, "ALSOFT_DRIVERS": "wave", "ALSOFT_CONF": str(settings)})
    shown = os.read(screen, 65536).decode()
    os.close(screen)
    os.close(terminal)
    assert "imbalance" in shown and "] 100%" in shown
    live, written = read_sound(tmp_path / "live.wav"), listen(small, seconds=2)
    assert loudness_and_true_peak(live)[0] == pytest.approx(loudness_and_true_peak(written)[0], abs=1.5)
    assert lean_db(live) == pytest.approx(lean_db(written), abs=1)
    assert np.abs(live[-100:]).max() < 1e-3


def test_without_a_card_it_names_the_remedy(rankscape, small):
    message = rankscape.fails("listen", small)
    assert "no sound card" in message and "-o FILE.wav" in message


@pytest.mark.parametrize("words, hint", [
    (("--solo", "rain"), "efficiency, imbalance, events"),
    (("--map", "jazz"), "balance"),
    (("--seconds", "0"), "--seconds"),
    (("--seconds", "nan"), "--seconds"),
    (("-o", "run.mp3"), ".wav, .flac or .ogg"),
])
def test_wrong_usage(rankscape, small, tmp_path, words, hint):
    assert hint in rankscape.fails("listen", small, "-o", "run.wav", *words, status=2, cwd=tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_missing_trace_or_folder_leaves_nothing(rankscape, small, tmp_path):
    assert "absent.rks" in rankscape.fails("listen", tmp_path / "absent.rks", "-o", tmp_path / "run.wav")
    assert "absent/run.wav" in rankscape.fails("listen", small, "-o", tmp_path / "absent/run.wav")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["run.wav", "run.flac", "run.ogg"])
def test_a_failed_write_keeps_the_old_file(rankscape, small, tmp_path, name):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (6000, 6000))

    rankscape("index", small)
    (tmp_path / name).write_text("old")
    done = rankscape("listen", small, "-o", tmp_path / name, "--seconds", 2, status=1, preexec_fn=limit_files,
                     restore_signals=False)
    assert f"{name}: File too large" in done.stderr.splitlines()[-1]
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
