"""What a recording says of the user's own code: call sites, routines, regions, OpenMP and counters."""
import shutil
import subprocess

import pytest
from pytest import approx

from recordings import MPIS, ROOT, SOURCES, Recording, library_folders, line_of, need


def sites_of(recording, function):
    return {(row["function"], row["line"]): row["calls"]
            for row in recording.rows("sites") if row["region"] == function}


def markers(recording):
    return [event["name"] for event in recording.events() if event["kind"] == "marker"]


def levels(recording):
    return [event["value"] for event in recording.events() if event["kind"] == "counter"]


def test_a_finding_points_at_source_that_the_recording_keeps(record, rankscape, make):
    program = make("annotated", "mpicc.mpich", "-O2", "-DRANKSCAPE_OFF", SOURCES / "annotated.c")
    recording = record(2, program)
    program.unlink()
    shutil.copy(recording.path, program)
    line = line_of("annotated.c", "MPI_Barrier")
    finding = rankscape.json("report", program)["findings"][0]
    assert (finding["ranks"], finding["region"]) == ([1], f"main (annotated.c:{line})")
    assert sites_of(recording, "MPI_Barrier") == {("main", line): 8} and "solve" not in recording.profile()


@pytest.mark.parametrize("flag, name", [("-g0", "main (bare+0x"), ("-s", "bare+0x")])
def test_without_debug_information_a_site_is_its_offset(record, make, flag, name):
    recording = record(2, make("bare", "mpicc.mpich", flag, "-DRANKSCAPE_OFF", SOURCES / "annotated.c"))
    assert recording.rows("causes", "--from", "init")[0]["region"].startswith(name)


def test_recording_goes_on_after_an_error_handler_has_jumped_out_of_mpi(record, make):
    recording = record(2, make("jumps", "mpicc.openmpi", SOURCES / "jumps.c"), mpi="openmpi")
    assert recording.calls["MPI_Sendrecv_replace"] == 14 and recording.info["messages"] == 6
    assert recording.info["complete"] and not recording.problems()


def test_a_site_is_found_past_a_library(record, make, tmp_path):
    make("libsums.so", "mpicc.mpich", "-O2", "-shared", "-fPIC", "-DLIBRARY", SOURCES / "layered.c")
    program = make("layered", "mpicc.mpich", "-O2", SOURCES / "layered.c", "-L.", "-lsums", f"-Wl,-rpath,{tmp_path}")
    assert sites_of(record(2, program), "MPI_Allreduce") == {("reduce", line_of("layered.c", "MPI_Allreduce")): 80}
    assert sites_of(record(2, program, options=["--skip-library", "sums"]), "MPI_Allreduce") == {
        ("main", line_of("layered.c", "first")): 60, ("main", line_of("layered.c", "second")): 20}


@pytest.mark.parametrize("flags", [["-std=c89", "-pedantic", "-Wall", "-Wextra", "-Werror", "-Wno-long-long",
                                    "-D_DEFAULT_SOURCE", "-no-pie", "-fno-pie"],
                                   ["-x", "c++", "-finstrument-functions"]])
def test_regions_markers_and_counters_of_the_header(record, rankscape, make, flags):
    program = make("annotated", "mpicxx.mpich" if "c++" in flags else "mpicc.mpich", *flags, SOURCES / "annotated.c")
    assert subprocess.run(["timeout", "60", program], capture_output=True, text=True).stdout == "done\n"
    recording = record(2, program)
    assert {name: row["calls"] for name, row in recording.profile().items() if row["group"] == "user"} == {
        "whole": 2, "solve": 8, "phase 0": 4, "phase 1": 4}
    assert rankscape.json("report", recording.path)["findings"][0]["region"] == "solve"
    assert markers(recording) == ["converged"] * 2 and not recording.problems()
    assert {row["counter"] for row in recording.rows("counters")} == {"residual"}
    assert levels(recording) == [0.5, 1.5, 2.5, 3.5] * 2


@pytest.mark.parametrize("mpi", MPIS)
@pytest.mark.parametrize("binding", [1, 2, 3])
def test_fortran_has_the_application_s_sites_and_readable_routines(record, make, mpi, binding):
    make("rankscape.o", f"mpif90.{mpi}", "-c", "-std=f2008", ROOT / "capture/include/rankscape.f90")
    program = make("bindings", f"mpif90.{mpi}", f"-DBINDING={binding}", "-finstrument-functions", "-w",
                   *library_folders(mpi), SOURCES / "bindings.F90", "rankscape.o")
    recording = record(2, program, mpi=mpi)
    assert recording.stdout == "41\n" and recording.info["messages"] == 40 and not recording.problems()
    for function, comment in [("MPI_Irecv", "! receives"), ("MPI_Send", "! sends")]:
        assert sites_of(recording, function) == {("ring::pass_on", line_of("bindings.F90", comment)): 40}
    # The line table of gfortran gives some calls the line that their routine begins at.
    assert [function for function, _ in sites_of(recording, "MPI_Wait")] == ["ring::pass_on"]
    profile = recording.profile()
    assert (profile["ring::pass_on"]["calls"], profile["rounds"]["calls"], profile["MAIN"]["calls"]) == (40, 2, 2)
    assert markers(recording) == ["passed"] * 2
    assert sorted(levels(recording)) == [20, 21]


