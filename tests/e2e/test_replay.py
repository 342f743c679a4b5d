"""`replay`, and the figures of other commands that come from it. Most times are worked out by hand."""
import csv
import json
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
    ("--speedup *=2", 700),
    ("--speedup MPI_*=2", 800),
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
    assert "--eager-limit" in message
    assert predicted(rankscape, ring, "--machine", machine(network), "--eager-limit", "300B") < 4000 * US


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
    table = rankscape("replay", ring, "--machine", machine("latency = 1 us\nbandwidth = unlimited"),
                      "--sweep", "latency", "--csv").stdout
    assert [float(row["predicted_s"]) for row in csv.DictReader(table.splitlines())] == [
        row["predicted_s"] for row in sweep["rows"]]
    assert "begins to suffer" in "".join(ElementTree.parse(tmp_path / "sweep.svg").getroot().itertext())


@pytest.mark.parametrize("words, reason", [
    ("--speedup compute", "REGION=FACTOR"), ("--speedup compute=0", "above 0"), ("--speedup compote=2", "'compute'"),
    ("--latency 1us", "--machine"), ("--machine ideal --bandwidth 5", "unit"), ("--sweep latency", "--machine"),
    ("--machine ideal --sweep speed", "latency"), ("--machine ideal --model quick", "contention"),
    ("--plot a.svg", "--sweep"), ("--compensate", "tracer"), ("--machine ideel", "ideal"),
    ("--speedup *Send=2", "only MPI calls"), ("--eager-limit 1MiB", "--machine"), ("--csv", "--sweep"),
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


@pytest.mark.alone
def test_polling_is_waiting_and_other_calls_are_listed(rankscape, record, build):
    """The polls last as long as the sender's delay, and so must go with it."""
    trace = record(4, build / "tests/capture/staged_waits", "polls").path
    window = "--from", "init", "--to", "finalize"
    answer = rankscape.json("replay", trace, "--machine", "infiniband", "--speedup", "*=1000", *window)
    assert answer["predicted_s"] < answer["measured_s"] / 20
    kept = rankscape.json("replay", record(2, "one-sided").path, "--machine", "infiniband")["not_modelled"]
    assert "MPI_Put" in [call["region"] for call in kept]


def paje_of(folder, *ranks):
    """Each rank is a list of (name, microseconds, ends). An end is ("send" or "receive", key, bytes) in that call."""
    lines = [*foreign.PAJE_HEADER, "0 R 0 MPI", "1 S R MPI_STATE", "2 L 0 R R MPI_LINK"]
    lines += [f'4 0 r{rank} R 0 "rank-{rank}"' for rank in range(len(ranks))]
    records = []
    for rank, calls in enumerate(ranks):
        time = 0
        for name, length, *ends in calls:
            records.append((time, f"6 {time * US:.6f} S r{rank} {name}"))
            records += [(time, f"8 {time * US:.6f} L 0 PTP r{rank} {key} {size}")
                        for kind, key, size in ends if kind == "send"]
            time += length
            records += [(time, f"9 {time * US:.6f} L 0 PTP r{rank} {key}")
                        for kind, key, _ in ends if kind == "receive"]
            records.append((time, f"7 {time * US:.6f} S r{rank}"))
    lines += [line for _, line in sorted(records, key=lambda record: record[0])]
    return [foreign.write(folder, {"run.paje": foreign.text(lines)}), "--time-unit", "s"]


def test_an_operation_goes_to_a_call_that_can_have_made_it(rankscape, tmp_path):
    """The sends take no time, and the barrier begins at the same instant."""
    sender, receiver = [], []
    for turn in range(5):
        ends = [("send", f"a{turn}", 8), ("send", f"b{turn}", 16)]
        sender += [("work", 200), ("MPI_Send", 0, ends[0]), ("MPI_Send", 0, ends[1]), ("MPI_Barrier", 220)]
        receiver += [("MPI_Recv", 210, ("receive", f"a{turn}", 8)), ("MPI_Recv", 0, ("receive", f"b{turn}", 16)),
                     ("work", 200), ("MPI_Barrier", 10)]
    trace = paje_of(tmp_path, sender, receiver)
    assert predicted(rankscape, *trace) == pytest.approx(5 * 420 * US)
    answer = rankscape.json("replay", *trace, "--machine", "ideal")
    assert (answer["predicted_s"], answer["not_modelled"]) == (pytest.approx(5 * 400 * US), [])


def overlapping(folder, works, size=100000):
    """Rank 0 sends to rank 1. Both post their part, work, and wait until 10 us after the later one is back in MPI."""
    message = 'int "Bytes"; int "Request";'
    fields = {"Visit": 'double "Duration"; char "Name"[];', "Send": f'int "Destination"; {message}',
              "Receive": f'int "Source"; {message}', "Post": 'int "Request";', "Complete": 'int "Request";'}
    lines = ["SDDFA", *(f'#{number}: "{name}" {{ double "Seconds"; int "Rank"; {rest} }};;'
                        for number, (name, rest) in enumerate(fields.items(), 1))]

    def add(name, time, *values):
        lines.append(f'"{name}" {{ {time * US:.6f}, {", ".join(map(str, values))} }};;')

    start = 0
    for request, work in enumerate(works, 1):
        end = start + 1 + max(work) + 10
        for rank, call in enumerate(("MPI_Isend", "MPI_Irecv")):
            back = start + 1 + work[rank]
            for name, first, last in (call, start, start + 1), ("work", start + 1, back), ("MPI_Wait", back, end):
                add("Visit", first, rank, f"{(last - first) * US:.6f}", f'[16] {{ "{name}" }}')
        add("Send", start, 0, 1, size, request)
        add("Post", start, 1, request)
        add("Complete", end, 0, request)
        add("Receive", end, 1, 0, size, request)
        start = end
    return foreign.write(folder, {"run.sddf": foreign.text(lines)})


@pytest.mark.parametrize("slow", [0, 1])
def test_a_stalled_transfer_waits_for_its_partner(rankscape, tmp_path, slow):
    trace = overlapping(tmp_path, [(200, 800) if slow else (800, 200)] * 10)
    assert predicted(rankscape, trace, "-o", tmp_path / "same.rks") == pytest.approx(10 * 811 * US)
    assert rankscape.json("info", tmp_path / "same.rks")["messages"] == 10
    assert predicted(rankscape, trace, "--balance") == pytest.approx(10 * 511 * US)
    assert all(row["late_sender_s"] == row["late_receiver_s"] == 0 for row in rankscape.rows(trace, "waits"))
    finding, = rankscape.json("report", trace)["findings"]
    assert (finding["kind"], finding["ranks"]) == ("load-imbalance", [slow]) and "calls MPI again" in finding["text"]
    assert (finding["cost_s"], finding["gain_s"]) == pytest.approx((10 * 600 * US, 10 * 300 * US))


def test_a_single_delay_is_the_outlier_and_not_the_call_that_it_stalls(rankscape, tmp_path):
    trace = overlapping(tmp_path, [(200, 200)] * 20 + [(200, 5200)] + [(200, 200)] * 20)
    finding, = rankscape.json("report", trace)["findings"]
    assert (finding["kind"], finding["ranks"], finding["region"]) == ("outlier", [1], "work")
    assert (finding["cost_s"], finding["gain_s"]) == pytest.approx((10000 * US, 5000 * US))


def test_a_short_message_does_not_stall(rankscape, tmp_path):
    trace = overlapping(tmp_path, [(800, 200)] * 10, size=8)
    assert [finding["kind"] for finding in rankscape.json("report", trace)["findings"]] == ["transfer"]


def test_a_finding_gains_only_by_its_own_ranks(rankscape, tmp_path):
    """Rank 0 always has too much to solve. Rank 1 has at times, and mending that leaves the 900 us of rank 0."""
    ranks = [[], [], [], []]
    for turn in range(40):
        for phase in (900, 100, 100, 100), (100, 200 if turn % 2 else 100, 100, 100 if turn % 2 else 200):
            for calls, work in zip(ranks, phase):
                calls += [("solve", work), ("MPI_Barrier", max(phase) - work + 1)]
    findings = rankscape.json("report", *paje_of(tmp_path, *ranks))["findings"]
    gains = {tuple(sorted(finding["ranks"])): finding["gain_s"] for finding in findings}
    assert gains == pytest.approx({(0,): 40 * 600 * US, (1, 3): 40 * 75 * US})


def test_only_the_late_rank_leaves_the_collectives(rankscape, tmp_path):
    """Rank 0 is 600 us late for one barrier. Ranks 1 and 2 still hold each other up at two more, and take 800 us."""
    ranks = [[], [], []]
    for _ in range(20):
        for name, phase in ("MPI_Put", (600, 0, 0)), ("work", (10, 400, 100)), ("work", (10, 100, 400)):
            for calls, length in zip(ranks, phase):
                calls += [(name, length)] * (length > 0) + [("MPI_Barrier", max(phase) - length + 1)]
    findings = rankscape.json("report", *paje_of(tmp_path, *ranks))["findings"]
    finding, = [finding for finding in findings if finding["kind"] == "late-collective"]
    assert (finding["ranks"], finding["gain_s"]) == ([0], pytest.approx(20 * 600 * US))


def test_start_up_does_not_hide_the_answer(rankscape, tmp_path):
    trace = paje_of(tmp_path, *[[("MPI_Init", 90000), ("work", work), ("MPI_Barrier", 301 - work), ("MPI_Finalize", 10)]
                                for work in (100, 300)])
    work = rankscape.json("replay", *trace, "--balance")["init_to_finalize"]
    assert (work["measured_s"], work["predicted_s"]) == pytest.approx((301 * US, 201 * US))
    assert "init_to_finalize" not in rankscape.json("replay", *trace, "--from", 0)
    said = rankscape("replay", *trace, "--machine", "ethernet", "--sweep", "latency").stdout
    assert said.index("MPI_Init to MPI_Finalize") < said.index("With start-up") and "begins to suffer" in said


@pytest.mark.parametrize("calls, swept, reason", [
    ([("MPI_Put", 10)], "latency", "no message or collective"),
    ([("MPI_Put", 9000), ("MPI_Barrier", 1)], "latency", "not modelled"),
    ([("MPI_Allreduce", 10)], "bandwidth", "size"),
    ([("MPI_Allreduce", 10)], "latency", None),
])
def test_a_sweep_says_when_the_trace_cannot_tell(rankscape, tmp_path, calls, swept, reason):
    words = *paje_of(tmp_path, *[[("work", 90000), *calls]] * 2), "--machine", "ethernet", "--sweep", swept
    said = rankscape("replay", *words).stdout
    assert ("hardly suffers" in said) == (reason is None)
    assert reason is None or reason in said.partition("The trace cannot tell")[2].splitlines()[0]


def test_the_report_says_why_it_lacks_transfer(rankscape, tmp_path, ring):
    """Both ranks send a long message before they receive."""
    trace = paje_of(tmp_path, *[[("work", 50), ("MPI_Send", 5, ("send", own, 1 << 20)),
                                 ("MPI_Recv", 5, ("receive", other, 0))] for own, other in ("ab", "ba")])
    assert "cannot finish on an instant network" in " ".join(rankscape("report", *trace).stdout.split())
    assert predicted(rankscape, *trace, "--machine", "ideal", "--eager-limit", "unlimited") == pytest.approx(50 * US)
    assert "left out" not in rankscape("report", ring).stdout


def test_a_prediction_says_what_it_is_and_what_it_lacks(rankscape, tmp_path):
    events = foreign.chrome_events()
    events.append({"ph": "X", "name": "aside", "pid": 0, "tid": "9", "ts": events[-1]["ts"] - 50, "dur": 10})
    trace = foreign.write(tmp_path, {"run.json": json.dumps(events).encode()})
    said = rankscape("replay", trace, "-o", tmp_path / "predicted.json").stderr
    assert "whatever its name" in said and "lacks the threads" in said
    assert "never communicate are left out" in rankscape("compare", trace, tmp_path / "predicted.json").stderr


def test_waiting_is_not_taken_for_the_network(rankscape, tmp_path):
    rankscape("synth", "halo2d", "--ranks", 16, "--slow", "3:50", "-o", tmp_path / "run.rks")
    said = rankscape("replay", tmp_path / "run.rks", "--balance", "--machine", "ideal").stdout
    assert "Apart from waiting" not in said
