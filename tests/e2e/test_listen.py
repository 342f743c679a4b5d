"""`rankscape listen`: what the written and the played signal tell about a run, and how the command fails."""
import os
import pty
import re
import resource
import select
import signal
import subprocess

import numpy as np
import pytest

from acoustics import (LEFT, RATE_HZ, band, beating_hz, collectives_s, lean_db, level_db, loudness_and_true_peak,
                       read_sound, strongest_hz, ticks_s)

SLOWDOWNS = (0, 20, 45, 100, 250)
STEADY_MAP = "version = 1\n[stream hum]\ncaption = a hum\ninstrument = tone\npitch = {pitch}\n"


def part(sound, from_s, to_s):
    return sound[round(from_s * RATE_HZ):round(to_s * RATE_HZ)]


@pytest.fixture
def listen(rankscape, tmp_path):
    def render(trace, *words, seconds=3, name="sound.wav"):
        rankscape("listen", trace, "-o", tmp_path / name, "--seconds", seconds, *words)
        return read_sound(tmp_path / name)

    return render


@pytest.fixture
def captioned(rankscape, tmp_path):
    def render(*words):
        document = rankscape.json("listen", *words, "-o", tmp_path / "sound.wav")
        sound = read_sound(tmp_path / "sound.wav")
        assert document["duration_s"] == pytest.approx(len(sound) / RATE_HZ, abs=0.001)
        return sound, document["captions"]

    return render


@pytest.fixture
def card(rankscape, tmp_path):
    """An environment whose sound card writes live.wav."""
    settings = tmp_path / "alsoft.conf"
    settings.write_text(f"[general]\nchannels=stereo\n[wave]\nfile={tmp_path}/live.wav\n")
    return {**rankscape.environment, "ALSOFT_DRIVERS": "wave", "ALSOFT_CONF": str(settings), "TERM": "xterm"}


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
    pitches = [strongest_hz(piece) for piece in np.array_split(sound, 25)]
    assert pitches == pytest.approx([196 * 2 ** efficiency] * 25, rel=0.015)


def test_the_beating_swells_and_quickens_with_imbalance(listen, slow):
    sounds = [listen(slow(percent), "--solo", "imbalance") for percent in (0, 5, *SLOWDOWNS[1:])]
    levels = np.array([level_db(sound) for sound in sounds])
    assert np.all(np.diff(levels) > 0.5) and levels[4] - levels[0] > 12, levels
    beats_hz = [beating_hz(sound) for sound in sounds[2:]]
    assert 3.5 < beats_hz[0] < 5 and np.all(np.diff(beats_hz) > 0) and beats_hz[-1] > 20, beats_hz


def test_the_beating_comes_from_the_slow_rank(listen, slow):
    left, middle, right = (lean_db(listen(slow(100, rank), "--solo", "imbalance")) for rank in (3, 20, 37))
    assert left < -6 and abs(middle) < 2 and right > 6


def test_on_headphones_too_and_in_mono_not(listen, slow):
    words = "--solo", "imbalance", "--hearing"
    assert lean_db(listen(slow(20, 1), *words, "headphones")) <= -6
    assert lean_db(listen(slow(20, 38), *words, "headphones")) >= 6
    assert lean_db(listen(slow(20, 1), *words, "mono")) == pytest.approx(0, abs=0.01)


def test_the_beating_and_the_captions_follow_a_moving_culprit(captioned, slow):
    sound, captions = captioned(slow(100, 0, "move=8"), "--solo", "imbalance", "--seconds", 12)
    leans = [lean_db(piece) for piece in np.array_split(sound, 6)]
    assert leans[0] < -6 and np.all(np.diff(leans) > 0) and leans[-1] > 6, leans
    assert {caption["kind"] for caption in captions} == {"beating"}
    assert 3 <= len(captions) <= 7 and "the left" in captions[0]["text"] and "the right" in captions[-1]["text"]
    for caption in captions:
        culprit = caption["at_s"] / 12 * 300 // 8
        assert caption["ranks"] and all(abs(rank - culprit) <= 1 for rank in caption["ranks"]), caption
        assert str(caption["ranks"][0]) in caption["text"]


def test_two_hot_spots_stay_two_sources(rankscape, captioned, tmp_path):
    rankscape("synth", "halo2d", "--ranks", 40, "--iterations", 300, "--slow", "3:100", "--slow", "36:100", "--noise",
              10, "-o", tmp_path / "two.rks")
    sound, captions = captioned(tmp_path / "two.rks", "--solo", "imbalance", "--seconds", 3)
    low, high = (np.stack([band(sound[:, [channel]], *hertz).real for channel in (0, 1)], axis=1)
                 for hertz in ((540, 640), (930, 1030)))
    assert lean_db(low) < -6 and lean_db(high) > 6 and abs(level_db(low) - level_db(high)) < 6
    assert [caption["ranks"] for caption in captions] == [[3, 36]]
    assert "from the left and the right" in captions[0]["text"]


