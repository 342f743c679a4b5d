"""`replay`, and the figures of other commands that come from it. Most times are worked out by hand."""
import xml.etree.ElementTree as ElementTree

import pytest

import foreign

US = 1e-6
SYNTH_NETWORK = "latency = 2 us\noverhead = 0.5 us\nbandwidth = 5 GB/s\neager-limit = 32 KiB"


@pytest.fixture(scope="module")
def ring(tmp_path_factory):
    """Four rounds in which three ranks compute for 100, 600 and 200 us, send to the next, and meet at a barrier."""
    return foreign.write(tmp_path_factory.mktemp("ring"), foreign.sddf())


@pytest.fixture
def machine(tmp_path):
    def write(network, own=""):
        path = tmp_path / "machine.ini"
        path.write_text(f"version = 1\n[machine]\nranks-per-node = 1\n{own}\n[between]\n{network}\n")
        return path

    return write


@pytest.fixture
def synth(rankscape, tmp_path):
    def make(pattern, *words):
        rankscape("synth", pattern, "--ranks", 16, "--iterations", 20, *words, "-o", tmp_path / "run.rks", "--force")
        return tmp_path / "run.rks"

    return make


def predicted(rankscape, trace, *words):
    return rankscape.json("replay", trace, *words)["predicted_s"]


@pytest.mark.parametrize("words, round_us", [
    ("", 1000),
    ("--machine ideal", 600),
    ("--machine ideal --speedup compute=2", 300),
    ("--machine ideal --speedup comp*=0.5", 1200),
    ("--machine ideal --balance", 300),
    ("--machine ideal --balance-share 50", 450),
    ("--machine ideal --ranks 0,2", 200),
    ("--speedup compute=2", 700),
])
def test_questions_about_the_ring(rankscape, ring, words, round_us):
    answer = rankscape.json("replay", ring, *words.split())
    assert (answer["measured_s"], answer["predicted_s"]) == pytest.approx((4000 * US, 4 * round_us * US), abs=5e-9)


def test_the_ring_on_a_network(rankscape, ring, machine):
    """Rank 1's 300 bytes take 3 us and the latency; the barrier takes two latencies."""
    network = "latency = 10 us\nbandwidth = 100 MB/s"
    assert predicted(rankscape, ring, "--machine", machine(network)) == pytest.approx(4 * 633 * US)
    assert predicted(rankscape, ring, "--machine", machine(network), "--latency", "20us") == pytest.approx(4 * 663 * US)
    assert predicted(rankscape, ring, "--machine", machine(network, "cpu-speed = 3")) == pytest.approx(4 * 233 * US)
    shared = machine(network + "\n[within]\nlatency = 0 s\nbandwidth = unlimited")
    assert predicted(rankscape, ring, "--machine", shared, "--ranks-per-node", 3) == pytest.approx(4 * 600 * US)


def test_sends_that_need_a_buffer_name_the_blocked_ranks(rankscape, ring, machine):
    network = "latency = 1 us\nbandwidth = 1 GB/s\neager-limit = 8 B"
    message = rankscape("replay", ring, "--machine", machine(network), status=1).stderr
    assert all(f"rank {rank} waits to send to rank {(rank + 1) % 3}" in message for rank in range(3))
    assert "eager-limit" in message


@pytest.mark.parametrize("pattern", ["halo3d", "ring", "wavefront", "master-worker"])
def test_a_simulated_run_comes_back_on_its_own_network(rankscape, synth, machine, pattern):
    trace = synth(pattern, "--slow", "3:40")
    for words in ([], ["--machine", machine(SYNTH_NETWORK)]):
        answer = rankscape.json("replay", trace, *words)
        assert answer["predicted_s"] == pytest.approx(answer["measured_s"], rel=2e-3 if words else 1e-4)


def test_the_prediction_is_a_recording_and_always_the_same(rankscape, synth, tmp_path):
    trace, outputs = synth("halo2d", "--slow", "3:40"), [tmp_path / "one.rks", tmp_path / "other.rks"]
    question = "--machine", "ethernet", "--model", "contention", "--noise", 20, "--seed", 3
    times = [predicted(rankscape, trace, *question, "-o", path, "--threads", threads)
             for path, threads in zip(outputs, (1, 3))]
    assert outputs[0].read_bytes() == outputs[1].read_bytes()
    assert predicted(rankscape, trace, *question, "--seed", 4) != times[0]
    before, after = rankscape.json("info", trace), rankscape.json("info", outputs[0])
    assert after["simulated"] and not after["problems"] and after["duration_s"] == pytest.approx(times[0])
    assert all(after[key] == before[key] for key in ("ranks", "visits", "messages", "message_bytes", "collectives"))
    assert "Run 2 takes" in rankscape("compare", trace, outputs[0]).stdout
    assert "--force" in rankscape("replay", trace, "-o", outputs[0], status=1).stderr
    assert "is the trace" in rankscape.fails("replay", trace, "-o", trace, "--force")


