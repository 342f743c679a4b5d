"""Indexing 10^8 events with two MPI processes, beside one. Each has one thread."""
import shutil
from functools import partial
from pathlib import Path

from harness import BUILD, Bench, interleaved, size_of
from indexing import DATA_LIMIT

ROUNDS = 3
RANKS, ITERATIONS = 64, 39063


def first_open(bench: Bench, trace: Path, processes: int) -> float:
    """Each process runs under the limit on memory, and would end the benchmark if it passed that."""
    bench.clear_cache()
    return bench.seconds(shutil.which("mpiexec.mpich") or "mpiexec", "-n", processes, "prlimit", f"--data={DATA_LIMIT}",
                         BUILD / "rankscape-mpi", "index", trace, "--threads", 1)


def measure(bench: Bench) -> None:
    trace = bench.halo(RANKS, ITERATIONS)
    name = f"{RANKS} x {ITERATIONS}"
    took = interleaved(ROUNDS, {"one": partial(first_open, bench, trace, 1),
                                "two": partial(first_open, bench, trace, 2)})
    bench.report(f"{name}: index by 1 process", took["one"], "s")
    bench.report(f"{name}: index by 2 processes", took["two"], "s")
    bench.report(f"{name}: 2 processes, times as fast", took["one"] / took["two"], "x", at_least=1.6)
    bench.report(f"{name}: index size an event", size_of([bench.cache]) / bench.events[trace], "B", at_most=16)
    bench.clear_cache()
