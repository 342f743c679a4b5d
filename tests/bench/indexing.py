"""Building and opening an index, beside otf2-print, which only decodes."""
from functools import partial
from pathlib import Path

from harness import RANKSCAPE, Bench, interleaved, size_of

ROUNDS = 5


def first_open(bench: Bench, trace: Path) -> float:
    bench.clear_cache()
    return bench.seconds(RANKSCAPE, "index", trace)


def measure(bench: Bench) -> None:
    trace = bench.halo(64, 3907)
    took = interleaved(ROUNDS, {"ours": partial(first_open, bench, trace),
                                "peer": partial(bench.seconds, "otf2-print", "--silent", trace)})
    bench.report("64 x 3907: first open", took["ours"], "s")
    bench.report("64 x 3907: otf2-print --silent", took["peer"], "s")
    bench.report("64 x 3907: first open, as a multiple of that", took["ours"] / took["peer"], "x")
    bench.report("64 x 3907: index size an event", size_of([bench.cache]) / bench.events[trace], "B")
