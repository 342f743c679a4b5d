"""Frame times of `render --benchmark` at 1280x720."""
import statistics
from pathlib import Path

from harness import RANKSCAPE, Bench

ROUNDS = 3
SMALL = (64, 390)
LARGE = [(64, 19500), (16384, 76)]


def compare(bench: Bench, traces: dict[str, Path]) -> None:
    """The timeline on each trace in turns, the small one first."""
    traces = {f"{SMALL[0]} x {SMALL[1]}": bench.halo(*SMALL), **traces}
    for trace in traces.values():
        bench.run(RANKSCAPE, "index", trace)
    runs: dict[str, list[dict[str, float]]] = {name: [] for name in traces}
    for _ in range(ROUNDS):
        for name, trace in traces.items():
            runs[name].append(bench.json(RANKSCAPE, "render", trace, "--benchmark", "--size", "1280x720", "--json"))

    def median(name: str, key: str) -> float:
        return statistics.median(run[key] for run in runs[name])

    small = next(iter(traces))
    print(f"  renderer: {runs[small][0]['renderer']}")
    for name, trace in traces.items():
        bench.report(f"{name}: first frame", median(name, "first_frame_ms"), "ms", at_most=500)
        bench.report(f"{name}: median frame", median(name, "median_ms"), "ms")
        if name != small:
            ratio = median(name, "median_ms") / median(small, "median_ms")
            bench.report(f"{name}: median frame, as a multiple of {small}", ratio, "x", at_most=2)
        bench.report(f"{name}: p95 frame", median(name, "p95_ms"), "ms", at_most=33)
        bench.report(f"{name}: p95 from a stop to the final picture", median(name, "settle_p95_ms"), "ms", at_most=300)


def measure(bench: Bench) -> None:
    compare(bench, {f"{ranks} x {iterations}": bench.halo(ranks, iterations) for ranks, iterations in LARGE})
