"""The inputs that mutation starts from, for each target of targets.c. All are the project's own.

cases/TARGET/ holds inputs that once failed.
"""
import ctypes
import gzip
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests/e2e"))

import foreign  # noqa: E402
import frames  # noqa: E402

SAMPLES = ROOT / "tests/log/version-1"
SEPARATOR = b"\n--8<--\n"
SECTION = struct.Struct("<BBHIIIQ")
COMPRESSED, DIRECTORY, END, SOURCE = 1, 3, 4, 134


def zstd(function, data, room, *level):
    call = getattr(ctypes.CDLL("libzstd.so.1"), function)
    made = ctypes.create_string_buffer(room)
    size = call(made, ctypes.c_size_t(room), data, ctypes.c_size_t(len(data)), *level)
    assert 0 <= size <= room
    return made.raw[:size]


def uncompressed(recording):
    """So that a mutation changes one record. The target fills in the checksums."""
    def section(kind, content, flags=0, sequence=0, stream=0):
        return SECTION.pack(kind, flags, sequence, stream, len(content), len(content), 0) + content

    made, entries, at = recording[:16], b"", 16
    while True:
        kind, flags, sequence, stream, stored, plain, _ = SECTION.unpack_from(recording, at)
        if kind == DIRECTORY:
            return made + section(DIRECTORY, entries) + section(END, struct.pack("<Q", len(made)))
        content = recording[at + SECTION.size:][:stored]
        entries += struct.pack("<QII", len(made), kind, stream)
        made += section(kind, zstd("ZSTD_decompress", content, plain) if flags & COMPRESSED else content,
                        flags & ~COMPRESSED, sequence, stream)
        at += SECTION.size + stored


def recordings():
    packed = [path.read_bytes() for path in sorted(SAMPLES.glob("*.rks")) if path.is_file()]
    return [*map(uncompressed, packed), packed[0]]


def live():
    streams = [(SAMPLES / "live.rks" / name).read_bytes() for name in ("rank-0.0", "rank-1.0")]
    key = b"\x80" * 8 + b"\x40"
    names = b"".join(bytes([SOURCE, len(fields)]) + fields
                     for fields in (key + b"\x10\x05solve\x00\x00", b"\x81" + key[1:] + b"\x01\x04none\x10\x02id"))
    totals = b"".join(struct.pack("<9Q", key, 0, 5, 900, 800, 10, 500, 1, 9000) for key in (1 << 62, 3))
    counting = streams[0][:800] + struct.pack("<Q", 1) + streams[0][808:]
    return [SEPARATOR.join(streams), SEPARATOR.join([counting, b"", names, totals])]


def indexes(program):
    with tempfile.TemporaryDirectory() as folder:
        made = []
        for name in "packed.rks", "named.rks", "totals.rks":
            subprocess.run([program, "index", SAMPLES / name, "--index", f"{folder}/{name}"], check=True,
                           capture_output=True)
            made += [path.read_bytes() for path in Path(folder, name).glob("*.index")]
        return made


def steps(program):
    """The one book of the file, without its directory."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([program, "index", SAMPLES / "packed.rks", "--steps", "--index", folder], check=True,
                       capture_output=True)
        return [path.read_bytes()[40:] for path in Path(folder).glob("*.steps")]


def otf2_events():
    """The size of a chunk, and two chunks with a time, a short record and a long one."""
    chunk = b"\x03" + bytes(17) + b"\x05" + bytes(8) + b"\x0c\x02ab" + b"\x0d\xff" + struct.pack("<Q", 3) + b"abc"
    return [struct.pack("<Q", 64) + chunk.ljust(64, b"\x00") + chunk + b"\x02\x01"]


def imported(name):
    return [SEPARATOR.join(foreign.FORMATS[name]().values())]


def packings():
    text, binary, recording = imported("alog")[0], imported("clog2")[0], recordings()[-1]
    plain = [text, binary, recording, *(text.decode().encode(code) for code in ("utf-16", "utf-8-sig"))]
    return [*plain[3:], *(gzip.compress(data, mtime=0) for data in plain[:4]),
            *(zstd("ZSTD_compress", data, 2 * len(data), 3) for data in plain[:4]),
            *(imported(name)[0][:600] for name in foreign.FORMATS), *otf2_events(),
            b"1:1,2\n", b"-3 -901 0.000001 0 0\n", b"\n\x02\x08\x01\n\x02\x08\x02", bytes(257) + b"ustar\0"]


def settings():
    files = [*ROOT.glob("assets/*/*.ini"), *ROOT.glob("tests/**/*.ini")]
    filters = [b"rank=0-15:2,32\nregion=solve,MPI_*\nduration>=50us\ncalls<1000",
               b"region~^MPI_(Send|Recv)$\ngroup!=MPI",
               b"tag=7,10-19\nbytes>=4K\nsender!=0\ncommunicator=comm1\ncollective=barrier\nnode=n1*\nmember=MPI*"]
    return [*(path.read_bytes() for path in sorted(files)), *filters,
            (ROOT / "assets/sounds/ranks.ini").read_text().encode("utf-16")]


def conversations():
    changes = frames.frame(frames.ANSWER, bytes(range(1, 7)))
    questions = [*map(frames.asking, range(frames.DETAILS + 1)),
                 frames.asking(0, highlight="group=MPI\n", dyes="region=MPI_*\n"),
                 frames.asking(frames.PIPELINE, pipeline="version = 1\n[source]\nmodule = findings\n"),
                 *(frames.asking(frames.DETAILS, subject=subject) for subject in range(2, 6))]
    packed = zstd("ZSTD_compress", questions[0], 999, 3)
    others = [frames.frame(frames.OPEN, b"\0\0") + changes, frames.frame(frames.ASK, packed, size=len(questions[0])),
              frames.frame(frames.RANKS, frames.coded(2, 2, 4, 1)) + frames.frame(frames.ASK, questions[0]),
              frames.frame(frames.FAILURE, frames.coded(1, "no")) + frames.frame(frames.PROGRESS, frames.coded("a", 0)),
              frames.frame(frames.ROWS, frames.coded("table", 2, "a", 0, "b", 8, 2, "text", 1, 1))]
    return [*(frames.frame(frames.ASK, question) + changes for question in questions), *others]


def makers(program):
    return {"recording": recordings, "live": live, "index": lambda: indexes(program),
            "steps": lambda: steps(program), "otf2": otf2_events,
            **{name: lambda name=name: imported(name) for name in foreign.FORMATS},
            "detection": packings, "settings": settings, "protocol": conversations}


TARGETS = list(makers(None))


def largest_allocation_mib(target):
    """zstd reserves the window that a frame names, and up to 256 MiB are allowed, for files packed with --long."""
    return 300 if target == "detection" else 64


def write(target, folder, program):
    """Returns the paths. `program` is a `rankscape` of the same source."""
    cases = [path.read_bytes() for path in sorted((ROOT / "tests/fuzz/cases" / target).glob("*"))]
    folder.mkdir(parents=True, exist_ok=True)
    paths = []
    for number, seed in enumerate(makers(program)[target]() + cases):
        paths.append(folder / f"seed-{number}")
        paths[-1].write_bytes(seed)
    return paths
