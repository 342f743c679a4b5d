"""Reads the manual, and types its commands into a shell in which the files and machines that they name exist."""
import contextlib
import gzip
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import foreign
from desktop import HEIGHT, WIDTH
from recordings import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.M | re.S)
BOX_DRAWING = re.compile("[\u2500-\u257f]")
PATIENCE_S = 300


def blocks(page, kind):
    return [text for tag, text in FENCE.findall(page.read_text()) if tag == kind]


def command_blocks(page):
    """The lines of each block that is marked as shell, or is neither marked nor a diagram. A script is one line."""
    found = []
    for tag, text in FENCE.findall(page.read_text()):
        if tag in ("sh", "bash") or not (tag or BOX_DRAWING.search(text)):
            text = re.sub(r"\\\n\s*", "", text)
            lines = [text] if text.startswith("#!") else text.splitlines()
            found.append([re.sub(r" +# .*", "", line).strip() for line in lines if simple_commands(line)])
    return found


def simple_commands(text):
    """The words of each command in a line or a script, without the assignments before it."""
    commands = []
    for line in text.splitlines():
        words = shlex.shlex(line, posix=True, punctuation_chars=";&|")
        words.whitespace_split = True
        commands.append([])
        for word in words:
            if word in ("&&", "||", "|", ";", "&"):
                commands.append([])
            elif commands[-1] or not re.match(r"\w+=", word):
                commands[-1].append(word)
    return [words for words in commands if words]


def prose(page):
    return FENCE.sub("", page.read_text())


def links(page):
    """Those that stay in the project, each as a path and an anchor."""
    targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    parts = [target.partition("#") for target in targets if not re.match(r"\w+:", target)]
    return [((page.parent / path).resolve() if path else page, anchor) for path, _, anchor in parts]


def anchors(page):
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", prose(page), re.M)}


def counted_chrome():
    """A Chrome trace with the hardware counters that the manual names."""
    events = foreign.chrome_events()
    samples = [{**event, "ph": "C", "name": name, "args": {name: number}}
               for number, event in enumerate(events) if event["ph"] == "B"
               for name in ("PAPI_TOT_CYC", "PAPI_TOT_INS")]
    return json.dumps({"traceEvents": events + samples})


def make_stand_ins(folder, rankscape, build):
    """Fills the folder with the files that the manual takes for granted."""
    def simulate(name, ranks):
        """Computations are stretched so that few events last over three seconds."""
        slow = [f"--slow={rank}:{9300 if rank == 5 else 9000}" for rank in range(ranks)]
        rankscape("synth", "halo2d", "--ranks", ranks, "--iterations", 36, *slow, "-o", folder / name)

    def copy(source, *names):
        for name in names:
            (folder / name).parent.mkdir(exist_ok=True)
            shutil.copy(source, folder / name)

    simulate("run.rks", 20)
    copy(folder / "run.rks", "runs/a.rks", "runs/big.rks")
    for ranks in 8, 32, 128:
        rankscape("synth", "ring", "--ranks", ranks, "--iterations", 5, "-o", folder / f"run-{ranks}.rks")
    recordings = ROOT / "assets/recordings"
    copy(recordings / "imbalance.rks", "imbalance.rks")
    copy(recordings / "imbalance-before.rks", "before.rks", "solver.rks")
    copy(recordings / "imbalance-after.rks", "after.rks", "fixed.rks", "solver-fixed.rks")

    simulate("wide.rks", 64)
    rankscape("convert", folder / "wide.rks", "--format", "otf2", "-o", folder / "archive")
    for part in (folder / "archive").iterdir():
        part.rename(folder / part.name)
    foreign.write(folder, foreign.paje())
    for name, content in foreign.paraver().items():
        (folder / name).with_stem("app").write_bytes(content)
    (folder / "app.prv.gz").write_bytes(gzip.compress((folder / "app.prv").read_bytes()))
    (folder / "app.prv").unlink()
    (folder / "profiles").mkdir()
    for rank in range(foreign.RANKS):
        events = [event for event in foreign.chrome_events() if event["pid"] == rank and event["ph"] in "BEX"]
        (folder / f"profiles/rank-{rank}.json").write_text(
            json.dumps({"distributedInfo": {"rank": rank}, "traceEvents": events}))
    (folder / "counted.json").write_text(counted_chrome())

    for name, page in ("talk.ini", "tours.md"), ("my-lesson.ini", "lessons.md"), ("cluster.ini", "machines.md"):
        (folder / name).write_text(blocks(ROOT / "docs" / page, "ini")[0])
    copy(ROOT / "examples/course/imbalance.c", "app.c")
    copy(ROOT / "examples/course/work.h", "work.h")
    copy(ROOT / "capture/include/rankscape.h", "rankscape.h")
    subprocess.run(["mpicc.mpich", "-g", "app.c", "-o", "app"], cwd=folder, check=True, timeout=PATIENCE_S)

    scripts = {"mpicc": 'exec mpicc.mpich "$@"',
               "mpiexec": 'exec mpiexec.mpich "$@"',
               "srun": 'while [ "${1#--}" != "$1" ]; do shift; done\nexec mpiexec.mpich -n 2 "$@"',
               "ssh": f'exec {sys.executable} {ROOT}/tests/tools/remote_shell.py 0 "$@"',
               "mend": f'cp "{ROOT}/examples/course/${{1%.c}}-fixed.c" "$1"'}
    programs = folder / ".local/bin"
    programs.mkdir(parents=True)
    for name, script in scripts.items():
        (programs / name).write_text(f"#!/bin/sh\n{script}\n")
        (programs / name).chmod(0o755)
    for path in "rankscape", "rankscape-mpi", "tests/halo_otf2", "examples/deadlock":
        (programs / Path(path).name).symlink_to(build / path)
    (folder / "build").symlink_to(build)


