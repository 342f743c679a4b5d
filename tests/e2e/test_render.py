"""`rankscape render`, judged by the pixels that it writes."""
import resource

import numpy as np
import pytest
from PIL import Image


@pytest.fixture
def render(rankscape, tmp_path):
    def pixels(trace, *words):
        path = tmp_path / "picture.png"
        rankscape("render", trace, "-o", path, "--size", "800x450", *words)
        return np.asarray(Image.open(path).convert("RGB")).astype(int)

    return pixels


def hot(pixels):
    return (pixels[..., 0] > 200) & (pixels[..., 0] - pixels[..., 2] > 100) & (pixels[..., 1] < 150)


def calm(pixels):
    return pixels[..., 2] - pixels[..., 0] > 50


@pytest.mark.parametrize("slow", [2, 13])
def test_the_slow_rank_is_the_one_row_that_hardly_waits(render, halo, slow):
    plot = render(halo(16, 10, f"slow={slow}:50")[0])[:, 100:600]
    bars = np.flatnonzero(calm(plot).mean(axis=1) > 0.3)
    hardly_waiting = bars[hot(plot)[bars].mean(axis=1) < 0.1]
    assert int((hardly_waiting.mean() - bars[0]) / (bars[-1] - bars[0]) * 16) == slow
    assert np.ptp(hardly_waiting) < (bars[-1] - bars[0]) / 16


def test_the_terrain_is_hot_only_when_a_rank_is_slow(render, halo):
    sick = render(halo(16, 200, "slow=8:50")[0], "--scene", "terrain")
    healthy = render(halo(16, 200, "slow=0:0")[0], "--scene", "terrain")
    assert hot(sick).mean() > 0.015
    assert hot(healthy).mean() < 0.003
    assert calm(healthy).mean() > 0.1


@pytest.mark.parametrize("scene", ["timeline", "terrain"])
def test_size_theme_and_playhead(render, halo, scene):
    trace = halo(4, 10)[0]
    words = ["--scene", scene, "--size", "641x481", "--theme", "light"]
    plain = render(trace, *words)
    assert plain.shape == (481, 641, 3)
    assert (plain[0, 0] == 255).all()
    assert (render(trace, *words) == plain).all()
    early, late = (np.nonzero((render(trace, *words, "--at", at) != plain).any(axis=2))[1].mean()
                   for at in ("20%", "80%"))
    assert late - early > 150


def test_expanding_adds_lanes_that_do_not_wait(render, halo):
    trace = halo(16, 10, "slow=2:50")[0]
    assert hot(render(trace, "--expand", "4-9")).sum() < 0.9 * hot(render(trace)).sum()


@pytest.mark.parametrize("scene", ["timeline", "terrain"])
def test_a_few_nanoseconds_of_one_rank(render, halo, scene):
    words = ["--scene", scene, "--ranks", "3", "--from", "0.0001", "--to", "0.000100005"]
    assert calm(render(halo(4, 10)[0], *words)).mean() > 0.05


def test_a_split_picture_of_many_tiles_is_the_small_one_enlarged(render, halo):
    words = [halo(16, 10, "slow=2:50")[0], "--scene", "terrain", "--split", "--size"]
    small, large = render(*words, "1200x675"), render(*words, "2401x1351")
    assert large.shape == (1351, 2401, 3)
    reduced = large[:1350, :2400].reshape(675, 2, 1200, 2, 3).mean(axis=(1, 3))
    assert np.abs(reduced - small).mean() < 8
    assert hot(small[450:]).mean() > 0.05


