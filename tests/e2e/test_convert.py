"""`convert`: every format reads back as its source, and a cut agrees with `reduce` on the source."""
import gzip
import json
import os
import random
import resource
import signal
import subprocess
import time
from collections import Counter, defaultdict
from decimal import Decimal

import pytest

from foreign import REAL_TRACES
from recordings import ROOT, need

ENDINGS = {"rks": ".rks", "otf2": ".otf2", "chrome": ".json", "sddf": ".sddf"}
every_format = pytest.mark.parametrize("name", ENDINGS)
RECORDING = ROOT / "assets/recordings/imbalance.rks"
TOTALS = "ranks", "visits", "messages", "message_bytes", "collectives", "duration_s", "simulated"


@pytest.fixture(scope="module")
def simulated(rankscape, tmp_path_factory):
    path = tmp_path_factory.mktemp("synth") / "run.rks"
    rankscape("synth", "halo2d", "--ranks", 9, "--iterations", 12, "--slow", "4:50", "--marker", "2:3:look", "-o", path)
    return path


@pytest.fixture
def convert(rankscape, tmp_path):
    def run(trace, name, *words):
        path = tmp_path / f"{len(os.listdir(tmp_path))} out{ENDINGS[name]}"
        rankscape("convert", trace, "-o", path, *words)
        return path

    return run


def totals(rankscape, trace):
    info = rankscape.json("info", trace)
    return {key: info[key] for key in TOTALS}


def times(rankscape, trace, *words):
    return {row["region"]: row["inclusive_s"] for row in rankscape.rows(trace, "profile", *words) if row["calls"]}


def check_nesting(path):
    """Returns the events, and the slice that each end of a flow lies in."""
    events = json.loads(path.read_bytes().decode(), parse_float=Decimal)["traceEvents"]
    stacks, bound = defaultdict(list), []
    timed = [event for event in events if event["ph"] in "Xsf"]
    for event in sorted(timed, key=lambda event: (event["ts"], -event.get("dur", -1))):
        stack = stacks[event["pid"], event["tid"]]
        while stack and stack[-1]["ts"] + stack[-1]["dur"] <= event["ts"]:
            stack.pop()
        if event["ph"] == "X":
            assert not stack or event["ts"] + event["dur"] <= stack[-1]["ts"] + stack[-1]["dur"]
            stack.append(event)
        else:
            bound.append((event["ph"], stack[-1]["name"] if stack else None))
    return events, bound


def check_round_trip(rankscape, convert, trace, name):
    copy = convert(trace, name)
    assert rankscape.json("info", copy)["format"] == name
    assert totals(rankscape, copy) == totals(rankscape, trace)
    assert times(rankscape, copy) == times(rankscape, trace)
    if name == "chrome":
        check_nesting(copy)
    else:
        assert rankscape.rows(copy, "waits") == rankscape.rows(trace, "waits")
    if name == "otf2":
        need("otf2-print")
        done = subprocess.run(["otf2-print", "--silent", "-Werror", copy / "traces.otf2"], capture_output=True)
        assert (done.returncode, done.stderr) == (0, b"")
    return copy


@every_format
@pytest.mark.parametrize("source", ["halo", "simulated", "recorded"])
def test_a_copy_reads_back_as_its_source(rankscape, convert, halo, simulated, source, name):
    trace = {"halo": halo(6, 10, "slow=3:50")[0], "simulated": simulated, "recorded": RECORDING}[source]
    copy = check_round_trip(rankscape, convert, trace, name)
    assert rankscape.json("info", copy)["problems"] == {}
    assert rankscape.rows(copy, "matrix") == rankscape.rows(trace, "matrix")


@every_format
@pytest.mark.parametrize("case", ["otf2/pipit-pingpong-papi", "otf2/tracer-stencil4d-64", "clog/fpilog"])
def test_real_traces(rankscape, convert, case, name):
    folder = REAL_TRACES / case
    if not folder.exists():
        pytest.skip("the real traces are not here")
    trace = folder / json.loads((folder / "expected.json").read_text())["open"]
    copy = check_round_trip(rankscape, convert, trace, name)
    if "papi" in case and name != "chrome":
        assert rankscape.rows(copy, "counters") == rankscape.rows(trace, "counters") != []


@pytest.mark.parametrize("ranks, scenario, module", [(2, "probes", "waits"), (4, "neighbours", "waits"),
                                                     (2, "one-sided", "accesses")])
def test_what_the_index_keeps_only_in_part(rankscape, convert, record, ranks, scenario, module):
    trace = record(ranks, scenario).path
    rows = sorted(rankscape.rows(trace, module), key=str)
    for name in "rks", "sddf":
        assert sorted(rankscape.rows(convert(trace, name), module), key=str) == rows != []


@every_format
def test_a_cut_in_time(rankscape, convert, simulated, name):
    window = "--from", "3.3ms", "--to", "9.1ms"
    cut = convert(simulated, name, *window)
    assert times(rankscape, cut) == times(rankscape, simulated, *window)
    info = rankscape.json("info", cut)
    within = [row for row in rankscape.rows(simulated, "messages")
              if 0.0033 <= row["send_s"] and row["receive_s"] < 0.0091]
    assert (info["duration_s"], info["messages"], info["problems"]) == (0.0058, len(within), {})
    assert within and info["collectives"] > 0