class Job:
    """One line, in a shell and a process group of its own."""

    def __init__(self, line, folder, environment):
        self.line = line
        self.said, self.last_folder = tempfile.TemporaryFile("w+", errors="replace"), tempfile.NamedTemporaryFile("r")
        script = f"trap 'pwd >{self.last_folder.name}' EXIT\n{line}"
        self.process = subprocess.Popen(["timeout", "--kill-after=5", str(PATIENCE_S), "bash", "-eo", "pipefail", "-c",
                                         script], cwd=folder, env=environment, stdin=subprocess.DEVNULL,
                                        stdout=self.said, stderr=self.said, start_new_session=True)

    def ends_within(self, seconds):
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(seconds)
        return self.process.returncode is not None

    def output(self):
        self.said.seek(0)
        return self.said.read()

    def close(self):
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGTERM)
            self.process.wait()
        self.said.close()
        self.last_folder.close()


class Reader:
    """Follows one page, in a home folder that holds the stand-ins, with a display and a sound card that is silent."""

    def __init__(self, home, stand_ins, environment, display):
        shutil.copytree(stand_ins, home, symlinks=True)
        self.folder = home
        self.untouched = set(home.glob("*.rks"))
        self.background = []
        self.jobs = contextlib.ExitStack()
        self.environment = {**environment, "HOME": str(home), "PATH": f"{home}/.local/bin:{environment['PATH']}",
                            "RANKSCAPE_CACHE": str(home / ".cache/rankscape"), "DISPLAY": display,
                            "ALSOFT_DRIVERS": "null", "XR_RUNTIME_JSON": str(home / "no-headset.json"),
                            "EDITOR": "mend", "SCRATCH": str(home), "SLURM_JOB_ID": "1", "LC_ALL": "C.UTF-8"}

    def xdotool(self, *words):
        return subprocess.run(["xdotool", *map(str, words)], env=self.environment, capture_output=True,
                              encoding="utf-8", timeout=PATIENCE_S).stdout.strip()

    def window_is_ready(self, line):
        """A window that cannot open its trace never is."""
        title = self.xdotool("search", "--classname", "rankscape", "getwindowname")
        return "Start" in title if line.endswith("rankscape view") else re.search(" · (playing|paused)", title)

    def make_room(self, line):
        """A stand-in gives way to the recording that a page makes itself."""
        for words in simple_commands(line):
            if {"record", "synth"} & set(words):
                output = self.folder / (words[words.index("-o") + 1] if "-o" in words else "run.rks")
                if output in self.untouched:
                    self.untouched.remove(output)
                    output.unlink()

    def finish(self, job):
        """Quits the window that the job opens, once that shows its trace."""
        while not job.ends_within(0.4):
            if not self.background and self.window_is_ready(job.line):
                self.xdotool("mousemove", WIDTH // 2, HEIGHT // 2, "key", "ctrl+q")
        return job.process.returncode, job.output()

    def type(self, line):
        """Gives its status and its output. One that ends in & goes on until `wait`."""
        self.make_room(line)
        environment = dict(self.environment)
        if "rankscape-mpi" in line:
            # MPI itself leaks.
            environment["ASAN_OPTIONS"] = environment.get("ASAN_OPTIONS", "") + ":detect_leaks=0"
        job = Job(line.removesuffix("&"), self.folder, environment)
        self.jobs.callback(job.close)
        if line.endswith("&"):
            self.background.append(job)
            return 0, ""
        outcome = self.finish(job)
        self.folder = Path(job.last_folder.read().strip() or self.folder)
        return outcome

    def wait(self):
        """Gives the status and the output of each job in the background."""
        jobs, self.background = self.background, []
        return [self.finish(job) for job in jobs]
