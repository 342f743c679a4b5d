"""What `record` captures of each family of MPI's functions."""
import re
import subprocess
from collections import Counter

import pytest

from recordings import MPIS, ROOT, check_sound, need, one_way, tagged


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
@pytest.mark.parametrize("mpi", MPIS)
def test_point_to_point(record, scenario, messages, calls, mpi):
    recording = record(2, scenario, mpi=mpi)
    check_sound(recording, messages)
    assert set(recording.calls) == {"MPI_" + name for name in f"Init Finalize {calls}".split()}


def test_probes_name_the_message_that_they_found(record):
    events = record(2, "probes").events()
    assert [(event["peer"], event["tag"]) for event in events if event["kind"] == "probe"] == [
        (0, 1), (0, 2), (0, 3), (0, 4)]


@pytest.mark.parametrize("mpi", MPIS)
def test_threads_are_locations(record, mpi):
    recording = record(2, "threads", mpi=mpi)
    check_sound(recording, tagged(*50 * [(rank, 1 - rank, tag) for rank in (0, 1) for tag in (1, 2, 3)]))
    assert (recording.info["ranks"], recording.info["locations"]) == (2, 8)


def test_many_chunks_and_many_pending_requests(record):
    recording = record(2, "flood")
    assert recording.info["messages"] == 40000 and not recording.problems()
    assert recording.calls["MPI_Iprobe"] == 80000
    assert recording.path.stat().st_size < 6 * sum(recording.calls.values())


@pytest.mark.parametrize("mpi", MPIS)
def test_collectives(record, mpi):
    recording = record(4, "collectives", mpi=mpi)
    check_sound(recording, Counter())
    assert recording.info["collectives"] == 34
    assert Counter(recording.calls.values()) == {4: 36, 4 * 17: 1}
    roots = Counter(event["peer"] for event in recording.events() if event["kind"] == "collective")
    assert roots == {2: 4 * 12, -1: 4 * 22}


@pytest.mark.parametrize("mpi", MPIS)
def test_communicators_have_one_identity_each_and_world_ranks(record, mpi):
    recording = record(4, "communicators", mpi=mpi)
    check_sound(recording, tagged((0, 3, 1), (2, 0, 2), (3, 1, 2), (0, 3, 3), (3, 1, 4), (3, 1, 5), (3, 1, 6),
                                  (0, 1, 7), (2, 3, 7), (0, 3, 8), *((rank, rank, 9) for rank in range(4))))
    # Each communicator carried one message and one broadcast, and the grid a neighbourhood collective.
    assert len({event["communicator"] for event in recording.events() if event["kind"] == "send"}) == 14
    assert recording.info["collectives"] == 15


@pytest.mark.parametrize("mpi", MPIS)
def test_a_communicator_keeps_the_name_that_the_program_gave_it(record, rankscape, tmp_path, mpi):
    recorded = record(4, "communicators", mpi=mpi).path
    rankscape("convert", recorded, "-o", tmp_path / "copy.rks", "--format", "rks")
    for trace in recorded, tmp_path / "copy.rks":
        members = {row["communicator"]: row["ranks"] for row in rankscape.rows(trace, "communicators")}
        assert (members["even"], members["odd <ranks>"], members["MPI_COMM_WORLD"]) == ([0, 2], [1, 3], [0, 1, 2, 3])
        assert [row["tag"] for row in rankscape.rows(trace, "messages", "--filter", "communicator=even")] == [2]


@pytest.mark.parametrize("mpi", MPIS)
def test_intercommunicator(record, mpi):
    recording = record(4, "intercommunicator", mpi=mpi)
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


def test_every_function_of_the_header_is_recorded_or_known_to_be_local(build):
    """Left over are the tool interface, conversions between languages, and what may be asked before MPI begins."""
    header = subprocess.run(["mpicc.mpich", "-E", "-x", "c", "-"], input="#include <mpi.h>", text=True,
                            capture_output=True, check=True).stdout
    declared = set(re.findall(r"\b(?:int|double) (MPI_[A-Z][a-z]\w*) ?\(", header))
    exported = subprocess.run(["nm", "-D", "--defined-only", *build.glob("capture/librankscape-*.so")], text=True,
                              capture_output=True, check=True).stdout.split()
    left = {name for name in declared - set(exported) if not re.search("2[cf]|f082", name)}
    assert len(declared) > 500 and left == {"MPI_Initialized", "MPI_Finalized"}
    local = re.findall(r"X\((\w+)\)", (ROOT / "trace/mpi/local.h").read_text())
    assert not [name for name in local if re.search("send|recv|^I?[Bb]cast|^Wait|(read|write)|^Win_(fence|lock)", name)
                and "thread" not in name]