def test_a_sweep_finds_where_latency_begins_to_hurt(rankscape, ring, machine, tmp_path):
    """A round takes 600 us and three latencies, so a tenth more at 20 us."""
    sweep = rankscape.json("replay", ring, "--machine", machine("latency = 1 us\nbandwidth = unlimited"),
                           "--sweep", "latency", "--plot", tmp_path / "sweep.svg")["sweep"]
    assert sweep["threshold"] == pytest.approx(20 * US, rel=0.03)
    assert [row["predicted_s"] for row in sweep["rows"]] == pytest.approx(
        [4 * (600 * US + 3 * row["latency_s"]) for row in sweep["rows"]], abs=1e-8)
    assert "begins to suffer" in "".join(ElementTree.parse(tmp_path / "sweep.svg").getroot().itertext())


@pytest.mark.parametrize("words, reason", [
    ("--speedup compute", "REGION=FACTOR"), ("--speedup compute=0", "above 0"), ("--speedup compote=2", "'compute'"),
    ("--latency 1us", "--machine"), ("--machine ideal --bandwidth 5", "unit"), ("--sweep latency", "--machine"),
    ("--machine ideal --sweep speed", "latency"), ("--machine ideal --model quick", "contention"),
    ("--plot a.svg", "--sweep"), ("--compensate", "tracer"), ("--machine ideel", "ideal"),
])
def test_a_wrong_question_is_explained(rankscape, ring, words, reason):
    done = rankscape("replay", ring, *words.split(), status=None)
    assert done.returncode in (1, 2) and reason in done.stderr.splitlines()[-1]


def test_efficiency_splits_communication(rankscape, synth, ring):
    row = rankscape.rows(ring, "efficiency")[0]
    assert (row["serialisation"], row["transfer"]) == pytest.approx((1, 0.6))
    assert rankscape.json("report", ring, "--require", "transfer>=60%")["efficiency"]["transfer"] == pytest.approx(0.6)
    assert rankscape.rows(ring, "efficiency", "--replay", "no")[0]["transfer"] is None
    # Sixteen blocks and then four cross a grid of 4 x 4, each time after six steps that fill the pipeline.
    row = rankscape.rows(synth("wavefront", "--noise", 0), "efficiency", "--from", "init", "--to", "finalize")[0]
    assert row["serialisation"] == pytest.approx(20 / (20 + 2 * 6), rel=1e-6)


@pytest.mark.parametrize("fault, kind, gain_s", [
    (("--slow", "3:80"), "load-imbalance", 20 * (0.8 - 0.8 / 16) * 1e-3),
    (("--delay", "3:7:5ms"), "outlier", 5e-3),
])
def test_a_finding_predicts_its_gain(rankscape, synth, fault, kind, gain_s):
    trace = synth("halo2d", "--noise", 0, *fault)
    finding = rankscape.json("report", trace)["findings"][0]
    assert (finding["kind"], finding["gain_s"]) == (kind, pytest.approx(gain_s, rel=0.005))
    assert f"{100 * finding['gain']:.1f}% shorter" in " ".join(rankscape("report", trace).stdout.split())


@pytest.mark.parametrize("ranks, scenario", [(2, "completions"), (2, "persistent"), (2, "probes"), (2, "threads"),
                                             (4, "collectives"), (4, "communicators"), (4, "intercommunicator")])
def test_real_calls_of_every_kind_are_replayed(rankscape, record, tmp_path, ranks, scenario):
    trace = record(ranks, scenario).path
    rankscape("replay", trace, "--machine", "infiniband", "-o", tmp_path / "predicted.rks")
    before, after = rankscape.json("info", trace), rankscape.json("info", tmp_path / "predicted.rks")
    before["collectives"] -= sum(row["kind"] == "neighbours" for row in rankscape.rows(trace, "collectives"))
    assert all(after[key] == before[key] for key in ("messages", "message_bytes", "collectives"))
    assert predicted(rankscape, trace, "--compensate") < predicted(rankscape, trace)


def test_polling_is_waiting_and_other_calls_are_listed(rankscape, record, build):
    """The polls last as long as the sender's delay, and so must go with it."""
    trace = record(4, build / "tests/capture/staged_waits", "polls").path
    window = "--from", "init", "--to", "finalize"
    answer = rankscape.json("replay", trace, "--machine", "infiniband", "--speedup", "*=1000", *window)
    assert answer["predicted_s"] < answer["measured_s"] / 20
    kept = rankscape.json("replay", record(2, "one-sided").path, "--machine", "infiniband")["not_modelled"]
    assert "MPI_Put" in [call["region"] for call in kept]
