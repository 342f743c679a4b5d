"""Traces that EZTrace and SimGrid make of tests/tools/known_pattern.c, and Paje files in the styles of other tools."""
import subprocess
from collections import Counter

import pytest

from recordings import ROOT, need

SOURCE = ROOT / "tests/tools/known_pattern.c"
RANKS = 4
CALLS = {"MPI_Send": 1, "MPI_Recv": 1, "MPI_Barrier": 4, "MPI_Irecv": 12, "MPI_Isend": 12, "MPI_Waitall": 8,
         "MPI_Wait": 8, "MPI_Sendrecv": 4, "MPI_Allreduce": 4}
LATE = [(3, 0, 1, 100)]
RING = [(rank, (rank + 1) % RANKS, 2, 200) for rank in range(RANKS)] * 3
SHIFT = [(rank, (rank - 1) % RANKS, 3, 400) for rank in range(RANKS)]

PLATFORM = """<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1"><zone id="site" routing="Full">
  <host id="alpha" speed="1Gf" core="2"/><host id="beta" speed="1Gf" core="2"/>
  <link id="wire" bandwidth="1GBps" latency="10us"/>
  <route src="alpha" dst="beta"><link_ctn id="wire"/></route>
</zone></platform>
"""


def run(folder, *words):
    return subprocess.run(["timeout", "60", *map(str, words)], cwd=folder, check=True, capture_output=True,
                          text=True).stdout


def calls_of(rankscape, trace):
    return {row["region"].removeprefix("P"): row["calls"] for row in rankscape.rows(trace, "profile")
            if row["group"] == "MPI" and row["calls"]}


def messages_of(rankscape, trace):
    return Counter((row["sender"], row["receiver"], row["tag"], row["bytes"] or 0)
                   for row in rankscape.rows(trace, "messages"))


def late_senders(rankscape, trace, *words):
    return [row["late_sender_s"] for row in rankscape.rows(trace, "waits", *words)]


def check_run(rankscape, trace):
    collectives = {row["region"].removeprefix("P"): row["collectives"] for row in rankscape.rows(trace, "collectives")}
    assert collectives == {"MPI_Barrier": 1, "MPI_Allreduce": 1}
    assert rankscape.rows(trace, "causes")[0]["rank"] == RANKS - 1


def test_eztrace(rankscape, build, tmp_path):
    need("eztrace", "mpiexec.mpich")
    run(tmp_path, "mpiexec.mpich", "-n", RANKS, "eztrace", "-t", "mpich", build / "tests/capture/known_pattern")
    trace = tmp_path / "known_pattern_trace"
    info = rankscape.json("info", trace)
    assert info["ranks"] == RANKS and info["complete"] and not info["simulated"]
    assert calls_of(rankscape, trace) == CALLS
    check_run(rankscape, trace)
    assert late_senders(rankscape, trace)[0] > 0.1
    # EZTrace 2.0 records no end of a nonblocking receive and nothing in MPI_Sendrecv, and on every rank but the first
    # it leaves "Working" within "EZTrace finalize".
    assert messages_of(rankscape, trace) == Counter(LATE)
    assert info["problems"] == {"unmatched_sends": len(RING), "overlapping_visits": RANKS - 1}


@pytest.fixture(scope="module")
def simulate(tmp_path_factory):
    need("smpicc", "smpirun")
    folder = tmp_path_factory.mktemp("simgrid")
    (folder / "platform.xml").write_text(PLATFORM)
    (folder / "hosts").write_text("alpha\nalpha\nbeta\nbeta\n")
    run(folder, "smpicc", SOURCE, "-o", "pattern")

    def make(options):
        trace = folder / f"run-{'-'.join(options.replace('/', ' ').split())}.paje"
        run(folder, "smpirun", "-np", RANKS, "-platform", "platform.xml", "-hostfile", "hosts", "-trace", "-trace-file",
            trace.name, "--cfg=smpi/simulate-computation:" + ("yes" if "computing" in options else "no"),
            *(f"--cfg=tracing/{option}:yes" for option in options.split()), "./pattern")
        return trace

    return make


@pytest.mark.parametrize("options", ["", "smpi/display-sizes", "smpi/computing smpi/sleeping", "smpi/internals",
                                     "platform uncategorized", "smpi/display-sizes smpi/computing smpi/group platform"])
