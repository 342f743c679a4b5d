"""`calibrate` under real launchers, and under scripts that stand in for those that go wrong."""
import configparser

import pytest

from recordings import MPIS, need


def microseconds(text):
    return float(text.split()[0])


@pytest.fixture(autouse=True)
def benchmarks(build):
    if not list(build.glob("capture/rankscape-calibrate-*")):
        pytest.skip("this build has no MPI")


def calibrated(rankscape, path, *launch):
    done = rankscape("calibrate", "-o", path, "--seconds", 0, "--title", "Ours", "--", *launch)
    machine = configparser.ConfigParser()
    machine.read_string("[top]\n" + path.read_text())
    return machine, done.stdout


@pytest.mark.parametrize("mpi", MPIS)
def test_one_node_is_measured_under_each_mpi(rankscape, tmp_path, mpi):
    need(f"mpiexec.{mpi}", f"mpicc.{mpi}")
    machine, said = calibrated(rankscape, tmp_path / "machine.ini", "env", "OMPI_MCA_mpi_yield_when_idle=1",
                               f"mpiexec.{mpi}", "-n", 2)
    assert dict(machine["machine"]) == {"title": "Ours", "model": "measured", "placement": "recorded"}
    assert "between" not in machine and "the launch had one node" in said
    rows = machine["within messages"]
    assert machine["within"]["eager-limit"].lower() in rows and machine["within"]["eager-limit"] != "4 MiB"
    assert microseconds(rows["4 MiB"]) > 20, "no memory copies 200 GB a second"
    assert machine["within allreduce"]["members"] == "2"


def test_ranks_on_two_nodes_measure_the_network_between(rankscape, tmp_path):
    need("mpiexec.mpich")
    machine, said = calibrated(rankscape, tmp_path / "machine.ini", "mpiexec.mpich", "-l", "-n", 2, "-genv",
                               "MPIR_CVAR_NOLOCAL", 1)
    assert "within" not in machine and "between alltoall" in machine and "one rank on each node" in said


@pytest.mark.parametrize("launch, words", [
    (["no-such-launcher"], "no such command"),
    (["false"], "false ended with status 1"),
    (["true"], "without a program"),
    (["env"], "needs two or more"),
    (["sh", "-c", "echo 'rankscape-calibration: end 2'"], "did not come whole"),
])
def test_a_failed_launch_leaves_the_old_file(rankscape, tmp_path, launch, words):
    path = tmp_path / "machine.ini"
    path.write_text("old")
    assert words in rankscape.fails("calibrate", "-o", path, "--", *launch)
    assert path.read_text() == "old"


def test_the_output_is_checked_before_the_launch(rankscape, tmp_path):
    assert "-o MACHINE.ini" in rankscape.fails("calibrate", "--", "false", status=2)
    assert "nowhere" in rankscape.fails("calibrate", "-o", tmp_path / "nowhere/machine.ini", "--", "false")
