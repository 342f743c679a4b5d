"""The report on an indexed trace, beside otf2-print, which only decodes."""
from functools import partial

from harness import RANKSCAPE, Bench, interleaved
from indexing import ROUNDS, SCALING_ROUNDS, TENFOLD, name_of


def measure(bench: Bench) -> None:
    trace = bench.halo(64, 3907)
    bench.seconds(RANKSCAPE, "index", trace)
    took = interleaved(ROUNDS, {"ours": partial(bench.seconds, RANKSCAPE, "report", trace),
                                "peer": partial(bench.seconds, "otf2-print", "--silent", trace)})
    bench.report("64 x 3907: report", took["ours"], "s")
    bench.report("64 x 3907: otf2-print --silent", took["peer"], "s")
    bench.report("64 x 3907: report, as a multiple of that", took["ours"] / took["peer"], "x", at_most=2)

    for what, (small, large) in TENFOLD.items():
        traces = {name_of(size): bench.halo(*size) for size in (small, large)}
        for trace in traces.values():
            bench.seconds(RANKSCAPE, "index", trace)
        took = interleaved(SCALING_ROUNDS,
                           {name: partial(bench.seconds, RANKSCAPE, "report", path) for name, path in traces.items()})
        for name, seconds in took.items():
            bench.report(f"{name}: report", seconds, "s")
        bench.report(f"ten times the {what}, as a multiple", took[name_of(large)] / took[name_of(small)], "x",
                     at_most=12)
