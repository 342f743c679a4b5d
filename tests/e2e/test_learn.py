"""`learn` on a teacher's own lesson: in the real window, as a handout, as a judge, and with mistakes in its file."""
import shutil
import subprocess

import numpy
import pytest

import foreign
from desktop import HEIGHT, State, Window, changed_share, until
from recordings import ROOT, need

RANKS, SLOW = 8, 5
SCENE = (0, 110, 700, HEIGHT - 50)
PROGRAM = """#include <mpi.h>
#include <unistd.h>
#include "solver.h"
int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int step = 0; step < STEPS; step++) { usleep(%s); MPI_Barrier(MPI_COMM_WORLD); }
    return MPI_Finalize();
}
"""


@pytest.fixture(scope="module")
def folder(rankscape, tmp_path_factory):
    made = tmp_path_factory.mktemp("the teacher's $HOME #1")
    for name, *fault in ["slow.rks", "--slow", f"{SLOW}:150"], ["even.rks"], ["nearly.rks", "--slow", f"{SLOW}:50"]:
        rankscape("synth", "halo2d", "--ranks", RANKS, "--iterations", 12, *fault, "-o", made / name)
    (made / "solver.c").write_text(PROGRAM % "rank ? 50000 : 2000")
    (made / "solved.c").write_text(PROGRAM % "26000")
    (made / "solver.h").write_text("enum { STEPS = 8 };\n")
    shutil.copy(ROOT / "tests/lessons/version-1.ini", made / "lesson.ini")
    return made


@pytest.fixture
def learn(rankscape, display, tmp_path):
    windows = []

    def start(*words, environment=None):
        windows.append(Window([rankscape.path, "learn", *words],
                              {**rankscape.environment, "DISPLAY": display, **(environment or {})}, tmp_path))
        reaches(windows[-1], "step 1")
        return windows[-1]

    yield start
    for window in windows:
        window.kill()


def reaches(window, step):
    return until(lambda: State.of(window.title()), lambda state: state and step in state.name, step)


def click_rank(window, rank):
    """Finds the timeline's rows in the picture: they are the lines that hold the colour of computing."""
    def blue_lines():
        picture = window.pixels(SCENE)[:-40, 100:500]
        return numpy.flatnonzero((picture[..., 2] - picture[..., 0] > 60).mean(axis=1) > 0.15)

    top, bottom = until(blue_lines, lambda lines: len(lines) > 250, "the rows")[[0, -1]]
    window.click(300, SCENE[1] + int(top + (bottom - top) * (rank + 0.5) / RANKS))
    window.rest_pointer()


