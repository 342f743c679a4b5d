"""Real MPI jobs under `record`, and what their recordings hold. The programs are in tests/capture."""
import json
import shutil
import subprocess
from collections import Counter, defaultdict
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SOURCES = ROOT / "tests/capture"
MPIS = ["mpich", "openmpi"]
OPEN_MPI_ENVIRONMENT = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
                        "OMPI_MCA_rmaps_base_oversubscribe": "1", "OMPI_MCA_hwloc_base_binding_policy": "none",
                        "OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self,vader", "OMPI_MCA_mtl": "^ofi,psm,psm2"}


def need(*programs):
    for program in programs:
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")


def need_namespaces(*kinds):
    if subprocess.run(["unshare", *kinds, "true"], capture_output=True).returncode != 0:
        pytest.skip("this user cannot make namespaces")


def library_folders(mpi):
    """Debian's Fortran wrapper of Open MPI links whichever libmpi is the system's choice, unless it is told."""
    return [word for word in subprocess.getoutput(f"mpicc.{mpi} -show").split() if word.startswith("-L")]


def line_of(source, words):
    return next(number for number, line in enumerate((SOURCES / source).read_text().splitlines(), 1) if words in line)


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

    def rows(self, module, *words):
        return self.rankscape.rows(self.path, module, *words)

    def profile(self, *words):
        return {row["region"]: row for row in self.rows("profile", *words)}

    def waiting(self, region):
        """The ranks that wait for over 50 ms in it."""
        return {row["rank"] for row in self.rows("waits", "--filter", f"region={region}") if row["total_s"] > 0.05}

    def problems(self):
        return {name: count for name, count in self.info["problems"].items() if count}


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