@every_format
def test_a_cut_of_ranks(rankscape, simulated, tmp_path, name):
    cut, kept = tmp_path / "cut", [1, 4, 5]
    said = rankscape("convert", simulated, "--ranks", "1,4-5", "--format", name, "-o", cut).stderr
    assert "rank 5 is now rank 2" in said and "one end outside the cut" in said
    assert times(rankscape, cut) == times(rankscape, simulated, "--ranks", "1,4-5")
    pairs = Counter((row["sender"], row["receiver"]) for row in rankscape.rows(simulated, "messages"))
    assert Counter((kept[row["sender"]], kept[row["receiver"]]) for row in rankscape.rows(cut, "messages")) == {
        pair: count for pair, count in pairs.items() if set(pair) <= set(kept)}
    assert rankscape.json("info", cut)["problems"] == {}


@every_format
def test_a_cut_by_filters(rankscape, convert, simulated, name):
    terms = "--filter", "region=MPI_*", "--filter", "sender=4"
    cut = convert(simulated, name, *terms)
    assert times(rankscape, cut) == times(rankscape, simulated, *terms)
    assert 0 < rankscape.json("info", cut)["messages"] == len(rankscape.rows(simulated, "messages", *terms))


def test_flows_lie_in_their_calls(convert, simulated):
    events, bound = check_nesting(convert(simulated, "chrome"))
    assert set(bound) == {("s", "MPI_Isend"), ("f", "MPI_Waitall")}
    starts, ends = (sorted(event["id"] for event in events if event["ph"] == phase) for phase in "sf")
    assert starts == ends == sorted(set(starts))
    assert [(event["pid"], event["name"]) for event in events if event["ph"] == "i" and event["name"]] == [(2, "look")]


@every_format
def test_odd_names_and_overlaps(rankscape, convert, tmp_path, name):
    names = [b'a \\"b\\" \\\\ };; {', b"\\u001b[2J\\n%s%n", b"r\xc3\xa4kna \xff\xe8\xae\xa1", b"x" * 5000]
    slices = [b'{"ph":"X","pid":1,"tid":1,"ts":%d,"dur":15,"name":"%s","cat":"%s"}' % (10 * place, text, text)
              for place, text in enumerate(names)]
    trace = tmp_path / "odd.json"
    trace.write_bytes(b"[" + b",".join(slices) + b"]")
    copy = convert(trace, name)
    assert totals(rankscape, copy) == totals(rankscape, trace)
    found = times(rankscape, copy)
    assert list(found.values()) == 4 * [15e-6] and {'a "b" \\ };; {', "räkna �计", "x" * 5000} < set(found)
    if name == "chrome":
        check_nesting(copy)
    elif name == "sddf":
        assert "\x1b" not in copy.read_bytes().decode()


@pytest.mark.parametrize("name", ["chrome", "sddf"])
def test_compression(rankscape, convert, tmp_path, name):
    plain = convert(RECORDING, name).read_bytes()
    packed = {ending: tmp_path / f"run{ENDINGS[name]}{ending}" for ending in (".gz", ".zst")}
    for path in packed.values():
        rankscape("convert", RECORDING, "-o", path)
    assert gzip.decompress(packed[".gz"].read_bytes()) == plain
    assert subprocess.run(["zstd", "-dc", packed[".zst"]], capture_output=True, check=True).stdout == plain


@pytest.mark.parametrize("name", ["rks", "otf2"])
def test_what_is_replaced(rankscape, convert, simulated, name):
    path = convert(simulated, name)
    assert "--force" in rankscape.fails("convert", RECORDING, "-o", path)
    assert "being read" in rankscape.fails("convert", path, "-o", path, "--force")
    assert totals(rankscape, path)["ranks"] == 9
    rankscape("convert", RECORDING, "-o", path, "--force")
    assert totals(rankscape, path)["ranks"] == 16 and os.listdir(path.parent) == [path.name]
    notes = path / "traces/notes.txt" if name == "otf2" else path
    notes.write_text("mine")
    assert "even --force" in rankscape.fails("convert", RECORDING, "-o", path, "--force")
    assert notes.read_text() == "mine"


def test_an_empty_folder_takes_an_archive(rankscape, simulated, tmp_path):
    rankscape("convert", simulated, "-o", f"{tmp_path}/")
    assert (tmp_path / "traces.otf2").exists()


def test_an_interrupted_archive_leaves_nothing(rankscape, tmp_path_factory, tmp_path):
    trace = tmp_path_factory.mktemp("wide") / "run.rks"
    rankscape("synth", "ring", "--ranks", 4096, "--iterations", 1, "-o", trace)
    with subprocess.Popen([rankscape.path, "convert", trace, "-o", tmp_path / "run.otf2"], env=rankscape.environment,
                          stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not os.listdir(tmp_path):
            time.sleep(0.001)
        process.terminate()
    assert (process.returncode, os.listdir(tmp_path)) == (-signal.SIGTERM, [])


def test_wrong_usage(rankscape, simulated, tmp_path):
    for words, advice in [((), "-o OUT"), (("-o", "run.txt"), "--format"), (("-o", "run.rks.gz"), "Take .gz off"),
                          (("-o", "run", "--format", "paje"), "rks, otf2, chrome or sddf")]:
        assert advice in rankscape.fails("convert", simulated, *words, status=2, cwd=tmp_path)
    assert os.listdir(tmp_path) == []


@every_format
def test_a_failure_leaves_nothing(rankscape, tmp_path_factory, tmp_path, name):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))

    trace = tmp_path_factory.mktemp("long") / "run.json"
    trace.write_text(json.dumps([{"ph": "X", "ts": 0, "dur": 1, "name": random.Random(1).randbytes(30000).hex()}]))
    rankscape("index", trace)
    for path, start in (tmp_path / "out", limit_files), (tmp_path / "missing/out", None):
        said = rankscape.fails("convert", trace, "--format", name, "-o", path, preexec_fn=start)
        assert f"cannot write {path}" in said
        assert os.listdir(tmp_path) == []
