"""What the parts of the benchmark share: scratch space, traces, timing and the printed table."""
import json
import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

BUILD = Path(__file__).resolve().parents[2] / "build"
RANKSCAPE = BUILD / "rankscape"
LONGEST_RUN_S = 3600

Word = str | int | Path


class Bench:
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.cache = scratch / "cache"
        self.missed = 0
        self.events: dict[Path, int] = {}

    def run(self, *words: Word) -> str:
        environment = {**os.environ, "RANKSCAPE_CACHE": str(self.cache)}
        line = ["timeout", str(LONGEST_RUN_S), *map(str, words)]
        done = subprocess.run(line, capture_output=True, text=True, cwd=self.scratch, env=environment)
        if done.returncode != 0:
            raise SystemExit(f"bench: `{' '.join(line)}` exits with {done.returncode}:\n{done.stderr}")
        return done.stdout

    def json(self, *words: Word) -> Any:
        return json.loads(self.run(*words))

    def seconds(self, *words: Word) -> float:
        start = time.perf_counter()
        self.run(*words)
        return time.perf_counter() - start

    def halo(self, ranks: int, iterations: int) -> Path:
        """An OTF2 trace of a halo exchange with one slow rank."""
        folder = self.scratch / f"halo-{ranks}x{iterations}"
        anchor = folder / "traces.otf2"
        if anchor not in self.events:
            self.events[anchor] = self.json(BUILD / "tests/halo_otf2", folder, ranks, iterations)["events"]
        return anchor

    def simulated(self, ranks: int, iterations: int) -> Path:
        """A halo exchange from `synth`, with one slow rank."""
        trace = self.scratch / f"simulated-{ranks}x{iterations}.rks"
        if not trace.exists():
            self.run(RANKSCAPE, "synth", "halo2d", "--ranks", str(ranks), "--iterations", str(iterations),
                     "--slow", f"{ranks // 3}:50", "-o", trace)
        return trace

    def clear_cache(self) -> None:
        shutil.rmtree(self.cache, ignore_errors=True)

    def report(self, what: str, value: float, unit: str, at_most: float | None = None,
               at_least: float | None = None) -> None:
        verdict = ""
        if at_most is not None:
            verdict = f"target {at_most:g}: {'met' if value <= at_most else 'MISSED'}"
            self.missed += value > at_most
        if at_least is not None:
            verdict = f"target {at_least:g} or more: {'met' if value >= at_least else 'MISSED'}"
            self.missed += value < at_least
        decimals = 0 if value >= 100 else 1 if value >= 10 else 2 if value >= 0.1 else 3
        print(f"  {what:<58} {value:>9.{decimals}f} {unit:<8} {verdict}".rstrip(), flush=True)


def interleaved(rounds: int, contenders: Mapping[str, Callable[[], float]]) -> dict[str, float]:
    """The median of each, measured in turns so that a change in the machine's speed meets all alike."""
    samples: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, measure in contenders.items():
            samples[name].append(measure())
    return {name: statistics.median(values) for name, values in samples.items()}


def size_of(paths: Sequence[Path]) -> int:
    return sum(file.stat().st_size for path in paths for file in (path.rglob("*") if path.is_dir() else [path])
               if file.is_file())
