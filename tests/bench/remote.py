"""The benchmark's path through a trace served over a pipe with 50 ms of delay each way, beside the local one."""
import shlex
import sys

from harness import BUILD, RANKSCAPE, Bench
from scenes import SCENES

DELAY_MS = 50
SHELL = shlex.join([sys.executable, str(BUILD.parent / "tests/tools/remote_shell.py"), str(DELAY_MS)])


def measure(bench: Bench) -> None:
    runs = [("64 x 3907", bench.halo(64, 3907), "timeline"), ("64 x 12,000", bench.halo(64, 12000), "logical"),
            *(("4096 x 60", bench.halo(4096, 60), scene) for scene in ["timeline", *SCENES]),
            *(("65,536 x 20", bench.simulated(65536, 20), scene) for scene in ["timeline", *SCENES])]
    for name, trace, scene in runs:
        bench.run(RANKSCAPE, "index", trace, *(["--steps"] if scene == "logical" else []))
        words = "--benchmark", "--scene", scene, "--json"
        here = bench.json(RANKSCAPE, "render", trace, *words)
        there = bench.json(RANKSCAPE, "render", f"host:{trace}", *words, "--remote-shell", SHELL,
                           "--remote-program", RANKSCAPE)
        name = f"{name}, {scene}"
        bench.report(f"{name}: local frame while moving", here["moving_median_ms"], "ms")
        bench.report(f"{name}: remote frame while moving", there["moving_median_ms"], "ms",
                     at_most=round(max(1.2 * here["moving_median_ms"], 1000 / 60), 1))
        bench.report(f"{name}: local final picture, p95", here["settle_p95_ms"], "ms")
        bench.report(f"{name}: remote final picture, p95", there["settle_p95_ms"], "ms", at_most=500)
        bench.report(f"{name}: most bytes for a final picture", there["stop_bytes"] / 1000, "kB", at_most=1000)
        bench.report(f"{name}: bytes a frame, in the mean", there["transferred_bytes"] / there["frames"] / 1000, "kB")
