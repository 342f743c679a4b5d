"""The commands of README.md, docs/ and --help run as they are shown, and the links lead somewhere.

Each page is followed from top to bottom in a folder of its own. manual.py makes the files that pages take for granted,
and stands in for ssh, srun and an editor.
"""
import re
import shutil

import pytest

from manual import PAGES, Reader, anchors, blocks, command_blocks, links, make_stand_ins, prose, simple_commands
from recordings import ROOT, need

RUN = {"rankscape", "build/rankscape", "mpicc", "mpiexec", "srun", "make", "halo_otf2", "$EDITOR", "cd", "sed", "set",
       "true"}

NOT_RUN = {
    r"\./dev |meson |\S*python3 -m pytest": "It builds the project or runs these tests",
    r"(sudo )?apt(-get)? |python3 -m pip ": "It installs packages",
    r"rankscape learn --html site$": "It takes 100 s. The same command runs for two lessons",
}

# What is changed in a line before it runs.
ADAPTED = [
    # Paths outside the test's folder, and names that the stand-ins do not have.
    (r" /(scratch/me/|scratch/|(?=runs/))", " ./"),
    (r"huge\.prv", "traces.otf2"),
    (r"run\.rks(?=.*counter:)", "counted.json"),
    (r"node=n01", "node=*"),
    (r"=comm1", "=MPI_COMM_WORLD"),
    # The same work, but less of it.
    (r"--ranks 65536(.*)21000", r"--ranks 1024\g<1>210"),
    (r"(synth .*--ranks 1024) --iterations \d+", r"\1 --iterations 10"),
    (r"7680x4320", "2100x400"),
    (r"\.mp4\b.*", r"\g<0> --seconds 0.3 --fps 10 --size 640x360"),
    (r"rankscape listen (?!.*--legend).*", r"\g<0> --seconds 1"),
    (r"listen --legend", r"\g<0> --solo efficiency"),
    (r"rankscape calibrate", r"\g<0> --seconds 0"),
    (r"learn imbalance (my-lesson.ini --html)", r"learn \1"),
    (r"-n 16 rankscape-mpi", "-n 2 rankscape-mpi"),
    (r"timeout 10 mpiexec -n 8", "timeout 10 mpiexec -n 2"),
]

# It judges a real run by its times, so on a busy machine either verdict may come.
JUDGED = {"make check": "Before your change it took"}

COMMANDS = ["demo", "record", "report", "view", "render", "listen", "sounds", "learn", "info", "reduce", "compare",
            "replay", "calibrate", "convert", "synth", "index", "cache", "serve"]


def name_of(page):
    return str(page.relative_to(ROOT))


def is_excused(line):
    return any(re.match(pattern, " ".join(words)) for words in simple_commands(line) for pattern in NOT_RUN)


def can_run(line):
    return all(words[0] in RUN for words in simple_commands(line))


def runs(line):
    return can_run(line) and not is_excused(line)


def adapted(line):
    for pattern, replacement in ADAPTED:
        line = re.sub(pattern, replacement, line)
    return line


def lines_of(page):
    return [line for block in command_blocks(page) for line in block]


@pytest.fixture(scope="module")
def stand_ins(rankscape, build, tmp_path_factory):
    need("mpicc.mpich", "mpiexec.mpich", "make", "ffmpeg", "xdotool")
    folder = tmp_path_factory.mktemp("stand-ins")
    make_stand_ins(folder, rankscape, build)
    return folder


@pytest.fixture
def follow(rankscape, stand_ins, display, tmp_path):
    """follow(LINES) types the lines of one block, and gives their output. The next goes on in the same folder."""
    reader = Reader(tmp_path / "home", stand_ins, rankscape.environment, display)

    def type_block(lines):
        output = ""
        for line in lines:
            status, said = reader.type(adapted(line))
            assert status == 0 or line in JUDGED and JUDGED[line] in said, f"{line}\n{said}"
            output += said
        for status, said in reader.wait():
            assert status == 0, said
        return output

    with reader.jobs:
        yield type_block
    shutil.rmtree(tmp_path / "home")


@pytest.mark.parametrize("page", [page for page in PAGES if any(map(runs, lines_of(page)))], ids=name_of)
def test_the_commands_of_a_page_succeed(follow, page):
    for block in command_blocks(page):
        follow(filter(runs, block))


def test_the_fix_of_the_tutorial_is_that_of_the_lesson(follow):
    lines = [line for line in lines_of(ROOT / "docs/tutorial.md") if re.match("rankscape learn|cd |sed ", line)]
    follow([*lines, f"cmp imbalance.c {ROOT}/examples/course/imbalance-fixed.c"])


def test_each_command_is_run_or_excused():
    assert [(name_of(page), line) for page in PAGES for line in lines_of(page)
            if not can_run(line) and not is_excused(line)] == []


def test_no_command_hides_in_a_block_of_output():
    assert [(name_of(page), text) for page in PAGES for text in blocks(page, "text")
            if re.search(rf"^(\$ )?rankscape ({'|'.join(COMMANDS)}) ", text, re.M)] == []


def test_the_options_of_an_excused_command_exist(rankscape):
    """The parser stops at --help, and at any mistake before it."""
    assert "--bogus" in rankscape.fails("learn", "--bogus", "--help", status=2)
    for line in (line for page in PAGES for line in lines_of(page) if is_excused(line)):
        for words in simple_commands(line):
            if words[0].endswith("rankscape"):
                rankscape(*words[1:words.index("--") if "--" in words else None], "--help")


def test_the_commands_of_dev_exist():
    known = re.findall(r"^(\w+)\)", (ROOT / "dev").read_text(), re.M)
    named = {name for page in PAGES for name in re.findall(r"\./dev ([a-z]+)", page.read_text())}
    assert named == set(known)


def test_the_list_of_commands_is_that_of_the_help(rankscape):
    assert sorted(re.findall(r"^  ([a-z]+) +\w", rankscape("--help").stdout, re.M)) == sorted(COMMANDS)


@pytest.mark.parametrize("command", [f"rankscape {name}" for name in COMMANDS] + ["rankscape-mpi index"])
def test_the_example_of_the_help_succeeds(follow, command):
    examples = re.findall(r"^example: (.*)", follow([f"{command} --help"]), re.M)
    assert examples and all(command in line and runs(line) for line in examples)
    follow(examples)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    assert [(str(path), anchor) for path, anchor in links(page)
            if not path.exists() or anchor and anchor not in anchors(path)] == []


def test_the_table_of_the_readme_has_every_page():
    rows = "\n".join(line for line in prose(ROOT / "README.md").splitlines() if line.startswith("|"))
    assert [name_of(page) for page in PAGES[1:] if f"]({name_of(page)})" not in rows] == []


def test_every_picture_is_shown():
    shown = {path for page in PAGES for path, _ in links(page)}
    assert [path for path in (ROOT / "docs/images").rglob("*.png") if path not in shown] == []
