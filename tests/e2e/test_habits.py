"""Opening traces from the window, what it remembers, screenshots and "copy as command"."""
import os
import shutil
import subprocess

import numpy
from PIL import Image

from desktop import HEIGHT, SLOW_RANK_TRACE, WIDTH, changed_share, until
from dropping import drop

ABOVE_THE_NOTICES = (0, 0, WIDTH, HEIGHT - 50)


def shows(window, words):
    until(window.title, lambda title: words in title, words)


def test_traces_open_by_dialog_drop_and_recent_list(view, halo, tmp_path, settings_file):
    odd = tmp_path / "it's odd"
    shutil.copytree(halo(*SLOW_RANK_TRACE)[0].parent, odd)
    other = halo(9, 30, "slow=0:0")[0]
    (tmp_path / "notes.txt").write_text("no trace")
    window = view(trace=None)
    window.keys("ctrl+o", *"odd", "Return")
    window.state(lambda state: state.name == odd.name)
    window.keys("plus", "ctrl+b")
    zoomed = window.state(lambda state: state.start > state.length / 4)

    drop(window, tmp_path / "notes.txt")
    shows(window, "notes.txt")
    window.keys("Escape")
    window.state(lambda state: state == zoomed)
    drop(window, other)
    window.state(lambda state: len(state.ranks) == 9)
    window.quit()
    assert settings_file.read_text().count("trace =") == 2

    window = view(trace=None)
    window.keys("Down", "Down", "Down", "Return")
    window.state(lambda state: state.name == odd.name)
    window.keys("j")
    window.state(lambda state: state == zoomed)


def test_a_lesson_opens_from_the_start_screen_and_damaged_settings_are_left_alone(view, settings_file):
    settings_file.parent.mkdir()
    settings_file.write_text("[window]\ntheme = ligth\n")
    window = view(trace=None)
    shows(window, "settings.ini:2")
    window.keys("t", "Right", "Return")
    window.state(lambda state: " · step 1 of " in state.name)
    assert window.quit().count("settings.ini:2") == 1
    assert settings_file.read_text() == "[window]\ntheme = ligth\n"


def test_the_window_comes_back_as_it_was_left_and_takes_its_own_picture(view, tmp_path, settings_file):
    window = view("--colors", "mpi=green")
    window.keys("t", "p", "ctrl+k", "Down", "Return")
    until(settings_file.read_text, lambda text: "open =" in text)
    left = window.final(ABOVE_THE_NOTICES)
    window.quit()
    assert "green" not in settings_file.read_text()

    window = view("--colors", "mpi=green")
    until(lambda: changed_share(window.final(ABOVE_THE_NOTICES), left), lambda share: share < 0.001)
    window.keys("F12", "F12")
    shots = until(lambda: list(tmp_path.glob("rankscape-*.png")), lambda paths: len(paths) == 2)
    with Image.open(shots[0]) as shot:
        assert shot.size == (WIDTH, HEIGHT)
        assert changed_share(numpy.asarray(shot.convert("RGB").crop(ABOVE_THE_NOTICES), dtype=int), left) < 0.001


def test_a_bookmark_brings_back_what_the_copied_command_draws(view, rankscape, tmp_path):
    words = ["--sort", "waiting", "--pin", "9", "--filter", "rank!=3-6", "--highlight", "region=MPI_*", "--measure",
             "2ms,2.2ms", "--zoom", "1.5ms,3ms", "--zoom-ranks", "9-12", "--select", "9@2ms"]
    trace = tmp_path / "a 'b' $c\n.rks"
    rankscape("synth", "halo2d", "--ranks", 16, "--iterations", 4, "-o", trace)
    window = view(*words, trace=trace)
    window.keys("ctrl+b")
    line = window.copy("ctrl+shift+c")
    window.quit()
    window = view(trace=trace)
    window.keys("j")
    until(lambda: window.fall_asleep() or window.copy("ctrl+shift+c"), lambda copied: copied == line)

    search_path = f"{rankscape.path.parent}:{os.environ['PATH']}"
    subprocess.run(["bash", "-c", line], cwd=tmp_path, env={**rankscape.environment, "PATH": search_path}, check=True,
                   timeout=120)
    rankscape("render", trace, *words, "-o", tmp_path / "wanted.png")
    assert (tmp_path / "timeline.png").read_bytes() == (tmp_path / "wanted.png").read_bytes()
