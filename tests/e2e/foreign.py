"""One small run with known answers, written in each foreign format. As a program, it writes them all to a folder.

Three ranks compute, send to the next, receive from the one before and meet at a barrier. Rank 1 computes longest.
Times are microseconds.
"""
import json
import struct
import sys
from collections import namedtuple
from pathlib import Path

# Other tools' traces, as FORMAT/NAME/ with an expected.json each. They are no part of the project, and the tests that
# need them are skipped without them.
REAL_TRACES = Path(__file__).resolve().parents[3] / "shared/traces"

Visit = namedtuple("Visit", "rank name start end")
Message = namedtuple("Message", "sender receiver sent received tag size")

RANKS, ROUNDS, ROUND, TAG = 3, 4, 1000, 7
WORK = 100, 600, 200
SEND, RECEIVE, BARRIER = "MPI_Send", "MPI_Recv", "MPI_Barrier"
DURATION = ROUNDS * ROUND


def _run():
    visits, messages = [], []
    for start in range(0, DURATION, ROUND):
        for rank, work in enumerate(WORK):
            arrival = start + max(work + 20, WORK[rank - 1] + 30)
            visits += [Visit(rank, "compute", start, start + work), Visit(rank, SEND, start + work, start + work + 10),
                       Visit(rank, RECEIVE, start + work + 10, arrival), Visit(rank, BARRIER, arrival, start + ROUND)]
            messages.append(Message((rank - 1) % RANKS, rank, start + WORK[rank - 1], arrival, TAG, 100 * (rank + 1)))
    return visits, messages


VISITS, MESSAGES = _run()
BYTES = sum(message.size for message in MESSAGES)
LATE_SENDER = [ROUNDS * max(WORK[rank - 1] - WORK[rank] - 10, 0) for rank in range(RANKS)]
_ARRIVALS = [visit.start for visit in VISITS if visit.name == BARRIER][:RANKS]
AT_BARRIERS = [ROUNDS * (max(_ARRIVALS) - arrival) for arrival in _ARRIVALS]


def steps():
    """(time, rank, "enter", "leave", "send" or "receive", the visit or message), in order of time."""
    found = []
    for visit in VISITS:
        found.append((visit.start, visit.rank, "enter", visit))
        found += [(m.sent, visit.rank, "send", m) for m in MESSAGES
                  if visit.name == SEND and (m.sender, m.sent) == (visit.rank, visit.start)]
        found += [(m.received, visit.rank, "receive", m) for m in MESSAGES
                  if visit.name == RECEIVE and (m.receiver, m.received) == (visit.rank, visit.end)]
        found.append((visit.end, visit.rank, "leave", visit))
    return sorted(found, key=lambda step: step[0])


def peer_of(kind, message):
    return message.receiver if kind == "send" else message.sender


def names(user):
    return {"compute": user, SEND: SEND, RECEIVE: RECEIVE, BARRIER: BARRIER}


def old_names(user):
    return {"compute": user, SEND: "SEND", RECEIVE: "RECV", BARRIER: "BARRIER"}


NUMBERS = {name: number for number, name in enumerate(names(""))}


def text(lines):
    return "".join(line + "\n" for line in lines).encode(errors="surrogateescape")


def field(name, size):
    return name.encode(errors="surrogateescape")[:size - 1].ljust(size, b"\0")


def alog(user="compute"):
    lines = ["-1 0 0 0 0 0 a test", f"-2 0 0 {len(steps())} 0 0", f"-3 0 0 {RANKS} 0 0", "-11 0 0 0 0 1500"]
    lines += [f"-13 0 {2 * NUMBERS[key] + 1} {2 * NUMBERS[key] + 2} 0 0 red:gray {name}"
              for key, name in old_names(user).items()]
    for time, rank, kind, thing in steps():
        cycle, time = divmod(time, 1500)
        if kind in ("enter", "leave"):
            lines.append(f"{2 * NUMBERS[thing.name] + 1 + (kind == 'leave')} {rank} 0 0 {cycle} {time}")
        else:
            lines.append(f"{-101 if kind == 'send' else -102} {rank} 0 {peer_of(kind, thing)} {cycle} {time} "
                         f"{thing.tag} {thing.size}")
    return {"run.alog": text(lines)}


def blocks(records, size, end_of_block, end_of_log):
    whole, block = b"", b""
    for record in records:
        if len(block) + len(record) + len(end_of_block) > size:
            whole, block = whole + (block + end_of_block).ljust(size, b"\0"), b""
        block += record
    return whole + (block + end_of_log).ljust(size, b"\0")


