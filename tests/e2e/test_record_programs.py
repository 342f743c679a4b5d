"""Real programs give the same results under `record`, with every message matched."""
import os
import re
import subprocess
import sysconfig
from pathlib import Path

import pytest

from recordings import need

heavy = pytest.mark.skipif(not os.environ.get("RANKSCAPE_HEAVY_PROGRAMS"), reason="./dev programs runs it")

# The last line leaves out iterative refinement, with which Debian's build hangs in some runs, recorded or not.
LU = """'LU'
'test'
'LU.out'
6
2
31 57
31 50
2
3 4
1
3
1
3
2
1 2
2 1
1.0
F
"""

WATER = """start water
geometry
  O 0 0 0.12
  H 0 0.76 -0.47
  H 0 -0.76 -0.47
end
basis
  * library 6-31g
end
task scf energy
"""

MELT = """lattice fcc 0.8442
region box block 0 8 0 8 0 8
create_box 1 box
create_atoms 1 box
mass 1 1.0
velocity all create 3.0 1234 loop geom
pair_style lj/cut 2.5
pair_coeff 1 1 1.0 1.0
fix 1 all nve
thermo 50
run 200
"""


@pytest.fixture
def both_ways(record, rankscape, tmp_path):
    """Runs a program on two ranks without and with `record`. `results` picks what must be equal from its output."""
    def run(*program, results, mpi="mpich", launcher=None, environment=None):
        line = [launcher or f"mpiexec.{mpi}", "-n", "2", *map(str, program)]
        need(line[0], line[3])
        plain = subprocess.run(["timeout", "300", *line], cwd=tmp_path, capture_output=True, text=True, check=True,
                               env={**rankscape.environment, **(environment or {})})
        expected = results(plain.stdout)
        recording = record(0, *line, environment=environment)
        assert expected and results(recording.stdout) == expected
        assert recording.info["ranks"] == 2 and recording.info["complete"] and not recording.problems()
        assert recording.info["collectives"] > 0
        return recording

    return run


def finder(pattern):
    return lambda output: re.findall(pattern, output, re.MULTILINE)


def test_netpipe(both_ways, tmp_path):
    recording = both_ways("NPmpich2", "-n", 100, "-u", 65536, "-p", 0,
                          results=lambda _: finder(r"^ *\d+ ")((tmp_path / "np.out").read_text()))
    assert recording.calls == {"MPI_Init": 2, "MPI_Finalize": 2, "MPI_Send": 19432, "MPI_Recv": 19432,
                               "MPI_Barrier": 260}
    assert (recording.info["messages"], recording.info["collectives"]) == (19432, 130)


def test_scalapack(both_ways, tmp_path):
    (tmp_path / "LU.dat").write_text(LU)
    program = Path("/usr/lib", sysconfig.get_config_var("MULTIARCH") or "", "scalapack/mpich-tests/xdlu")
    recording = both_ways(program, results=finder(r"^WALL((?: +\d+){7}) .* (PASSED|FAILED)$"),
                          environment={"LD_BIND_NOW": "1"})
    assert recording.calls["MPI_Testall"] > 0 and "FAILED" not in recording.stdout


def test_hpcc(both_ways, tmp_path):
    need("hpcc")
    # A value for each line: the size and block of the matrix, a grid of 1 by 2, and the algorithm's choices.
    values = "- - - 8 1 200 1 40 0 1 1 2 16.0 1 2 1 4 1 2 1 1 1 1 1 1 2 64 0 0 1 8 - 0 0 0 0"
    (tmp_path / "hpccinf.txt").write_text(values.replace(" ", "\n") + "\n")

    def results(_):
        summary = (tmp_path / "hpccoutf.txt").read_text()
        (tmp_path / "hpccoutf.txt").unlink()
        assert "\nSuccess=1\n" in summary
        return finder(r"^(?:HPL_(?:[RAXB]norm\w*|N)|PTRANS_residual|MPIRandomAccess\w*_Errors)=.*")(summary)

    assert both_ways("hpcc", results=results, mpi="openmpi").calls["MPI_Testany"] > 1000


@heavy
def test_nwchem(both_ways, tmp_path):
    (tmp_path / "water.nw").write_text(WATER)
    recording = both_ways("nwchem.mpich", "water.nw", results=finder(r"Total SCF energy = +(-\d+\.\d{9})"),
                          environment={"ARMCI_USE_WIN_ALLOCATE": "0"})
    assert sum(row["bytes"] for row in recording.rows("accesses")) > 0


@heavy
def test_lammps(both_ways, tmp_path):
    (tmp_path / "in.melt").write_text(MELT)
    recording = both_ways("lmp", "-in", "in.melt", results=finder(r"^ +\d+(?: +-?[\d.]+){5} *$"), mpi="openmpi")
    assert recording.calls["MPI_Cart_create"] == 2


@heavy
def test_mpi4py_with_the_mpich_of_conda_forge(both_ways, build):
    programs = build / "conda/bin"
    recording = both_ways(programs / "python", "-m", "mpi4py.bench", "ringtest", "-l", 50,
                          launcher=str(programs / "mpiexec"), results=finder(r"\(\d+ processes, \d+ bytes\)"))
    assert recording.info["messages"] == 100
