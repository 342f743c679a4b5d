"""Ranks whose clocks disagree: in a time namespace, under faketime, and on nodes that are namespaces."""
import shutil
import struct

import pytest
from pytest import approx

from recordings import MPIS, ROOT, need, need_namespaces

MONOTONIC = ["--clock", "monotonic"]


def second_rank_under(build, *wrapper, scenario="steady"):
    program = [build / "tests/capture/scenarios", scenario]
    return [*program, ":", "-n", 1, *wrapper, *program]


def check_aligned(recording):
    """From the recording's own correction, before any repair."""
    events = recording.events()
    clocks = recording.info["clocks"]
    for rank in (0, 1):
        sent = [event["time"] for event in events if event["kind"] == "send" and event["rank"] == rank]
        received = [event["time"] for event in events if event["kind"] == "receive" and event["rank"] != rank]
        assert min(end - start for start, end in zip(sent, received, strict=True)) > -2e9 * clocks["uncertainty_s"]
    assert (clocks["count"], clocks["measured"]) == (2, 1) and not recording.problems()
    assert recording.info["duration_s"] < 100 and recording.rows("causes", "--from", "init")[0]["rank"] == 1


def test_a_clock_1000_s_ahead(record, rankscape, build):
    need_namespaces("--time")
    recording = record(1, *second_rank_under(build, "unshare", "--time", "--monotonic", 1000), options=MONOTONIC)
    check_aligned(recording)
    assert recording.info["clocks"]["largest_offset_s"] == approx(1000, abs=0.05)
    assert "1 of 2 corrected for an offset" in rankscape("info", recording.path).stdout
    raw = rankscape.json("info", recording.path, "--no-clock-correction")
    assert raw["duration_s"] > 1000 and raw["problems"]["backward_messages"] == 200 and raw["clocks"]["measured"] == 0


def test_a_clock_that_drifts_by_1000_ppm(record, rankscape, build):
    need("faketime")
    recording = record(1, *second_rank_under(build, "faketime", "-f", "+0 x1.001"), options=MONOTONIC,
                       environment={"FAKETIME_DONT_FAKE_MONOTONIC": "0"})
    check_aligned(recording)
    clocks = recording.info["clocks"]
    # The faked monotonic clock counts from 1970.
    assert "an offset of over 36 years" in rankscape("info", recording.path).stdout
    # Two comparisons of a busy machine may be too vague to give a rate.
    if clocks["uncertainty_s"] < 1e-4:
        assert clocks["largest_drift"] == approx(1e-3, abs=2e-4)


def test_a_killed_run_is_aligned_by_its_first_comparison(record, build):
    need_namespaces("--time")
    line = second_rank_under(build, "unshare", "--time", "--monotonic", 1000, scenario="killed")
    recording = record(1, *line, options=MONOTONIC, status=9)
    assert recording.info["clocks"]["measured"] == 1 and recording.info["duration_s"] < 100
    assert recording.info["messages"] == 200


def test_a_rank_that_is_not_recorded_hangs_nobody(record, build):
    need_namespaces("--time")
    program = [build / "tests/capture/scenarios", "ignored-arguments"]
    recording = record(2, *program, ":", "-n", 1, "unshare", "--time", "--monotonic", 1000, *program,
                       ":", "-n", 1, "env", "-u", "LD_PRELOAD", *program, options=MONOTONIC)
    assert recording.problems()["missing_streams"] == 1 and "1 rank recorded nothing" in recording.stderr
    assert recording.info["clocks"]["measured"] == 0 and recording.info["duration_s"] < 100


REMOTE_SHELL = """#!/bin/sh
# Stands in for ssh: a node has a name and a clock of its own, and none of the caller's environment.
while [ "${1#-}" != "$1" ]; do shift; done
node=$1
shift
exec env -i PATH="$PATH" HOME="$HOME" unshare --uts --time --monotonic "${node##*.}000" \
    sh -c "hostname node-${node##*.}; $*"
"""


@pytest.mark.parametrize("mpi", MPIS)
def test_across_nodes(record, build, tmp_path, mpi):
    need_namespaces("--uts", "--time")
    shell = tmp_path / "remote-shell"
    shell.write_text(REMOTE_SHELL)
    shell.chmod(0o755)
    nodes = "127.0.0.2,127.0.0.3"
    launch = {
        "mpich": ["-launcher", "ssh", "-launcher-exec", shell, "-localhost", "127.0.0.1", "-hosts", nodes,
                  "-genv", "UCX_TLS", "tcp,self", "-genv", "UCX_NET_DEVICES", "lo", build / "tests/capture/scenarios"],
        "openmpi": ["--mca", "plm_rsh_agent", shell, "--mca", "plm_rsh_no_tree_spawn", 1, "--mca", "btl", "tcp,self",
                    "--mca", "btl_tcp_if_include", "lo", "--mca", "oob_tcp_if_include", "lo", "--host", nodes,
                    build / "tests/capture/scenarios-openmpi"]}
    recording = record(2, *launch[mpi], "steady", mpi=mpi, options=[*MONOTONIC, "--spool", tmp_path])
    check_aligned(recording)
    assert recording.rows("ranks", "--filter", "node=node-3")[0]["rank"] == 1


@pytest.mark.parametrize("years, clamped", [(30, 0), (40, 1)])
def test_a_clock_too_far_off_to_hold_is_counted(rankscape, tmp_path, years, clamped):
    """Rank 1 of a stored live recording gets a clock domain of its own, and another time of day."""
    domain_at, time_of_day_at = 56, 80
    stream = shutil.copytree(ROOT / "tests/log/version-1/live.rks", tmp_path / "run.rks") / "rank-1.0"
    content = bytearray(stream.read_bytes())
    content[domain_at] ^= 1
    time_of_day, = struct.unpack_from("<Q", content, time_of_day_at)
    struct.pack_into("<Q", content, time_of_day_at, time_of_day - years * 365 * 86400 * 10**9)
    stream.write_bytes(content)
    assert rankscape.json("info", stream.parent)["problems"].get("clamped_clocks", 0) == clamped