def test_a_lesson_from_start_to_end(learn, folder, tmp_path):
    heard = tmp_path / "heard.wav"
    (tmp_path / "alsoft.conf").write_text(f"[general]\nsample-type=int16\n[wave]\nfile={heard}\n")
    window = learn(folder / "lesson.ini",
                   environment={"ALSOFT_DRIVERS": "wave", "ALSOFT_CONF": str(tmp_path / "alsoft.conf")})
    window.state(lambda state: state.scene == "Terrain" and state.motion == "playing")
    window.keys("m", "Return")
    reaches(window, "step 2 of 7, question")
    window.state(lambda state: state.scene == "Timeline")
    for rank, outcome in (SLOW - 2, "wrong"), (SLOW, "right"):
        click_rank(window, rank)
        window.keys("Return")
        reaches(window, f"step 2 of 7, {outcome}")
    for keys, step in [("Return 1", "3 of 7, wrong"), ("2", "3 of 7, right"), ("Return", "4 of 7, question")]:
        window.keys(*keys.split())
        reaches(window, step)
    window.state(lambda state: state.motion == "paused")
    for rank, outcome in (SLOW, "wrong"), (0, "right"):
        click_rank(window, rank)
        window.keys("Return")
        reaches(window, f"step 4 of 7, {outcome}")
    window.keys("Return")
    reaches(window, "step 5 of 7, question")
    click_rank(window, 1)
    window.keys("Return")
    reaches(window, "step 5 of 7, right")

    def sound_of(turn):
        reaches(window, turn)
        start = heard.stat().st_size // 4
        until(lambda: heard.stat().st_size // 4 - start > 72000, what="a second and a half of sound")
        samples = numpy.fromfile(heard, dtype=numpy.int16)[2 * start:][48000:144000:2].astype(float)
        return numpy.abs(numpy.fft.rfft(samples * numpy.hanning(len(samples)))).argmax()

    window.keys("m", "Return")
    assert sound_of("6 of 7, before") * 1.15 < sound_of("6 of 7, after")
    window.keys("Return")
    reaches(window, "step 7 of 7")
    window.keys("Return")
    window.state(lambda state: state.name == "slow.rks")
    window.quit()


def test_the_quiz_hides_the_picture_on_a_light_projector(learn):
    window = learn("--quiz", "--seed", 3, "--mute", "--projector")
    hidden = window.picture(SCENE, lambda picture: picture.mean() > 245)
    window.keys("1")
    reaches(window, "wrong")
    window.keys("3")
    reaches(window, "right")
    window.picture(SCENE, lambda picture: changed_share(picture, hidden) > 0.05)
    window.quit()


def test_the_list(rankscape):
    lessons = rankscape.json("learn")["lessons"]
    assert "imbalance" in [lesson["name"] for lesson in lessons]
    listed = rankscape("learn").stdout
    assert all(lesson["title"] in listed for lesson in lessons)
    assert "Did you mean 'imbalance'" in rankscape.fails("learn", "imbalence", status=2)
    assert "--html" in rankscape.fails("learn", "imbalance")


def test_a_fix_is_judged(rankscape, folder, tmp_path):
    def judge(trace, status, *words):
        return rankscape("learn", folder / "lesson.ini", "--check", trace, *words, status=status).stdout

    assert "Not yet" in (said := judge(folder / "nearly.rks", 1)) and f"Rank {SLOW} computes" in said
    assert judge(folder / "even.rks", 0).startswith("Fixed")
    rankscape("synth", "halo2d", "--ranks", RANKS, "--iterations", 40, "-o", tmp_path / "long.rks")
    assert "no faster" in judge(tmp_path / "long.rks", 1, "--before", folder / "slow.rks")
    rankscape("synth", "wavefront", "--ranks", 36, "--iterations", 4, "-o", tmp_path / "other.rks")
    assert "has another" in judge(tmp_path / "other.rks", 1)
    rankscape("synth", "ring", "--ranks", 1, "-o", tmp_path / "alone.rks")
    assert "two or more" in judge(tmp_path / "alone.rks", 1)


def test_a_deadlock_that_buffers_hide_is_not_fixed(rankscape, tmp_path):
    """Every rank of that ring sends before it receives."""
    trace = foreign.write(tmp_path, foreign.sddf())
    assert "buffers" in rankscape("learn", "deadlock", "--check", trace, status=1).stdout


@pytest.mark.parametrize("right, wrong, reason", [
    ("seconds = 3", "from = 500s", "is shown from"), ("expand = none", "ranks = 90-99", "the run has 8"),
    ("expand = none", "ranks = 0-2", "the answer is rank 5"), ("fixed = even.rks", "fixed = slow.rks", "no faster"),
])
def test_a_step_that_does_not_fit_the_run_is_a_mistake(rankscape, folder, tmp_path, right, wrong, reason):
    path = folder / f"{tmp_path.name}.ini"
    path.write_text((folder / "lesson.ini").read_text().replace(right, wrong))
    said = rankscape.fails("learn", path, "--html", tmp_path)
    assert f"{path.name}:" in said and reason in said


def test_the_handout_builds_records_and_judges(rankscape, folder, tmp_path):
    need("make", "mpicc.mpich")
    mine = tmp_path / "my folder"
    rankscape("learn", folder / "lesson.ini", "--copy", mine, "--solution")

    def check(*words):
        line = ["timeout", "100", "make", "-s", "check", "MPICC=mpicc.mpich", "MPIEXEC=mpiexec.mpich", *words]
        return subprocess.run(line, cwd=mine, env=rankscape.environment, capture_output=True, text=True).stdout

    assert "Not yet" in (said := check()) and "simulated" in said
    until(lambda: check("PROGRAM=solved"), lambda said: said.startswith("Fixed") and "times as fast" in said)
    assert "Fixed" not in check("PROGRAM=solved", "MPIEXEC=no-such-launcher")
    (mine / "solver.c").write_text("my work")
    assert "is kept" in rankscape("learn", folder / "lesson.ini", "--copy", mine).stderr
    assert (mine / "solver.c").read_text() == "my work"


@pytest.mark.parametrize("right, wrong, reason", [
    ("version = 1", "version = 2", "newer"), ("trace = slow.rks", "trace = lost.rks", "no file 'lost.rks'"),
    ("flaw = load-imbalance,", "flaw = load-imbalanse,", "'load-imbalance'"),
    ("flaw = load-imbalance, late-sender", "flaw = hang", "finds no such flaw"),
    ("source = solver.c", "source = solver.h", "one C file"), ("machine = infiniband", "machine = ideel", "ideal"),
    ("sketch = ==..==..", "sketch = abc", "rows of"), ("[stop]", "[step]", "'stop'"),
    ("scene = terrain", "scene = terain", "'terrain'"), ("answer = victim", "answer = rank", "culprit"),
    ("hint = It is blue.", "hints = It is blue.", "'hint'"), ("scene = timeline", "play = yes", "play"),
    ("machine = infiniband", "result = 17", "4: Result"),
])
def test_a_mistake_has_its_file_and_line(rankscape, folder, request, right, wrong, reason):
    text = (folder / "lesson.ini").read_text()
    path = folder / f"mistake-{abs(hash(request.node.name))}.ini"
    path.write_text(text.replace(right, wrong))
    said = rankscape.fails("learn", path, "--check", folder / "even.rks")
    assert f"{path.name}:{text[:text.index(right)].count(chr(10)) + 1}: " in said and reason in said
