"""How far `replay` is off, against real runs on two ranks."""
import statistics
from pathlib import Path

from harness import BUILD, RANKSCAPE, Bench, Word

SHARED_MEMORY: list[Word] = ["mpiexec.mpich", "-n", 2, "-bind-to", "core"]
TCP: list[Word] = [*SHARED_MEMORY, "-genv", "UCX_TLS", "tcp,self", "-genv", "UCX_NET_DEVICES", "lo",
                   "-genv", "MPIR_CVAR_NOLOCAL", 1]
PROGRAMS = ["halo", "collectives", "bulk"]
MODELS = {"measured": 15, "simple": None}
ROUNDS = 5


def calibrate(bench: Bench, name: str, launch: list[Word]) -> Path:
    machine = bench.scratch / f"{name}.ini"
    bench.run(RANKSCAPE, "calibrate", "-o", machine, "--", *launch)
    return machine


def record(bench: Bench, name: str, *program: Word) -> Path:
    trace = bench.scratch / f"{name}.rks"
    bench.run(RANKSCAPE, "record", "-o", trace, "--", *SHARED_MEMORY, *program)
    return trace


def replay(bench: Bench, trace: Path, machine: Path, *options: Word) -> tuple[float, float]:
    """The seconds from MPI_Init to MPI_Finalize, as recorded and as predicted."""
    answer = bench.json(RANKSCAPE, "replay", trace, "--machine", machine, "--from", "init", "--to", "finalize",
                        *options, "--json")
    return answer["measured_s"], answer["predicted_s"]


def report_error(bench: Bench, what: str, ratio: float, at_most: float | None = None) -> None:
    bench.report(f"{what} is too {'long' if ratio > 1 else 'short'} by", abs(ratio - 1) * 100, "%", at_most)


def measure_round(bench: Bench, name: str, number: int, own: Path, tcp: Path) -> dict[str, float]:
    program: list[Word] = [BUILD / "tests/capture/workloads", name]
    trace = record(bench, f"{name}-{number}", *program)
    real = float(bench.run(*TCP, *program, "linger").split()[-1])
    recorded, at_home = replay(bench, trace, own)
    return {"recorded": recorded, "real": real, "at home": at_home / recorded,
            **{model: replay(bench, trace, tcp, "--compensate", "--model", model)[1] for model in MODELS}}


def report_program(bench: Bench, name: str, rounds: list[dict[str, float]]) -> None:
    median = {key: statistics.median(figures[key] for figures in rounds) for key in rounds[0]}
    bench.report(f"{name}: recorded over shared memory", median["recorded"], "s")
    bench.report(f"{name}: really run over TCP", median["real"], "s")
    for model, target in MODELS.items():
        report_error(bench, f"{name}: `{model}` for TCP", median[model] / median["real"], target)
    report_error(bench, f"{name}: `measured` for its own machine", median["at home"], 5)


def measure_balance(bench: Bench, own: Path) -> None:
    example = BUILD / "examples/imbalance"
    recorded, predicted = replay(bench, record(bench, "imbalance", example), own, "--balance")
    real = statistics.median(replay(bench, record(bench, f"balanced-{number}", example, "--balanced"), own)[0]
                             for number in range(3))
    bench.report("imbalance: recorded", recorded, "s")
    bench.report("imbalance: really run with --balanced", real, "s")
    report_error(bench, "imbalance: `replay --balance`", predicted / real, 10)


def measure(bench: Bench) -> None:
    """Each round calibrates anew, since a virtual machine's speed changes from minute to minute."""
    rounds: dict[str, list[dict[str, float]]] = {name: [] for name in PROGRAMS}
    for number in range(ROUNDS):
        own = calibrate(bench, f"shared-memory-{number}", SHARED_MEMORY)
        tcp = calibrate(bench, f"tcp-{number}", TCP)
        for name in PROGRAMS:
            rounds[name].append(measure_round(bench, name, number, own, tcp))
    for name in PROGRAMS:
        report_program(bench, name, rounds[name])
    measure_balance(bench, own)
