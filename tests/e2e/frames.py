"""Frames of the protocol between a client and `rankscape serve`, written by hand."""
import struct

OPEN, VERIFY, ASK, STREAM, RANKS, MORE, CANCEL, ANSWER, FAILURE, PROGRESS, ROWS, PING = range(12)
MODULE, PIPELINE, DETAILS, SNIPPET = 6, 8, 26, 27
HEADER = struct.Struct("<4I")


def coded(*values):
    """Whole numbers that are not negative, and texts."""
    made = b""
    for value in values:
        if isinstance(value, str):
            made += coded(len(value.encode())) + value.encode()
        else:
            made += bytes([value & 127 | 128]) + coded(value >> 7) if value > 127 else bytes([value])
    return made


def frame(kind, payload=b"", number=1, size=None):
    return HEADER.pack(kind, number, len(payload), len(payload) if size is None else size) + payload


def asking(kind, ranks=2, module="profile", pipeline=None, highlight="", dyes="", subject=1):
    """About the first second, for two rows of eight columns."""
    second = 2 * 10 ** 9
    extent = [0, second, second - 1, 0, 0, ranks, 1, 2, 0, 8, 100, 0, 0, 0]
    flow = [1, "file.ini", pipeline] if pipeline else [0]
    return coded(kind, *extent, 0, 0, 0, 0, module, "", "", highlight, dyes, "", *flow, 0, "waiting", 0, 0,
                 subject, 1, 0, 2, 0, 0, 4000, 0, 0, 0, 0, "MPI", 1, ranks, 0, 1, 0)
