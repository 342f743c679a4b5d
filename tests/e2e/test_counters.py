"""What OTF2 metrics and topologies become. tests/tools/sensors_otf2.c describes the trace."""
import re
import subprocess
from collections import defaultdict

import numpy
import pytest
from foreign import REAL_TRACES
from pytest import approx


@pytest.fixture(scope="module")
def sensors(build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sensors") / "trace"
    subprocess.run([build / "tests/sensors_otf2", folder], check=True)
    return folder


def values(rows):
    return {row["counter"]: row["value"] for row in rows}


def test_each_mode_scale_and_scope(rankscape, sensors):
    rows = rankscape.rows(sensors, "counters")
    own = {"cycles": 700, "written": 5 * 1024, "balance": 5, "heat": 25, "memory": 7, "load": 7}
    assert values(row for row in rows if row["rank"] == 0) == approx(own)
    assert values(row for row in rows if row["rank"] == 1) == approx({**own, "power": 3})
    described = {row["counter"]: (row["kind"], row["unit"], row["per_second"]) for row in rows}
    assert described["cycles"] == ("growth", "", approx(700 / 3))
    assert described["power"] == ("mean", "W", None)


def test_a_window_cuts_between_samples(rankscape, sensors):
    rows = rankscape.rows(sensors, "counters", "--ranks", "0", "--from", "0.5", "--to", "2")
    assert values(rows) == approx(
        {"cycles": 350, "written": 2.5 * 1024, "balance": 2.5, "heat": 22.5, "memory": 7, "load": 7})


def test_by_time(rankscape, sensors):
    rows = rankscape.rows(sensors, "counters", "--by", "time", "--bins", "3", "--counter", "cycles", "--ranks", "1")
    assert [(row["rank"], row["time_s"], row["duration_s"], row["value"]) for row in rows] == [
        (1, 0, 1, 100), (1, 1, 1, 300), (1, 2, 1, 300)]


def test_by_region_charges_what_accumulates(rankscape, sensors):
    rows = rankscape.rows(sensors, "counters", "--by", "region")
    assert [(row["counter"], row["region"], row["value"]) for row in rows] == [
        ("cycles", "store", 1200), ("cycles", "solve", 200), ("written", "store", 8192), ("written", "solve", 2048),
        ("balance", "store", 16), ("balance", "solve", -6)]


def test_the_spread_gives_rates_or_running_totals(rankscape, sensors):
    def means(*words):
        return [row["mean"] for row in rankscape.rows(sensors, "counter-spread", "--counter", "cycles", *words)]

    assert means("--bins", 3) == [100, 300, 300]
    assert means("--bins", 2, "--as", "value", "--from", 1) == [400, 700]
    rows = rankscape.rows(sensors, "counter-spread", "--bins", 1, "--beside", 0)
    spreads = {row["counter"]: (row["ranks"], row["max_rank"], row["beside"]) for row in rows}
    assert (spreads["heat"], spreads["power"]) == ((2, 0, 25), (1, 1, None))


@pytest.mark.parametrize("module", ["counters", "hang", "topology"])
def test_an_index_built_by_any_number_of_threads_gives_the_same(rankscape, sensors, tmp_path, module):
    one, three = (rankscape("reduce", sensors, module, "--json", "--threads", count, "--index", tmp_path / count).stdout
                  for count in "13")
    assert one == three


def test_a_wrong_name_gets_a_suggestion(rankscape, sensors):
    done = rankscape("reduce", sensors, "counters", "--counter", "cycels", status=2)
    assert "Did you mean 'cycles'?" in done.stderr


def printed_sample(name):
    trace = REAL_TRACES / "otf2" / name / "traces.otf2"
    if not trace.exists():
        pytest.skip("the sample traces are not here")
    return trace, subprocess.run(["otf2-print", trace], check=True, capture_output=True, text=True).stdout


def test_a_long_series_in_bins_follows_otf2_print(rankscape):
    trace, printed = printed_sample("fastotf2-mi300")
    name = "A2rocm_smi:::energy_count:device=0"
    ticks = [int(tick) for tick in re.findall(r"^[A-Z_]+ +\d+ +(\d+)", printed, re.MULTILINE)]
    samples = numpy.array(re.findall(rf'^METRIC +\d+ +(\d+) .*"{name}" <\d+>; UINT64; (\d+)', printed, re.MULTILINE),
                          dtype=numpy.int64)
    edges = numpy.linspace(0, max(ticks) - min(ticks), 8)
    expected = numpy.diff(numpy.interp(edges, samples[:, 0] - min(ticks), samples[:, 1] - samples[0, 1]))
    rows = rankscape.rows(trace, "counters", "--by", "time", "--bins", "7", "--counter", name)
    assert [row["value"] for row in rows] == approx(expected[expected > 0], rel=1e-5)


def test_papi_counters_grow_as_otf2_print_says(rankscape):
    trace, printed = printed_sample("pipit-pingpong-papi")
    samples = defaultdict(list)
    for location, line in re.findall(r"^METRIC +(\d+)(.*)", printed, re.MULTILINE):
        for name, value in re.findall(r'"(\w+)" <\d+>; UINT64; (\d+)', line):
            samples[int(location), name].append(int(value))
    assert len(samples) == 6
    assert {(row["rank"], row["counter"]): row["value"] for row in rankscape.rows(trace, "counters")} == {
        key: series[-1] - series[0] for key, series in samples.items()}


def test_otf2_names_the_peer_of_a_hung_send_but_not_of_a_receive(rankscape, sensors):
    rows = rankscape.rows(sensors, "hang")
    assert [(row["region"], row["waits_for"], row["since_s"]) for row in rows] == [
        ("MPI_Send", [1], 3), ("MPI_Recv", [], 3)]


def test_a_grid_declared_in_otf2(rankscape, sensors):
    assert [tuple(row.values()) for row in rankscape.rows(sensors, "topology")] == [
        (0, "node", 0, 1, 0), (1, "node", 0, 0, 0)]
    assert [tuple(row.values()) for row in rankscape.rows(sensors, "topology", "--by", "dimension")] == [
        ("x", 1, "no", "declared", None), ("y", 2, "yes", "declared", None)]