def test_a_full_disk_leaves_no_picture(rankscape, halo, tmp_path):
    rankscape("index", halo(4, 10)[0])
    done = rankscape("render", halo(4, 10)[0], "-o", tmp_path / "picture.png", "--size", "320x200", status=1,
                     preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1024, 1024)))
    assert "picture.png: File too large" in done.stderr.splitlines()[-1]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("words, told", [
    (["--size", "big"], "1280x720"),
    (["--size", "800"], "1280x720"),
    (["--size", "0x0"], "320x200"),
    (["--size", "800x99999999999999999999"], "8192"),
    (["--scene", "tarrain"], "timeline, terrain"),
    (["--theme", "pink"], "dark"),
    (["--at", "0"], "outside"),
    (["--expand", "9"], "9"),
    (["--expand", "1", "--ranks", "2-3"], "not shown"),
    (["--expand", "1", "--scene", "terrain"], "timeline"),
])
def test_wrong_usage_writes_nothing(rankscape, halo, tmp_path, words, told):
    done = rankscape("render", halo(4, 10)[0], "-o", tmp_path / "picture.png", *words, status=2)
    assert told in done.stderr.splitlines()[-1]
    assert not list(tmp_path.iterdir())


def test_the_output_must_be_a_png_that_can_be_written(rankscape, halo, tmp_path):
    trace = halo(4, 10)[0]
    assert "-o FILE.png" in rankscape.fails("render", trace, status=2)
    assert ".png" in rankscape.fails("render", trace, "-o", tmp_path / "picture.jpg", status=2)
    assert "nowhere/picture.png" in rankscape("render", trace, "-o", tmp_path / "nowhere/picture.png", status=1).stderr


def test_without_a_graphics_driver_an_old_picture_stays(rankscape, halo, tmp_path):
    path = tmp_path / "picture.png"
    path.write_text("old")
    done = rankscape("render", halo(4, 10)[0], "-o", path, status=1,
                     environment={"__EGL_VENDOR_LIBRARY_FILENAMES": str(tmp_path / "none.json")})
    assert "libegl" in done.stderr.splitlines()[-1]
    assert path.read_text() == "old"


def test_the_benchmark_reports_its_figures(rankscape, halo):
    figures = rankscape.json("render", halo(16, 10)[0], "--benchmark", "--size", "400x240")
    assert figures["frames"] >= 120 and figures["stops"] >= 20
    assert (figures["width"], figures["height"]) == (400, 240)
    assert 0 < figures["median_ms"] <= figures["p95_ms"]
    assert figures["settle_p95_ms"] > 0 and figures["first_frame_ms"] > 0
    assert figures["renderer"]
    assert figures["moving_median_ms"] > 0 and 0.25 <= figures["detail"] <= 64 and figures["triangles"] > 0


def test_the_benchmark_orbits_a_few_nanoseconds_of_one_rank(rankscape, halo):
    words = ["--scene", "terrain", "--size", "320x200", "--ranks", "3", "--from", "0.0001", "--to", "0.000100005"]
    text = rankscape("render", halo(4, 10)[0], "--benchmark", *words).stdout
    assert "frames of 320x200" in text and "final picture" in text


@pytest.mark.parametrize("words, told", [
    (["--benchmark", "-o", "picture.png"], "writes no picture"),
    (["--json", "-o", "picture.png"], "--benchmark"),
    (["--benchmark", "--size", "1x1"], "320x200"),
    (["--benchmark", "--scene", "tarrain"], "timeline, terrain"),
])
def test_wrong_usage_of_the_benchmark(rankscape, halo, tmp_path, words, told):
    assert told in rankscape.fails("render", halo(4, 10)[0], *words, status=2, cwd=tmp_path)
    assert not list(tmp_path.iterdir())


def test_rows_of_many_ranks_lie_where_their_ranks_are(render, halo):
    plot = render(halo(1500, 3, "slow=1100:50")[0], "--ranks", "0-1399", "--size", "800x900")[:, 100:600]
    bars = np.flatnonzero(calm(plot).mean(axis=1) > 0.3)
    hardly_waiting = bars[hot(plot)[bars].mean(axis=1).argmin()]
    assert (hardly_waiting - bars[0]) / (bars[-1] - bars[0]) == pytest.approx(1100 / 1400, abs=0.005)