def test_a_steady_run_gets_one_caption(rankscape, slow, tmp_path):
    healthy, sick = (rankscape("listen", slow(percent, 3), "--seconds", 6, "-o", tmp_path / "run.wav").stdout
                     for percent in (0, 100))
    assert re.fullmatch(r"0:00\.\d +[\d.]+ [mµ]s  Steady tone: \d\d% of the ranks compute\n", healthy)
    assert re.fullmatch(r".*  Beating from the left: rank 3 keeps 4\d% of the ranks waiting\n", sick)


def test_two_runs_play_in_turn_at_one_speed(rankscape, captioned, slow):
    runs = slow(100, 3), slow(0, 3)
    sound, captions = captioned(*runs, "--seconds", 3, "--solo", "efficiency")
    first, second = (rankscape.rows(run, "efficiency", "--from", "init", "--to", "finalize")[0] for run in runs)
    assert len(sound) / RATE_HZ == pytest.approx(4 + 3 * second["runtime_s"] / first["runtime_s"], abs=0.01)
    assert not part(sound, 3, 4).any()
    for piece, run in (part(sound, 0, 3), first), (part(sound, 4, 7), second):
        assert strongest_hz(piece[:, LEFT]) == pytest.approx(196 * 2 ** run["parallel"], rel=0.015)
    assert [caption["kind"] for caption in captions] == ["run", "tone", "run", "tone"]
    assert [caption["at_s"] for caption in captions[::2]] == [0, 4] and str(runs[1]) in captions[2]["text"]


def test_the_legend_sounds_each_stream_under_its_caption(captioned):
    sound, captions = captioned("--legend")
    starts = {}
    for caption in captions:
        starts.setdefault(caption["text"].split(":")[0], caption["at_s"])
    assert list(starts) == ["efficiency", "imbalance", "events"]
    tone, beating, events = np.split(sound, [round(start * RATE_HZ) for start in starts.values()][1:])
    assert 190 < strongest_hz(tone[:, LEFT]) < 400 < strongest_hz(beating[:, LEFT]) < 900
    assert level_db(events) > -45 and loudness_and_true_peak(sound)[1] < -1


def test_the_chosen_ranks_span_left_to_right(listen, slow):
    assert lean_db(listen(slow(100), "--solo", "imbalance", "--ranks", "20-39")) < -6
    assert level_db(listen(slow(100), "--solo", "imbalance", "--ranks", "20")) < -60


def test_chosen_ranks_beat_while_they_wait_for_another(captioned, slow):
    sound, captions = captioned(slow(100), "--solo", "imbalance", "--ranks", "0-9", "--seconds", 2)
    assert level_db(sound) > -30 and lean_db(sound) > 6 and len(captions) == 1
    assert re.fullmatch(r"Beating from the right: rank 20 \(not chosen\) keeps 4\d% of the chosen ranks waiting",
                        captions[0]["text"])


def test_every_map_has_captions(captioned, small, tmp_path):
    own = tmp_path / "own.ini"
    own.write_text("[stream lead]\ninstrument = voice\npitch = waiting: 0% to 100% -> A3 to A4\n"
                   "[stream bar]\ninstrument = marimba\ncue = collectives every 4\n")
    texts = [" | ".join(caption["text"] for caption in captioned(small, "--map", name, "--seconds", 2)[1])
             for name in ("messages", "ranks", own)]
    assert re.fullmatch(r"messages: \d+ messages a second of playing", texts[0])
    assert re.fullmatch(r"ranks: rank 0 sounds [12]\.\d times as much as the others", texts[1])
    assert re.fullmatch(r"lead: waiting is [23]\d% \| bar: 1 stroke so far, for collectives", texts[2])


def test_a_delay_is_heard_when_it_happens(listen, halo):
    trace, _ = halo(8, 100, "slow=0:0", "spike=6:50:2000000")
    levels = [level_db(piece) for piece in np.array_split(listen(trace, "--solo", "imbalance", seconds=5), 5)]
    assert levels[2] > max(levels[0], levels[4]) + 12, levels


def test_a_bell_names_the_outlier(captioned, halo):
    _, captions = captioned(halo(8, 100, "slow=0:0", "spike=6:50:2000000")[0], "--seconds", 5)
    bells = [caption for caption in captions if caption["kind"] == "outlier"]
    assert len(bells) == 1 and re.fullmatch(r"Bell: rank 6 takes 2\.1\d* ms in compute", bells[0]["text"])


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
    levels = [level_db(piece) for piece in np.array_split(band(sound, 800, 2000).real, 10)]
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
    rankscape("listen", small, "-o", tmp_path / "run.wav", "--solo", "efficiency")
    assert len(read_sound(tmp_path / "run.wav")) == 20 * RATE_HZ


@pytest.mark.parametrize("ending, magic", [("wav", b"RIFF"), ("FLAC", b"fLaC"), ("ogg", b"OggS")])
def test_the_ending_chooses_the_format(listen, small, tmp_path, ending, magic):
    sound = listen(small, seconds=0.75, name="sound." + ending)
    assert (tmp_path / ("sound." + ending)).read_bytes()[:4] == magic
    assert len(sound) == 0.75 * RATE_HZ and level_db(sound) > -30