def test_local_calls_are_recorded_on_request(record):
    recording = record(2, "profiling-names", options=["--local-calls"])
    assert recording.calls["MPI_Comm_rank"] == 2 and "MPI_Type_size_x" not in recording.calls
    assert ("MPI_Comm_rank", "main") in {(row["region"], row["function"]) for row in recording.rows("sites")}


@pytest.mark.parametrize("scenario, messages, collectives", [
    ("large-counts", one_way(2), 2),
    ("started-exchanges", tagged((0, 1, 1), (1, 0, 2), (0, 1, 3), (1, 0, 3)), 0),
    ("persistent-collectives", Counter(), 6),
    ("sessions", one_way(1), 1),
])
def test_what_mpi_4_added(record, scenario, messages, collectives):
    recording = record(2, scenario)
    check_sound(recording, messages)
    assert recording.info["collectives"] == collectives
    given = Counter(event["bytes"] for event in recording.events() if event["kind"] == "collective")
    assert given == {"large-counts": {8: 1, 12: 1, 0: 2}, "persistent-collectives": {4: 6, 8: 3, 0: 3}}.get(
        scenario, dict.fromkeys(given, given[0]))


def test_a_partitioned_message_leaves_with_its_last_partition(record):
    recording = record(2, "partitioned")
    check_sound(recording, tagged(*2 * [(0, 1, 12)]))
    assert recording.waiting("MPI_Wait") == {1}


def sent_by_function(recording):
    return {row["region"]: row["bytes"] for row in recording.rows("collectives")}


@pytest.mark.parametrize("mpi", MPIS)
def test_no_argument_that_is_ignored_is_touched(record, mpi):
    assert sent_by_function(record(4, "ignored-arguments", mpi=mpi)) == {
        "MPI_Scatterv": 16, "MPI_Gatherv": 12, "MPI_Scatter": 32, "MPI_Allgather": 48, "MPI_Allgatherv": 16,
        "MPI_Alltoallv": 64, "MPI_Alltoallw": 64}


@pytest.mark.parametrize("mpi", MPIS)
def test_a_neighbourhood_collective_waits_for_its_in_neighbours(record, mpi):
    recording = record(4, "neighbours", mpi=mpi)
    assert recording.waiting("MPI_Neighbor_alltoall") == {2} and recording.waiting("MPI_Neighbor_allgather") == {0}
    assert sent_by_function(recording)["MPI_Neighbor_alltoall"] == 6 * 4 and not recording.problems()


def test_a_broadcast_between_groups_holds_up_only_the_other_group(record):
    recording = record(4, "rooted-between-groups")
    assert recording.waiting("MPI_Bcast") == {2, 3} and sent_by_function(recording) == {"MPI_Bcast": 4}


def accesses_of(recording, rank):
    return {(row["region"], row["kind"], row["target"], row["calls"], row["bytes"])
            for row in recording.rows("accesses", "--ranks", rank)}


@pytest.mark.parametrize("mpi", MPIS)
def test_one_sided_calls_have_their_target_and_size(record, mpi):
    recording = record(2, "one-sided", mpi=mpi)
    for rank in (0, 1):
        assert accesses_of(recording, rank) == {
            ("MPI_Put", "put", 1 - rank, 1, 32), ("MPI_Rget", "get", 1 - rank, 1, 16),
            ("MPI_Fetch_and_op", "accumulate", 1 - rank, 1, 8), ("MPI_Get_accumulate", "get", 1 - rank, 1, 8),
            ("MPI_Fetch_and_op", "get", 1 - rank, 1, 8)}
    assert recording.waiting("MPI_Win_fence") == {0} and not recording.problems()


@pytest.mark.parametrize("mpi", MPIS)
def test_file_calls_have_their_size_unless_they_fail(record, mpi):
    recording = record(2, "files", mpi=mpi)
    assert accesses_of(recording, 1) == {("MPI_File_write_at_all", "write", None, 1, 100),
                                         ("MPI_File_iread_at", "read", None, 1, 8),
                                         ("MPI_File_read_at", "read", None, 1, 30),
                                         ("MPI_File_read", "read", None, 1, 12),
                                         ("MPI_File_read_at_all_begin", "read", None, 1, 10)}
    assert recording.calls["MPI_File_open"] == 4 and recording.info["collectives"] == 2 and not recording.problems()


def test_python(record):
    need("/usr/bin/python3")
    if subprocess.run(["/usr/bin/python3", "-c", "import mpi4py"], capture_output=True).returncode != 0:
        pytest.skip("mpi4py is not installed")
    recording = record(2, "/usr/bin/python3", "-m", "mpi4py.bench", "ringtest", "-l", 50, mpi="openmpi")
    assert recording.info["messages"] == 100 and not recording.problems()
