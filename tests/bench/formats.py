"""The first open of foreign text, beside pj_dump. The files are generated: a ring in the manner of SimGrid's traces,
and slices in the manner of PyTorch's."""
from functools import partial
from pathlib import Path

from harness import Bench, interleaved
from indexing import first_open

ROUNDS = 3
RANKS = 64
EVENTS = 10_000_000
JSON_BYTES = 500_000_000

PAJE_RECORDS = [
    ("DefineContainerType", "Alias Type Name"), ("DefineStateType", "Alias Type Name"),
    ("DefineLinkType", "Alias Type StartContainerType EndContainerType Name"),
    ("CreateContainer", "Time Alias Type Container Name"), ("PushState", "Time Type Container Value"),
    ("PopState", "Time Type Container"), ("StartLink", "Time Type Container Value StartContainer Key"),
    ("EndLink", "Time Type Container Value EndContainer Key"),
]


def write_paje(path: Path) -> None:
    steps = ["4 {t} S r{r} compute", "5 {t} S r{r}", "4 {t} S r{r} PMPI_Send", "6 {t} L 0 PTP r{r} {r}_{i}",
             "5 {t} S r{r}", "4 {t} S r{r} PMPI_Recv", "7 {t} L 0 PTP r{r} {p}_{i}", "5 {t} S r{r}"]
    # With the ranks filled in beforehand, Python writes it in seconds.
    blocks = ["".join(step.format(t="{t}", i="{i}", r=rank, p=(rank - 1) % RANKS) + "\n" for rank in range(RANKS))
              for step in steps]
    with path.open("w") as file:
        for number, (kind, fields) in enumerate(PAJE_RECORDS):
            declared = "".join(f"% {name} {'date' if name == 'Time' else 'string'}\n" for name in fields.split())
            file.write(f"%EventDef Paje{kind} {number}\n{declared}%EndEventDef\n")
        file.write("0 R 0 MPI\n1 S R MPI_STATE\n2 L 0 R R MPI_LINK\n")
        file.writelines(f"3 0 r{rank} R 0 rank-{rank}\n" for rank in range(RANKS))
        for iteration in range(EVENTS // RANKS // len(steps) + 1):
            for step, block in enumerate(blocks):
                time = f"{(iteration * len(steps) + step) * 1e-5:.6f}"
                file.write(block.replace("{t}", time).replace("{i}", str(iteration)))


def write_json(path: Path) -> None:
    with path.open("w") as file:
        size = file.write('{"schemaVersion": 1, "traceEvents": [\n')
        number = 0
        while size < JSON_BYTES:
            number += 1
            size += file.write(
                f'  {{\n    "ph": "X", "cat": "cpu_op", "name": "aten::operator_{number % 97}", "pid": 4037, '
                f'"tid": {4037 + number % 4},\n    "ts": {1682725898000000 + 5 * number}.{number % 1000:03}, '
                f'"dur": {3 + number % 13}.25,\n    "args": {{\n      "External id": {number}, "Sequence number": '
                f'{number // 7}, "Ev Idx": {number}\n    }}\n  }},\n')
        file.write("{}]}\n")


def measure(bench: Bench) -> None:
    trace = bench.scratch / "ring.paje"
    write_paje(trace)
    took = interleaved(ROUNDS, {"ours": partial(first_open, bench, trace),
                                "peer": partial(bench.seconds, "pj_dump", "-q", trace)})
    bench.report("Paje, 10 million events: first open", took["ours"], "s")
    bench.report("Paje, 10 million events: pj_dump -q", took["peer"], "s")
    bench.report("Paje: pj_dump, as a multiple of the first open", took["peer"] / took["ours"], "x", at_least=3)
    trace.unlink()

    trace = bench.scratch / "slices.json"
    write_json(trace)
    seconds = interleaved(ROUNDS, {"ours": partial(first_open, bench, trace)})["ours"]
    bench.report("Chrome JSON, 500 MB: first open", trace.stat().st_size / 1e6 / seconds, "MB/s", at_least=80)
    trace.unlink()
