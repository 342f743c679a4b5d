"""How long `listen` takes to write a minute of sound from an indexed trace, with each shipped map."""
from functools import partial
from pathlib import Path

from harness import RANKSCAPE, Bench, interleaved

ROUNDS = 3
SOUND_S = 60
MOST_S = 6
MAPS = ["balance", "messages", "ranks"]
HALOS = [(64, 3907), (16384, 76)]
SIMULATED = (65536, 20)


def simulate(bench: Bench, ranks: int, iterations: int) -> Path:
    trace = bench.scratch / f"sound-{ranks}x{iterations}.rks"
    bench.run(RANKSCAPE, "synth", "halo2d", "--ranks", ranks, "--iterations", iterations, "--slow", f"{ranks // 3}:50",
              "--force", "-o", trace)
    return trace


def render(bench: Bench, name: str, trace: Path) -> None:
    bench.run(RANKSCAPE, "index", trace)
    write = partial(bench.seconds, RANKSCAPE, "listen", trace, "--seconds", SOUND_S, "-o", bench.scratch / "sound.wav")
    medians = interleaved(ROUNDS, {sound_map: partial(write, "--map", sound_map) for sound_map in MAPS})
    for sound_map, seconds in medians.items():
        bench.report(f"{name}: {SOUND_S} s of sound, {sound_map} map", seconds, "s", at_most=MOST_S)


def measure(bench: Bench) -> None:
    for ranks, iterations in HALOS:
        render(bench, f"{ranks} x {iterations}", bench.halo(ranks, iterations))
    render(bench, f"{SIMULATED[0]} x {SIMULATED[1]}", simulate(bench, *SIMULATED))
