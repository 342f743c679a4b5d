"""The speed of a replay with contention, beside SimGrid's, on the halo exchange of `synth` with a node a rank."""
from functools import partial
from math import isqrt

from harness import RANKSCAPE, Bench, interleaved
from indexing import DATA_LIMIT

ROUNDS = 3
RANKS, ITERATIONS, PEER_ITERATIONS = 256, 2000, 200
MANY_RANKS, THEIR_ITERATIONS = 65536, 20
CALLS_AN_ITERATION = 10
BYTES = 16384

PLATFORM = f"""<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="site" prefix="node" suffix="" radical="0-{RANKS - 1}" speed="1Gf" bw="12.5GBps" lat="0.5us"/>
</platform>
"""


def write_for_simgrid(bench: Bench) -> None:
    side = isqrt(RANKS)
    for rank in range(RANKS):
        row, column = divmod(rank, side)
        peers = [(row + down) % side * side + (column + right) % side
                 for down, right in ((0, -1), (0, 1), (-1, 0), (1, 0))]
        iteration = ["compute 1e6", *(f"irecv {peer} 0 {BYTES}" for peer in peers),
                     *(f"isend {peer} 0 {BYTES}" for peer in peers), "waitall", "allreduce 8 0"]
        actions = ["init", *iteration * PEER_ITERATIONS, "finalize"]
        (bench.scratch / f"actions-{rank}").write_text("".join(f"{rank} {action}\n" for action in actions))
    (bench.scratch / "actions").write_text("".join(f"actions-{rank}\n" for rank in range(RANKS)))
    (bench.scratch / "hosts").write_text("".join(f"node{rank}\n" for rank in range(RANKS)))
    (bench.scratch / "platform.xml").write_text(PLATFORM)


def peer_rate(bench: Bench) -> float:
    seconds = bench.seconds("smpirun", "-np", RANKS, "-platform", "platform.xml", "-hostfile", "hosts",
                            "-replay", "actions")
    return RANKS * PEER_ITERATIONS * CALLS_AN_ITERATION / seconds


def our_rate(bench: Bench, ranks: int, iterations: int, indexed: bool = True) -> float:
    trace = bench.simulated(ranks, iterations)
    if indexed:
        bench.run(RANKSCAPE, "index", trace)
    else:
        bench.clear_cache()
    seconds = bench.seconds("prlimit", f"--data={DATA_LIMIT}", RANKSCAPE, "replay", trace, "--machine", "infiniband",
                            "--model", "contention")
    return ranks * iterations * CALLS_AN_ITERATION / seconds


def measure(bench: Bench) -> None:
    write_for_simgrid(bench)
    cold = our_rate(bench, RANKS, ITERATIONS, indexed=False)
    rates = interleaved(ROUNDS, {"peer": partial(peer_rate, bench), "ours": partial(our_rate, bench, RANKS, ITERATIONS),
                                 "many": partial(our_rate, bench, MANY_RANKS, THEIR_ITERATIONS)})
    bench.report("256 ranks: smpirun -replay", rates["peer"], "calls/s")
    bench.report("256 ranks: replay, with the first open", cold, "calls/s")
    bench.report("256 ranks: replay", rates["ours"], "calls/s")
    bench.report("65,536 ranks: replay", rates["many"], "calls/s")
    bench.report("256 ranks: as a multiple of smpirun", rates["ours"] / rates["peer"], "x", at_least=30)
    bench.report("65,536 ranks: as a share of 256", rates["many"] / rates["ours"], "x", at_least=1 / 3)
