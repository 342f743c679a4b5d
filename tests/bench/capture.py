"""What recording adds to an MPI call, beside EZTrace."""
import shutil
from functools import partial

from harness import BUILD, RANKSCAPE, Bench, Word, interleaved, size_of

LOOPS = {"pingpong": 300_000, "self": 400_000, "iprobe": 1_000_000}
LAUNCH: list[Word] = ["mpiexec.mpich", "-n", 2, "-bind-to", "core"]
ROUNDS = 15


def measure_loop(bench: Bench, loop: str) -> None:
    program: list[Word] = [BUILD / "tests/capture/call_loops", loop, LOOPS[loop]]
    output = bench.scratch / "capture"
    lines: dict[str, list[Word]] = {
        "untraced": [*LAUNCH, *program],
        "Rankscape": [RANKSCAPE, "record", "-o", output / "run.rks", "--", *LAUNCH, *program],
        "EZTrace": [*LAUNCH, "eztrace", "-o", output, "-t", "mpich", *program],
    }
    disk: dict[str, float] = {}

    def nanoseconds(name: str) -> float:
        output.mkdir()
        words = bench.run(*lines[name]).split()
        disk[name] = size_of([output]) / int(words[words.index("calls") + 1])
        shutil.rmtree(output)
        return float(words[words.index("ns_per_call") + 1])

    took = interleaved(ROUNDS, {name: partial(nanoseconds, name) for name in lines})
    for name in ("Rankscape", "EZTrace"):
        bench.report(f"{loop}: {name} adds to a call", took[name] - took["untraced"], "ns")
        bench.report(f"{loop}: {name} writes for a call", disk[name], "B")
    added = (took["Rankscape"] - took["untraced"]) / (took["EZTrace"] - took["untraced"])
    bench.report(f"{loop}: added time, as a share of EZTrace's", added, "x", at_most=0.5)
    bench.report(f"{loop}: disk, as a share of EZTrace's", disk["Rankscape"] / disk["EZTrace"], "x", at_most=0.2)


def measure_routine(bench: Bench) -> None:
    output = bench.scratch / "routines.rks"
    words = bench.run(RANKSCAPE, "record", "--routine-limit", 0, "-o", output, "--", "mpiexec.mpich", "-n", 1,
                      "-bind-to", "core", BUILD / "tests/capture/routine_loop").split()
    output.unlink()
    routine, clocks = (float(words[words.index(key) + 1]) for key in ("routine_ns", "clocks_ns"))
    bench.report("a traced routine's entry and exit", routine, "ns")
    bench.report("two calls of clock_gettime", clocks, "ns")
    bench.report("the routine, as a share of the two calls", routine / clocks, "x", at_most=1)


def measure(bench: Bench) -> None:
    for loop in LOOPS:
        measure_loop(bench, loop)
    measure_routine(bench)
