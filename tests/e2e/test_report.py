"""`rankscape report`: the screen, the JSON document, requirements and the page."""
import base64
import fcntl
import io
import json
import os
import pty
import resource
import shutil
import struct
import subprocess
import termios
from html.parser import HTMLParser

import numpy
import pytest
from PIL import Image
from pytest import approx

SLOW = (16, 40, "slow=5:80")
BALANCED = (16, 40, "slow=0:0")
NO_OPENGL = {"__EGL_VENDOR_LIBRARY_FILENAMES": "/nonexistent"}


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.elements, self.text = [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def embedded(self, wanted, attribute="src"):
        return [base64.b64decode(attributes[attribute].split(",")[1], validate=True)
                for tag, attributes in self.elements if tag == wanted]


def on_terminal(rankscape, columns, rows, *words):
    """The lines that a report prints on a terminal of that size."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))
    subprocess.run([rankscape.path, "report", *words], stdout=theirs, check=True, timeout=120,
                   env={**rankscape.environment, "NO_COLOR": "1"})
    os.write(theirs, b"\0")
    printed = b""
    while not printed.endswith(b"\0"):
        printed += os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    return printed[:-1].decode().splitlines()


def words_of(lines):
    return " ".join(" ".join(lines).split())


def test_the_document_agrees_with_the_modules(rankscape, halo):
    trace = halo(*SLOW)[0]
    report = rankscape.json("report", trace, "--from", "10%", "--to", "90%")
    assert report["findings"] == rankscape.rows(trace, "findings", "--from", "10%", "--to", "90%")
    efficiency, = rankscape.rows(trace, "efficiency", "--from", "10%", "--to", "90%")
    assert report["efficiency"] == {**efficiency, "openmp": None}
    assert report["window"]["to_s"] - report["window"]["from_s"] == approx(efficiency["runtime_s"])
    assert (report["verdict"], report["healthy"], report["caveats"]) == ("findings", False, [])


def test_the_screen_names_the_slow_rank(rankscape, halo):
    trace = halo(*SLOW)[0]
    lines = rankscape("report", trace).stdout.splitlines()
    report = rankscape.json("report", trace)
    first = report["findings"][0]
    assert len(lines) < 24 and max(map(len, lines)) <= 80
    for part in (f"Parallel efficiency {report['efficiency']['parallel']:.1%}", "rank 5 · compute", first["title"],
                 first["text"], first["advice"], f"{first['share']:.1%} of all rank time"):
        assert part in words_of(lines)


def test_a_small_terminal_gets_the_costliest_and_a_count(rankscape, tmp_path):
    trace = tmp_path / "troubled.rks"
    rankscape("synth", "wavefront", "--ranks", 16, "--iterations", 30, "--slow", "5:50", "-o", trace)
    findings = rankscape.json("report", trace)["findings"]
    short, whole = on_terminal(rankscape, 50, 12, trace), on_terminal(rankscape, 50, 12, trace, "--all")
    assert max(map(len, short + whole)) <= 50
    assert short[-1].startswith(f"--all shows {len(findings) - 1} more")
    assert [finding for finding in findings if finding["text"] in words_of(short)] == findings[:1]
    assert all(finding["text"] in words_of(whole) for finding in findings)
    assert on_terminal(rankscape, 50, 200, trace) == whole


def test_a_balanced_run_is_healthy(rankscape, halo):
    trace = halo(*BALANCED)[0]
    assert "The run is healthy" in rankscape("report", trace, "--require", "findings==0").stdout
    assert rankscape.json("report", trace)["healthy"]


def test_a_trace_that_cannot_be_judged_is_not_healthy(rankscape, halo, tmp_path):
    alone = tmp_path / "alone.rks"
    rankscape("synth", "halo2d", "--ranks", 1, "--iterations", 10, "-o", alone)
    done = rankscape("report", alone, "--require", "findings==0", status=1)
    assert "one rank" in done.stdout and "healthy" not in done.stdout and "no value" in done.stderr

    damaged = shutil.copytree(halo(*BALANCED)[0].parent, tmp_path / "damaged")
    (damaged / "traces/3.evt").unlink()
    report = rankscape.json("report", damaged)
    assert not report["healthy"] and "incomplete" in report["caveats"][0]
    assert report["unmatched_sends"] == rankscape.json("info", damaged)["problems"]["unmatched_sends"]
    assert f"{report['unmatched_sends']} sends" in rankscape("report", damaged).stdout


def test_requirements_are_judged_one_by_one(rankscape, halo):
    trace = halo(*SLOW)[0]
    expected = {"parallel>=0.99": False, " parallel > 10 % ": True, "load_balance<=100%": True, "runtime_s<1us": False,
                "runtime_s<60": True, "findings==0": False, "findings>=1": True, "lost.load-imbalance<5%": False,
                "hang=0": True, "lost.transfer<0.5": True, "openmp>=0": False, "openmp<=1": False}
    done = rankscape("report", trace, "--json", *[f"--require={text}" for text in expected], status=1)
    report = json.loads(done.stdout)
    assert {asked["requirement"]: asked["met"] for asked in report["requirements"]} == expected
    parallel = 100 * report["efficiency"]["parallel"]
    assert f"'parallel>=0.99' is NOT met: it is {parallel:.4g}%, which is {99 - parallel:.4g} points" in done.stderr
    assert "Parallel efficiency" in rankscape("report", trace, "--require", "parallel>0.99", status=1).stdout


@pytest.mark.parametrize("condition, said", [
    ("paralel>=0.8", "Did you mean 'parallel'?"),
    ("late_sender<5%", "Did you mean 'late-sender'?"),
    ("lost.transfr>0.9", "Did you mean 'lost.transfer'?"),
    ("zzzzzzzzzzzz>1", "such as parallel"),
    ("parallel", "in quotes"),
    (">=0.8", "no comparison"),
    ("parallel>=80", "80%"),
    ("parallel>=", "a share"),
    ("parallel>=nan", "a share"),
    ("parallel>=0.8 % or so", "a share"),
    ("runtime_s<5%", "a time"),
    ("findings<-1", "a count"),
])
def test_a_wrong_requirement_fails_before_the_trace_is_read(rankscape, condition, said):
    assert said in rankscape.fails("report", "missing.rks", "--require", condition, status=2)


def test_the_page_holds_everything_and_names_stay_text(rankscape, halo, tmp_path):
    trace = shutil.copytree(halo(*SLOW)[0].parent, tmp_path / "<script>alert('%s')&amp;")
    definitions = trace / "traces.def"
    definitions.write_bytes(definitions.read_bytes().replace(b"compute\0", b'"><u>\x1b\xff\0'))
    done = rankscape("report", trace, "--html", tmp_path / "page.html", "--require", "parallel>=1", status=1)
    assert "\x1b" not in done.stdout
    page = Page(tmp_path / "page.html")
    assert not {"script", "u", "link"} & {tag for tag, _ in page.elements}
    assert all(value.startswith(("data:", "#")) for _, attributes in page.elements
               for name, value in attributes.items() if name in ("src", "srcset", "href"))
    for part in (trace.name, '"><u>\ufffd\ufffd', "Rank 5", "is not met", "The critical path", "MPI_Allreduce"):
        assert part in page.text

    count = len(rankscape.json("report", trace)["findings"]) + 2
    for pictures, is_light in (page.embedded("img"), True), (page.embedded("source", "srcset"), False):
        pixels = [numpy.asarray(Image.open(io.BytesIO(picture))) for picture in pictures]
        assert [(picture[0, 0].mean() > 128, picture.std() > 10) for picture in pixels] == [(is_light, True)] * count
    sound, = page.embedded("audio")
    assert sound.startswith((b"\xff\xfb", b"OggS")) and len(sound) > 50_000
    assert (tmp_path / "page.html").stat().st_size < 5e6


def test_without_opengl_the_page_says_what_it_leaves_out(rankscape, halo, tmp_path):
    done = rankscape("report", halo(*SLOW)[0], "--html", tmp_path / "page.html", environment=NO_OPENGL)
    page = Page(tmp_path / "page.html")
    assert "leaves out the pictures" in page.text and done.stderr.count("leaves out the pictures") == 1
    assert not page.embedded("img") and page.embedded("audio") and "Rank 5" in page.text


def test_a_page_is_written_whole_or_not_at_all(rankscape, halo, tmp_path):
    assert "nowhere" in rankscape.fails("report", "missing.rks", "--html", tmp_path / "nowhere/page.html")
    trace, page = halo(4, 20)[0], tmp_path / "page.html"
    rankscape("index", trace)
    page.write_text("before")
    done = rankscape("report", trace, "--html", page, status=1, environment=NO_OPENGL,
                     preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)))
    assert f"cannot write {page}" in done.stderr
    assert list(tmp_path.iterdir()) == [page] and page.read_text() == "before"
