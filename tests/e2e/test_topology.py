"""`reduce topology` on recordings. tests/store/topology.c tries the inference on many more patterns."""


def dimensions(rankscape, trace):
    return [tuple(row.values()) for row in rankscape.rows(trace, "topology", "--by", "dimension")]


def test_the_largest_grid_that_a_program_declares(rankscape, build, tmp_path):
    output = tmp_path / "run.rks"
    rankscape("record", "--yield", "-o", output, "--", "mpiexec.mpich", "-n", 4, build / "tests/capture/scenarios",
              "grids")
    assert dimensions(rankscape, output) == [("x", 3, "yes", "declared", 1), ("y", 1, "no", "declared", 1)]
    assert [(row["rank"], row["x"]) for row in rankscape.rows(output, "topology")] == [(0, 0), (1, 1), (2, 2)]


def test_a_halo_exchange_is_a_torus(rankscape, halo):
    trace = halo(16, 5)[0]
    assert dimensions(rankscape, trace) == [("x", 4, "yes", "inferred", 1), ("y", 4, "yes", "inferred", 1)]
    rows = rankscape.rows(trace, "topology", "--ranks", "3,9")
    assert [(row["rank"], row["x"], row["y"]) for row in rows] == [(3, 0, 3), (9, 2, 1)]
