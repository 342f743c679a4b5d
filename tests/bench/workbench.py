"""The real window under Xvfb at 1280x720, with four charts on ten million events, worked with xdotool."""
import math
import os
import subprocess
import time
from pathlib import Path

from harness import RANKSCAPE, Bench

TRACE = (64, 3907)
CHARTS = ["activity", "functions", "matrix", "histogram"]
WIDTH, HEIGHT = 1280, 720
IN_THE_TIMELINE = (450, 200)
LEGS = 12
STEP_S = 0.04
STOP_S = 0.8
IDLE_S = 5
LONGEST_S = 600


def processor_s(process: int) -> float:
    user, system = Path(f"/proc/{process}/stat").read_text().rsplit(")", 1)[1].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def busy_share(process: int, seconds: float) -> float:
    before = processor_s(process)
    time.sleep(seconds)
    return (processor_s(process) - before) / seconds


def await_rest(process: int) -> None:
    deadline = time.monotonic() + LONGEST_S / 4
    while busy_share(process, 1) > 0.02 and time.monotonic() < deadline:
        pass


def moves() -> list[str | int | float]:
    """Zooms in and out again, and after each few notches drags, sweeps the charts with the pointer and stops."""
    x, y = IN_THE_TIMELINE
    words: list[str | int | float] = []
    for leg in range(LEGS):
        notch: list[str | int | float] = ["click", 4 if leg < LEGS // 2 else 5, "sleep", STEP_S]
        words += ["mousemove", x, y, *notch * 5, "mousedown", 1]
        for step in range(1, 9):
            words += ["mousemove", x + 12 * step, y, "sleep", STEP_S]
        words += ["mouseup", 1]
        for step in range(8):
            words += ["mousemove", 80 + 115 * step, 430 + 170 * (step % 2), "sleep", STEP_S]
        words += ["sleep", STOP_S]
    return words


def work(bench: Bench, trace: Path, display: str) -> tuple[list[float], float]:
    """The frames' times in ms, and the share of a core that the window uses afterwards."""
    environment = {**os.environ, "DISPLAY": display, "RANKSCAPE_CACHE": str(bench.cache), "ALSOFT_DRIVERS": "null",
                   "XDG_CONFIG_HOME": str(bench.scratch), "XDG_DATA_HOME": str(bench.scratch)}
    environment.pop("WAYLAND_DISPLAY", None)
    line = [str(RANKSCAPE), "view", str(trace), "--size", f"{WIDTH}x{HEIGHT}", "--frame-times",
            *[word for chart in CHARTS for word in ("--chart", chart)]]
    with subprocess.Popen(line, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as window:
        try:
            await_rest(window.pid)
            subprocess.run(["xdotool", *map(str, moves())], env=environment, check=True, timeout=LONGEST_S)
            await_rest(window.pid)
            idle = busy_share(window.pid, IDLE_S)
            subprocess.run(["xdotool", "key", "ctrl+q"], env=environment, check=True, timeout=LONGEST_S)
            return [float(word) for word in window.communicate(timeout=LONGEST_S)[0].split()], idle
        finally:
            window.kill()


def measure(bench: Bench) -> None:
    trace = bench.halo(*TRACE)
    bench.run(RANKSCAPE, "index", trace)
    line = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-nolisten", "tcp"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            frames, idle = work(bench, trace, f":{server.stdout.readline().strip()}")
        finally:
            server.terminate()
    ordered = sorted(frames)
    name = f"{TRACE[0]} x {TRACE[1]}, four charts"
    bench.report(f"{name}: frames", len(frames), "")
    bench.report(f"{name}: median frame", ordered[len(ordered) // 2], "ms")
    bench.report(f"{name}: p95 frame", ordered[math.ceil(0.95 * len(ordered)) - 1], "ms", at_most=50)
    bench.report(f"{name}: longest frame after the first", max(frames[1:]), "ms")
    bench.report(f"{name}: idle, of one core", 100 * idle, "%", at_most=5)
