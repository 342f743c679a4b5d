"""What `record` captures of real MPI jobs. The programs are in tests/capture."""
import json
import subprocess
from collections import Counter, defaultdict

import pytest


class Recording:
    def __init__(self, rankscape, build, path):
        self.path = path
        self.info = rankscape.json("info", path)
        self.calls = {row["region"]: row["calls"] for row in rankscape.rows(path, "profile")
                      if row["group"] == "MPI" and row["calls"]}
        self.rankscape = rankscape
        self.printer = build / "tests/capture/print_events"

    def messages(self):
        return Counter((row["sender"], row["receiver"], row["tag"], row["bytes"])
                       for row in self.rankscape.rows(self.path, "messages"))

    def events(self):
        lines = subprocess.run([self.printer, self.path], check=True, capture_output=True).stdout.splitlines()
        return [json.loads(line) for line in lines]

    def problems(self):
        return {name: count for name, count in self.info["problems"].items() if count}


@pytest.fixture
def record(rankscape, build, tmp_path):
    def run(ranks, *program, options=(), status=0):
        if len(program) == 1:
            program = build / "tests/capture/scenarios", program[0]
        path = tmp_path / "run.rks"
        done = rankscape("record", "--yield", *options, "-o", path, "--", "mpiexec.mpich", "-n", ranks, *program,
                         status=status, cwd=tmp_path, timeout=60)
        recording = Recording(rankscape, build, path)
        recording.stderr = done.stderr
        return recording

    return run


def tagged(*messages):
    """In the scenarios a message is as long as its tag."""
    return Counter((sender, receiver, tag, tag) for sender, receiver, tag in messages)


def one_way(last_tag):
    return tagged(*((0, 1, tag) for tag in range(1, last_tag + 1)))


def check_requests_and_sizes(events):
    """Every request ends once, and each receive has the size of the send that it pairs with."""
    pending = set()
    sizes = {"send": defaultdict(list), "receive": defaultdict(list)}
    for event in events:
        kind, request = event["kind"], (event["location"], event["request"])
        if kind in ("send", "post", "collective") and event["request"] != -1:
            assert request not in pending
            pending.add(request)
        elif kind in ("receive", "complete", "cancel") and event["request"] != -1:
            pending.remove(request)
        if kind in sizes:
            ends = (event["rank"], event["peer"]) if kind == "send" else (event["peer"], event["rank"])
            sizes[kind][ends, event["communicator"], event["tag"]].append(event["bytes"])
    assert not pending
    assert sizes["send"] == sizes["receive"]


def check_sound(recording, messages):
    assert recording.info["complete"] and not recording.problems()
    assert recording.messages() == messages
    check_requests_and_sizes(recording.events())


@pytest.mark.parametrize("scenario, messages, calls", [
    ("send-modes", one_way(8), "Send Bsend Ssend Rsend Isend Ibsend Issend Irsend Irecv Waitall Barrier Buffer_detach"),
    ("exchanges", tagged((0, 1, 1), (1, 0, 2), (0, 1, 3), (1, 0, 3), (0, 1, 4)),
     "Sendrecv Sendrecv_replace Isend Irecv Waitall"),
    ("completions", one_way(16), "Isend Irecv Wait Waitall Waitany Waitsome Test Testall Testany Testsome"),
    ("persistent", tagged(*2 * [(0, 1, 1), (1, 0, 2)]),
     "Recv_init Ssend_init Start Startall Wait Waitall Request_free"),
    ("cancel", one_way(1), "Irecv Cancel Wait Barrier Isend Request_free Recv"),
    ("probes", one_way(4), "Send Recv Probe Iprobe Mprobe Improbe Mrecv Imrecv Wait"),
    ("failures", one_way(1), "Comm_dup Send Isend Recv Bcast"),
    ("profiling-names", one_way(1), "Send Recv"),
    ("forks", tagged((0, 1, 1), (1, 0, 2)), "Send Recv"),
])
def test_point_to_point(record, scenario, messages, calls):
    recording = record(2, scenario)
    check_sound(recording, messages)
    assert set(recording.calls) == {"MPI_" + name for name in f"Init Finalize {calls}".split()}


