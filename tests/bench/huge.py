"""A simulated run of 10^9 events on 100,000 ranks, or the largest that the free disk allows."""
import re
import shutil

import frames
import indexing
from harness import RANKSCAPE, Bench, size_of

RANKS = 100_000
ITERATIONS = 257
EVENTS_AN_ITERATION = 40
# The recording, the index and the scratch files at their peak, with room to spare.
DISK_AN_EVENT = 25


def measure(bench: Bench) -> None:
    bench.clear_cache()
    fitting = shutil.disk_usage(bench.scratch).free // (RANKS * EVENTS_AN_ITERATION * DISK_AN_EVENT)
    iterations = min(ITERATIONS, fitting)
    name = f"{RANKS} x {iterations}"
    trace = bench.scratch / "huge.rks"
    took = bench.seconds(RANKSCAPE, "synth", "halo2d", "--ranks", RANKS, "--iterations", iterations,
                         "--slow", f"{RANKS // 2}:50", "--noise", 10, "-o", trace)
    bench.report(f"{name}: synth", took, "s")
    bench.report(f"{name}: first open", indexing.first_open(bench, trace), "s")
    counted = re.findall(r"([\d,]+) events", bench.run(RANKSCAPE, "index", trace))
    events = int(counted[0].replace(",", ""))
    bench.report(f"{name}: events", events / 1e6, "million")
    bench.report(f"{name}: recording size an event", size_of([trace]) / events, "B")
    indexing.report_index(bench, name, trace, events)
    frames.compare(bench, {name: trace})
