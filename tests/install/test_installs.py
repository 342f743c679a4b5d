"""What users install: the Debian package, and the builds without the viewer and without MPI.

Each is built from a copy of the tree, which is deleted before anything runs, and is moved after it was installed.
"""
import gzip
import json
import os
import re
import shutil
import subprocess
import wave
from pathlib import Path

import pytest

from desktop import Window, x_server

ROOT = Path(__file__).resolve().parents[2]
QUICK = ["-Doptimization=0", "-Ddebug=false", "-Dwerror=true"]
PROGRAM = """
#include <mpi.h>
#include <rankscape.h>
#include <unistd.h>
int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int step = 0; step < 20; step++) {
        rankscape_begin("solve");
        usleep(rank == 1 ? 40000 : 2000);
        rankscape_end("solve");
        MPI_Barrier(MPI_COMM_WORLD);
    }
    return MPI_Finalize();
}
"""


def run(*words, status=0, seconds=120, **options):
    done = subprocess.run(["timeout", "--kill-after=5", str(seconds), *map(str, words)], capture_output=True, text=True,
                          **options)
    assert done.returncode == status, (done.stdout + done.stderr)[-3000:]
    return done


def copy_of_tree(folder):
    names = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).stdout.split("\0")
    for name in filter(lambda name: (ROOT / name).is_file(), names):
        (folder / "tree" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(ROOT / name, folder / "tree" / name)
    return folder / "tree"


class Installation:
    """Runs commands with its programs on the path, in a folder of their own."""

    def __init__(self, prefix, home):
        self.prefix, self.home = prefix, home
        home.mkdir()
        self.environment = {"PATH": f"{prefix}/bin:{os.environ['PATH']}", "HOME": str(home), "ALSOFT_DRIVERS": "none",
                            "PKG_CONFIG_PATH": f"{prefix}/share/pkgconfig", "LC_ALL": "C.UTF-8"}

    def __call__(self, *words, **options):
        return run(*words, env=self.environment, cwd=self.home, **options)

    def linked(self, program):
        return self("ldd", self.prefix / "bin" / program).stdout

    def record(self):
        (self.home / "app.c").write_text(PROGRAM)
        flags = self("xargs", "printf", "%s\\n", input=self("pkg-config", "--cflags", "rankscape").stdout).stdout
        self("mpicc.mpich", *flags.splitlines(), "app.c", "-o", "app")
        self("rankscape", "record", "--force", "--yield", "-o", "run.rks", "--", "mpiexec.mpich", "-n", 3, "./app")

    def check_report(self):
        finding = json.loads(self("rankscape", "report", "run.rks", "--json").stdout)["findings"][0]
        assert (finding["ranks"], finding["region"]) == ([1], "solve")

    def check_window(self, *words):
        """Gives what it wrote on standard error."""
        with x_server() as display:
            window = Window(["timeout", 120, "rankscape", "view", "run.rks", "--scene", "terrain", *words],
                            {**self.environment, "DISPLAY": display}, self.home)
            try:
                window.picture((0, 136, 738, 554), lambda pixels: (pixels[..., 0] > 200).mean() > 0.01)
                return window.quit()
            finally:
                window.kill()

    def check_sound(self):
        self("rankscape", "listen", "run.rks", "--seconds", 2, "-o", "run.wav")
        with wave.open(str(self.home / "run.wav")) as sound:
            assert len(set(sound.readframes(sound.getnframes()))) > 200


def install(folder, *options):
    tree = copy_of_tree(folder)
    run("meson", "setup", "build", f"--prefix={folder / 'prefix'}", "-Dtests=disabled", *QUICK, *options, cwd=tree)
    run("meson", "install", "-C", "build", cwd=tree, seconds=3000)
    shutil.rmtree(tree)
    return Installation((folder / "prefix").rename(folder / "moved here"), folder / "home")


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    if not shutil.which("dpkg-deb"):
        pytest.skip("this system makes no Debian packages")
    folder = tmp_path_factory.mktemp("package")
    tree = copy_of_tree(folder)
    built = run("./dev", "package", *QUICK, cwd=tree, seconds=3000).stdout.splitlines()[-1]
    kept = Path(shutil.move(built, folder))
    shutil.rmtree(tree)
    return kept


@pytest.fixture(scope="module")
def unpacked(package):
    run("dpkg-deb", "--extract", package, package.parent / "root")
    return Installation(package.parent / "root/usr", package.parent / "home")


def test_the_package_records_reports_shows_and_plays(unpacked):
    unpacked.record()
    unpacked.check_report()
    unpacked.check_window()
    unpacked.check_sound()
    said = unpacked("rankscape", "demo", "--no-window")
    assert "built-in" not in said.stderr and (unpacked.home / "rankscape-demo/terrain.png").exists()


def test_the_package_depends_on_what_it_links_and_apt_can_install_it(package, unpacked):
    depends = set(re.findall(r"[\w.+-]+", run("dpkg-deb", "--field", package, "Depends").stdout))
    for program in ("rankscape", "rankscape-mpi"):
        for library in re.findall(r"NEEDED +(\S+)", run("objdump", "-p", unpacked.prefix / "bin" / program).stdout):
            owners = {line.split(":")[0] for line in run("dpkg", "--search", f"*/{library}").stdout.splitlines()}
            assert owners & depends, library
    assert not any("openmpi" in name for name in depends)
    run("apt-get", "install", "--simulate", "--no-install-recommends", package)


def test_every_command_has_a_man_page_with_its_options(unpacked):
    commands = re.findall(r"^  ([a-z]+) ", unpacked("rankscape", "--help").stdout, re.M)
    assert {"record", "view"} < set(commands)
    pages = unpacked.prefix / "share/man/man1"
    for command in commands:
        source = gzip.decompress((pages / f"rankscape-{command}.1.gz").read_bytes()).decode()
        remarks = subprocess.run(["mandoc", "-Tlint", "-Wwarning"], input=source, capture_output=True, text=True).stdout
        assert [line for line in remarks.splitlines() if "missing date" not in line] == []
        page = re.sub(".\b", "", unpacked("mandoc", "-Tascii", input=source).stdout)
        for option in re.findall(r"^ +(?:-\w, )?(--[a-z-]+)", unpacked("rankscape", command, "--help").stdout, re.M):
            assert option in page


def test_the_desktop_entry_is_valid_and_has_its_icon(unpacked):
    assert unpacked("desktop-file-validate", unpacked.prefix / "share/applications/rankscape.desktop").stdout == ""
    unpacked("rsvg-convert", "-o", "icon.png", unpacked.prefix / "share/icons/hicolor/scalable/apps/rankscape.svg")


def test_the_manual_is_installed_with_its_links(unpacked):
    folder = unpacked.prefix / "share/doc/rankscape"
    links = re.findall(r"\]\((docs/[^)#]+)", (folder / "README.md").read_text())
    assert links and all((folder / link).exists() for link in links)


COMPLETIONS = [("rep", "report"), ("view --sce", "--scene"), ("view --scene tu", "tunnel"), ("report tr", "trace.rks"),
               ("trace.rks --stereo an", "anaglyph"), ("reduce --from 1s trace.rks crit", "critical-path"),
               ("replay trace.rks --machine infi", "infiniband"), ("learn dead", "deadlock"),
               ("synth wave", "wavefront"), ("record --yield -- mpiexec.mpi", "mpiexec.mpich"),
               ("render -o tr", "trace.rks")]


@pytest.mark.parametrize("typed, offered", COMPLETIONS)
def test_bash_completes(unpacked, typed, offered):
    (unpacked.home / "trace.rks").touch()
    script = unpacked.prefix / "share/bash-completion/completions/rankscape"
    said = unpacked("bash", "-c", 'source "$0"; COMP_WORDS=(rankscape "$@") COMP_CWORD=$#; _rankscape; '
                    'printf "%s\\n" "${COMPREPLY[@]}"', script, *typed.split())
    assert offered in said.stdout.split() and all(word.startswith(typed.split()[-1]) for word in said.stdout.split())


def test_bash_completion_is_clean_shell(unpacked):
    unpacked("shellcheck", "--shell=bash", unpacked.prefix / "share/bash-completion/completions/rankscape")


@pytest.mark.parametrize("typed, offered", [("repo", "report"), *COMPLETIONS[1:]])
def test_zsh_completes(unpacked, typed, offered):
    """In a terminal of its own: after Tab, Ctrl-X writes the line to a file and ends the shell."""
    (unpacked.home / "trace.rks").touch()
    (unpacked.home / "line").unlink(missing_ok=True)
    (unpacked.home / ".zshrc").write_text(
        f"fpath=('{unpacked.prefix}/share/zsh/vendor-completions' $fpath); autoload compinit; compinit -u\n"
        "keep() { print -r -- $BUFFER >line; exit }; zle -N keep; bindkey -e; bindkey -rp '^X'; bindkey '^X' keep; "
        "PS1=ready\n")
    unpacked("zsh", "-fc", 'zmodload zsh/zpty; zpty shell zsh -i; zpty -r -m shell _ "*ready*"; '
             'zpty -w -n shell "rankscape $0"$\'\\t\\x18\'; while zpty -r shell _; do :; done', typed, seconds=30)
    assert (unpacked.home / "line").read_text().split()[-1].rstrip("=") == offered


def test_without_the_viewer_it_records_indexes_and_reports(tmp_path):
    installed = install(tmp_path, "-Dviewer=false", "-Dmpicc=mpicc.mpich")
    assert not re.search(r"glfw|epoxy|openal|openxr|X11|freetype", installed.linked("rankscape"))
    installed.record()
    assert "by 2 processes" in installed("mpiexec.mpich", "-n", 2, "rankscape-mpi", "index", "run.rks").stdout
    installed.check_report()
    installed("rankscape", "report", "run.rks", "--html", "run.html")
    assert "no viewer" in installed("rankscape", "view", "run.rks", status=1).stderr
    assert (installed.prefix / "share/man/man1/rankscape-record.1").exists()
    assert not (installed.prefix / "share/applications").exists()


def test_without_mpi_and_openxr_it_shows_and_plays(tmp_path):
    installed = install(tmp_path, "-Dmpicc=none", "-Dxr=disabled")
    assert not re.search(r"libmpi|openxr", installed.linked("rankscape"))
    assert "built without MPI" in installed("rankscape", "record", "--", "true", status=1).stderr
    installed("rankscape", "synth", "halo2d", "--ranks", 16, "--iterations", 40, "--slow", "5:80", "-o", "run.rks")
    assert installed.check_window("--xr").count("this build has no OpenXR") == 1
    installed.check_sound()
    assert "built-in recording" in installed("rankscape", "demo", "--no-window").stderr