def clog(user="compute"):
    def record(time, kind, rank, body=b""):
        return struct.pack(">diii4x", time / 1e6, kind, 3 + len(body) // 8, rank) + body

    records = []
    for time, rank, kind, thing in steps():
        if kind in ("enter", "leave"):
            body = struct.pack(">ii8x16x", 2 * NUMBERS[thing.name] + 1 + (kind == "leave"), 0)
        else:
            body = struct.pack(">ii8x", -101 if kind == "send" else -102, peer_of(kind, thing))
            body += field(f"{thing.tag} {thing.size}", 16)
        records.append(record(time, 1, rank, body))
    for key, name in old_names(user).items():
        number = NUMBERS[key]
        records.append(record(0, 6, 0, struct.pack(">iii4x24x", number, 2 * number + 1, 2 * number + 2) + field(name,
                                                                                                                16)))
    return {"run.clog": blocks(records, 1024, record(0, -1, 0), record(0, -2, 0))}


def clog2(user="compute"):
    """Everything happens on a communicator that has the ranks in reverse."""
    def record(time, kind, rank=0, body=b"", communicator=5):
        return struct.pack(">diiii", time / 1e6, communicator, RANKS - 1 - rank, 0, kind) + body

    records = [record(0, 9, 0, struct.pack(">iiii32x", kind, communicator, place, rank), 0)
               for rank in range(RANKS) for kind, communicator, place in ((0, 0, rank), (100, 5, RANKS - 1 - rank))]
    for time, rank, kind, thing in steps():
        if kind in ("enter", "leave"):
            records.append(record(time, 5, rank, struct.pack(">i4x", 2 * NUMBERS[thing.name] + (kind == "leave"))))
        else:
            records.append(record(time, 7, rank, struct.pack(">iiiii4x", -101 if kind == "send" else -102, 5,
                                                             RANKS - 1 - peer_of(kind, thing), thing.tag, thing.size)))
    for key, name in names(user).items():
        number = NUMBERS[key]
        records.append(record(0, 2, 0, struct.pack(">iii4x24x", number, 2 * number, 2 * number + 1) + field(name, 32)
                              + bytes(40)))
    preamble = b"CLOG-02.44\0is_big_endian=\0TRUE \0is_finalzed=\0TRUE \0block_size=\x002048\0".ljust(1024, b"\0")
    return {"run.clog2": preamble + blocks(records, 2048, record(0, 1), record(1e14, 0))}


def slog1(user="compute"):
    """It has no sizes. Computing comes in two pieces, and the first message as a backward arrow."""
    def record(kind, number, piece, start, end, *ranks):
        body = struct.pack(">HHBdd", kind, number, piece, start / 1e6, (end - start) / 1e6)
        body += b"".join(struct.pack(">HBI", 0, 0, 10 + rank) for rank in ranks) + bytes(4)
        return struct.pack(">H", len(body) + 2) + body

    kinds = [(NUMBERS[key], piece, name) for key, name in old_names(user).items() for piece in (1, 2, 3)]
    kinds += [(10001, 3, "forward arrow"), (10002, 3, "Backward Arrow")]
    profile = struct.pack(">I", len(kinds)) + b"".join(
        b"".join(field(str(part), 35) for part in (number, piece, "state", name, "red", 0)) + b"\n"
        for number, piece, name in kinds)
    threads = struct.pack(">I", RANKS) + b"".join(struct.pack(">HIIII", 0, 10 + rank, 0, 0,
                                                              rank) for rank in range(RANKS))
    definitions = struct.pack(">I", len(kinds)) + b"".join(struct.pack(">HBHH", n, piece, 0, 0) for n, piece,
                                                           _ in kinds)
    records = []
    for rank, name, start, end in VISITS:
        pieces = [(1, start, start + 20), (2, start + 50, end)] if name == "compute" else [(3, start, end)]
        records += [record(64, NUMBERS[name], piece, first, last, rank) for piece, first, last in pieces]
    first = MESSAGES[0]
    records.append(record(192, 10002, 3, first.received, first.sent, first.receiver, first.sender))
    records += [record(192, 10001, 3, m.sent, m.received, m.sender, m.receiver) for m in MESSAGES[1:]]
    frame = struct.pack(">II24x", sum(map(len, records)), len(records)) + b"".join(records)
    offsets = [74, 74 + len(profile), 74 + len(profile + threads), 74 + len(profile + threads + definitions)]
    directory = struct.pack(">QQIQdd", 0, 0, 1, offsets[3] + 44, 0, DURATION / 1e6)
    header = struct.pack(">IIIIIHHHQQQQQQ", 0, 9, len(frame), 0, 1, 0, 1, 0, 0, 0, *offsets)
    return {"run.slog": header + profile + threads + definitions + directory + frame}


def slog2(user="compute"):
    """Its lines are numbered from 100, and a map gives their ranks."""
    def string(name):
        name = name.encode(errors="surrogateescape")
        return struct.pack(">h", len(name)) + name

    def primitive(category, info, *vertices):
        return struct.pack(">Bih", 0, category, len(info)) + info + struct.pack(">h", len(vertices)) + b"".join(
            struct.pack(">di", time / 1e6, 100 + rank) for time, rank in vertices)

    def category(number, name, shape, labels=()):
        return (struct.pack(">i", number) + string(name) + struct.pack(">iIBBh", shape, 0, 1, 1, len(labels))
                + b"".join(map(string, labels)) + struct.pack(">h", len(labels)) + b"d" * len(labels)
                + struct.pack(">hffq", 0, 0, 0, 0))

    arrows = [primitive(9, struct.pack(">ii", m.tag, m.size), (m.sent, m.sender), (m.received, m.receiver))
              for m in MESSAGES]
    states = [primitive(NUMBERS[v.name], b"", (v.start, v.rank), (v.end, v.rank)) for v in reversed(VISITS)]
    lists = b"".join(struct.pack(">i", len(part)) + b"".join(part) for part in (arrows, states))
    node = struct.pack(">ddhiqi", 0, DURATION / 1e6, 0, 0, 108, 34 + len(lists)) + lists
    categories = struct.pack(">i", 5) + b"".join(category(NUMBERS[key], name, 1) for key,
                                                 name in old_names(user).items())
    categories += category(9, "message", 2, ["msg_tag=", ", msg_size="])
    maps = (struct.pack(">i", 1) + string("Process View") + struct.pack(">i", 1) + string("world_rank")
            + struct.pack(">i", RANKS) + b"".join(struct.pack(">ii", 100 + rank,
                                                              rank) for rank in range(RANKS)) + bytes(2))
    directory = struct.pack(">ihiddqi", 1, 0, 0, 0, DURATION / 1e6, 108, len(node))
    at = 108 + len(node)
    pointers = [(at, len(categories)), (0, 0), (at + len(categories), len(maps)), (108, len(node)),
                (at + len(categories + maps), len(directory)), (0, 0), (0, 0)]
    header = string("SLOG 2.0.6") + struct.pack(">hihi", 2, 65536, 0, len(node))
    header += b"".join(struct.pack(">qi", *pointer) for pointer in pointers)
    return {"run.slog2": header + node + categories + maps + directory}


def paraver(user="compute"):
    calls = {"compute": (60000019, 1, 1), SEND: (50000001, 1, 4), RECEIVE: (50000001, 2, 3), BARRIER: (50000002, 8, 5)}
    lines = [f"#Paraver (01/02/2020 at 10:30):{DURATION * 1000}_ns:1({RANKS}):1:{RANKS}({','.join(['1:1'] * RANKS)}),1",
             "c:1:1:3:1:2:3"]
    for time, rank, kind, thing in steps():
        where = f"{rank + 1}:1:{rank + 1}:1:{time * 1000}"
        if kind == "enter":
            event, value, state = calls[thing.name]
            lines += [f"1:{where}:{thing.end * 1000}:{state}",
                      f"2:{where}:{event}:{value}" + (":50100004:1" if thing.name == BARRIER else "")]
        elif kind == "leave":
            lines.append(f"2:{where}:{calls[thing.name][0]}:0:42000050:{thing.end - thing.start}")
        elif kind == "send":
            posted = next(v.start for v in VISITS if (v.rank, v.name, v.end) == (thing.receiver, RECEIVE,
                                                                                 thing.received))
            lines.append(f"3:{where}:{time * 1000}:0:1:{thing.receiver + 1}:1:{posted * 1000}:{thing.received * 1000}:"
                         f"{thing.size}:{thing.tag}")
    settings = ["STATES", "1 Running", "3 Waiting a message", "4 Blocking Send", "5 Synchronization", "",
                "EVENT_TYPE", "9 50000001 MPI Point-to-point", "VALUES", "1 MPI_Send", "2 MPI_Recv",
                "0 Outside MPI", "",
                "EVENT_TYPE", "9 50000002 MPI Collective Comm", "VALUES", "8 MPI_Barrier", "",
                "EVENT_TYPE", "7 42000050 PAPI_TOT_INS [Instr completed]", "",
                "EVENT_TYPE", "0 60000019 User function", "VALUES", "0 End", f"1 {user}"]
    return {"run.prv": text(lines), "run.pcf": text(settings), "run.row": text(["LEVEL NODE SIZE 1", "north"])}


PAJE_HEADER = [line for kind, number, fields in [
    ("DefineContainerType", 0, "Alias Type Name"), ("DefineStateType", 1, "Alias Type Name"),
    ("DefineLinkType", 2, "Alias Type StartContainerType EndContainerType Name"),
    ("DefineEntityValue", 3, "Alias Type Name"), ("CreateContainer", 4, "Time Alias Type Container Name"),
    ("DestroyContainer", 5, "Time Type Name"), ("PushState", 6, "Time Type Container Value"),
    ("PopState", 7, "Time Type Container"), ("StartLink", 8, "Time Type Container Value StartContainer Key Size"),
    ("EndLink", 9, "Time Type Container Value EndContainer Key"), ("SetState", 10, "Time Type Container Value"),
] for line in [f"%EventDef Paje{kind} {number}",
               *(f"%  {name} {'date' if name == 'Time' else 'string'}" for name in fields.split()), "%EndEventDef"]]


def paje(user="compute"):
    lines = [*PAJE_HEADER, "0 R 0 MPI", "1 S R MPI_STATE", "2 L 0 R R MPI_LINK"]
    lines += [f'3 v{NUMBERS[key]} S "{"P" * key.startswith("MPI")}{name}"' for key, name in names(user).items()]
    lines += [f'4 0 r{rank} R 0 "rank-{rank}"' for rank in reversed(range(RANKS))]
    for time, rank, kind, thing in steps():
        lines.append({"enter": lambda: f"6 {time / 1e6:.6f} S r{rank} v{NUMBERS[thing.name]}",
                      "leave": lambda: f"7 {time / 1e6:.6e} S r{rank}",
                      "send": lambda: f'8 {time / 1e6:.6f} L 0 PTP r{rank} "{rank}  {thing.sent}" {thing.size}',
                      "receive": lambda: f'9 {time / 1e6:.6f} L 0 PTP r{rank} "{thing.sender}  {thing.sent}"'}[kind]())
    return {"run.paje": text(lines + [f"5 {DURATION / 1e6} R r{rank}" for rank in range(RANKS)])}


def chrome_events(user="compute"):
    """Its times are those of the day, where a double has no room for nanoseconds."""
    epoch = 1700000000000000
    events = [{"ph": "M", "name": "process_name", "pid": rank,
               "args": {"name": f"rank {rank}"}} for rank in range(RANKS)]
    for time, rank, kind, thing in steps():
        common = {"pid": rank, "tid": "0", "ts": epoch + time}
        if kind == "enter" and thing.name != "compute":
            events.append({"ph": "X", "name": thing.name, "dur": thing.end - thing.start, **common})
        elif kind in ("enter", "leave") and thing.name == "compute":
            events.append({"ph": "B", "name": user, **common} if kind == "enter" else {"ph": "E", **common})
        elif kind in ("send", "receive"):
            events.append({"ph": "s" if kind == "send" else "f", "cat": "message", "id": MESSAGES.index(thing),
                           "args": {"bytes": thing.size, "tag": thing.tag}, **common})
    return events


def chrome(user="compute"):
    events = ",\n".join(json.dumps(event, ensure_ascii=False) for event in chrome_events(user))
    return {"run.json": text(['{"traceEvents": [', events, "]}"])}


def sddf(user="compute"):
    """With the names of Pablo's instrumentation and of Dimemas."""
    where = 'double "Seconds"; int "Processor Number";'
    lines = ["SDDFA", "/*", ' * "run date" "today"', " */ ;;",
             f'#1: // "description" "a routine begins"\n"Procedure Entry" {{ {where} char "Name"[]; }};;',
             f'#2: "Procedure Exit" {{ {where} char "Name"[]; int "unused"[]; }};;',
             '#3: "NX send" { // "units" "seconds"\n double "time stamp"; int "node"; int "msg type"; '
             'int "msg length"; '
             'int "dest node"; };;',
             '#4: "NX recv" { // "units" "seconds"\n double "time stamp"; int "node"; int "msg type"; '
             'int "msg length"; '
             'int "source node"; };;']
    for time, rank, kind, thing in steps():
        if kind in ("enter", "leave"):
            start = f'{time / 1e6}, {rank}, [40] {{ "{names(user)[thing.name]}" }}'
            lines.append(f'"Procedure Entry" {{ {start} }};;' if kind == "enter"
                         else f'"Procedure Exit" {{ {start}, [2] {{ 1, 2, }} }};;')
        else:
            lines.append(f'"NX {"send" if kind == "send" else "recv"}" {{ {time / 1e6}, {rank}, {thing.tag}, '
                         f'{thing.size}, {peer_of(kind, thing)} }};;')
    return {"run.sddf": text(lines)}


FORMATS = {write.__name__: write for write in (alog, clog, clog2, slog1, slog2, paraver, paje, chrome, sddf)}
TEXT_FORMATS = "alog", "paraver", "paje", "chrome", "sddf"


def write(folder, files):
    """Returns the path of the first file."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (Path(folder) / name).write_bytes(content)
    return Path(folder) / next(iter(files))


if __name__ == "__main__":
    for format_name, make in FORMATS.items():
        write(Path(sys.argv[1]) / format_name, make())
