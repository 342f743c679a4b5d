"""SVG and PDF figures, read back by other programs."""
import io
import re
import resource
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

SVG = "{http://www.w3.org/2000/svg}"
SMALL_RUN = (8, 3, "slow=5:50")


def output(*line):
    return subprocess.run(list(map(str, line)), check=True, capture_output=True).stdout


def pixels(path):
    """At 400 by 225, which forgives how each program smooths its edges."""
    readers = {".png": ["cat"], ".svg": ["rsvg-convert"], ".pdf": ["pdftoppm", "-png", "-r", 192]}
    image = Image.open(io.BytesIO(output(*readers[path.suffix], path)))
    return np.asarray(image.convert("RGB").resize((400, 225), Image.BOX)).astype(int)


def words_of(path):
    if path.suffix == ".pdf":
        return output("pdftotext", "-raw", path, "-").decode()
    return "\n".join(text.text for text in ElementTree.parse(path).iter(f"{SVG}text"))


def images_in(path):
    return output("pdfimages", "-list", path).splitlines()[2:]


@pytest.fixture
def figure(rankscape, halo, tmp_path):
    def write(name, *words, trace=SMALL_RUN, **options):
        source = halo(*trace)[0] if isinstance(trace, tuple) else trace
        rankscape("render", source, "-o", tmp_path / name, *words, **options)
        return tmp_path / name

    return write


def test_a_figure_looks_like_the_picture_and_its_words_are_text(figure):
    words = ["--critical-path", "--measure", "100us,250us", "--size", "1280x720"]
    picture = pixels(figure("picture.png", *words, "--theme", "light"))
    for name in ("figure.svg", "figure.pdf"):
        path = figure(name, *words)
        assert np.abs(pixels(path) - picture).mean() < 6
        assert all(word in words_of(path) for word in ("Timeline", "compute", "150.000 µs", "Critical path"))


def test_a_3d_scene_is_one_image_under_its_words(figure):
    path = figure("figure.pdf", "--scene", "terrain", "--size", "480x320")
    assert len(images_in(path)) == 1 and "Rank 5" in words_of(path)
    red, _, blue = np.moveaxis(pixels(path), 2, 0)
    assert (red - blue > 100).mean() > 0.005 and (blue - red > 50).mean() > 0.005


def test_the_help_lists_the_charts_and_each_becomes_a_figure_without_opengl(rankscape, figure, tmp_path):
    listed = rankscape("render", "--help").stdout.partition("\ncharts")[2]
    charts = re.findall(r"^  ([a-z-]+) ", listed, re.MULTILINE)
    assert {"functions", "matrix", "flame"} <= set(charts)
    assert "measure=count|bytes" in listed
    no_driver = {"__EGL_VENDOR_LIBRARY_FILENAMES": str(tmp_path / "none.json")}
    # The differences need a second run.
    for chart in set(charts) - {"differences"}:
        path = figure(f"{chart}.svg", "--chart", chart, environment=no_driver)
        assert "8 ranks" in words_of(path), chart


def test_two_runs_are_stacked_or_compared(rankscape, figure, halo, tmp_path):
    second = halo(12, 3, "slow=9:90")[0]
    words = words_of(figure("both.svg", second, "--align", "finalize"))
    assert words.index("Rank 5 causes") < words.index("12 ranks") < words.index("Rank 9 causes")
    assert "Perfect scaling" in words_of(figure("change.pdf", second, "--chart", "differences"))
    for mistake in (["-o", tmp_path / "both.mp4"], ["--chart", "flame", "-o", tmp_path / "flame.png"]):
        assert "Leave" in rankscape("render", second, second, *mistake, status=2).stderr


def test_each_of_two_runs_is_summed_up_over_its_own_time(figure, halo):
    def heading(words):
        return re.findall(r"ranks  ·  (.*)\n(The ranks wait .*)", words)

    longer = halo(8, 12, "slow=2:20")[0]
    alone = heading(words_of(figure("first.svg"))) + heading(words_of(figure("second.svg", trace=longer)))
    assert len(alone) == 2
    for moment in ("init", "finalize"):
        assert heading(words_of(figure("both.svg", longer, "--align", moment))) == alone


