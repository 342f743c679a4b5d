"""MPI calls that the program makes while MPI calls it back. The scenarios are in tests/capture/callbacks.c."""
from collections import Counter

import pytest

from recordings import MPIS, SOURCES, check_sound, library_folders, tagged

ATTRIBUTE_MESSAGES = tagged(*((0, 1, tag) for tag in (1, 2, 2, 3, 4)))
ATTRIBUTE_CALLS = {"MPI_Init": 2, "MPI_Finalize": 2, "MPI_Send": 5, "MPI_Recv": 5, "MPI_Comm_dup": 6,
                   "MPI_Comm_split": 2, "MPI_Comm_free": 8, "MPI_Barrier": 2}


def both_ways(*tags):
    return tagged(*((rank, 1 - rank, tag) for rank in (0, 1) for tag in tags))


def nestings(recording):
    """How often rank 0 makes each call within each other."""
    stack, found = [], Counter()
    for event in recording.events():
        if event["rank"] == 0 and event["region"].startswith("MPI_") and event["kind"] == "enter":
            found.update((outer, event["region"]) for outer in stack[-1:])
            stack.append(event["region"])
        elif event["rank"] == 0 and event["region"].startswith("MPI_") and event["kind"] == "leave":
            assert stack.pop() == event["region"]
    return found


@pytest.mark.parametrize("mpi", MPIS)
def test_calls_in_attribute_callbacks_nest_in_the_outer_call(record, mpi):
    recording = record(2, "attributes", mpi=mpi)
    check_sound(recording, ATTRIBUTE_MESSAGES)
    assert recording.calls == ATTRIBUTE_CALLS
    assert nestings(recording) == {
        ("MPI_Comm_dup", "MPI_Send"): 1, ("MPI_Comm_dup", "MPI_Comm_dup"): 1, ("MPI_Comm_free", "MPI_Send"): 2,
        ("MPI_Comm_free", "MPI_Comm_free"): 1,
        **{("MPI_Finalize", f"MPI_{inner}"): 1 for inner in ("Comm_split", "Send", "Comm_free", "Barrier")}}


def test_a_profile_counts_them(record):
    assert record(2, "attributes", options=["--profile"]).calls == ATTRIBUTE_CALLS


def test_they_nest_in_a_local_call_too(record):
    recording = record(2, "attributes", options=["--local-calls"])
    check_sound(recording, ATTRIBUTE_MESSAGES)
    assert nestings(recording)["MPI_Comm_delete_attr", "MPI_Send"] == 1


def test_what_another_tool_passes_on_is_recorded_once(record, build):
    script = f'LD_PRELOAD="$LD_PRELOAD:{build}/tests/capture/libother_tool.so" exec "$0" attributes'
    recording = record(2, "sh", "-c", script, build / "tests/capture/scenarios")
    check_sound(recording, ATTRIBUTE_MESSAGES)
    assert recording.stdout == 5 * "sent\n" and recording.calls == ATTRIBUTE_CALLS


@pytest.mark.parametrize("mpi", MPIS)
def test_an_error_handler_s_messages_count_and_the_failed_one_does_not(record, mpi):
    recording = record(2, "handlers", mpi=mpi)
    assert recording.messages() == both_ways(1, 1, 2) and not recording.problems()
    assert nestings(recording) == {("MPI_Send", "MPI_Sendrecv_replace"): 1, ("MPI_Recv", "MPI_Sendrecv_replace"): 1}


@pytest.mark.parametrize("mpi", MPIS)
def test_a_generalized_request_s_callback_leaves_the_outer_requests_alone(record, mpi):
    recording = record(2, "generalized", mpi=mpi)
    check_sound(recording, both_ways(1, 2, 2))
    assert recording.calls["MPI_Test"] == 200 and nestings(recording)["MPI_Test", "MPI_Waitall"] == 1


@pytest.mark.parametrize("mpi", MPIS)
def test_a_callback_in_fortran(record, make, mpi):
    program = make("callback", f"mpif90.{mpi}", "-w", *library_folders(mpi), SOURCES / "callback.f90")
    recording = record(2, program, mpi=mpi)
    check_sound(recording, both_ways(4))
    assert nestings(recording) == {("MPI_Comm_free", "MPI_Sendrecv_replace"): 1}
