"""No parser crashes or hangs on seeded mutations of sound input, nor on an input that once made it."""
import os
import subprocess
import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).resolve().parents[1] / "fuzz"))

import seeds  # noqa: E402

MUTATIONS = 300


@pytest.mark.parametrize("target", seeds.TARGETS)
def test_mutations(build, tmp_path, target):
    latest = tmp_path / "latest"
    paths = seeds.write(target, tmp_path / "seeds", build / "rankscape")
    limits = f"max_allocation_size_mb={seeds.largest_allocation_mib(target)}:"
    environment = {**os.environ, "TMPDIR": str(tmp_path), "ASAN_OPTIONS": limits + os.environ.get("ASAN_OPTIONS", "")}
    done = subprocess.run([build / "tests/fuzz/mutate", target, str(MUTATIONS), latest, *paths], env=environment,
                          capture_output=True, text=True, errors="replace")
    assert (done.returncode, done.stderr) == (0, ""), f"the input is {latest}\n{done.stderr}"
