"""The ten built-in lessons: their recordings, their programs as a student gets them, and the teacher's answer key."""
import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import pytest

from recordings import ROOT, need

COURSE = ["timeline", "imbalance", "late-sender", "shift", "small-messages", "master", "overlap", "noise", "deadlock",
          "scaling"]
# On a busy machine any one run may be held up by more than its flaw costs.
ATTEMPTS = 6
LEAST_GAIN = 1.05
HANG_S = 2


def values(lesson, key):
    return re.findall(rf"^{key} = (.*)$", (ROOT / f"assets/lessons/{lesson}.ini").read_text(), re.MULTILINE)


def flaws(lesson):
    return values(lesson, "flaw")[0].split(", ")


def trace(lesson, key="trace"):
    return ROOT / "assets/lessons" / values(lesson, key)[0]


def rows_of_table(heading):
    """Those of the first table under a heading of the teacher's page, by the lesson in their first cell."""
    section = (ROOT / "docs/teaching.md").read_text().split(f"\n## {heading}\n")[1].split("\n## ")[0]
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in section.splitlines() if line.startswith("| `")]
    return {row[0].strip("`"): row[1:] for row in rows}


def test_the_course_is_listed_in_order(rankscape):
    assert [lesson["name"] for lesson in rankscape.json("learn")["lessons"]] == COURSE
    listed = rows_of_table("The lessons")
    assert list(listed) == COURSE
    assert all((listed[lesson][1] == "Simulated") == bool(values(lesson, "machine")) for lesson in COURSE)


@pytest.mark.parametrize("lesson", COURSE)
def test_the_report_leads_with_the_flaw_until_it_is_fixed(rankscape, lesson):
    before, after = (rankscape.json("report", trace(lesson, key)) for key in ("trace", "fixed"))
    assert before["findings"][0]["kind"] in flaws(lesson)
    assert not [finding for finding in after["findings"] if finding["kind"] in flaws(lesson)]
    for report in before, after:
        assert any("Simulated" in caveat for caveat in report["caveats"]) == bool(values(lesson, "machine"))
    if lesson != "deadlock":
        assert before["efficiency"]["runtime_s"] > 1.1 * after["efficiency"]["runtime_s"]


@pytest.mark.parametrize("lesson", COURSE)
def test_the_answer_key_is_that_of_the_analysis(rankscape, lesson):
    report = rankscape.json("report", trace(lesson))
    flaw = report["findings"][0]
    written = rows_of_table("Answer key")[lesson][0].split("; ")
    for sought, answer in zip(values(lesson, "answer"), written, strict=True):
        numbers = [float(number) for number in re.findall(r"\d+\.?\d*", answer)]
        if sought == "flaw":
            assert (flaw["kind"], answer) == ("serialisation", "The ranks take turns")
        elif sought == "moment":
            bins = rankscape.rows(trace(lesson), "activity", "--bins", 100)
            waiting = [row["time_s"] for row in bins if row["waiting_s"] > 0.5 * row["duration_s"]]
            assert numbers == pytest.approx([waiting[0], waiting[-1]], abs=0.02)
            assert flaw["from_s"] <= numbers[0] and numbers[1] <= flaw["to_s"]
            assert flaw["to_s"] - flaw["from_s"] < 0.6 * report["efficiency"]["runtime_s"]
        elif sought == "culprit":
            assert numbers == sorted(flaw["ranks"]) and len(numbers) <= report["ranks"] / 4
        else:
            waits = rankscape.rows(trace(lesson), "waits")
            longest = max(row["total_s"] for row in waits)
            assert numbers == [row["rank"] for row in waits if row["total_s"] >= 0.9 * longest] and len(numbers) == 1


@dataclass
class Outcome:
    result: list
    leading: str
    fixed: bool
    runtime_s: float


def run_as_student(rankscape, lesson, folder, program, ranks, patience_s):
    simulated = bool(values(lesson, "machine"))
    judged = folder / ("simulated.rks" if simulated else "run.rks")
    done = subprocess.run(["make", "-s", judged.name, f"PROGRAM={program}", f"RANKS={ranks}", f"PATIENCE={patience_s}",
                           "MPICC=mpicc.mpich", "MPIEXEC=mpiexec.mpich"],
                          cwd=folder, env=rankscape.environment, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0 and "warning" not in done.stderr, done.stderr
    checked = rankscape("learn", lesson, "--check", folder / "run.rks", "--json", status=None)
    if not checked.stdout:
        return Outcome([], checked.stderr, False, 0)
    verdict = json.loads(checked.stdout)
    return Outcome(re.findall(r"^Result: \d+$", done.stdout, re.MULTILINE), "".join(verdict["remaining"][:1]),
                   verdict["fixed"], verdict["runtime_s"])


@pytest.mark.parametrize("lesson", COURSE)
def test_the_handed_out_program_shows_its_flaw_and_the_gain(rankscape, tmp_path, lesson):
    need("make", "mpicc.mpich", "mpiexec.mpich")
    hangs = lesson == "deadlock"
    programs = lesson, f"{lesson}-fixed"
    for program in programs:
        rankscape("learn", lesson, "--copy", tmp_path / program, "--solution")

    def convincing(befores, afters):
        flawed = [run for run in befores if run.leading in flaws(lesson) and not run.fixed]
        fixed = [run for run in afters if run.fixed]
        # A busy machine only ever makes a run longer, so the shortest of each kind are compared.
        return flawed and fixed and (
            hangs or min(run.runtime_s for run in befores) > LEAST_GAIN * min(run.runtime_s for run in afters))

    for ranks in 2, 4:
        befores, afters = [], []
        while not convincing(befores, afters):
            assert len(befores) < ATTEMPTS, (ranks, befores, afters)
            patience_s = HANG_S * (len(befores) + 1) if hangs else 60
            # The ranks mostly sleep, so the first attempt runs both programs at once.
            with ThreadPoolExecutor(1 if befores else 2) as pool:
                before, after = (pool.submit(run_as_student, rankscape, lesson, tmp_path / name, name, ranks, limit)
                                 for name, limit in zip(programs, (patience_s, 60)))
            befores.append(before.result())
            afters.append(after.result())
            assert len(afters[-1].result) == 1 and befores[-1].result == ([] if hangs else afters[-1].result)


@pytest.mark.parametrize("lesson, right, wrong, verdict", [
    ("late-sender", "mix(crop, weather)", "mix(crop, 0)", "it should print 'Result: "),
    ("late-sender", '"Result:', '"Sum:', "and prints ''"),
    ("late-sender", '"tend", 30', '"tend", 10', "the work is gone"),
    ("deadlock", "DAYS = 24", "DAYS = 10", "it should print 'Result: "),
    ("deadlock", "", "", "Fixed: "),
])
def test_a_fix_must_keep_the_result_and_the_work(rankscape, tmp_path, lesson, right, wrong, verdict):
    need("make", "mpicc.mpich", "mpiexec.mpich")
    rankscape("learn", lesson, "--copy", tmp_path, "--solution")
    (tmp_path / f"{lesson}.c").write_text((tmp_path / f"{lesson}-fixed.c").read_text().replace(right, wrong))
    for _ in range(ATTEMPTS):
        done = subprocess.run(["make", "-s", "check", "PATIENCE=60", "MPICC=mpicc.mpich", "MPIEXEC=mpiexec.mpich"],
                              cwd=tmp_path, env=rankscape.environment, capture_output=True, text=True, timeout=120)
        if (done.returncode == 0) == (right == wrong) and verdict in done.stdout:
            return
    pytest.fail(done.stdout + done.stderr)