def test_simgrid(rankscape, simulate, options):
    trace = simulate(options)
    info = rankscape.json("info", trace)
    assert info["ranks"] == info["locations"] == RANKS and info["simulated"] and not info["problems"]
    assert calls_of(rankscape, trace) == {**CALLS, "MPI_Init": RANKS, "MPI_Finalize": RANKS}
    sized = "display-sizes" in options
    assert messages_of(rankscape, trace) == Counter((*ends, size * sized) for *ends, size in LATE + RING + SHIFT)
    check_run(rankscape, trace)
    assert late_senders(rankscape, trace) == pytest.approx([0.3, 0, 0, 0], abs=0.01)
    if "group" in options:
        assert [row["node"] for row in rankscape.rows(trace, "topology")] == ["alpha", "alpha", "beta", "beta"]


def test_simgrid_has_the_states_that_pj_dump_finds(rankscape, simulate):
    need("pj_dump")
    trace = simulate("smpi/sleeping")
    times = Counter()
    for line in run(trace.parent, "pj_dump", "--ignore-incomplete-links", trace).splitlines():
        if line.startswith("State"):
            times[line.split(", ")[7]] += float(line.split(", ")[5])
    ours = {row["region"]: row["calls"] * row["mean_s"] for row in rankscape.rows(trace, "profile") if row["calls"]}
    assert ours == pytest.approx(times, abs=1e-6) and ours["sleeping"] == pytest.approx(0.3)


def paje(folder, kinds, body, comment=""):
    """`kinds` has a line for each record: its id, its kind and its fields."""
    header = ""
    for line in kinds.strip().splitlines():
        identity, kind, *fields = line.split()
        header += f"%EventDef Paje{kind} {identity}\n"
        header += "".join(f"% {field} {'date' if field == 'Time' else 'string'}\n" for field in fields)
        header += "%EndEventDef\n"
    path = folder / "run.trace"
    path.write_text(comment + header + body)
    return path


def test_links_stand_in_the_calls_that_the_file_has_them_in(rankscape, tmp_path):
    """The receive is in the second of two calls that end at 5, and takes any tag. The exchange names actors."""
    trace = paje(tmp_path, """
        6 CreateContainer Time Alias Type Container Name
        12 PushState Time Type Container Value
        13 PopState Time Type Container
        15 StartLink Time Type Container Value StartContainer Key
        16 EndLink Time Type Container Value EndContainer Key""", """
6 0 1 MPI 0 rank-0
6 0 2 MPI 0 rank-1
12 0 S 2 PMPI_Wait
12 2 S 1 PMPI_Send
15 2 L 0 PTP 1 1_2_7_1
13 2 S 1
12 2 S 1 PMPI_Send
15 2 L 0 PTP 1 1_2_8_2
13 2 S 1
13 3 S 2
16 3 L 0 PTP 2 1_2_7_1
12 3 S 2 PMPI_Probe
13 5 S 2
12 5 S 2 PMPI_Recv
16 5 L 0 PTP 2 1_2_-444_3
13 5 S 2
12 5 S 2 PMPI_Sendrecv
15 5 L 0 PTP 2 2_1_9_4
12 6 S 1 PMPI_Sendrecv
15 6 L 0 PTP 1 1_2_9_5
16 7 L 0 PTP 1 2_1_9_4
13 7 S 1
16 7 L 0 PTP 2 1_2_9_5
13 7 S 2
""", "#This file was generated using SimGrid-3.25.0\n")
    assert messages_of(rankscape, trace) == Counter([(0, 1, 7, 0), (0, 1, 8, 0), (0, 1, 9, 0), (1, 0, 9, 0)])
    for region, waiting in {"PMPI_Wait": 2, "PMPI_Sendrecv": 1, "PMPI_Probe": 0}.items():
        assert late_senders(rankscape, trace, "--filter", f"region={region}")[1] == waiting
    assert not rankscape.json("info", trace)["problems"]


