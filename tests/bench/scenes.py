"""Frame times of the 3D scenes at 1280x720."""
from harness import RANKSCAPE, Bench

SCENES = ["terrain", "tunnel", "topology", "scatter", "logical"]


def measure(bench: Bench) -> None:
    traces = {"4096 x 60": bench.halo(4096, 60), "65,536 x 20, simulated": bench.simulated(65536, 20)}
    for name, trace in traces.items():
        bench.run(RANKSCAPE, "index", trace)
        for scene in SCENES:
            run = bench.json(RANKSCAPE, "render", trace, "--benchmark", "--scene", scene, "--json")
            bench.report(f"{name}: {scene}, median frame while moving", run["moving_median_ms"], "ms", at_most=33)
            bench.report(f"{name}: {scene}, detail", run["detail"], "x")