def test_a_list_names_its_measure_and_how_much_is_cut(rankscape, figure, halo):
    regions = [row["region"] for row in rankscape.rows(halo(*SMALL_RUN)[0], "profile", "--from", "init", "--to",
                                                       "finalize")]
    words = words_of(figure("list.svg", "--chart", "functions", "--set", "measure=calls", "--size", "400x200"))
    shown = sum(region in words.splitlines() for region in regions)
    assert "Calls, summed over ranks" in words and f"{len(regions) - shown} more not shown" in words


def test_no_row_shines_through_above_the_timeline(figure):
    path = figure("figure.svg", "--hide", "messages,collectives", "--bare", "--expand", "none")
    for width in (1000, 1111, 1400):
        image = Image.open(io.BytesIO(output("rsvg-convert", "-w", width, path))).convert("RGB")
        column = np.asarray(image).astype(int)[:, width // 5]
        tinted = np.flatnonzero(np.ptp(column, axis=1) > 2)
        assert tinted[5] - tinted[0] == 5


@pytest.mark.parametrize("chart, setting", [("functions", "sort=zz"), ("flame", "frame=zz"), ("call-tree", "region=zz"),
                                            ("activity", "bins=2001"), ("matrix", "run=second")])
def test_an_option_that_cannot_be_followed_is_told(rankscape, halo, tmp_path, chart, setting):
    line = ["render", halo(*SMALL_RUN)[0], "-o", tmp_path / "figure.svg", "--chart", chart]
    assert f"{setting} is not followed" in rankscape(*line, "--set", setting).stderr
    assert "not followed" not in rankscape(*line).stderr


def test_a_bare_figure_has_its_size_on_paper_and_carries_its_fonts(figure):
    path = figure("figure.pdf", "--chart", "functions", "--bare", "--size", "384x288")
    assert re.search(rb"Page size: +288 x 216 pts", output("pdfinfo", path))
    fonts = output("pdffonts", path).decode().splitlines()[2:]
    assert fonts and all(font.split()[-5] == "yes" for font in fonts)
    assert not images_in(path)
    assert "MPI_Waitall" in words_of(path) and "8 ranks" not in words_of(path)


def test_the_size_follows_the_picture_and_not_the_trace(figure):
    for name in ("figure.svg", "figure.pdf"):
        sizes = [figure(name, trace=(64, iterations)).stat().st_size for iterations in (100, 1000)]
        assert sizes[1] < 1.5 * sizes[0] and sizes[1] < 1 << 20


def test_any_name_stays_harmless_text(figure, halo, tmp_path):
    folder = tmp_path / "<b>&\x1b\udcff\ufffeЖ"
    shutil.copytree(halo(*SMALL_RUN)[0].parent, folder)
    for name in ("figure.svg", "figure.pdf"):
        words = words_of(figure(name, trace=folder, errors="replace"))
        assert "<b>&" in words and "Ж" in words and "\x1b" not in words


def test_a_full_disk_leaves_the_old_figure(rankscape, halo, figure, tmp_path):
    path = figure("figure.pdf")
    old = path.read_bytes()
    done = rankscape("render", halo(*SMALL_RUN)[0], "-o", path, status=1,
                     preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1024, 1024)))
    assert "figure.pdf: File too large" in done.stderr.splitlines()[-1]
    assert path.read_bytes() == old and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("words, told", [
    (["--measure", "1ms"], "two times"),
    (["--measure", "200us,100us"], "a later one"),
    (["--measure", "0,1h"], "--measure"),
    (["--chart", "functions", "--chart", "matrix"], "once for each"),
    (["--seconds", "3"], "video"),
])
def test_wrong_usage_writes_no_figure(rankscape, halo, tmp_path, words, told):
    done = rankscape("render", halo(*SMALL_RUN)[0], "-o", tmp_path / "figure.svg", *words, status=2)
    assert told in done.stderr.splitlines()[-1]
    assert not list(tmp_path.iterdir())