CELL, STEP, DESCEND = "heat::Solver::cell(int)", "heat::Solver::step(int, double)", "heat::descend(int)"


@pytest.fixture
def routines(make):
    return make("routines", "mpicxx.mpich", "-finstrument-functions", SOURCES / "routines.cpp")


def routine_calls(recording):
    return {name: row["calls"] for name, row in recording.profile().items() if row["group"] == "routine"}


def test_a_routine_that_fires_too_often_drops_to_totals_in_plain_sight(record, rankscape, routines):
    recording = record(2, routines, options=["--routine-limit", 500])
    assert routine_calls(recording) == {"main": 2, STEP: 10, DESCEND: 8, CELL: 200000} and not recording.problems()
    assert recording.info["counted_calls"] == 199000
    assert "199,000 more calls" in rankscape("info", recording.path).stdout
    assert markers(recording) == [f"only counted from here: {CELL}"] * 2
    assert {(row["region"], row["within"]) for row in recording.rows("counted")} == {(CELL, STEP)}
    # No time is lost, and none counts twice.
    rows = recording.rows("profile", "--rest", "show")
    assert sum(row["exclusive_s"] for row in rows) == approx(recording.profile()["main"]["inclusive_s"], rel=1e-3)
    assert record(2, routines, options=["--routine-limit", 0]).info["visits"] > 200000


@pytest.mark.parametrize("options, kept", [
    (["--exclude", "*::cell,main"], {STEP, DESCEND}),
    (["--include", "heat::Solver::*", "--exclude", CELL], {STEP}),
])
def test_patterns_choose_routines(record, routines, options, kept):
    recording = record(2, routines, options=options)
    assert set(routine_calls(recording)) == kept and recording.info["counted_calls"] == 0 and not recording.problems()


def test_openmp_regions_and_barriers_are_recorded_through_the_runtime(record, make):
    need("clang")
    recording = record(1, make("teams", "mpicc.mpich", "-cc=clang", "-fopenmp", SOURCES / "teams.c"))
    profile = recording.profile()
    parallel = profile[f"!$omp parallel @teams.c:{line_of('teams.c', 'omp parallel')}"]
    barrier = profile[f"!$omp barrier @teams.c:{line_of('teams.c', 'omp barrier')}"]
    assert recording.info["locations"] == 2 and parallel["calls"] == barrier["calls"] == 6 and not recording.problems()
    assert barrier["inclusive_s"] > 0.045 and recording.info["ranks_with_unmeasured_threads"] == 0
    # The runtime ends a worker's region only when the next begins, which would make it the longer by 60 ms.
    ends = [[event["time"] for event in recording.events() if event["kind"] == "leave" and
             event["region"] == parallel["region"] and event["location"] == thread] for thread in (0, 1)]
    assert all(worker <= main + 1000 for main, worker in zip(*ends, strict=True))


def test_the_report_says_when_threads_were_not_measured(record, rankscape, make):
    recording = record(1, make("teams", "mpicc.mpich", "-fopenmp", SOURCES / "teams.c"),
                       environment={"OMP_NUM_THREADS": "2"})
    assert "Threads were not measured" in rankscape("report", recording.path).stdout


def test_threads_that_were_not_measured_are_not_compared_with_those_that_were(record, rankscape, make, tmp_path):
    need("clang")
    seen = record(1, make("teams", "mpicc.mpich", "-cc=clang", "-fopenmp", SOURCES / "teams.c")).path
    seen = seen.rename(tmp_path / "seen.rks")
    unseen = record(1, make("teams", "mpicc.mpich", "-fopenmp", SOURCES / "teams.c"),
                    environment={"OMP_NUM_THREADS": "2"}).path
    assert [run["threads"] for run in rankscape.json("compare", seen, seen)["runs"]] == [2, 2]
    found = rankscape.json("compare", seen, unseen)
    assert [(run["threads"], run["openmp"]) for run in found["runs"]] == [(1, None)] * 2
    assert "not measured" in found["summary"]


def test_counters_are_read_and_a_missing_one_is_named(record, build):
    if not (build / "capture/librankscape-papi.so").exists():
        pytest.skip("this build has no PAPI")
    recording = record(2, "completions", options=["--counters", "NO_SUCH_EVENT,perf::TASK-CLOCK"])
    assert recording.info["messages"] == 16 and not recording.problems()
    if "perf::TASK-CLOCK was skipped" in recording.stderr or "cannot count here" in recording.stderr:
        pytest.skip("this machine allows no counter")
    assert recording.stderr.count("NO_SUCH_EVENT was skipped") == 1
    rows = recording.rows("counters")
    assert {row["counter"] for row in rows} == {"perf::TASK-CLOCK"}
    assert all(0 < row["value"] < 2e9 * recording.info["duration_s"] for row in rows)


@pytest.mark.parametrize("name, sites", [("named", {("main", 23): 8}), ("totals", {})])
def test_stored_recordings_of_version_1_keep_their_names_and_totals(rankscape, build, name, sites):
    recording = Recording(rankscape, build, ROOT / f"tests/log/version-1/{name}.rks")
    profile = recording.profile("--from", 0, "--to", "100%")
    assert [profile[region]["calls"] for region in ("main", "solve", "phase 1", "MPI_Barrier")] == [2, 8, 4, 8]
    assert profile["solve"]["exclusive_s"] == approx(0.2447, abs=1e-4) and sites_of(recording, "MPI_Barrier") == sites