def test_probes_name_the_message_that_they_found(record):
    events = record(2, "probes").events()
    assert [(event["peer"], event["tag"]) for event in events if event["kind"] == "probe"] == [
        (0, 1), (0, 2), (0, 3), (0, 4)]


def test_threads_are_locations(record):
    recording = record(2, "threads")
    check_sound(recording, tagged(*50 * [(rank, 1 - rank, tag) for rank in (0, 1) for tag in (1, 2, 3)]))
    assert (recording.info["ranks"], recording.info["locations"]) == (2, 8)


def test_many_chunks_and_many_pending_requests(record):
    recording = record(2, "flood")
    assert recording.info["messages"] == 40000 and not recording.problems()
    assert recording.calls["MPI_Iprobe"] == 80000
    assert recording.path.stat().st_size < 6 * sum(recording.calls.values())


def test_collectives(record):
    recording = record(4, "collectives")
    check_sound(recording, Counter())
    assert recording.info["collectives"] == 34
    assert Counter(recording.calls.values()) == {4: 36, 4 * 17: 1}
    roots = Counter(event["peer"] for event in recording.events() if event["kind"] == "collective")
    assert roots == {2: 4 * 12, -1: 4 * 23}


def test_communicators_have_one_identity_each_and_world_ranks(record):
    recording = record(4, "communicators")
    check_sound(recording, tagged((0, 3, 1), (2, 0, 2), (3, 1, 2), (0, 3, 3), (3, 1, 4), (3, 1, 5), (3, 1, 6),
                                  (0, 1, 7), (2, 3, 7), (0, 3, 8), *((rank, rank, 9) for rank in range(4))))
    # Each communicator carried one message and one broadcast.
    assert len({event["communicator"] for event in recording.events() if event["kind"] == "send"}) == 14
    assert recording.info["collectives"] == 14


def test_intercommunicator(record):
    recording = record(4, "intercommunicator")
    check_sound(recording, tagged((0, 3, 1), (2, 0, 2), (1, 0, 3)))
    assert recording.calls["MPI_Bcast"] == 8


def test_mpi_that_is_loaded_late_and_privately(record, build):
    folder = build / "tests/capture"
    check_sound(record(2, folder / "late_loader", folder / "libscenarios.so", "send-modes"), one_way(8))


@pytest.mark.parametrize("clock", ["auto", "tsc", "monotonic"])
def test_every_clock_keeps_messages_in_order(record, clock):
    recording = record(2, "completions", options=["--clock", clock])
    assert not recording.problems()
    assert all(row["send_s"] <= row["receive_s"] for row in recording.rankscape.rows(recording.path, "messages"))


@pytest.mark.parametrize("scenario", ["killed", "aborted"])
def test_a_bad_end_loses_no_call(record, scenario):
    recording = record(2, scenario, status={"killed": 9, "aborted": 7}[scenario])
    assert recording.messages() == tagged(*100 * [(0, 1, 1), (1, 0, 2)])
    assert not recording.info["complete"] and recording.problems()["unfinished_ranks"] == 2
    assert ("MPI_Abort" in recording.calls) == (scenario == "aborted")


def test_the_program_runs_on_when_there_is_no_room(record):
    recording = record(2, "out-of-room")
    assert recording.problems()["lost_events"] == 2 and not recording.info["complete"]
    assert 0 < recording.calls["MPI_Iprobe"] < 400000
    assert "stopped early on 2 threads" in recording.stderr


def test_netpipe(record):
    recording = record(2, "NPmpich2", "-n", 100, "-u", 65536, "-p", 0)
    assert recording.calls == {"MPI_Init": 2, "MPI_Finalize": 2, "MPI_Send": 19432, "MPI_Recv": 19432,
                               "MPI_Barrier": 260}
    assert (recording.info["messages"], recording.info["collectives"]) == (19432, 130)
    assert recording.info["complete"] and not recording.problems()
