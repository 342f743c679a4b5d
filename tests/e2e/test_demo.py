"""The demo with no display: a real run, or the built-in one, as a report, two pictures and a sound."""
import shutil
import wave

from PIL import Image


def check_demo(done, folder):
    assert "Parallel efficiency" in done.stdout and "Rank 5 " in done.stdout
    for name in ("terrain.png", "timeline.png", "balance.wav"):
        assert str(folder / name) in done.stdout
    assert Image.open(folder / "terrain.png").size == Image.open(folder / "timeline.png").size == (1600, 900)
    with wave.open(str(folder / "balance.wav")) as sound:
        assert round(sound.getnframes() / sound.getframerate()) == 20


def test_the_demo_records_a_real_run(rankscape, tmp_path):
    done = rankscape("demo", "-o", tmp_path)
    assert "built-in" not in done.stderr
    check_demo(done, tmp_path)


def test_a_program_far_from_mpi_uses_its_built_in_recording(rankscape, tmp_path, monkeypatch):
    monkeypatch.setattr(rankscape, "path", shutil.copy(rankscape.path, tmp_path))
    done = rankscape("demo", "-o", tmp_path / "demo")
    assert "built-in recording" in done.stderr
    assert done.stdout.startswith("16 ranks shared 2 cores")
    check_demo(done, tmp_path / "demo")
