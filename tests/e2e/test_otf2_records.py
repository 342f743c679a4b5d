"""The rarer records of OTF2, from tests/tools/records_otf2.c, which says what each scenario holds."""
import subprocess

import pytest


class Archive:
    def __init__(self, rankscape, path):
        self.rankscape, self.path = rankscape, path
        self.info = rankscape.json("info", path)

    def rows(self, module, columns, *words):
        return {tuple(row[column] for column in columns.split())
                for row in self.rankscape.rows(self.path, module, *words)}

    def visits(self, rank):
        return {region: (calls, round(calls * mean, 6))
                for region, calls, mean in self.rows("profile", "region calls mean_s", "--ranks", rank) if calls}


@pytest.fixture
def archive(rankscape, build, tmp_path):
    def write(scenario):
        subprocess.run([build / "tests/records_otf2", tmp_path / scenario, scenario], check=True)
        return Archive(rankscape, tmp_path / scenario)

    return write


def test_calling_contexts_become_visits(archive):
    trace = archive("contexts")
    assert trace.visits(0) == {"main": (1, 10), "solve": (1, 6), "kernel": (2, 4)}
    assert trace.visits(1) == {"main": (1, 10), "solve": (1, 5), "MPI_Send": (2, 3)}
    assert trace.visits(2) == {} and trace.info["problems"] == {"undefined_references": 1}


def test_a_task_that_yields_is_left_and_one_that_waits_for_its_child_is_not(archive):
    trace = archive("tasks")
    assert trace.visits(0) == {"barrier": (1, 10), "task": (1, 7), "taskwait": (1, 5), "kernel": (1, 2)}
    for rank in (1, 2):
        assert trace.visits(rank) == {"barrier": (1, 10), "task": (2, 4), "taskwait": (2, 2), "kernel": (1, 2)}
    assert not trace.info["problems"]


def test_windows_give_accesses_and_collectives(archive):
    trace = archive("windows")
    assert trace.rows("accesses", "rank region kind target calls bytes") == {
        (0, "MPI_Put", "put", 2, 1, 32), (0, "MPI_Get", "get", 1, 1, 16),
        (0, "MPI_Accumulate", "accumulate", 2, 1, 8), (1, "kernel", "put", 1, 1, 64)}
    assert trace.rows("collectives", "region communicator kind collectives") == {
        ("MPI_Win_fence", "reversed", "all-to-all", 1), ("MPI_Win_fence", "reversed", "barrier", 1)}
    assert trace.rows("waits", "rank collective_s") == {(0, 3), (1, 3), (2, 0)}
    assert not trace.info["problems"]


def test_file_operations_count_what_they_moved(archive):
    assert archive("files").rows("accesses", "region kind target calls bytes", "--ranks", 1) == {
        ("pread", "read", None, 1, 60), ("pwrite", "write", None, 1, 100), ("aio_read", "read", None, 1, 7)}


def test_nonblocking_collectives_and_intercommunicators(archive):
    trace = archive("communication")
    assert trace.rows("messages", "sender receiver tag bytes") == {(0, 2, 4, 40)}
    assert trace.rows("collectives", "region communicator collectives bytes") == {
        ("MPI_Iallreduce", "world", 1, 24), ("MPI_Bcast", "bridge", 1, 16)}
    assert trace.rows("waits", "rank collective_s") == {(0, 4), (1, 4 + 2), (2, 2)}
    assert not trace.info["problems"]


def test_a_device_without_a_creator_joins_the_process_on_its_node(archive):
    trace = archive("device")
    assert (trace.info["ranks"], trace.info["locations"]) == (3, 4)
    assert trace.visits(2)["ncclDevKernel_AllReduce"] == (1, 3)
    assert ("ncclDevKernel_AllReduce", "NCCL") in trace.rows("profile", "region group")


def test_only_our_exports_have_facts_and_overhead(archive):
    for scenario, ours in (("device", False), ("exported", True)):
        trace = archive(scenario)
        assert trace.info["simulated"] == ours
        assert trace.rows("ranks", "useful_s", "--ranks", 0) == {(6 if ours else 10,)}
