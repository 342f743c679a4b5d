"""Building and opening an index, beside otf2-print, which only decodes."""
import statistics
from functools import partial
from pathlib import Path

from harness import RANKSCAPE, Bench, interleaved, size_of

ROUNDS = 5
SCALING_ROUNDS = 3
DATA_LIMIT = 1 << 30

Size = tuple[int, int]
TENFOLD: dict[str, tuple[Size, Size]] = {"events": ((64, 1950), (64, 19500)), "ranks": ((1638, 76), (16384, 76))}


def name_of(size: Size) -> str:
    return f"{size[0]} x {size[1]}"


def first_open(bench: Bench, trace: Path) -> float:
    """Every build runs under the limit on memory, and would end the benchmark if it passed that."""
    bench.clear_cache()
    return bench.seconds("prlimit", f"--data={DATA_LIMIT}", RANKSCAPE, "index", trace)


def report_index(bench: Bench, name: str, trace: Path, events: int) -> None:
    """The cache must hold this trace's index alone."""
    bench.report(f"{name}: index size an event", size_of([bench.cache]) / events, "B", at_most=16)
    opening = statistics.median(bench.seconds(RANKSCAPE, "info", trace) for _ in range(ROUNDS))
    bench.report(f"{name}: info, once indexed", opening, "s", at_most=0.1)


def measure(bench: Bench) -> None:
    trace = bench.halo(64, 3907)
    took = interleaved(ROUNDS, {"ours": partial(first_open, bench, trace),
                                "peer": partial(bench.seconds, "otf2-print", "--silent", trace)})
    bench.report("64 x 3907: first open", took["ours"], "s")
    bench.report("64 x 3907: otf2-print --silent", took["peer"], "s")
    bench.report("64 x 3907: first open, as a multiple of that", took["ours"] / took["peer"], "x", at_most=1.5)
    report_index(bench, "64 x 3907", trace, bench.events[trace])

    for what, (small, large) in TENFOLD.items():
        took = interleaved(SCALING_ROUNDS,
                           {name_of(size): partial(first_open, bench, bench.halo(*size)) for size in (small, large)})
        for name, seconds in took.items():
            bench.report(f"{name}: first open", seconds, "s")
        bench.report(f"ten times the {what}, as a multiple", took[name_of(large)] / took[name_of(small)], "x",
                     at_most=12)
        report_index(bench, name_of(large), bench.halo(*large), bench.events[bench.halo(*large)])