@pytest.mark.parametrize("ranks, words", [(1, ()), (4, ("--from", "100us", "--to", "100.001us"))])
def test_one_rank_or_one_nanosecond_still_sounds(listen, halo, ranks, words):
    assert -30 < level_db(listen(halo(ranks, 5)[0], *words, seconds=0.5)) < -15


class Terminal:
    """`rankscape listen` at work on a terminal."""

    def __init__(self, rankscape, environment, *words):
        self.screen, terminal = pty.openpty()
        self.shown = b""
        self.process = subprocess.Popen([rankscape.path, "listen", *map(str, words)], stdout=terminal, stderr=terminal,
                                        env=environment,
                                        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        os.close(terminal)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.screen)

    def read(self):
        """False once the program has ended."""
        assert select.select([self.screen], [], [], 60)[0], self.shown
        try:
            self.shown += os.read(self.screen, 65536)
        except OSError:
            return False
        return True

    def expect(self, text):
        while text.encode() not in self.shown:
            assert self.read(), self.shown

    def finish(self, status=0):
        while self.read():
            pass
        assert self.process.wait(60) == status, self.shown
        return self.shown.decode()


def test_playing_sounds_like_the_file_and_shows_progress(rankscape, listen, small, card, tmp_path):
    with Terminal(rankscape, card, small, "--seconds", 2) as terminal:
        shown = terminal.finish()
    assert "imbalance" in shown and "Beating from the left: rank 0" in shown and "] 100%" in shown
    live, written = read_sound(tmp_path / "live.wav"), listen(small, seconds=2)
    assert loudness_and_true_peak(live)[0] == pytest.approx(loudness_and_true_peak(written)[0], abs=1.5)
    assert lean_db(live) == pytest.approx(lean_db(written), abs=1)
    assert np.abs(live[-100:]).max() < 1e-3


def test_two_runs_play_on_one_opening_of_the_card(rankscape, small, card, tmp_path):
    with Terminal(rankscape, card, small, small, "--seconds", 0.5, "--solo", "efficiency") as terminal:
        terminal.finish()
    sounding = np.flatnonzero(np.abs(read_sound(tmp_path / "live.wav")[:, LEFT]) > 0.01)
    assert np.diff(sounding).max() > RATE_HZ / 2, "each opening begins the file anew"


@pytest.mark.parametrize("term, words", [("dumb", ()), ("xterm", ("--plain",))])
def test_plain_output_is_whole_lines(rankscape, small, card, term, words):
    with Terminal(rankscape, {**card, "TERM": term}, small, "--seconds", 5, *words) as terminal:
        terminal.expect("\nBeating from the left")
        terminal.process.terminate()
        shown = terminal.finish(-signal.SIGTERM)
    assert shown.endswith("\n") and not re.search("\033|\r[^\n]", shown)


def test_an_edited_map_reloads_and_an_interrupt_fades_out(rankscape, slow, card, tmp_path):
    own = tmp_path / "own.ini"
    own.write_text(STEADY_MAP.format(pitch="300 Hz"))
    with Terminal(rankscape, card, slow(0), "--map", own, "--seconds", 100) as terminal:
        terminal.expect("]   1%")
        own.write_text(STEADY_MAP.format(pitch="high"))
        terminal.expect("The last good map plays on")
        own.write_text(STEADY_MAP.format(pitch="600 Hz"))
        terminal.expect("reloaded")
        for _ in range(8):
            terminal.read()
        terminal.process.send_signal(signal.SIGINT)
        shown = terminal.finish(-signal.SIGINT)
    assert "own.ini:" in shown and shown.endswith("\r\033[K")
    live = read_sound(tmp_path / "live.wav")
    before, after = (np.abs(band(live, hertz - 20, hertz + 20)) for hertz in (300, 600))
    assert np.flatnonzero(before > before.max() / 2)[-1] <= np.flatnonzero(after > after.max() / 2)[0] + RATE_HZ / 10
    assert after.max() > before.max() / 2 and np.abs(live[-100:]).max() < 1e-3


def test_without_a_card_it_names_the_remedy(rankscape, small):
    message = rankscape.fails("listen", small)
    assert "no sound card" in message and "-o FILE.wav" in message


@pytest.mark.parametrize("words, hint", [
    (("--solo", "rain"), "efficiency, imbalance, events"),
    (("--map", "jazz"), "balance"),
    (("--seconds", "0"), "--seconds"),
    (("--seconds", "nan"), "--seconds"),
    (("--legend",), "needs no trace"),
    (("-o", "run.mp3"), ".wav, .flac or .ogg"),
])
def test_wrong_usage(rankscape, small, tmp_path, words, hint):
    assert hint in rankscape.fails("listen", small, "-o", "run.wav", *words, status=2, cwd=tmp_path)
    assert not list(tmp_path.iterdir())


def test_only_the_legend_needs_no_trace(rankscape):
    assert "--legend" in rankscape.fails("listen", status=2)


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
