"""record_lessons.py RANKSCAPE [LESSON...] makes the lessons' built-in recordings again. `./dev lessons` runs it.

Each program is recorded until a run is free of stray delays, so use a quiet machine. With fewer cores than ranks that
takes the real-time priorities of prompt_ranks.c, and so root.
"""
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple, Optional

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = ROOT / "examples/course"
ATTEMPTS = 30
LONGEST_STRAY_S = 0.002
HANG_S = 4


class Run(NamedTuple):
    ranks: int
    machine: Optional[str] = None
    # What `report` may say of the flawed run, the leading kind first, and of the fixed one.
    before: tuple = ()
    after: tuple = ()
    delays: int = 0  # that the flawed program makes itself
    span: float = 1  # the most of the run that the flaw's finding may cover, where a question asks for a moment


COURSE = {
    "timeline": Run(4, before=("late-sender",), span=0.5),
    "imbalance": Run(16, before=("load-imbalance",)),
    "late-sender": Run(8, before=("late-sender",)),
    "shift": Run(6, before=("serialisation",), span=0.6),
    "small-messages": Run(4, "ethernet", ("small-messages", "load-imbalance", "late-collective"), ("load-imbalance",)),
    "master": Run(8, before=("serialisation",)),
    "overlap": Run(8, "ethernet", ("transfer", "load-imbalance"), ("load-imbalance",)),
    "noise": Run(16, before=("outlier",), delays=2),
    "deadlock": Run(8, before=("hang",)),
    "scaling": Run(16, before=("serialisation",)),
}


def ask(*words):
    return json.loads(subprocess.run([rankscape, *words, "--json"], check=True, capture_output=True).stdout)


def compile_program(name):
    """The call sites get paths that count from the top of the checkout."""
    subprocess.run(["mpicc.mpich", "-g", "-O1", f"-ffile-prefix-map={ROOT}/=", f"-ffile-prefix-map={Path.cwd()}=.",
                    f"-I{ROOT}/capture/include", PROGRAMS / f"{name}.c", "-o", name], check=True)


def record(name, run, hangs):
    """Under a host name of its own, since a recording holds that."""
    as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
    aid = Path(rankscape).parent / "tests/capture/libprompt_ranks.so"
    line = ["unshare", *as_root, "--uts", "sh", "-c", 'hostname demo && exec "$@"', "sh",
            rankscape, "record", "--yield", "--force", "-o", "run.rks", "--",
            "sh", "-c", 'LD_PRELOAD="$LD_PRELOAD:$0" exec "$@"', aid,
            "timeout", str(HANG_S if hangs else 60), "mpiexec.mpich", "-n", str(run.ranks), f"./{name}"]
    done = subprocess.run(line, capture_output=True, text=True)
    if (done.returncode != 0) != hangs:
        sys.exit(f"{name} ended with status {done.returncode}:\n{done.stderr}")
    trace = "run.rks"
    # Cutting would close the calls that hang, and the fixed run is shown beside this one.
    if "hang" in run.before:
        return trace
    if run.machine:
        ask("replay", trace, "--machine", run.machine, "--force", "-o", "simulated.rks")
        trace = "simulated.rks"
    # Without the start and the end of MPI, whose length varies, the lessons' times fit every recording.
    Path("cut.rks").unlink(missing_ok=True)
    subprocess.run([rankscape, "convert", trace, "--from", "init", "--to", "finalize", "--format", "rks",
                    "-o", "cut.rks"], check=True, capture_output=True)
    return "cut.rks"


def blemish(trace, run, flawed):
    report = ask("report", trace)
    findings = report["findings"]
    found = [finding["kind"] for finding in findings]
    if set(found) - set(run.before if flawed else run.after) or (flawed and found[:1] != [run.before[0]]):
        return f"the findings are {found}"
    if flawed and findings[0]["to_s"] - findings[0]["from_s"] > run.span * report["efficiency"]["runtime_s"]:
        return "stray waits stretch the finding"
    begin = report["window"]["from_s"]
    strays = [row["excess_s"] for row in ask("reduce", trace, "outliers", "--from", str(begin))["rows"]]
    strays = strays[run.delays if flawed else 0:]
    if strays and max(strays) > LONGEST_STRAY_S:
        return f"a stray delay of {max(strays) * 1000:.1f} ms"
    return None


def make(lesson, flawed):
    run = COURSE[lesson]
    name = lesson if flawed else f"{lesson}-fixed"
    compile_program(name)
    for _ in range(ATTEMPTS):
        trace = record(name, run, hangs=flawed and "hang" in run.before)
        reason = blemish(trace, run, flawed)
        print(f"{name}: {reason or 'clean'}", flush=True)
        if not reason:
            shutil.copy(trace, ROOT / f"assets/recordings/{lesson}-{'before' if flawed else 'after'}.rks")
            return
    sys.exit(f"{name}: none of {ATTEMPTS} runs was clean. Try again on a quieter machine.")


if __name__ == "__main__":
    rankscape = os.path.abspath(sys.argv[1])
    lessons = sys.argv[2:] or list(COURSE)
    if set(lessons) - set(COURSE):
        sys.exit(f"The lessons are: {', '.join(COURSE)}")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["RANKSCAPE_CACHE"] = f"{folder}/cache"
        for lesson in lessons:
            make(lesson, flawed=True)
            make(lesson, flawed=False)