def test_paje_of_eztrace_1(rankscape, tmp_path):
    trace = paje(tmp_path, """
        1 DefineContainerType Alias ContainerType Name
        3 DefineStateType Alias ContainerType Name
        5 DefineLinkType Alias Name ContainerType SourceContainerType DestContainerType
        6 DefineEntityValue Alias EntityType Name Color
        7 CreateContainer Time Alias Type Container Name
        8 DestroyContainer Time Name Type
        10 SetState Time Type Container Value
        11 PushState Time Type Container Value
        12 PopState Time Type Container
        42 StartLink Time Type Container SourceContainer Value Key
        43 EndLink Time Type Container DestContainer Value Key""", """
1 "CT_Program" "0" "Program"
1 "CT_Process" "CT_Program" "Process"
1 "CT_Thread" "CT_Process" "Thread"
3 "ST_Thread" "CT_Thread" "Thread state"
5 "L_MPI_P2P" "Point to point" "CT_Program" "CT_Thread" "CT_Thread"
6 "STV_Working" "ST_Thread" "Working" "0 0 1"
6 "STV_MPI_Send" "ST_Thread" "MPI_Send" "1 0 0"
6 "STV_MPI_Recv" "ST_Thread" "MPI_Recv" "1 0 0"
7 0.0 "C_Prog" "CT_Program" "0" "Program"
7 0.0 "P#1" "CT_Process" "C_Prog" "P#1"
7 0.0 "P#1_T#71" "CT_Thread" "P#1" "P#1_T#71"
7 0.0 "P#0" "CT_Process" "C_Prog" "P#0"
7 0.0 "P#0_T#70" "CT_Thread" "P#0" "P#0_T#70"
10 0.0 "ST_Thread" "P#0_T#70" "STV_Working"
10 0.0 "ST_Thread" "P#1_T#71" "STV_Working"
11 5.5e+00 "ST_Thread" "P#1_T#71" "STV_MPI_Recv"\t
42 1.55e+01 "L_MPI_P2P" "C_Prog" "P#0_T#70" "src=0, dest=1, len=800, tag=5" "0_   1_5"
11 1.55e+01 "ST_Thread" "P#0_T#70" "STV_MPI_Send"
12 1.6e+01 "ST_Thread" "P#0_T#70"
12 1.7e+01 "ST_Thread" "P#1_T#71"
43 1.7e+01 "L_MPI_P2P" "C_Prog" "P#1_T#71" "src=0, dest=1, len=800, tag=5" "0_   1_5"
8 2e+01 "P#0" "CT_Process"
8 2e+01 "P#1" "CT_Process"
""")
    info = rankscape.json("info", trace)
    assert (info["ranks"], info["duration_s"], info["problems"], info["simulated"]) == (2, 0.02, {}, False)
    assert calls_of(rankscape, trace) == {"MPI_Send": 1, "MPI_Recv": 1}
    assert messages_of(rankscape, trace) == Counter([(0, 1, 5, 800)])
    assert late_senders(rankscape, trace) == pytest.approx([0, 0.01])


def test_paje_of_starpu_with_mpi(rankscape, tmp_path):
    """It lists rank 1 first, has its messages last, and also draws a copy between two memories."""
    programs = "".join(f"""
7 0 {rank}_p P MPIroot program{rank}
7 0 {rank}_mn0 Mn {rank}_p {rank}_MEMNODE0
7 0 {rank}_mm0 Mm {rank}_mn0 {rank}_MEMMANAGER0
7 0 {rank}_mm1 Mm {rank}_mn0 {rank}_MEMMANAGER1
7 0 {rank}_w0 W {rank}_mn0 {rank}_CPU0
7 0 {rank}_mpict MPICt {rank}_p {rank}_mpict
10 0 {rank}_w0 WS gemm
10 0 {rank}_mpict CtS Sl
10 0 {rank}_mm0 MS No
10 0 {rank}_mm1 MS No
18 1 L {rank}_p 512 {rank}_mm0 com_1
19 2 L {rank}_p 512 {rank}_mm1 com_1
10 {10 + 20 * rank} {rank}_w0 WS Idle
8 40 {rank}_p P""" for rank in (1, 0))
    trace = paje(tmp_path, """
        1 DefineContainerType Alias Type Name
        6 DefineEntityValue Alias Type Name Color
        7 CreateContainer Time Alias Type Container Name
        8 DestroyContainer Time Name Type
        10 SetState Time Container Type Value
        18 StartLink Time Type Container Value StartContainer Key
        19 EndLink Time Type Container Value EndContainer Key
        23 StartLink Time Type Container Value StartContainer Key MPITAG""", f"""
1 MPIP 0 "MPI Program"
1 P MPIP "Program"
1 Mn P "Memory Node"
6 Sl CtS Sleeping ".9 .1 .0"
7 0 MPIroot MPIP 0 root{programs}
23 11 MPIL MPIroot 4096 0_mpict mpicom_0 42
19 12 MPIL MPIroot 4096 1_mpict mpicom_0
""")
    info = rankscape.json("info", trace)
    assert (info["ranks"], info["duration_s"], info["problems"]) == (2, 0.04, {})
    assert messages_of(rankscape, trace) == Counter([(0, 1, 42, 4096)])
    means = {row["region"]: row["mean_s"] for row in rankscape.rows(trace, "profile", "--ranks", 1)}
    assert means["gemm"] == pytest.approx(0.03)
